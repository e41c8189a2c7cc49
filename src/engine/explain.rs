//! How one line of a test is read, and what each rule makes of it.

use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;

use super::{Engine, Outcome, Refusal, Replayed, Source};
use crate::edit::{Severity, Span};
use crate::rule::Rule;
use crate::syntax::lit::Command;
use crate::syntax::{Kind, Language, Languages, Locator, Region, Scope, Test, lines};

#[derive(Debug)]
pub struct Explanation {
    /// The line, from left to right.
    pub stretches: Vec<Stretch>,
    /// Set if the line is a FileCheck directive, or looks like one.
    pub prefix: Option<PrefixUse>,
    /// For a RUN line, its commands.
    pub commands: Vec<Program>,
    /// For each rule, sentences on why it matches the line or not. Rules that match come first.
    pub rules: Vec<(Arc<str>, Vec<String>)>,
}

/// A part of the line that lies in one region.
#[derive(Debug)]
pub struct Stretch {
    pub span: Span,
    pub region: Region,
    pub languages: Vec<Language>,
    pub tokens: Vec<(Kind, Span)>,
}

#[derive(Debug)]
pub struct PrefixUse {
    /// Empty for an `--implicit-check-not`.
    pub name: String,
    pub is_enabled: bool,
    /// The commands whose output the line is matched against.
    pub printers: Vec<Program>,
}

#[derive(Debug)]
pub struct Program {
    /// Where the command starts in the file.
    pub offset: usize,
    /// The program with its arguments.
    pub command: String,
    /// The known tool that the program is, or is declared to be `like`. None for an unknown one.
    pub tool: Option<String>,
}

impl Program {
    fn of(command: &Command) -> Self {
        let words: Vec<&str> = command.words.iter().map(|word| word.text.as_str()).collect();
        Self {
            offset: command.all_words().next().map_or(0, |word| word.span.start),
            command: words.join(" "),
            tool: command.is_known().then(|| command.tool().to_owned()),
        }
    }
}

impl Engine {
    /// `line` is a line of `source.text`, without its line end.
    pub fn explain(&self, source: Source, line: Span) -> Result<Explanation, Refusal> {
        let (outcome, test) = (self.rewrite(source)?, self.read(&source, source.text));
        let script = test.script();
        let directive = script.piece_at(line.start).map(|(directive, _)| directive);
        let is_here = |index: usize| {
            directive.is_some_and(|one| std::ptr::eq(one, &script.directives[index]))
        };
        let run_lines = script.lines.iter().filter(|run| is_here(run.directive));
        let mut said = vec![Vec::new(); self.rules.len()];
        outcome.replay(source.text, |replayed| {
            said[replayed.stage.rule].extend(change_of(line, &replayed))
        });
        for (rule, said) in self.rules.iter().zip(&mut said) {
            said.extend(remarks(rule, &outcome, line));
        }
        let rules = self.rules.iter().zip(said).sorted_by_key(|(_, said)| said.is_empty());
        let rules = rules.map(|(rule, said)| {
            (rule.id.clone(), if said.is_empty() { rule.explain(&test, line) } else { said })
        });
        Ok(Explanation {
            stretches: stretches(&test, line),
            prefix: prefix_use(&test, line),
            commands: run_lines.flat_map(|run| &run.commands).map(Program::of).collect(),
            rules: rules.collect(),
        })
    }
}

fn change_of(
    line: Span,
    Replayed { before, after, delta, earlier, .. }: &Replayed,
) -> Option<String> {
    let old = earlier.to_new(line);
    let old = lines::whole(before, old);
    let new = after[delta.to_new(old)].trim_ascii();
    (new != before[old].trim_ascii()).then(|| match new {
        [] => "deletes the line".to_owned(),
        _ => format!("changes it to: {}", new.as_bstr()),
    })
}

fn remarks(rule: &Rule, outcome: &Outcome, line: Span) -> Vec<String> {
    let touches = |span: Span| span.start <= line.end && line.start < span.end.max(span.start + 1);
    let findings = outcome.findings.iter().filter(|one| one.rule == rule.id && touches(one.span));
    let remnants = outcome.remnants.iter().filter(|one| one.rule == rule.id && touches(one.span));
    let findings = findings.map(|finding| match finding.severity {
        Severity::Left => format!("leaves it for a person: {}", finding.message),
        Severity::Note => format!("keeps it: {}", finding.message),
    });
    findings.chain(remnants.map(|one| format!("would match, but it lies {}", one.cause))).collect()
}

fn stretches<'t>(test: &'t Test<'t>, line: Span) -> Vec<Stretch> {
    let (text, mut locator) = (test.text, Locator::new(test));
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut at = lines::skip_blanks(text, line.start);
    while at < line.end {
        let place = locator.place(at);
        let span = Span::new(at, place.span.end.clamp(at + 1, line.end));
        at = lines::skip_blanks(text, span.end);
        let languages: Vec<Language> = match place.region {
            Region::Run => Vec::new(),
            _ => place.languages.iter().collect(),
        };
        // No rule reads a directive's name, or the comment sign before it.
        if place.languages == Languages::NONE
            || !text[span].iter().any(u8::is_ascii_graphic)
            || place.span.is_empty()
        {
            continue;
        }
        let dialect = languages.first().unwrap_or(&Language::Ir).dialect();
        let scope = Scope::new(Languages::ALL, dialect, &[place.region]);
        let tokens = test.read_at(span.start, scope, |passage| {
            let tokens =
                passage.all().filter_map(|index| Some((passage.kind(index)?, passage.span(index))));
            tokens.filter(|(_, token)| span.contains(token.start)).collect()
        });
        let tokens: Vec<_> = tokens.unwrap_or_default();
        if !tokens.is_empty() {
            stretches.push(Stretch { span, region: place.region, languages, tokens });
        }
    }
    stretches
}

fn prefix_use(test: &Test, line: Span) -> Option<PrefixUse> {
    let implicit =
        || test.prefixes().implicit_checks().find(|check| line.contains(check.pattern.start));
    if let Some(check) =
        test.checks_within(Span::new(line.start, line.start + 1)).next().or_else(implicit)
    {
        return Some(PrefixUse {
            name: test.text[check.name].to_str_lossy().into_owned(),
            is_enabled: true,
            printers: test.printers(&check).map(Program::of).collect(),
        });
    }
    let stray = test
        .strays()
        .iter()
        .find(|stray| stray.line == line && super::remnant::is_like_directive(stray, test.text))?;
    let name = stray.prefix(test.text).0.to_str_lossy().into_owned();
    Some(PrefixUse { name, is_enabled: false, printers: Vec::new() })
}
