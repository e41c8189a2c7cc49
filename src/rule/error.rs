//! What is wrong with a rule, and where.

use std::ops::Range;

use toml::Spanned;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{origin}:{line}:{column}: {message}")]
pub struct RuleError {
    /// The rule's file, or the option that gave it.
    pub origin: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// An error at an offset of some text, which the caller knows.
#[derive(Debug)]
pub(super) struct Fault {
    pub offset: usize,
    pub message: String,
}

impl Fault {
    pub fn at(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }

    /// For a fault within the string `value`, the same fault within the TOML text `file`.
    pub fn within(self, file: &str, value: &Spanned<String>) -> Self {
        let Range { start, end } = value.span();
        // Escapes make the file differ from the string; its start is then the best place to show.
        let found = file.get(start + 1..end).and_then(|spelled| spelled.find(value.get_ref()));
        Self {
            offset: found
                .map_or(start, |at| start + 1 + at + self.offset.min(value.get_ref().len())),
            ..self
        }
    }

    pub fn locate(self, origin: &str, text: &str) -> RuleError {
        let before = String::from_utf8_lossy(&text.as_bytes()[..self.offset.min(text.len())]);
        let last_line =
            before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        RuleError {
            origin: origin.to_owned(),
            line: before.matches('\n').count() + 1,
            column: last_line.chars().count() + 1,
            message: self.message,
        }
    }
}
