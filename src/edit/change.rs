//! Edits, and the groups in which they apply.

use std::borrow::{Borrow, Cow};

use smallvec::{SmallVec, smallvec};

use super::Span;

/// Puts `text` in the place of `span`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: Cow<'static, [u8]>,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<Cow<'static, [u8]>>) -> Self {
        Self::replace(Span::at(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, b"")
    }

    pub(super) fn parts(&self) -> (Span, &[u8]) {
        (self.span, &self.text)
    }
}

/// Edits that belong together: they apply whole or not at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The site that reports point at.
    pub at: Span,
    pub edits: SmallVec<[Edit; 1]>,
    /// What is wrong at the site, where the rule's summary does not say enough.
    pub reason: Option<Box<str>>,
}

impl Change {
    pub fn new(at: Span, edits: impl IntoIterator<Item = Edit>) -> Self {
        // For the usual one edit, this is several times as fast as `collect`.
        let mut change = Self { at, edits: SmallVec::new(), reason: None };
        edits.into_iter().for_each(|edit| change.edits.push(edit));
        change
    }

    pub fn because(self, reason: impl Into<Box<str>>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }
}

impl From<Edit> for Change {
    fn from(edit: Edit) -> Self {
        Self { at: edit.span, edits: smallvec![edit], reason: None }
    }
}

/// The bytes of `text` within `window`, with `edits` applied. The edits must lie in the window, be
/// sorted and not overlap.
pub fn splice<'e>(text: &[u8], window: Span, edits: impl IntoIterator<Item = &'e Edit>) -> Vec<u8> {
    splice_into(Vec::new(), text, window, edits.into_iter().map(Edit::parts))
}

/// Like [`splice`], but reuses the allocation of `result` if it is large enough.
pub(super) fn splice_into<'e>(
    mut result: Vec<u8>,
    text: &[u8],
    window: Span,
    edits: impl Iterator<Item = (Span, &'e [u8])>,
) -> Vec<u8> {
    if result.capacity() < window.len() {
        result = Vec::with_capacity(window.len() + window.len() / 8);
    }
    result.clear();
    let mut copied = window.start;
    for (span, new) in edits {
        result.extend_from_slice(&text[copied..span.start]);
        result.extend_from_slice(new);
        copied = span.end;
    }
    result.extend_from_slice(&text[copied..window.end]);
    result
}

/// The edits of `changes` in the order of the text. Insertions at one offset keep their order.
pub fn in_order(changes: &[Change]) -> Vec<&Edit> {
    let mut edits = Vec::with_capacity(changes.len());
    edits.extend(changes.iter().flat_map(|change| &change.edits));
    edits.sort_by_key(|edit: &&Edit| edit.span);
    edits
}

/// `edits` sorted by position, without any that overlaps an earlier one.
pub fn apart<E: Borrow<Edit>>(edits: impl IntoIterator<Item = E>) -> Vec<E> {
    let span_of = |edit: &E| edit.borrow().span;
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(span_of);
    edits.dedup_by(|later, earlier| span_of(later).start < span_of(earlier).end);
    edits
}

/// The edits that lie within `span`. `edits` must be sorted.
pub fn within<E: Borrow<Edit>>(edits: &[E], span: Span) -> &[E] {
    let span_of = |edit: &E| edit.borrow().span;
    let rest = &edits[edits.partition_point(|edit| span_of(edit).start < span.start)..];
    &rest[..rest.iter().take_while(|edit| span_of(edit).end <= span.end).count()]
}
