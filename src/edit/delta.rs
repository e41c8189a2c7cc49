//! Where two versions of a text differ, known from the edits and never from comparing them.

use super::change::splice_into;
use super::span::PackedSpan;
use super::{Change, Edit, Finding, Span, splice};

/// A stretch of the old text, and the stretch of the new text that took its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swap {
    old: PackedSpan,
    new: PackedSpan,
}

impl Swap {
    pub fn new(old: Span, new: Span) -> Self {
        Self { old: old.into(), new: new.into() }
    }

    pub fn in_old(self) -> Span {
        self.old.into()
    }

    pub fn in_new(self) -> Span {
        self.new.into()
    }
}

/// Swaps in order. The bytes between them are the same in both texts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Delta(Vec<Swap>);

impl Delta {
    /// Applies `edits`, which are sorted and do not overlap. Returns the new text and its delta.
    pub fn apply(text: &[u8], edits: &[&Edit]) -> (Vec<u8>, Self) {
        Self::apply_in(Vec::new(), text, edits.iter().map(|edit| edit.parts()))
    }

    /// Like `apply`, but reuses the allocation of `spare`. For a large text, fresh memory costs
    /// more than the copy.
    pub(super) fn apply_in<'e>(
        spare: Vec<u8>,
        text: &[u8],
        edits: impl Iterator<Item = (Span, &'e [u8])> + Clone,
    ) -> (Vec<u8>, Self) {
        (splice_into(spare, text, Span::new(0, text.len()), edits.clone()), Self::of_parts(edits))
    }

    /// The delta of `edits`, which are sorted and do not overlap.
    pub fn of<'e>(edits: impl IntoIterator<Item = &'e Edit>) -> Self {
        Self::of_parts(edits.into_iter().map(Edit::parts))
    }

    fn of_parts<'e>(edits: impl Iterator<Item = (Span, &'e [u8])>) -> Self {
        let (mut old_end, mut new_end) = (0, 0);
        let swaps = edits.map(|(span, new)| {
            let start = new_end + (span.start - old_end);
            (old_end, new_end) = (span.end, start + new.len());
            Swap::new(span, Span::new(start, new_end))
        });
        Self(swaps.collect())
    }

    pub fn swaps(&self) -> &[Swap] {
        &self.0
    }

    /// The effect of this delta and then `next`, whose old text is this one's new text.
    pub fn then(&self, next: &Delta) -> Delta {
        let (mut first, mut second) = (self.0.iter().peekable(), next.0.iter().peekable());
        let mut swaps = Vec::with_capacity(self.0.len() + next.0.len());
        // The middle text lies between the two deltas. The last swap taken from each delta maps an
        // offset of the middle text to the old or the new text.
        let origin = Swap::new(Span::at(0), Span::at(0));
        let (mut before, mut after) = (origin, origin);
        let to_old =
            |middle: usize, before: Swap| before.in_old().end + (middle - before.in_new().end);
        let to_new =
            |middle: usize, after: Swap| after.in_new().end + (middle - after.in_old().end);
        loop {
            let starts =
                [first.peek().map(|s| s.in_new().start), second.peek().map(|s| s.in_old().start)];
            let Some(start) = starts.into_iter().flatten().min() else {
                return Delta(swaps);
            };
            let (old_start, new_start) = (to_old(start, before), to_new(start, after));
            let mut end = start;
            loop {
                if let Some(swap) = first.next_if(|swap| swap.in_new().start <= end) {
                    (before, end) = (*swap, end.max(swap.in_new().end));
                } else if let Some(swap) = second.next_if(|swap| swap.in_old().start <= end) {
                    (after, end) = (*swap, end.max(swap.in_old().end));
                } else {
                    break;
                }
            }
            swaps.push(Swap::new(
                Span::new(old_start, to_old(end, before)),
                Span::new(new_start, to_new(end, after)),
            ));
        }
    }

    /// Where `span` of the new text came from. A part of a replacement maps to all the text that
    /// was replaced.
    pub fn to_old(&self, span: Span) -> Span {
        self.carry(span, |swap| (swap.in_new(), swap.in_old()))
    }

    /// Where `span` of the old text went. A part of a replaced stretch maps to the whole
    /// replacement.
    pub fn to_new(&self, span: Span) -> Span {
        self.carry(span, |swap| (swap.in_old(), swap.in_new()))
    }

    /// Restates `change`, which is to the `new` text, as a change to the old text. An edit that
    /// reaches into an earlier replacement grows to cover all of it.
    pub fn change_to_old(&self, change: &Change, new: &[u8]) -> Change {
        let mut edits: Vec<&Edit> = change.edits.iter().collect();
        edits.sort_by_key(|edit| edit.span);
        let overlap = |a: &&Edit, b: &&Edit| self.widen(b.span).start < self.widen(a.span).end;
        let carried = edits.chunk_by(overlap).map(|group| {
            let window = self.widen(group[0].span.through(group[group.len() - 1].span));
            Edit::replace(self.to_old(window), splice(new, window, group.iter().copied()))
        });
        Change {
            at: self.to_old(change.at),
            edits: carried.collect(),
            reason: change.reason.clone(),
        }
    }

    /// Restates `finding`, which is in the `new` text, in the offsets of the old text.
    pub fn finding_to_old(&self, mut finding: Finding, new: &[u8]) -> Finding {
        finding.span = self.to_old(finding.span);
        for choice in &mut finding.choices {
            choice.change = self.change_to_old(&choice.change, new);
        }
        finding
    }

    /// Extends `span` of the new text so that it neither starts nor ends inside a replacement.
    fn widen(&self, span: Span) -> Span {
        let around = |offset: usize| {
            let swap = self.0.get(self.0.partition_point(|swap| swap.in_new().end <= offset));
            swap.map(|swap| swap.in_new())
                .filter(|new| new.start < offset)
                .unwrap_or(Span::at(offset))
        };
        around(span.start).through(around(span.end))
    }

    fn carry(&self, span: Span, sides: impl Fn(&Swap) -> (Span, Span)) -> Span {
        let last_where = |started: &dyn Fn(usize) -> bool| {
            let count = self.0.partition_point(|swap| started(sides(swap).0.start));
            self.0[..count].last().map(&sides).unwrap_or_default()
        };
        let start = match last_where(&|start| start <= span.start) {
            (from, to) if span.start < from.end => to.start,
            (from, to) => to.end + (span.start - from.end),
        };
        let (from, to) = last_where(&|start| start < span.end);
        Span::new(start, start.max(to.end + span.end.saturating_sub(from.end)))
    }
}
