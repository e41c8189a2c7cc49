//! A `Delta` knows where each byte came from. The model follows every byte by its own number.

use proptest::prelude::*;
use proptest::sample::Index;

use super::config;
use crate::edit::{Change, Delta, Edit, Span, splice};

/// For each edit: how many bytes stay before it, how many it takes away, and how many it writes.
type Plan = Vec<(usize, usize, usize)>;

/// The bytes of the original are their own offsets, and those that edits write are this one.
const WRITTEN: u8 = u8::MAX;
const LENGTH: usize = 40;

fn plan() -> impl Strategy<Value = Plan> {
    prop::collection::vec((0..8usize, 0..4usize, 0..4usize), 0..8)
}

fn edits(plan: &Plan, length: usize) -> Vec<Edit> {
    let mut end = 0;
    let edits = plan.iter().map(|&(kept, removed, written)| {
        end += kept + removed;
        Edit::replace(Span::new(end - removed, end), vec![WRITTEN; written])
    });
    edits.take_while(|edit| edit.span.end <= length).collect()
}

/// The original, what the plans make of it one after another, and the delta between the two.
fn rewritten(plans: &[Plan]) -> (Vec<u8>, Vec<u8>, Delta) {
    let original: Vec<u8> = (0..).take(LENGTH).collect();
    let (mut text, mut whole) = (original.clone(), Delta::default());
    for plan in plans {
        let (new, delta) = Delta::apply(&text, &edits(plan, text.len()).iter().collect::<Vec<_>>());
        (text, whole) = (new, whole.then(&delta));
    }
    (original, text, whole)
}

pub fn assert_same_between_swaps(old: &[u8], new: &[u8], delta: &Delta) {
    let (mut old_start, mut new_start) = (0, 0);
    for swap in delta.swaps() {
        assert_eq!(old[old_start..swap.in_old().start], new[new_start..swap.in_new().start]);
        (old_start, new_start) = (swap.in_old().end, swap.in_new().end);
    }
    assert_eq!(old[old_start..], new[new_start..]);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_swaps_hold_all_that_changed_and_no_byte_that_stayed(plans in prop::collection::vec(plan(), 1..4)) {
        let (old, new, delta) = rewritten(&plans);
        assert_same_between_swaps(&old, &new, &delta);
        for swap in delta.swaps() {
            prop_assert!(new[swap.in_new().range()].iter().all(|byte| *byte == WRITTEN));
        }
    }

    #[test]
    fn a_byte_that_stayed_is_found_from_either_side(plans in prop::collection::vec(plan(), 1..4)) {
        let (_, new, delta) = rewritten(&plans);
        for (at, &byte) in new.iter().enumerate().filter(|(_, byte)| **byte != WRITTEN) {
            let (here, there) = (Span::new(at, at + 1), Span::new(byte.into(), usize::from(byte) + 1));
            prop_assert_eq!((delta.to_old(here), delta.to_new(there)), (there, here));
        }
    }

    #[test]
    fn a_change_that_is_carried_back_removes_the_same_bytes_of_the_original(plan in plan(), at: Index, length in 1..6usize) {
        let (old, new, delta) = rewritten(&[plan]);
        let start = at.index(new.len());
        let span = Span::new(start, (start + length).min(new.len()));
        let carried = delta.change_to_old(&Change::new(span, [Edit::replace(span, b"new")]), &new);
        let result = splice(&old, Span::new(0, old.len()), &carried.edits);
        prop_assert!(result.windows(3).any(|bytes| bytes == b"new"));
        for (at, byte) in new.iter().enumerate().filter(|(_, byte)| **byte != WRITTEN) {
            prop_assert_eq!(result.contains(byte), !span.contains(at));
        }
    }
}
