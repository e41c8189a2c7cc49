//! The lines of code that a rule changes or has to leave, indexed so that a CHECK line can quickly
//! find the ones that it matches.

use itertools::Itertools;

use crate::edit::{Edit, Span};
use crate::syntax::filecheck::with_single_blanks;
use crate::syntax::{Locator, Region, Test, lines, nearby};

/// A check is first compared with the code within this many bytes of it.
pub(super) const REACH: usize = 1 << 12;

pub(super) struct CodeLines {
    /// Whole lines, in order. The lines that one edit spans count as one.
    spans: Vec<Span>,
    /// The old text of all the lines, concatenated so that one search covers many.
    joined: Vec<u8>,
    /// Where each line starts in `joined`, followed by the length of `joined`.
    starts: Vec<usize>,
}

impl CodeLines {
    pub fn new(test: &Test, edits: &[&Edit], left: &[Span]) -> Self {
        let (text, mut locator) = (test.text, Locator::new(test));
        let mut spans: Vec<Span> = Vec::new();
        for site in edits.iter().map(|edit| edit.span).merge(left.iter().copied()) {
            match spans.last_mut() {
                Some(last) if site.end < last.end => {}
                Some(last) if site.start < last.end => last.end = lines::whole(text, site).end,
                _ if site.start >= text.len() => {}
                _ if matches!(locator.place(site.start).region, Region::Code | Region::String) => {
                    spans.push(lines::whole(text, site));
                }
                _ => {}
            }
        }
        let (mut joined, mut starts) = (Vec::new(), vec![0]);
        for span in &spans {
            joined.extend_from_slice(&with_single_blanks(text[*span].trim_ascii_start()));
            starts.push(joined.len());
        }
        Self { spans, joined, starts }
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// How many bytes a search of all the lines reads.
    pub fn size(&self) -> usize {
        self.joined.len()
    }

    pub fn at(&self, offset: usize) -> Option<Span> {
        let next = self.spans.get(self.spans.partition_point(|span| span.end <= offset));
        next.copied().filter(|span| span.start <= offset)
    }

    /// The lines within `reach` bytes of `offset` that contain `literal`.
    pub fn holding(
        &self,
        literal: &[u8],
        offset: usize,
        reach: usize,
    ) -> impl Iterator<Item = Span> {
        let start = self.starts[self.spans.partition_point(|span| span.end + reach < offset)];
        let end = self.starts[self.spans.partition_point(|span| span.start <= offset + reach)];
        let mut from = start;
        std::iter::from_fn(move || {
            let hit = nearby::word(literal, &self.joined[..end], from)?;
            let index = self.starts.partition_point(|at| *at <= hit) - 1;
            from = *self.starts.get(index + 1)?;
            Some(self.spans[index])
        })
    }
}
