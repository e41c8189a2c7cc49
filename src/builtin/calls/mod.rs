//! Rules about the operands and attributes of calls and functions.

mod captures;
mod coro_end;
mod element_types;
mod lifetime_markers;
mod masked_alignment;
mod memory_effects;

use std::ops::Range;

use smallvec::SmallVec;

use crate::edit::Edit;
use crate::syntax::{Kind, Passage};

pub(super) static NATIVES: super::Natives = &[
    ("captures-none", &captures::RULE),
    ("coro-end", &coro_end::RULE),
    ("element-types", &element_types::RULE),
    ("lifetime-markers", &lifetime_markers::RULE),
    ("masked-alignment", &masked_alignment::RULE),
    ("memory-effects", &memory_effects::RULE),
];

/// Takes the attribute tokens in `removed` away, and puts `text` before token `place`.
fn move_attribute(
    passage: &Passage,
    removed: &[usize],
    place: usize,
    text: Vec<u8>,
) -> SmallVec<[Edit; 1]> {
    // Writing over an old attribute, where one stands at the place, keeps the edit small.
    let reused = removed.iter().copied().find(|&index| index + 1 == place);
    let others: Vec<usize> =
        removed.iter().copied().filter(|&index| Some(index) != reused).collect();
    let runs = others.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[run.len() - 1] + 1);
    let mut edits: SmallVec<_> =
        runs.flat_map(|run: Range<usize>| remove_attributes(passage, run)).collect();
    edits.push(match reused {
        Some(index) => Edit::replace(passage.span(index), text),
        None => Edit::insert(passage.span(place - 1).end, [b" ", text.as_slice()].concat()),
    });
    edits
}

/// Beside a wildcard, which may stand for nothing, the blank behind goes too.
fn remove_attributes(passage: &Passage, run: Range<usize>) -> SmallVec<[Edit; 1]> {
    let mut edits = passage.remove(run.clone());
    let follows_wildcard = run.start > 0
        && passage.kind(run.start - 1) == Some(Kind::Wild)
        && passage.gap_before(run.start).is_empty();
    if let Some(last) =
        edits.last_mut().filter(|_| follows_wildcard && !passage.is_interrupted_at(run.end))
    {
        last.span.end = last.span.end.max(passage.span(run.end).start);
    }
    edits
}
