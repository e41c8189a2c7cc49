//! Tells the issues that a change brought in from those that the file had before.

use std::collections::HashSet;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::Issues;
use crate::edit::Span;
use crate::syntax::lines;

/// An earlier version of a text, matched to it line by line.
pub struct Baseline {
    /// For each line of the new text: its start, and its start in the old text unless it was added.
    starts: Vec<(usize, Option<usize>)>,
}

impl Baseline {
    /// Lines that differ only in their ending, LF or CRLF, count as the same.
    pub fn new<'t>(old: &'t [u8], new: &'t [u8]) -> Self {
        let split = |text: &'t [u8]| -> (Vec<usize>, Vec<&'t [u8]>) {
            lines::within(text, lines::content(text)).map(|line| (line.start, &text[line])).unzip()
        };
        let ((old_starts, old_lines), (new_starts, new_lines)) = (split(old), split(new));
        let mut starts: Vec<_> = new_starts.into_iter().map(|start| (start, None)).collect();
        for op in capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
            if let DiffOp::Equal { old_index, new_index, len } = op {
                (0..len).for_each(|at| starts[new_index + at].1 = Some(old_starts[old_index + at]));
            }
        }
        Self { starts }
    }

    /// Keeps the issues that lie on an added line, or that the old text did not have there.
    /// `old_issues` is called only if some issue lies on a line that was there before.
    pub fn keep_new(&self, issues: &mut Issues, old_issues: impl FnOnce() -> Issues) {
        if issues.sites().all(|site| self.old_offset(site.span).is_none()) {
            return;
        }
        let old = old_issues();
        let known: HashSet<_> =
            old.sites().map(|site| (site.span.start, site.rule, site.message)).collect();
        issues.retain(|site| {
            self.old_offset(site.span)
                .is_none_or(|at| !known.contains(&(at, site.rule, site.message)))
        });
    }

    /// Where `span` started in the old text. None if any of its lines was added.
    fn old_offset(&self, span: Span) -> Option<usize> {
        let first =
            self.starts.partition_point(|(start, _)| *start <= span.start).checked_sub(1)?;
        let mut later = self.starts[first + 1..].iter().take_while(|(start, _)| *start < span.end);
        let (start, old_start) = self.starts[first];
        old_start
            .filter(|_| later.all(|(_, old)| old.is_some()))
            .map(|old| old + span.start - start)
    }
}
