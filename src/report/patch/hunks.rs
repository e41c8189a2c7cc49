//! Finds the changed lines of a file from its edits, without comparing the rest.

use bstr::ByteSlice;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::edit::{Delta, Span, Swap};
use crate::syntax::{lines, nearby};

/// Two versions of a text, and where they differ.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub old: &'a [u8],
    pub new: &'a [u8],
    pub delta: &'a Delta,
}

impl Versions<'_> {
    /// Runs of whole lines that differ, in order, with at least one common line between them.
    pub fn changed_lines(self) -> Vec<Swap> {
        let mut runs: Vec<Swap> = Vec::with_capacity(self.delta.swaps().len());
        let mut add = |run: Swap| match runs.last_mut() {
            Some(last) if last.in_old().end == run.in_old().start => *last = through(*last, run),
            _ => runs.push(run),
        };
        let mut swaps = self.delta.swaps();
        while !swaps.is_empty() {
            let block = self.take_block(&mut swaps);
            let (old, new) = (&self.old[block.in_old()], &self.new[block.in_new()]);
            if old == new {
                continue;
            }
            let is_one_line = lines::next(self.old, block.in_old().start) == block.in_old().end
                && lines::next(self.new, block.in_new().start) == block.in_new().end;
            if old.is_empty() || new.is_empty() || is_one_line {
                add(block);
            } else {
                self.compare(block, &mut add);
            }
        }
        runs
    }

    /// Takes the first swap and all that share a line with it, and widens them to whole lines.
    fn take_block(self, swaps: &mut &[Swap]) -> Swap {
        let first = swaps[0];
        let lead = first.in_old().start - line_start(self.old, first.in_old().start);
        let (last, tail) = loop {
            let last = swaps[0];
            *swaps = &swaps[1..];
            if starts_line(self.old, last.in_old().end) && starts_line(self.new, last.in_new().end)
            {
                break (last, 0);
            }
            let next = swaps.first().map(|next| next.in_old().start);
            let gap = Span::new(last.in_old().end, next.unwrap_or(self.old.len()));
            match nearby::first(b'\n', self.old, gap) {
                Some(newline) => break (last, newline + 1 - gap.start),
                None if next.is_none() => break (last, gap.len()),
                None => {}
            }
        };
        let widen = |span: Span| Span::new(span.start - lead, span.end + tail);
        let block = through(first, last);
        Swap::new(widen(block.in_old()), widen(block.in_new()))
    }

    /// Diffs the lines of `block`, since an edit over several lines may have kept some of them.
    fn compare(self, block: Swap, add: &mut impl FnMut(Swap)) {
        let (old_lines, old_starts) = split(self.old, block.in_old());
        let (new_lines, new_starts) = split(self.new, block.in_new());
        let (mut old_next, mut new_next) = (0, 0);
        for op in capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
            let (old_end, new_end) =
                (old_next + op.old_range().len(), new_next + op.new_range().len());
            if op.tag() != DiffTag::Equal {
                add(Swap::new(
                    Span::new(old_starts[old_next], old_starts[old_end]),
                    Span::new(new_starts[new_next], new_starts[new_end]),
                ));
            }
            (old_next, new_next) = (old_end, new_end);
        }
    }
}

pub fn through(first: Swap, last: Swap) -> Swap {
    Swap::new(first.in_old().through(last.in_old()), first.in_new().through(last.in_new()))
}

/// The start of the line that holds `offset`. To git, a byte-order mark is part of the first line.
pub fn line_start(text: &[u8], offset: usize) -> usize {
    nearby::last(b'\n', &text[..offset]).map_or(0, |newline| newline + 1)
}

fn starts_line(text: &[u8], offset: usize) -> bool {
    offset == 0 || text[offset - 1] == b'\n'
}

/// The lines in `span`, and the offsets of their starts and of the last one's end.
fn split(text: &[u8], span: Span) -> (Vec<&[u8]>, Vec<usize>) {
    let lines: Vec<_> = text[span].lines_with_terminator().collect();
    let mut starts = vec![span.start];
    for line in &lines {
        starts.push(starts[starts.len() - 1] + line.len());
    }
    (lines, starts)
}
