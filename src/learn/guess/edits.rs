//! Finds the edits between an old and a new stretch of tokens.

use std::cmp::Reverse;
use std::ops::Range;

use super::chunks::tokens;
use crate::learn::evidence::align::{Difference, differences};
use crate::syntax::Passage;

/// If up to this many tokens are replaced by as many, each token is an edit of its own.
const MAX_SPLIT: usize = 3;
/// How many tokens `slid` moves an edit at most.
const MAX_SLIDE: usize = 64;

/// The same stretch of a row, before and after.
pub struct Sides<'s> {
    pub old: &'s Passage<'s>,
    pub new: &'s Passage<'s>,
    pub old_tokens: Range<usize>,
    pub new_tokens: Range<usize>,
}

impl Sides<'_> {
    pub fn edits(&self) -> Vec<Difference> {
        let (old, new) = (self.old_tokens.clone(), self.new_tokens.clone());
        let found = differences(&tokens(self.old, old.clone()), &tokens(self.new, new.clone()));
        let mut found: Vec<_> = found.iter().map(|one| one.shifted(old.start, new.start)).collect();
        for index in 0..found.len() {
            // At least one token stays between two edits.
            let floor = index.checked_sub(1).map_or(old.start, |last| found[last].old.end + 1);
            let ceiling = found.get(index + 1).map_or(old.end, |next| next.old.start - 1);
            found[index] = self.slid(&found[index], floor..ceiling);
        }
        found.into_iter().flat_map(split).collect()
    }

    /// An insertion or deletion can often be placed in several ways: from `a, c` to `a, b, c`,
    /// either `, b` or `b,` is new. This moves it to the last place in `room` that splits the
    /// fewest pairs of brackets and touching tokens.
    fn slid(&self, edit: &Difference, room: Range<usize>) -> Difference {
        let (passage, moved) = match (edit.old.is_empty(), edit.new.is_empty()) {
            (true, _) => (self.new, edit.new.clone()),
            (_, true) => (self.old, edit.old.clone()),
            _ => return edit.clone(),
        };
        let is_same = |start: usize| passage.bytes(start) == passage.bytes(start + moved.len());
        let left = (1..=edit.old.start.saturating_sub(room.start)).take(MAX_SLIDE);
        let left = left.take_while(|by| is_same(moved.start - by)).count();
        let right = (0..room.end.saturating_sub(edit.old.end)).take(MAX_SLIDE);
        let right = right.take_while(|by| is_same(moved.start + by)).count();
        let raggedness = |start: usize| {
            let range = start..start + moved.len();
            let is_torn =
                |at: &usize| passage.partner(*at).is_some_and(|other| !range.contains(&other));
            let is_glued = |at: &usize| {
                passage.gap_before(*at).is_empty()
                    && !passage.is_any(*at, &[",", ")", "]", ">", "*", ""])
            };
            2 * range.clone().filter(is_torn).count()
                + [range.start, range.end].into_iter().filter(is_glued).count()
        };
        let best =
            (0..=left + right).min_by_key(|by| (raggedness(moved.start - left + by), Reverse(*by)));
        let back = |range: &Range<usize>| range.start - left..range.end - left;
        let by = best.unwrap_or(left);
        Difference { old: back(&edit.old), new: back(&edit.new) }.shifted(by, by)
    }
}

fn split(edit: Difference) -> Vec<Difference> {
    let one = |at| {
        Difference { old: at..at + 1, new: at..at + 1 }.shifted(edit.old.start, edit.new.start)
    };
    match edit.old.len() {
        length @ ..=MAX_SPLIT if length == edit.new.len() => (0..length).map(one).collect(),
        _ => vec![edit],
    }
}
