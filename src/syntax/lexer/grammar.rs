//! What a pattern needs to know of a dialect: what its holes take, and where its statements end.

use crate::syntax::{Dialect, Kind, Passage, Tokens};

/// What a hole of a pattern stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HoleKind {
    Token,
    Type,
    Value,
    Global,
    Local,
    Int,
    Attribute,
}

/// The functions that take a `Passage` also take the index of a token in it.
pub(in crate::syntax) struct Grammar {
    /// The index after the shortest match of a hole that starts at the token.
    pub after_hole: fn(&Passage, HoleKind, usize) -> Option<usize>,
    /// The kinds of hole that can continue with suffixes, such as the `*` of a type.
    pub with_suffixes: &'static [HoleKind],
    pub after_suffix: fn(&Passage, HoleKind, usize) -> Option<usize>,
    /// False if the dialect has no syntax for values, so that a `value` hole takes all up to a
    /// comma.
    pub has_values: bool,
    /// The token starts a statement. Can a match reach it only where the pattern has a line end?
    pub needs_line_end: fn(&Passage, usize) -> bool,
    /// Do `any` and `argument` holes stop at the token?
    pub ends_statement: fn(&Passage, usize) -> bool,
    /// Does the token start a comment, in the text that a CHECK pattern is matched against?
    pub shows_comment: fn(&Passage, usize) -> bool,
    /// Would a name that is written behind this text become part of its last token?
    pub ends_midway: fn(&[u8]) -> bool,
    /// Would the first token of this text become part of a name that is written before it?
    pub starts_midway: fn(&[u8]) -> bool,
}

impl Dialect {
    pub fn has_suffixes(self, kind: HoleKind) -> bool {
        self.grammar().with_suffixes.contains(&kind)
    }

    /// False if the dialect has no syntax for values, so that a `value` hole takes all up to a
    /// comma.
    pub fn has_values(self) -> bool {
        self.grammar().has_values
    }

    /// Would a name that is written behind `text` become part of its last token?
    pub fn ends_midway(self, text: &[u8]) -> bool {
        (self.grammar().ends_midway)(text)
    }

    /// Would the first token of `text` become part of a name that is written before it?
    pub fn starts_midway(self, text: &[u8]) -> bool {
        (self.grammar().starts_midway)(text)
    }

    /// Do the two texts need a blank between them, so that two words do not become one?
    pub fn run_together(self, left: &[u8], right: &[u8]) -> bool {
        [left.last(), right.first()].iter().all(|byte| byte.is_some_and(u8::is_ascii_alphanumeric))
            && self.ends_midway(left)
            && self.starts_midway(right)
    }
}

impl<'t> Passage<'t> {
    /// The index after the shortest match of a hole that starts at token `index`.
    #[inline]
    pub fn after_hole(&self, kind: HoleKind, index: usize) -> Option<usize> {
        self.get(index)?;
        (self.dialect.grammar().after_hole)(self, kind, index)
    }

    /// The index behind one more suffix of a hole that has got as far as token `index`.
    #[inline]
    pub fn after_suffix(&self, kind: HoleKind, index: usize) -> Option<usize> {
        self.get(index)?;
        (self.dialect.grammar().after_suffix)(self, kind, index)
    }

    /// Can a match go on to token `index` only where its pattern has a line end?
    #[inline]
    pub fn needs_line_end_before(&self, index: usize) -> bool {
        self.get(index).is_some_and(|token| token.starts_statement)
            && (self.dialect.grammar().needs_line_end)(self, index)
    }

    /// Do `any` and `argument` holes stop at token `index`?
    #[inline]
    pub fn ends_statement_at(&self, index: usize) -> bool {
        (self.dialect.grammar().ends_statement)(self, index)
    }

    /// Does token `index` of a CHECK pattern start a comment in the output, such as
    /// `# encoding: [0xc3]`?
    pub fn shows_comment_at(&self, index: usize) -> bool {
        self.is_check() && (self.dialect.grammar().shows_comment)(self, index)
    }

    /// The text that a one-token hole takes at `index`: all of `$sp`, and not only its `$`.
    #[inline]
    pub fn glued_bytes(&self, index: usize) -> &'t [u8] {
        if self.dialect == Dialect::Ir || self.kind(index) != Some(Kind::Punctuation) {
            return self.bytes(index);
        }
        self.bytes_of(index..self.after_hole(HoleKind::Token, index).unwrap_or(index + 1))
    }
}

impl Tokens<'_> {
    /// The index behind token `index`, if it is of this kind or a wildcard.
    pub(in crate::syntax) fn after_one(&self, kind: Kind, index: usize) -> Option<usize> {
        self.kind(index).filter(|found| [kind, Kind::Wild].contains(found)).map(|_| index + 1)
    }

    /// The index after token `index`, if it is an integer or a wildcard.
    pub(in crate::syntax) fn after_integer(&self, index: usize) -> Option<usize> {
        let number = self.bytes(index);
        let is_integer = matches!(number, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
            && !number.iter().any(|byte| b".pP".contains(byte));
        self.after_one(Kind::Number, index)
            .filter(|_| is_integer || self.kind(index) == Some(Kind::Wild))
    }

    /// Does token `index` follow the one before it with nothing in between?
    pub(in crate::syntax) fn is_glued(&self, index: usize) -> bool {
        (1..self.len()).contains(&index) && self.gap_before(index).is_empty()
    }
}
