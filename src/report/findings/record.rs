//! What a report holds about one site. It no longer needs the file's text.

use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::HashMap;
use serde::Serialize;

use super::excerpt::{Excerpt, MARGIN, line_end_near};
use crate::edit::{Choice, Edit, Finding, Severity, Span};
use crate::engine::{Issue, Issues};
use crate::report::Palette;
use crate::report::text::{counted, one_line};
use crate::rule::Rule;
use crate::syntax::Position;

/// How many edits of one fix its excerpt shows.
const MOST_SHOWN: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// `llfix apply` would change it.
    Fixable,
    Fixed,
    /// A person has to act.
    Left,
    /// The rule rightly keeps it.
    Note,
}

impl State {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fixable | Self::Left)
    }
}

/// A batch of one file's records, in text order.
#[derive(Debug, Default)]
pub struct FileRecords {
    /// The path from the repository's root, as git spells it.
    pub name: Vec<u8>,
    /// The path from the current folder, fit to print.
    pub shown: String,
    pub records: Vec<Record>,
}

#[derive(Debug, Serialize)]
pub struct Record {
    pub rule: Arc<str>,
    pub state: State,
    pub start: Position,
    pub end: Position,
    pub message: String,
    pub help: Option<String>,
    /// The lines of later sites with the same message, for a rule that folds them.
    pub repeats: Vec<usize>,
    /// If there are several, they are alternatives.
    pub fixes: Vec<Fix>,
    #[serde(skip)]
    pub excerpt: Excerpt,
}

#[derive(Debug, Serialize)]
pub struct Fix {
    pub edits: Vec<Replacement>,
    /// How the site would read, where the rule could not choose among several fixes.
    #[serde(skip)]
    label: String,
    #[serde(skip)]
    pub excerpt: Excerpt,
    /// How many of the edits lie outside the excerpt.
    #[serde(skip)]
    pub unshown: usize,
}

#[derive(Debug, Serialize)]
pub struct Replacement {
    pub start: Position,
    pub end: Position,
    pub text: String,
}

impl Record {
    pub fn of(issues: Issues, text: &[u8], rules: &[Rule]) -> Vec<Self> {
        Self::stream(issues, text, rules).collect()
    }

    /// The records of `issues`, one by one in the order of `text`.
    pub fn stream(mut issues: Issues, text: &[u8], rules: &[Rule]) -> impl Iterator<Item = Self> {
        let key = |finding: &Finding| (finding.rule.clone(), finding.message.clone());
        let mut repeats = HashMap::<_, Vec<usize>>::default();
        let mut start = Position::of(text, 0);
        issues.unchanged.retain(|finding| {
            if !rules.iter().any(|rule| rule.fold && rule.id == finding.rule) {
                return true;
            }
            start = start.advanced(text, finding.span.start);
            repeats
                .entry(key(finding))
                .and_modify(|lines| lines.push(start.line))
                .or_default()
                .is_empty()
        });
        let mut start = Position::of(text, 0);
        issues.in_order().map(move |Issue { finding, is_change }| {
            start = start.advanced(text, finding.span.start);
            let repeats = (!is_change).then(|| repeats.remove(&key(&finding))).flatten();
            Self {
                repeats: repeats.unwrap_or_default(),
                ..Self::new(finding, is_change, text, start)
            }
        })
    }

    /// A record for each of the `findings`, which are in the order of `text`. None is folded.
    pub fn each<'a>(findings: &'a [Finding], text: &'a [u8]) -> impl Iterator<Item = Self> + 'a {
        let mut start = Position::of(text, 0);
        findings.iter().map(move |finding| {
            start = start.advanced(text, finding.span.start);
            Self::new(finding.clone(), false, text, start)
        })
    }

    fn new(finding: Finding, is_change: bool, text: &[u8], start: Position) -> Self {
        let state = match finding.severity {
            _ if is_change => State::Fixable,
            Severity::Left => State::Left,
            Severity::Note => State::Note,
        };
        let shown_end = line_end_near(text, finding.span.start).min(finding.span.end);
        let mark = Edit::delete(Span::new(finding.span.start, shown_end));
        Self {
            rule: finding.rule,
            state,
            start,
            end: start.advanced(text, finding.span.end),
            message: finding.message,
            help: finding.help,
            repeats: Vec::new(),
            fixes: finding.choices.iter().map(|choice| Fix::new(choice, text, start)).collect(),
            excerpt: Excerpt::new(text, start.line, &[mark]),
        }
    }

    /// In the form of a compiler's message, which editors can jump to.
    pub fn brief(&self, path: &str, palette: Palette) -> String {
        let Palette { strong, faint, .. } = palette;
        let (label, style) = match self.state {
            State::Note => ("note", palette.note),
            _ => ("left", palette.warning),
        };
        let (start, message, rule) = (self.start, one_line(&self.message), one_line(&self.rule));
        let labels = self.fixes.iter().map(|fix| &fix.label).filter(|label| !label.is_empty());
        let candidates = labels.map(|label| format!("  candidate: {}\n", one_line(label)));
        let help = self.help.iter().map(|help| format!("  help: {}\n", one_line(help)));
        format!(
            "{strong}{path}:{start}:{strong:#} {style}{label}:{style:#} {message} \
             {faint}[{rule}]{faint:#}\n{}",
            candidates.chain(help).collect::<String>()
        )
    }

    /// "the same holds for 3 more lines, up to line 9", for a folded finding.
    pub fn repeats_note(&self) -> Option<String> {
        let (last, more) = (self.repeats.last()?, counted(self.repeats.len(), "more line"));
        Some(format!("the same holds for {more}, up to line {last}"))
    }

    /// The message, its note, its help and the fixed text, for formats that have only one text
    /// field.
    pub fn full_message(&self) -> String {
        let note = self.repeats_note().map(|note| format!("note: {note}"));
        let help = self.help.as_ref().map(|help| format!("help: {}", one_line(help)));
        let fixes = self.fixes.iter().map(|fix| match fix.excerpt.result().as_str() {
            "" => "fix: delete it".to_owned(),
            result => format!("fix: {result}"),
        });
        let lines = std::iter::once(one_line(&self.message)).chain(note).chain(help).chain(fixes);
        lines.collect::<Vec<_>>().join("\n")
    }
}

impl Fix {
    /// `site` is the position of its finding.
    fn new(choice: &Choice, text: &[u8], site: Position) -> Self {
        let edits = &choice.change.edits;
        let mut end = site;
        let replacements: Vec<_> = edits
            .iter()
            .map(|edit| {
                let start = end.moved(text, edit.span.start);
                end = start.advanced(text, edit.span.end);
                Replacement { start, end, text: edit.text.to_str_lossy().into_owned() }
            })
            .collect();
        // The edits around the site are shown. Others, such as a renumbering, may be anywhere.
        let mut groups = edits.chunk_by(|a, b| b.span.start.saturating_sub(a.span.end) < MARGIN);
        let mut skipped = 0;
        let mut shown = groups.next().unwrap_or_default();
        for group in groups.take_while(|group| group[0].span.start <= choice.change.at.end) {
            (skipped, shown) = (skipped + shown.len(), group);
        }
        let shown = &shown[..shown.len().min(MOST_SHOWN)];
        let line = replacements.get(skipped).map_or(site.line, |first| first.start.line);
        let excerpt = Excerpt::new(text, line, shown);
        Self {
            edits: replacements,
            label: choice.label.clone(),
            excerpt,
            unshown: edits.len() - shown.len(),
        }
    }
}
