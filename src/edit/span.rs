//! A stretch of bytes.

use std::ops::{Index, Range};

/// The bytes from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The empty span at `offset`, where text can be inserted.
    pub const fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    pub const fn len(self) -> usize {
        self.end - self.start
    }

    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub const fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }

    /// From the start of this span to the end of `last`.
    pub const fn through(self, last: Span) -> Self {
        Self::new(self.start, last.end)
    }

    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl Index<Span> for [u8] {
    type Output = [u8];

    fn index(&self, span: Span) -> &[u8] {
        &self[span.range()]
    }
}

/// No text may grow beyond this many bytes, so that its offsets can be stored in 32 bits.
pub const LONGEST_TEXT: usize = 1 << 31;

/// A span in half the memory, for lists that have an entry for each edit of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PackedSpan([u32; 2]);

impl PackedSpan {
    pub fn narrow_range(self) -> Range<u32> {
        self.0[0]..self.0[1]
    }
}

impl From<Span> for PackedSpan {
    fn from(span: Span) -> Self {
        debug_assert!(span.end <= LONGEST_TEXT);
        Self([span.start as u32, span.end as u32])
    }
}

impl From<PackedSpan> for Span {
    fn from(PackedSpan([start, end]): PackedSpan) -> Self {
        Self::new(start as usize, end as usize)
    }
}
