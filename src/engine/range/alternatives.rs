//! One CHECK pattern that accepts several spellings, as `ptr {{nocapture|captures\(none\)}} %p`
//! does.

use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;
use regex_syntax::ast::{Ast, ClassSet, ClassSetItem, RepetitionKind, parse::Parser};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::syntax::{is_name_byte, name_length, wildcard};

/// A place where the spellings differ: its range of units in the first spelling, and the distinct
/// alternatives there.
type Fork<'f> = (Range<usize>, Vec<&'f [&'f [u8]]>);

/// The pattern that accepts each of `spellings`. None if they differ in a FileCheck variable,
/// which cannot stand within a regex.
pub(super) fn join(spellings: &[&[u8]]) -> Option<Vec<u8>> {
    let spellings: Vec<Vec<&[u8]>> = spellings.iter().map(|one| units(one)).collect();
    let first = &spellings[0];
    let places: Vec<_> = spellings.iter().map(|other| places_in(first, other)).collect();
    let mut is_shared: Vec<bool> =
        (0..first.len()).map(|unit| places.iter().all(|of| of[unit].is_some())).collect();
    let forks = |is_shared: &[bool]| -> Vec<Fork> {
        let shared = (0..first.len()).filter(|&unit| is_shared[unit]).map(Some);
        let bounds = [None].into_iter().chain(shared).chain([None]).tuple_windows();
        let fork = |(left, right): (Option<usize>, Option<usize>)| {
            let between = |places: &[Option<usize>], length: usize| {
                left.and_then(|unit| places[unit]).map_or(0, |at| at + 1)
                    ..right.and_then(|unit| places[unit]).unwrap_or(length)
            };
            let ways = spellings
                .iter()
                .zip(&places)
                .map(|(units, places)| &units[between(places, units.len())]);
            (between(&places[0], first.len()), ways.unique().collect::<Vec<_>>())
        };
        bounds.map(fork).filter(|(_, ways)| ways.len() > 1).collect()
    };
    // Differences within one operand become one fork, so that no mix of two spellings is accepted.
    for ((earlier, _), (later, _)) in forks(&is_shared).into_iter().tuple_windows() {
        let between = earlier.end..later.start;
        if first[between.clone()].iter().all(|unit| *unit != b"," && !wildcard::is_in(unit)) {
            is_shared[between].fill(false);
        }
    }
    // A regex cannot have an empty alternative, and a `{` right before `{{` would be read as part
    // of the regex. In both cases the fork is widened.
    for (at, ways) in forks(&is_shared) {
        if ways.iter().any(|way| way.is_empty()) {
            is_shared[neighbour(first, &at)].fill(false);
        }
    }
    for (at, _) in forks(&is_shared) {
        let braces = first[..at.start].iter().rev().take_while(|unit| **unit == b"{").count();
        is_shared[at.start - braces..at.start].fill(false);
    }

    let (mut joined, mut copied) = (Vec::new(), 0);
    for (mut at, mut ways) in forks(&is_shared) {
        let has_more =
            |way: &&[&[u8]]| way.iter().rev().skip(1).any(|unit| !unit.trim_ascii().is_empty());
        while ways.iter().all(has_more) && ways.iter().map(|way| way.last()).all_equal() {
            ways.iter_mut().for_each(|way| _ = way.split_off_last());
            at.end -= 1;
        }
        let regexes: Vec<_> = ways
            .iter()
            .filter(|way| !way.is_empty())
            .map(|way| as_regex(way))
            .collect::<Option<_>>()?;
        let (open, close): (&[u8], &[u8]) =
            if regexes.len() < ways.len() { (b"{{(", b")?}}") } else { (b"{{", b"}}") };
        joined.extend(
            [&first[copied..at.start].concat(), open, &regexes.join(&b'|'), close].concat(),
        );
        copied = at.end;
    }
    joined.extend(first[copied..].concat());
    Some(joined)
}

/// Splits `pattern` into units: wildcards, names, runs of blanks and single punctuation marks.
fn units(mut pattern: &[u8]) -> Vec<&[u8]> {
    let mut units = Vec::new();
    while let Some(&first) = pattern.first() {
        let length = match wildcard::at_start(pattern) {
            Some(wildcard) => wildcard.length,
            None if first.is_ascii_whitespace() => pattern.len() - pattern.trim_ascii_start().len(),
            None if is_name_byte(first) || b"%@!#".contains(&first) => {
                1 + name_length(&pattern[1..])
            }
            None => 1,
        };
        units.extend(pattern.split_off(..length));
    }
    units
}

/// For each unit of `first`, its index in `other`. FileCheck variables are paired up first.
fn places_in(first: &[&[u8]], other: &[&[u8]]) -> Vec<Option<usize>> {
    let variables =
        |units: &[&[u8]]| Vec::from_iter(units.iter().positions(|unit| is_variable(unit)));
    let (ours, theirs) = (variables(first), variables(other));
    // An upgrade that deletes lines changes the `n` of `[[@LINE+n]]`. A range of releases deletes
    // no lines, so that difference is ignored.
    let is_same =
        |(a, b): (&usize, &usize)| first[*a] == other[*b] || first[*a].contains_str("@LINE");
    let are_alike = ours.len() == theirs.len() && ours.iter().zip(&theirs).all(is_same);
    let pairs = ours.into_iter().zip(theirs).filter(|_| are_alike);
    let (mut places, mut from) = (vec![None; first.len() + 1], (0, 0));
    for (a, b) in pairs.chain([(first.len(), other.len())]) {
        for op in capture_diff_slices(Algorithm::Myers, &first[from.0..a], &other[from.1..b]) {
            if let DiffOp::Equal { old_index, new_index, len } = op {
                (0..len)
                    .for_each(|at| places[from.0 + old_index + at] = Some(from.1 + new_index + at));
            }
        }
        (places[a], from) = (Some(b), (a + 1, b + 1));
    }
    places
}

fn is_variable(unit: &[u8]) -> bool {
    unit.starts_with(b"[[")
}

/// The units by which to widen the fork `at`: the word after it, or else the word before it, with
/// the blank in between. Failing both, a punctuation mark beside it.
fn neighbour(units: &[&[u8]], at: &Range<usize>) -> Range<usize> {
    let is_blank = |unit: usize| units.get(unit).is_some_and(|unit| unit.trim_ascii().is_empty());
    let behind = at.end..at.end + 1 + usize::from(is_blank(at.end));
    let before =
        at.start.saturating_sub(1 + usize::from(is_blank(at.start.wrapping_sub(1))))..at.start;
    let literal = |side: &Range<usize>| {
        units
            .get(side.clone())
            .map(<[_]>::concat)
            .filter(|text| !text.trim_ascii().is_empty() && !wildcard::is_in(text))
    };
    let is_word =
        |side: &&Range<usize>| literal(side).is_some_and(|text| is_name_byte(text.trim_ascii()[0]));
    let sides = [behind, before];
    sides
        .iter()
        .find(is_word)
        .or(sides.iter().rfind(|side| literal(side).is_some()))
        .cloned()
        .unwrap_or(at.end..at.end)
}

fn as_regex(units: &[&[u8]]) -> Option<Vec<u8>> {
    let mut regex = Vec::new();
    for unit in units {
        match wildcard::at_start(unit) {
            Some(_) if is_variable(unit) => return None,
            Some(wildcard) => regex.extend([b"(", wildcard.regex?, b")"].concat()),
            None => unit.iter().for_each(|&byte| match byte {
                // FileCheck ends a regex at the first `}}`, escaped or not.
                b'{' | b'}' => regex.extend([b'[', byte, b']']),
                b'\\' | b'.' | b'+' | b'*' | b'?' | b'(' | b')' | b'|' | b'[' | b']' | b'^'
                | b'$' => regex.extend([b'\\', byte]),
                _ => regex.push(byte),
            }),
        }
    }
    Some(regex)
}

/// One alternative of a regex.
pub(super) struct Way<'r> {
    pub regex: &'r str,
    /// The alternative written as a CHECK pattern: `a\(b\)` becomes `a(b)`.
    pub pattern: String,
}

/// The alternatives of `a|b`, `(a|b)` or `(a)?`. None unless each is plain text, apart from nested
/// groups.
pub(super) fn split(regex: &str) -> Option<Vec<Way<'_>>> {
    let parsed = Parser::new().parse(regex).ok()?;
    let (inner, is_optional) = match &parsed {
        Ast::Repetition(repeated) if repeated.op.kind == RepetitionKind::ZeroOrOne => {
            (&*repeated.ast, true)
        }
        other => (other, false),
    };
    let ways = match if let Ast::Group(group) = inner { &*group.ast } else { inner } {
        Ast::Alternation(alternation) => &alternation.asts[..],
        one => std::slice::from_ref(one),
    };
    let source = |ast: &Ast| &regex[ast.span().start.offset..ast.span().end.offset];
    let text = |ast: &Ast| match ast {
        Ast::Literal(literal) => Some(literal.c.to_string()),
        // People seldom escape the dots in a name.
        Ast::Dot(_) => Some(".".to_owned()),
        Ast::ClassBracketed(class) => match &class.kind {
            ClassSet::Item(ClassSetItem::Literal(literal)) if !class.negated => {
                Some(literal.c.to_string())
            }
            _ => None,
        },
        Ast::Group(group) => Some(["{{", source(&group.ast), "}}"].concat()),
        _ => None,
    };
    let way = |ast: &Ast| {
        let parts = if let Ast::Concat(concat) = ast {
            &concat.asts[..]
        } else {
            std::slice::from_ref(ast)
        };
        Some(Way { regex: source(ast), pattern: parts.iter().map(text).collect::<Option<_>>()? })
    };
    let nothing = is_optional.then(|| Some(Way { regex: "", pattern: String::new() }));
    ways.iter().map(way).chain(nothing).collect::<Option<Vec<_>>>().filter(|ways| ways.len() > 1)
}
