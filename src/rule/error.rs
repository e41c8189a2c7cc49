//! What is wrong with a rule, and where.

use super::model::{Text, Written};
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
    /// The string that the offset refers to, if that string did not come from a file.
    string: Option<Box<Text>>,
}

impl Fault {
    pub fn at(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into(), string: None }
    }

    /// Shifts a fault in a substring that begins at `start` to its offset in the whole text.
    pub fn after(self, start: usize) -> Self {
        Self { offset: start + self.offset, ..self }
    }

    /// Moves a fault within the string `value` to its offset in the TOML text `file`.
    pub fn within(self, file: &str, value: &Text) -> Self {
        let Written::InFile(range) = &value.written else {
            return Self { string: Some(Box::new(value.clone())), ..self };
        };
        // Escapes make the file differ from the string; its start is then the best place to show.
        let inside = range.start + 1;
        let found = file.get(inside..range.end).and_then(|spelled| spelled.find(value.as_str()));
        let offset = found.map_or(range.start, |at| inside + at + self.offset.min(value.len()));
        Self { offset, ..self }
    }

    pub fn locate(self, origin: &str, file: &str) -> RuleError {
        let origin = match self.string.as_deref() {
            Some(Text { written: Written::InOption(option), .. }) => option,
            _ => origin,
        };
        let text = self.string.as_deref().map_or(file, |string| string.as_str());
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
