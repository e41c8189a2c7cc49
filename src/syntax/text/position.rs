//! The line and column of an offset.

use std::fmt::{self, Display};

use bstr::ByteSlice;
use memchr::{memchr_iter, memrchr};

use super::lines;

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
