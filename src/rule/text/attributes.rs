//! Writes attributes into a list at the places where LLVM prints them.

use std::collections::BTreeMap;
use std::ops::Range;

use bstr::ByteSlice;
use smallvec::SmallVec;

use crate::edit::Edit;
use crate::rule::template::Stuck;
use crate::syntax::ir::{Attribute, Owner, attribute_order, attribute_rank};
use crate::syntax::{Kind, Passage, Tokens};

/// Removes the tokens `removed` from the list at token `anchor`, and adds the attributes in `new`.
/// A new attribute replaces an old one of the same name.
pub(super) fn place(
    passage: &Passage,
    anchor: usize,
    removed: &[Range<usize>],
    new: &[u8],
) -> Result<Vec<Edit>, Stuck> {
    let new = Tokens::of_ir(new);
    if new.after_attributes(0) < new.len() {
        let unknown = new.bytes(new.after_attributes(0)).as_bstr();
        return Err(Stuck(format!("`{unknown}` is no attribute whose place in a list is known")));
    }
    let mut added: Vec<Attribute> = new.attributes(0).collect();
    added.sort_by_key(|one| attribute_order(one.name));
    let list = passage.attributes_around(anchor);
    let is_replaced = |old: &&Attribute| {
        !passage.is_optional_attribute(old.tokens.start)
            && added.iter().any(|one| one.name == old.name)
    };
    let replaced = list.iter().filter(is_replaced).map(|old| old.tokens.clone());
    let removed = runs(removed.iter().cloned().chain(replaced).collect());
    let is_function = passage.owner_of_attribute(anchor) == Owner::Function;

    // The new attributes, keyed by how many old ones print before them.
    let mut texts: BTreeMap<usize, Vec<&[u8]>> = BTreeMap::new();
    for one in &added {
        let count = count_before(one, &list, anchor, &removed, is_function);
        texts.entry(count).or_default().push(new.bytes_of(one.tokens.clone()));
    }

    let (mut edits, mut unused) = (Vec::new(), removed);
    for (count, texts) in texts {
        let (text, before) =
            (texts.join(&b' '), count.checked_sub(1).map(|last| &list[last].tokens));
        let at = before
            .map_or(list.first().map_or(anchor, |first| first.tokens.start), |before| before.end);
        // Writing over an old attribute, where one stands at the place, keeps the edit small.
        match unused.iter().position(|run| run.start <= at && at <= run.end) {
            Some(run) => edits.extend(passage.replace(unused.remove(run), text)),
            None => edits.push(insert(passage, at, before.is_none() && !list.is_empty(), &text)),
        }
    }
    edits.extend(unused.into_iter().flat_map(|run| remove(passage, run)));
    Ok(edits)
}

/// How many attributes of `list` go before `new`. Code need not be in print order, so the search
/// starts at `anchor`, and `new` moves no further from there than it has to.
fn count_before(
    new: &Attribute,
    list: &[Attribute],
    anchor: usize,
    removed: &[Range<usize>],
    is_function: bool,
) -> usize {
    let is_removed = |old: &Attribute| removed.iter().any(|run| run.contains(&old.tokens.start));
    // `align` behind a function's attributes is the function's own, and prints after them all.
    let prints_earlier = |old: &Attribute| {
        attribute_order(old.name) < attribute_order(new.name)
            && !(is_function && old.name == b"align")
    };
    let mut count = list.partition_point(|old| old.tokens.start < anchor);
    if !list.get(count).is_some_and(prints_earlier) {
        count = list[..count].iter().rposition(prints_earlier).map_or(0, |last| last + 1);
    } else if is_function {
        let is_plain = |old: &Attribute| attribute_rank(old.name) == Some(0) && prints_earlier(old);
        count = count.max(list.iter().rposition(is_plain).unwrap_or(0));
    }
    count + list[count..].iter().take_while(|old| is_removed(old) || prints_earlier(old)).count()
}

/// Sorts `ranges`, and merges those that touch.
fn runs(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, run| {
        let touches = next.start <= run.end;
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
    ranges
}

/// Inserts `text` before token `at`. A regex such as `{{(noundef )?}}` already includes the blank
/// after it.
fn insert(passage: &Passage, at: usize, is_first: bool, text: &[u8]) -> Edit {
    let leads = is_first && !passage.bytes(at).starts_with(b"{{( ");
    if at == 0 || leads || passage.bytes(at - 1).ends_with(b" )?}}") {
        Edit::insert(passage.span(at).start, [text, b" "].concat())
    } else {
        Edit::insert(passage.span(at - 1).end, [b" ", text].concat())
    }
}

/// Removes `run`. After a wildcard, which may match nothing, the following blank is removed too.
fn remove(passage: &Passage, run: Range<usize>) -> SmallVec<[Edit; 1]> {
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
