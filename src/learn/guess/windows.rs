//! Describes changed tokens with more and more context. For a new `nsw` in
//! `%x = add nsw i32 %a, 1`, the context may be its neighbours, or all up to a landmark such as
//! `add`. Within brackets, it may also be the whole pair.

use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;

use super::chunks::{self, is_landmark, is_lasting, is_overload, tokens};
use super::edits::Sides;
use super::offers::Offers;
use super::sketch::{Sketch, Sketcher, Style, around_name, number};
use super::{Function, Shape};
use crate::learn::evidence::align::Difference;
use crate::syntax::{HoleKind, Kind, Passage, Region};

/// The most edits that one rewrite makes, and the most tokens between two of them.
const MAX_JOINED: usize = 4;
const MAX_BETWEEN: usize = 40;
/// An edit of more tokens than this is new text, which no rule could derive from the old.
const MAX_EDIT: usize = 80;
/// How far to look for a landmark, in types, values or punctuation marks.
const REACH: usize = 4;
/// How far to look for the old tokens that new ones copy.
const COPY_REACH: usize = 40;
/// A pair of brackets with more tokens than this is not used as context.
const MAX_BRACKET: usize = 48;

/// The old tokens that a pattern covers: an edit and its context.
struct Window {
    tokens: Range<usize>,
    landmark: Option<usize>,
    is_broad: bool,
    oddness: f32,
}

pub fn offer(sides: &Sides, differences: &[Difference], offers: &mut Offers) {
    let joined = if differences.len() > 2 * MAX_JOINED { 1 } else { MAX_JOINED };
    for run in (1..=joined).flat_map(|length| differences.windows(length)) {
        let is_near =
            |(one, next): (&Difference, &Difference)| next.old.start - one.old.end <= MAX_BETWEEN;
        let is_short = |one: &Difference| one.old.len().max(one.new.len()) <= MAX_EDIT;
        // The same edit twice is one rewrite that fits twice.
        let texts = |one: &Difference| {
            (tokens(sides.old, one.old.clone()), tokens(sides.new, one.new.clone()))
        };
        let repeats = !run.iter().map(texts).all_unique();
        if repeats || !run.iter().tuple_windows().all(is_near) || !run.iter().all(is_short) {
            continue;
        }
        let whole = run[0].through(&run[run.len() - 1]);
        offers.about(sides.old.span_of(whole.old), run.len() as f32 / differences.len() as f32);
        offer_run(sides, run, 0.02 * (run.len() - 1) as f32, offers);
    }
}

/// Offers guesses that make all the edits of `run` at once: one for each style and window.
fn offer_run(sides: &Sides, run: &[Difference], oddness: f32, offers: &mut Offers) {
    let (old, new) = (sides.old, sides.new);
    let core = run[0].old.start..run[run.len() - 1].old.end;
    let sources = sources(sides, run, &core);
    let is_substitution = |one: &&Difference| one.old.len() == 1 && one.new.len() == 1;
    let numbers = |one: &Difference| number(old, one.old.start).zip(number(new, one.new.start));
    let numbers = run.iter().filter(is_substitution).find_map(numbers);
    let functions = numbers.map(|(old, new)| Function::between(old, new)).unwrap_or_default();

    let mut removed = run.iter().flat_map(|one| one.old.clone()).peekable();
    let is_common = removed.peek().is_some()
        && !removed.any(|at| is_lasting(old, at) && !is_in_type(old, &core, at));

    let plain = Style::default();
    let copying = Style { sees_copies: true, sources: &sources, ..plain };
    let mut styles = vec![(plain, 0.0), (copying, if sources.is_empty() { 0.01 } else { -0.02 })];
    if run.iter().any(|one| !one.old.is_empty()) {
        let loose = |(style, oddness)| (Style { is_loose: true, ..style }, oddness);
        styles.extend([(plain, 0.07), (copying, 0.04)].map(loose));
    }
    styles.extend(functions.into_iter().map(|one| (Style { function: Some(one), ..plain }, 0.04)));
    let is_respelled = |one: &&Difference| {
        let [old, new] = [old.bytes_of(one.old.clone()), new.bytes_of(one.new.clone())]
            .map(|text| text.to_str_lossy());
        let ([_, name, _], [_, new_name, _]) = (around_name(&old), around_name(&new));
        one.old.len() == 1
            && name == new_name
            && name.contains(char::is_alphabetic)
            && !name.contains(['{', '['])
    };
    let respelled = run.iter().find(is_respelled).map(|one| one.old.start);
    styles.extend(respelled.map(|_| (Style { respelled, ..plain }, 0.04)));
    if run.iter().tuple_windows().any(|(one, next)| one.old.end < next.old.start) {
        let broad = styles
            .iter()
            .map(|(style, oddness)| (Style { is_broad: true, ..*style }, oddness + 0.02));
        styles.extend(broad.collect_vec());
    }
    for (style, style_oddness) in styles {
        let widen = |core: Range<usize>, (source, _): &(Range<usize>, Shape)| {
            core.start.min(source.start)..core.end.max(source.end)
        };
        for window in
            windows(sides, run, style.sources.iter().fold(core.clone(), widen), style.respelled)
        {
            for (stem, stem_oddness) in stems(old, window.landmark) {
                let is_broad = style.is_broad || window.is_broad;
                let style = Style { landmark: window.landmark, stem, is_broad, ..style };
                let mut sketcher = Sketcher::new(old, window.tokens.clone(), run, style);
                sketcher.write(new, window.tokens.clone(), run);
                let sketch = Sketch { is_common, ..sketcher.finish() };
                offers.add_tokens(sketch, oddness + style_oddness + window.oddness + stem_oddness);
            }
        }
    }
}

/// How many bytes of the landmark to spell (None for all), each with its oddness. The start of a
/// name with dots may stand for its family, as `@llvm.memcpy.` does for every `memcpy`.
fn stems(passage: &Passage, landmark: Option<usize>) -> Vec<(Option<usize>, f32)> {
    let is_name = |at: &usize| matches!(passage.kind(*at), Some(Kind::Global | Kind::Word));
    let name = landmark.filter(is_name).and_then(|at| passage.bytes(at).to_str().ok());
    let name = name.filter(|name| !name.contains(['"', '{', '['])).unwrap_or_default();
    let ends = name.match_indices('.').map(|(at, _)| at + 1);
    let ends =
        ends.filter(|end| (3..name.len()).contains(end) && &name[..*end] != "@llvm.").collect_vec();
    let overload = ends.iter().position(|end| is_overload(&name[*end..]));
    let ends = ends[..overload.map_or(ends.len(), |at| at + 1)].iter().rev().take(2);
    let oddness = if overload.is_some() { [-0.01, 0.03] } else { [0.02, 0.04] };
    [(None, 0.0)].into_iter().chain(ends.map(|end| Some(*end)).zip(oddness)).collect()
}

/// The old types and values that the edits depend on. One that is added may be a copy of a nearby
/// one, as in `load i8* %p` to `load i8, i8* %p`. One that is removed may go because it repeats
/// one.
fn sources(sides: &Sides, run: &[Difference], core: &Range<usize>) -> Vec<(Range<usize>, Shape)> {
    let (old, new) = (sides.old, sides.new);
    let mut found = Vec::new();
    let changed =
        run.iter().flat_map(|one| [(new, one.new.clone(), false), (old, one.old.clone(), true)]);
    for (side, mut range, is_removed) in changed {
        while !range.is_empty() {
            let Some((end, shape)) = chunks::variable(side, range.clone()) else {
                range.start += 1;
                continue;
            };
            let copy = tokens(side, range.start..end);
            // Numbers are the same by chance too often.
            let reach = match side.kind(range.start) {
                Some(Kind::Number) => 0,
                _ if is_removed => 2,
                _ => COPY_REACH,
            };
            let near = core.start.saturating_sub(reach + copy.len()).max(sides.old_tokens.start)
                ..(core.end + reach).min(sides.old_tokens.end);
            let crosses = |source: &Range<usize>| {
                let edges = run.iter().flat_map(|one| [one.old.start, one.old.end]);
                edges.into_iter().any(|edge| source.start < edge && edge < source.end)
                    || (is_removed && run.iter().any(|one| one.old.contains(&source.start)))
            };
            let source = near
                .map(|start| start..start + copy.len())
                .filter(|source| source.end <= sides.old_tokens.end && !crosses(source))
                .filter(|source| {
                    source.clone().zip(&copy).all(|(at, token)| old.bytes(at) == *token)
                })
                .min_by_key(|source| {
                    core.start.saturating_sub(source.end) + source.start.saturating_sub(core.end)
                });
            found.extend(source.map(|source| (source, shape)));
            range.start = end;
        }
    }
    found
}

/// The contexts worth trying around `core`, which holds the edits of `run`.
fn windows(
    sides: &Sides,
    run: &[Difference],
    core: Range<usize>,
    respelled: Option<usize>,
) -> Vec<Window> {
    let (old, all) = (sides.old, sides.old_tokens.clone());
    let mut windows = Vec::new();
    let mut add = |tokens: Range<usize>, landmark, oddness: f32| {
        let tokens = closed(old, tokens, all.end);
        let closes_other = |at: usize| old.partner(at).is_some_and(|open| open < tokens.start);
        let oddness =
            oddness + if tokens.clone().rev().skip(1).any(closes_other) { 0.25 } else { 0.0 };
        windows.extend((!tokens.is_empty()).then_some(Window {
            tokens,
            landmark,
            is_broad: false,
            oddness,
        }));
    };
    let before = (core.start > all.start).then(|| chunks::start_before(old, all.start, core.start));
    let behind = (core.end < all.end).then(|| chunks::end_after(old, core.end..all.end));
    let removed = || run.iter().flat_map(|one| one.old.clone());
    let speaks_for_itself = removed()
        .any(|at| is_lasting(old, at) && respelled != Some(at) && !is_in_type(old, &core, at))
        || core
            .clone()
            .any(|at| is_landmark(old, at) && respelled != Some(at) && !is_in_type(old, &core, at));
    if speaks_for_itself || (old.region == Region::Run && removed().count() > 2) {
        add(core.clone(), None, 0.0);
    } else {
        add(core.clone(), None, 0.7 - 0.1 * removed().take(5).count() as f32);
        add(before.unwrap_or(core.start)..core.end, None, 0.5);
        add(before.unwrap_or(core.start)..behind.unwrap_or(core.end), None, 0.45);
    }
    // An insertion needs both its neighbours in the pattern, or every run would insert it again.
    let only_adds = removed().next().is_none();
    let oddness = if speaks_for_itself { 0.08 } else { 0.04 };
    if let Some((landmark, steps)) = landmark_before(old, all.start, core.start) {
        let oddness = oddness + 0.03 * steps as f32;
        let phrase = phrase_start(old, all.start, landmark);
        for (start, oddness) in [(phrase, oddness - 0.03), (landmark, oddness)] {
            add(start..core.end, Some(landmark), oddness);
            if let Some(end) = behind.filter(|_| only_adds) {
                add(
                    start..end_of_type(old, &core).max(end).min(all.end),
                    Some(landmark),
                    oddness - 0.02,
                );
            }
        }
    }
    if let Some((landmark, steps)) = landmark_behind(old, core.end..all.end) {
        let oddness = oddness + 0.01 + 0.03 * steps as f32;
        add(core.start..landmark + 1, Some(landmark), oddness);
        if let Some(start) = before.filter(|_| only_adds) {
            add(start..landmark + 1, Some(landmark), oddness - 0.02);
        }
    }
    if let Some(open) = bracket_around(old, &core).filter(|open| *open >= all.start)
        && let Some(close) =
            old.partner(open).filter(|close| *close < all.end.min(open + MAX_BRACKET))
    {
        let callee = open.checked_sub(1).filter(|at| *at >= all.start && is_landmark(old, *at));
        add(
            callee.unwrap_or(open)..close + 1,
            callee,
            if callee.is_some() || close - open > 5 { 0.08 } else { 0.2 },
        );
    }
    // Far from any landmark, an edit still belongs to an instruction.
    let opcode = old
        .outermost(all.start..core.start)
        .find(|at| is_landmark(old, *at) && !chunks::is_variable(old, *at));
    let is_far = |at: usize| {
        core.start - at <= MAX_EDIT && (at..core.start).any(|at| old.kind(at) != Some(Kind::Word))
    };
    if let Some(opcode) =
        opcode.filter(|at| !speaks_for_itself && old.region != Region::Run && is_far(*at))
    {
        let tokens = closed(old, opcode..behind.filter(|_| only_adds).unwrap_or(core.end), all.end);
        windows.push(Window { tokens, landmark: Some(opcode), is_broad: true, oddness: 0.12 });
    }
    windows
}

/// Is the token a word within a type that starts in `range`, as `uint` is in `!bundle<a: uint>`?
fn is_in_type(passage: &Passage, range: &Range<usize>, at: usize) -> bool {
    let starts = passage.ancestors(at).flat_map(|open| [open, open.wrapping_sub(1)]);
    starts
        .filter(|start| range.contains(start))
        .any(|start| chunks::type_ends(passage, start).any(|end| end > at))
}

/// Extends `tokens` over the closing brackets right after it whose opening ones it holds.
fn closed(passage: &Passage, mut tokens: Range<usize>, limit: usize) -> Range<usize> {
    while tokens.end < limit
        && passage.partner(tokens.end).is_some_and(|open| tokens.contains(&open))
    {
        tokens.end += 1;
    }
    tokens
}

/// The end of the type that starts `core`, or the end of `core` if no type does.
fn end_of_type(passage: &Passage, core: &Range<usize>) -> usize {
    chunks::type_ends(passage, core.start).last().filter(|_| !core.is_empty()).unwrap_or(core.end)
}

/// The nearest landmark before `start`, and how many types, values or signs lie in between.
fn landmark_before(passage: &Passage, floor: usize, start: usize) -> Option<(usize, usize)> {
    let back = |&at: &usize| (at > floor).then(|| chunks::start_before(passage, floor, at));
    let starts = std::iter::successors(back(&start), back).take(REACH);
    starts.zip(0..).find(|(at, _)| is_landmark(passage, *at))
}

fn landmark_behind(passage: &Passage, range: Range<usize>) -> Option<(usize, usize)> {
    let next =
        |&at: &usize| Some(chunks::end_after(passage, at..range.end)).filter(|at| *at < range.end);
    let starts = std::iter::successors(range.clone().next(), next).take(REACH);
    let goes_on_with_type = |at: usize| passage.after_suffix(HoleKind::Type, at).is_some();
    starts.zip(0..).find(|(at, _)| is_landmark(passage, *at) && !goes_on_with_type(*at))
}

/// The first of the words that lead up to `landmark`, as in `load volatile` or `!DIFile(filename:`.
fn phrase_start(passage: &Passage, floor: usize, landmark: usize) -> usize {
    let is_word = |at: &usize| {
        *at >= floor && is_landmark(passage, *at) && !chunks::is_variable(passage, *at)
    };
    let back = |&at: &usize| {
        at.checked_sub(1 + usize::from(passage.is(at.wrapping_sub(1), "("))).filter(is_word)
    };
    std::iter::successors(Some(landmark), back).take(3).last().unwrap_or(landmark)
}

fn bracket_around(passage: &Passage, core: &Range<usize>) -> Option<usize> {
    let closed_here = passage.partner(core.start).filter(|open| *open < core.start);
    let mut opens = closed_here.into_iter().chain(passage.ancestors(core.start));
    opens.find(|open| passage.partner(*open).is_some_and(|close| close >= core.end))
}
