//! What is wrong with a rule, and where.

use std::ops::Range;

use toml::Spanned;

use crate::syntax::Position;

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
        let Position { line, column, .. } =
            Position::of(text.as_bytes(), self.offset.min(text.len()));
        RuleError { origin: origin.to_owned(), line, column, message: self.message }
    }
}

/// The parser's message, and for the usual slips what to write instead.
pub fn explain_toml(error: &toml::de::Error) -> String {
    const ADVICE: [(&str, &str); 3] = [
        ("map, expected a sequence", "it is a list: write `[[name]]`, or `name = [{ ... }]`"),
        ("missing escaped value", "a backslash needs 'single quotes' around its string"),
        ("expected u32", "write a number, without quotes"),
    ];
    match ADVICE.iter().find(|(sign, _)| error.message().contains(sign)) {
        Some((_, advice)) => format!("{}; {advice}", error.message()),
        None => error.message().to_owned(),
    }
}
