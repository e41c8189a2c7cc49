//! Tokens, and a list of them in which brackets know their partners.

use std::ops::Range;

use crate::edit::Span;

/// Brackets nested deeper than this make a rule refuse the file.
pub const MAX_NESTING: usize = 1000;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// A keyword or identifier; also `#0` and `$eax`.
    Word,
    Number,
    /// A word with its colon, in IR; `^bb0` in MLIR.
    Label,
    /// `%x` in IR, `$x` in TableGen.
    Local,
    Global,
    /// `!0`, `!dbg`, `!DIExpression`; in MLIR, `#attribute` and `!type`.
    Metadata,
    String,
    Comment,
    Open,
    Close,
    Punctuation,
    /// A FileCheck regex or variable, with the letters that it is glued to.
    Wild,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    start: u32,
    end: u32,
    partner: u32,
    parent: u32,
    pub kind: Kind,
    /// The token's first byte, which settles most comparisons without a look at the text.
    pub first: u8,
    pub starts_statement: bool,
    /// The first token of a `CHECK-SAME` or `CHECK-NEXT` line that continues a passage.
    pub starts_directive: bool,
}

impl Token {
    pub fn span(self) -> Span {
        Span::new(self.start as usize, self.end as usize)
    }
}

/// The tokens of one text. An index past the end gives an empty answer and never a panic, so that
/// callers can look ahead freely.
#[derive(Clone, Debug)]
pub struct Tokens<'t> {
    pub text: &'t [u8],
    list: Vec<Token>,
    statement_starts: Vec<usize>,
    innermost: u32,
    depth: usize,
    too_deep_at: Option<usize>,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self {
            text,
            list: Vec::new(),
            statement_starts: Vec::new(),
            innermost: NONE,
            depth: 0,
            too_deep_at: None,
        }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<Token> {
        self.list.get(index).copied()
    }

    pub fn kind(&self, index: usize) -> Option<Kind> {
        self.get(index).map(|token| token.kind)
    }

    #[inline]
    pub fn bytes(&self, index: usize) -> &'t [u8] {
        self.get(index).map_or(b"", |token| &self.text[token.span()])
    }

    #[inline]
    pub fn is(&self, index: usize, spelling: &str) -> bool {
        self.spells(index, spelling.as_bytes())
    }

    #[inline]
    pub fn spells(&self, index: usize, spelling: &[u8]) -> bool {
        match (self.get(index), spelling) {
            (Some(token), [only]) => token.first == *only && token.span().len() == 1,
            (Some(token), [first, ..]) => {
                token.first == *first && self.text[token.span()] == *spelling
            }
            (token, _) => token.is_none() && spelling.is_empty(),
        }
    }

    #[inline]
    pub fn is_any(&self, index: usize, spellings: &[&str]) -> bool {
        spellings.iter().any(|spelling| self.is(index, spelling))
    }

    /// The index of the first token that is spelled so.
    pub fn find(&self, spelling: &str) -> Option<usize> {
        (0..self.len()).find(|&index| self.is(index, spelling))
    }

    /// The span of one token; past the last token, the empty span behind it.
    pub fn span(&self, index: usize) -> Span {
        match self.get(index) {
            Some(token) => token.span(),
            None => Span::at(self.list.last().map_or(0, |last| last.span().end)),
        }
    }

    pub fn span_of(&self, range: Range<usize>) -> Span {
        if range.is_empty() {
            return Span::at(self.span(range.start).start);
        }
        self.span(range.start).through(self.span(range.end - 1))
    }

    pub fn bytes_of(&self, range: Range<usize>) -> &'t [u8] {
        &self.text[self.span_of(range)]
    }

    /// What lies between token `index` and the one before it.
    pub fn gap_before(&self, index: usize) -> Span {
        let end = self.span(index).start;
        Span::new(index.checked_sub(1).map_or(end, |previous| self.span(previous).end), end)
    }

    /// The index of the first token that ends after `offset`.
    pub fn index_at(&self, offset: usize) -> usize {
        self.list.partition_point(|token| token.span().end <= offset)
    }

    /// The statement that holds token `index`.
    pub fn statement_at(&self, index: usize) -> Range<usize> {
        let later = self.statement_starts.partition_point(|start| *start <= index);
        let start = self.statement_starts[..later].last().copied().unwrap_or(0);
        start..self.statement_starts.get(later).copied().unwrap_or(self.len())
    }

    /// The other bracket of a pair.
    pub fn partner(&self, index: usize) -> Option<usize> {
        self.get(index).filter(|token| token.partner != NONE).map(|token| token.partner as usize)
    }

    /// The opening bracket of the nearest pair around a token.
    pub fn parent(&self, index: usize) -> Option<usize> {
        self.get(index).filter(|token| token.parent != NONE).map(|token| token.parent as usize)
    }

    /// The opening brackets around a token, from the nearest outwards.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(index), |&open| self.parent(open))
    }

    /// The index behind the pair of brackets that `open` starts at `index`.
    pub fn after_pair(&self, index: usize, open: &str) -> Option<usize> {
        self.partner(index).filter(|_| self.is(index, open)).map(|close| close + 1)
    }

    /// The index behind a token or, for an opening bracket, behind all that it holds.
    pub fn step(&self, index: usize) -> usize {
        match self.kind(index) {
            Some(Kind::Open) => self.partner(index).map_or(self.len(), |close| close + 1),
            _ => index + 1,
        }
    }

    /// The indices within `range` that lie in no bracket of it.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&index| Some(self.step(index)))
            .take_while(move |&index| index < range.end)
    }

    /// The tokens before `index` in the same bracket, nearest first. A pair counts as its opening
    /// bracket.
    pub fn siblings_before(&self, index: usize) -> impl Iterator<Item = usize> {
        let before = |index: usize| {
            let previous = index.checked_sub(1)?;
            match self.kind(previous)? {
                Kind::Open => None,
                Kind::Close => self.partner(previous),
                _ => Some(previous),
            }
        };
        std::iter::successors(before(index), move |&index| before(index))
    }

    /// `range`, cut at each `separator` that lies in no bracket of it.
    pub fn split(&self, range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let mut pieces = Vec::new();
        let mut start = range.start;
        for index in self.outermost(range.clone()).filter(|&index| self.is(index, separator)) {
            pieces.push(start..index);
            start = index + 1;
        }
        pieces.extend((start < range.end).then_some(start..range.end));
        pieces
    }

    /// The tokens inside the bracket at `open`. If it is never closed, all the tokens after it.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.partner(open).unwrap_or(self.len())
    }

    /// The comma-separated items in the bracket at `open`.
    pub fn arguments(&self, open: usize) -> Vec<Range<usize>> {
        self.split(self.inside(open), ",")
    }

    /// Makes room for a usual statement in one step.
    pub(in crate::syntax) fn reserve(&mut self) {
        self.list.reserve(48);
    }

    pub(in crate::syntax) fn clear(&mut self) {
        self.list.clear();
        self.statement_starts.clear();
        self.too_deep_at = None;
        self.abandon_brackets();
    }

    /// Keeps an unclosed bracket from swallowing the next statement.
    pub(in crate::syntax) fn abandon_brackets(&mut self) {
        (self.innermost, self.depth) = (NONE, 0);
    }

    pub(in crate::syntax) fn has_open_bracket(&self) -> bool {
        self.depth > 0
    }

    pub(in crate::syntax) fn too_deep_at(&self) -> Option<usize> {
        self.too_deep_at
    }

    /// Must be called in the order of the tokens.
    pub(in crate::syntax) fn mark_statement(&mut self, index: usize) {
        if let Some(token) = self.list.get_mut(index) {
            token.starts_statement = true;
            self.statement_starts.extend((index > 0).then_some(index));
        }
    }

    pub(in crate::syntax) fn mark_directive(&mut self, index: usize) {
        if let Some(token) = self.list.get_mut(index) {
            token.starts_directive = true;
        }
    }

    #[inline]
    pub(in crate::syntax) fn push(&mut self, kind: Kind, span: Span) {
        let mut token = Token {
            start: span.start as u32,
            end: span.end as u32,
            partner: NONE,
            parent: self.innermost,
            kind,
            first: self.text[span.start],
            starts_statement: false,
            starts_directive: false,
        };
        match kind {
            Kind::Open => {
                (self.innermost, self.depth) = (self.list.len() as u32, self.depth + 1);
                if self.depth > MAX_NESTING {
                    self.too_deep_at.get_or_insert(span.start);
                }
            }
            Kind::Close => self.close(&mut token),
            _ => {}
        }
        self.list.push(token);
    }

    fn close(&mut self, closer: &mut Token) {
        let index = self.list.len() as u32;
        while let Some(opener) = self.list.get_mut(self.innermost as usize) {
            match (opener.first, closer.first) {
                (b'(', b')') | (b'[', b']') | (b'{', b'}') | (b'<', b'>') => {
                    (opener.partner, closer.partner) = (index, self.innermost);
                    closer.parent = opener.parent;
                }
                // A `<` that nothing closes was a comparison or part of an arrow.
                (b'<', _) => opener.kind = Kind::Punctuation,
                (_, b'>') => return closer.kind = Kind::Punctuation,
                _ => return,
            }
            (self.innermost, self.depth) = (opener.parent, self.depth - 1);
            if closer.partner != NONE {
                return;
            }
        }
    }
}
