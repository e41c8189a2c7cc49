//! FileCheck's directives, recognised on a line as FileCheck does it.

mod expectation;
mod guess;
mod prefixes;
mod unused;

pub use expectation::{Expectation, with_single_blanks};
pub use guess::{is_plainly_in, opens_diagnostic};
pub use prefixes::{Prefix, Prefixes, enabled_by, may_hide_checker, prefix_flags};
pub use unused::unused_prefixes;

use bstr::ByteSlice;

use super::lit::Keyword;
use super::{Languages, lines, nearby};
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
    /// The languages of the output that this line is matched against.
    pub languages: Languages,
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

/// What the first directive on a line is.
#[derive(Clone, Copy, Debug)]
pub enum LineRole<'t> {
    Check(Check<'t>),
    /// A lit directive, with the text after its keyword.
    Lit(Span),
    Other,
}

/// A directive's name cut into prefix and kind.
pub fn split_suffix(name: &[u8]) -> (&[u8], CheckKind) {
    // A loop over a constant unrolls into a few comparisons of numbers.
    for (suffix, kind) in SUFFIXES {
        if let Some(prefix) = name.strip_suffix(suffix.as_bytes()) {
            return (prefix, kind);
        }
    }
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let counted = name[..name.len() - digits].strip_suffix(b"-COUNT-").filter(|_| digits > 0);
    counted.map_or((name, CheckKind::Plain), |prefix| (prefix, CheckKind::Count))
}

pub fn is_prefix_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'_') | (byte == b'-')
}

/// The length of the `:` or `{LITERAL}:` that `rest`, the text after a directive's name, starts
/// with.
pub fn colon_length(rest: &[u8]) -> Option<usize> {
    /// Enough for any list of modifiers that a person writes.
    const REACH: usize = 64;
    let colon = rest.iter().take(REACH).position(|byte| *byte == b':')?;
    without_modifiers(&rest[..colon]).is_empty().then_some(colon + 1)
}

/// Strips a trailing `{LITERAL}`. FileCheck allows a list in the braces, with blanks around each
/// item.
fn without_modifiers(text: &[u8]) -> &[u8] {
    let split = text.strip_suffix(b"}").and_then(|text| text.rsplit_once_str("{"));
    let is_literal = |item: &[u8]| item.trim_ascii() == b"LITERAL";
    split.filter(|(_, list)| list.split_str(",").all(is_literal)).map_or(text, |(head, _)| head)
}

/// `prefixes` is called only if the line has something that could be a directive.
pub(super) fn role_of<'t>(
    text: &[u8],
    line: Span,
    prefixes: impl Fn() -> &'t Prefixes,
) -> LineRole<'t> {
    for colon in nearby::all(b':', text, line) {
        let before = &text[line.start..colon];
        let head = without_modifiers(before);
        let word = &head
            [head.len() - head.iter().rev().take_while(|byte| is_prefix_byte(**byte)).count()..];
        let rest = || lines::trim(text, Span::new(colon + 1, line.end));
        if Keyword::ending(&text[line.start..=colon]).is_some() {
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
            let pattern = rest();
            let languages = prefix.languages_of(&text[pattern]);
            return LineRole::Check(Check {
                kind,
                prefix,
                languages,
                name,
                suffix,
                pattern,
                is_literal,
            });
        }
    }
    LineRole::Other
}
