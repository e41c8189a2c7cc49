//! Findings with their line and column, and errors with their next step.

use std::fmt::{self, Display};
use std::sync::Arc;

use bstr::ByteSlice;
use memchr::{memchr_iter, memrchr};

use super::style::Palette;
use super::text::one_line;
use crate::edit::{Finding, Severity};
use crate::syntax::lines;

/// A place in a text. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
    pub offset: usize,
}

impl Position {
    pub fn of(text: &[u8], offset: usize) -> Self {
        Self { line: 1, column: 1, offset: lines::content(text).start }.advanced(text, offset)
    }

    /// The position of a later `offset`. Only the text in between is read.
    pub fn advanced(self, text: &[u8], offset: usize) -> Self {
        let passed = text.get(self.offset..offset).unwrap_or_default();
        let (column, in_line) = match memrchr(b'\n', passed) {
            Some(newline) => (1, &passed[newline + 1..]),
            None => (self.column, passed),
        };
        Self {
            line: self.line + memchr_iter(b'\n', passed).count(),
            column: column + in_line.chars().count(),
            offset: self.offset + passed.len(),
        }
    }

    /// The position of any `offset`. For an earlier one, its line is read as well.
    pub fn moved(self, text: &[u8], offset: usize) -> Self {
        if offset >= self.offset {
            return self.advanced(text, offset);
        }
        let line = self.line - memchr_iter(b'\n', &text[offset..self.offset]).count();
        Self { line, column: 1, offset: lines::start(text, offset) }.advanced(text, offset)
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// A finding that no longer needs its text.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: Arc<str>,
    pub severity: Severity,
    pub position: Position,
    pub message: String,
    pub help: Option<String>,
    /// How the site would read after each of the fixes that the rule could not choose among.
    pub candidates: Vec<String>,
}

impl Diagnostic {
    /// Places `findings`, which are in the order of `text`.
    pub fn locate(text: &[u8], findings: &[Finding]) -> Vec<Self> {
        let mut position = Position::of(text, 0);
        let located = findings.iter().map(|finding| {
            position = position.advanced(text, finding.span.start);
            let Finding { rule, severity, message, help, choices, .. } = finding.clone();
            let labels = choices.into_iter().map(|choice| choice.label);
            let candidates = labels.filter(|label| !label.is_empty()).collect();
            Self { rule, severity, position, message, help, candidates }
        });
        located.collect()
    }

    /// In the form of a compiler's message, which editors can jump to.
    pub fn brief(&self, path: &str, palette: Palette) -> String {
        let Palette { strong, faint, .. } = palette;
        let (label, style) = match self.severity {
            Severity::Note => ("note", palette.note),
            Severity::Left => ("left", palette.warning),
        };
        let (position, message, rule) =
            (self.position, one_line(&self.message), one_line(&self.rule));
        let help = self.help.iter().map(|help| format!("  help: {}\n", one_line(help)));
        let candidates =
            self.candidates.iter().map(|one| format!("  candidate: {}\n", one_line(one)));
        format!(
            "{strong}{path}:{position}:{strong:#} {style}{label}:{style:#} {message} \
             {faint}[{rule}]{faint:#}\n{}",
            candidates.chain(help).collect::<String>()
        )
    }
}

/// An error, and what the user can do about it.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
pub struct Hint {
    pub error: String,
    pub hint: String,
}

impl Hint {
    pub fn new(error: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { error: error.into(), hint: hint.into() }
    }
}
