//! FileCheck's directives, the prefixes that RUN lines enable, and the language that each checks.

use std::collections::BTreeMap;

use super::lit::{Command, Flag, Keyword, Output, Script};
use super::{Languages, lines};
use crate::edit::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckKind {
    Plain,
    Next,
    Same,
    Not,
    Dag,
    Label,
    Empty,
    Count,
}

pub const SUFFIXES: [(&str, CheckKind); 6] = [
    ("-NEXT", CheckKind::Next),
    ("-SAME", CheckKind::Same),
    ("-NOT", CheckKind::Not),
    ("-DAG", CheckKind::Dag),
    ("-LABEL", CheckKind::Label),
    ("-EMPTY", CheckKind::Empty),
];

/// A directive whose prefix is enabled, or the pattern of an `--implicit-check-not`.
#[derive(Clone, Copy, Debug)]
pub struct Check<'t> {
    pub kind: CheckKind,
    pub prefix: &'t Prefix,
    /// The prefix as the line spells it. Empty for `--implicit-check-not`.
    pub name: Span,
    /// Such as `-NEXT`; empty for a plain directive.
    pub suffix: Span,
    pub pattern: Span,
    /// `{LITERAL}` turns regexes and variables off.
    pub is_literal: bool,
}

impl Check<'_> {
    pub fn is_implicit(&self) -> bool {
        self.name.is_empty()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Prefix {
    /// Of all the output that it is matched against.
    pub languages: Languages,
    /// The commands that enable it, as indices among all commands of the script.
    pub checkers: Vec<usize>,
    /// The commands whose output it is matched against.
    pub printers: Vec<usize>,
}

impl Prefix {
    /// Does some run of FileCheck read the directives of both?
    pub fn runs_with(&self, other: &Prefix) -> bool {
        std::ptr::eq(self, other)
            || self.checkers.iter().any(|checker| other.checkers.contains(checker))
    }

    /// Does every run of FileCheck that reads the directives of `other` read this one's too?
    pub fn covers(&self, other: &Prefix) -> bool {
        other.checkers.iter().all(|checker| self.checkers.contains(checker))
    }

    fn add(&mut self, checker: usize, input: Output) {
        self.languages = self.languages | input.languages;
        self.checkers.push(checker);
        self.printers.extend(input.printer);
    }
}

#[derive(Debug, Default)]
pub struct Prefixes {
    named: BTreeMap<Vec<u8>, Prefix>,
    /// Prefixes of which only the start is known, such as `CHECK-%os`.
    stems: Vec<(Vec<u8>, Prefix)>,
    /// In the order of the file.
    implicit: Vec<(Span, Prefix)>,
}

/// What the first directive on a line is.
#[derive(Clone, Copy, Debug)]
pub enum LineRole<'t> {
    Check(Check<'t>),
    /// One of lit's, with what follows the keyword.
    Lit(Span),
    Other,
}

impl Prefixes {
    pub(super) fn of(text: &[u8], script: &Script, assumed: Languages) -> Self {
        let mut prefixes = Self::default();
        let mut is_checked = false;
        for ((index, command), input) in script.commands().enumerate().zip(script.inputs(assumed)) {
            for name in enabled_by(command) {
                is_checked = true;
                prefixes.enable(name, index, input);
            }
            let negatives = command.flags().filter(|flag| flag.name == "implicit-check-not");
            for span in negatives.filter_map(|flag| flag.value_span(text)) {
                let mut prefix = Prefix::default();
                prefix.add(index, input);
                prefixes.implicit.push((span, prefix));
            }
        }
        // Another test, or a substitution from `lit.cfg`, may well run FileCheck on this file.
        if !is_checked && (script.lines.is_empty() || script.commands().any(may_hide_checker)) {
            prefixes
                .stems
                .push((b"CHECK".to_vec(), Prefix { languages: assumed, ..Prefix::default() }));
        }
        prefixes.implicit.sort_by_key(|(span, _)| *span);
        prefixes.implicit.dedup_by_key(|(span, _)| *span);
        prefixes
    }

    fn enable(&mut self, name: &str, checker: usize, input: Output) {
        let Some((stem, _)) = name.split_once(['%', '$']) else {
            return self.named.entry(name.into()).or_default().add(checker, input);
        };
        let stem = if stem.is_empty() { "CHECK" } else { stem };
        let known = self.stems.iter().position(|(known, _)| known == stem.as_bytes());
        let index = known.unwrap_or_else(|| {
            self.stems.push((stem.into(), Prefix::default()));
            self.stems.len() - 1
        });
        self.stems[index].1.add(checker, input);
    }

    /// Of all the output that is checked.
    pub fn languages(&self) -> Languages {
        let stems = self.stems.iter().map(|(_, prefix)| prefix);
        let all =
            self.named.values().chain(stems).chain(self.implicit.iter().map(|(_, prefix)| prefix));
        all.fold(Languages::NONE, |languages, prefix| languages | prefix.languages)
    }

    pub fn get(&self, name: &[u8]) -> Option<&Prefix> {
        let by_stem =
            || self.stems.iter().find(|(stem, _)| name.starts_with(stem)).map(|(_, prefix)| prefix);
        self.named.get(name).or_else(by_stem)
    }

    /// The prefixes that RUN lines spell in full, sorted.
    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.named.keys().map(Vec::as_slice)
    }

    /// The patterns of `--implicit-check-not`, in the order of the file.
    pub fn implicit_checks(&self) -> impl Iterator<Item = Check<'_>> {
        self.implicit.iter().map(implicit_check)
    }

    /// The first `--implicit-check-not` whose pattern ends after `offset`.
    pub(super) fn implicit_check_from(&self, offset: usize) -> Option<Check<'_>> {
        self.implicit
            .get(self.implicit.partition_point(|(span, _)| span.end <= offset))
            .map(implicit_check)
    }

    /// The last `--implicit-check-not` whose pattern ends by `offset`.
    pub(super) fn implicit_check_before(&self, offset: usize) -> Option<Check<'_>> {
        self.implicit[..self.implicit.partition_point(|(span, _)| span.end <= offset)]
            .last()
            .map(implicit_check)
    }
}

fn implicit_check((pattern, prefix): &(Span, Prefix)) -> Check<'_> {
    let nothing = Span::at(pattern.start);
    Check {
        kind: CheckKind::Not,
        prefix,
        name: nothing,
        suffix: nothing,
        pattern: *pattern,
        is_literal: false,
    }
}

/// The flags of `command` that name prefixes.
pub fn prefix_flags(command: &Command) -> impl Iterator<Item = Flag<'_>> {
    command.flags().filter(|flag| matches!(flag.name, "check-prefix" | "check-prefixes"))
}

/// Is its program a substitution from `lit.cfg` that may run FileCheck?
pub fn may_hide_checker(command: &Command) -> bool {
    command.tool().starts_with('%') && !command.tool().contains("clang")
}

/// The prefixes that `command` hands to FileCheck.
pub fn enabled_by(command: &Command) -> Vec<&str> {
    let lists = prefix_flags(command).filter_map(|flag| flag.value());
    let named: Vec<&str> =
        lists.chain(passed_on_lists(command)).flat_map(|list| list.split(',')).collect();
    // Also `llvm-reduce --test FileCheck`, and wrappers that take it as an argument.
    let is_checker = command.words.iter().any(|word| word.text.ends_with("FileCheck"));
    if is_checker && named.is_empty() { vec!["CHECK"] } else { named }
}

/// The prefixes in `llvm-reduce --test-arg=--check-prefix=A`.
fn passed_on_lists(command: &Command) -> impl Iterator<Item = &str> {
    command.arguments().iter().filter_map(|word| {
        let (option, list) = word.text.strip_prefix("--test-arg=")?.split_once('=')?;
        option.trim_start_matches('-').starts_with("check-prefix").then_some(list)
    })
}

/// A directive's name cut into prefix and kind.
pub fn split_suffix(name: &[u8]) -> (&[u8], CheckKind) {
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let counted = name[..name.len() - digits].strip_suffix(b"-COUNT-").filter(|_| digits > 0);
    SUFFIXES
        .iter()
        .find_map(|(suffix, kind)| Some((name.strip_suffix(suffix.as_bytes())?, *kind)))
        .or(counted.map(|prefix| (prefix, CheckKind::Count)))
        .unwrap_or((name, CheckKind::Plain))
}

pub fn is_prefix_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// `prefixes` is asked for only when the line has something that could be a directive.
pub(super) fn role_of<'t>(
    text: &[u8],
    line: Span,
    prefixes: impl Fn() -> &'t Prefixes,
) -> LineRole<'t> {
    for colon in memchr::memchr_iter(b':', &text[line]).map(|at| line.start + at) {
        let before = &text[line.start..colon];
        let head = before.strip_suffix(b"{LITERAL}").unwrap_or(before);
        let word = &head
            [head.len() - head.iter().rev().take_while(|byte| is_prefix_byte(**byte)).count()..];
        let rest = || lines::trim(text, Span::new(colon + 1, line.end));
        if word.last().is_some_and(u8::is_ascii_uppercase)
            && Keyword::ending(&text[line.start..=colon]).is_some()
        {
            return LineRole::Lit(rest());
        } else if word == b"COM" {
            break;
        } else if word.is_empty() {
            continue;
        }
        let (name, kind) = split_suffix(word);
        let readings = [(name, kind), (word, CheckKind::Plain)];
        let enabled =
            readings.into_iter().find_map(|(name, kind)| Some((name, kind, prefixes().get(name)?)));
        if let Some((name, kind, prefix)) = enabled {
            let start = line.start + head.len() - word.len();
            let name = Span::new(start, start + name.len());
            let suffix = Span::new(name.end, start + word.len());
            let is_literal = head.len() < before.len();
            return LineRole::Check(Check {
                kind,
                prefix,
                name,
                suffix,
                pattern: rest(),
                is_literal,
            });
        }
    }
    LineRole::Other
}
