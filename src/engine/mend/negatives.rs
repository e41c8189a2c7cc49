//! Withdraws a change that would make a `CHECK-NOT` or `--implicit-check-not` forbid more.

use bstr::ByteSlice;
use foldhash::HashMap;

use super::Mender;
use super::surroundings::{around, function_around};
use crate::builtin::DEFAULT_LINTS;
use crate::edit::{Edit, Span, splice, within};
use crate::rule::Rule;
use crate::syntax::filecheck::{Check, CheckKind, Expectation, LineRole};
use crate::syntax::{Region, Test, lines};

/// A negative check is compared with at most this many bytes of its function on either side.
const REACH: usize = 1 << 13;
/// An `--implicit-check-not` applies to all functions, and a test has few such flags.
const IMPLICIT_REACH: usize = 1 << 16;

pub(super) fn keep_narrow(mender: &mut Mender) {
    // A lint's fix is meant to switch on a check that never ran.
    if !mender.test.has_read_negative()
        || !mender.compares_checks
        || DEFAULT_LINTS.contains(&&*mender.rule.id)
    {
        return;
    }
    let (test, negatives) = (mender.test, mender.test.negative_checks());
    let edits = mender.ordered_edits();
    let changed = negatives.iter().filter(|check| !within(&edits, check.pattern).is_empty());
    let is_in_negative = |edit: &&Edit| {
        let check = negatives.get(negatives.partition_point(|one| one.pattern.end < edit.span.end));
        check.is_some_and(|check| check.pattern.start <= edit.span.start)
    };
    // If only negative checks change, the test may be in the new syntax already. A check in the old
    // syntax then matches nothing, and upgrading it could make the test fail.
    let may_be_dead = mender.rule.is_upgrade() && edits.iter().all(is_in_negative);
    let mut words = HashMap::default();
    let mut is_dead = |check: &Check| {
        let written = within(&edits, check.pattern).iter().filter(|_| may_be_dead);
        written
            .filter_map(|edit| edit.text.fields().max_by_key(|word| word.len()))
            .any(|word| *words.entry(word).or_insert_with(|| test.text.contains_str(word)))
    };
    let wider: Vec<Span> = changed
        .filter(|check| is_dead(check) || forbids_more(test, mender.rule, check, &edits))
        .map(|check| check.pattern)
        .collect();
    mender.withdraw(|_, change| {
        let is_in_one = |edit: &Edit| {
            let pattern = wider.get(wider.partition_point(|one| one.end < edit.span.end));
            pattern.is_some_and(|pattern| pattern.start <= edit.span.start)
        };
        let message = "with the new spelling, this negative check would forbid more than it does";
        change.edits.iter().any(is_in_one).then(|| message.to_owned())
    });
}

fn forbids_more(test: &Test, rule: &Rule, check: &Check, edits: &[&Edit]) -> bool {
    let text = test.text;
    let after = |span: Span| splice(text, span, within(edits, span).iter().copied());
    let (old, new) = (&text[check.pattern], after(check.pattern));
    if new.trim_ascii().is_empty() {
        return false;
    } else if !rule.is_upgrade() && old.contains_str(new.trim_ascii()) {
        // The new pattern is a part of the old one, so it forbids more.
        return true;
    }
    // CHECK lines name an intrinsic with its `@` or without.
    let old = old.strip_prefix(b"@").unwrap_or(old);
    // Otherwise, look in the test for a line that only the new pattern matches.
    let (old, new) =
        (Expectation::new(old, check.is_literal), Expectation::new(&new, check.is_literal));
    let reach = match check.is_implicit() {
        true => around(text, check.pattern, IMPLICIT_REACH),
        false => function_around(text, check.pattern.start, around(text, check.pattern, REACH)),
    };
    lines::within(text, reach).any(|line| {
        let shown = match test.role_of(line) {
            LineRole::Check(other)
                if other.kind != CheckKind::Not
                    && within(edits, line).is_empty()
                    && other.prefix.runs_with(check.prefix) =>
            {
                other.pattern
            }
            LineRole::Other => line,
            _ => return false,
        };
        let is_code = || test.region_at(lines::skip_blanks(text, line.start)) == Region::Code;
        new.is_met_in(&after(shown)) && !old.is_met_in(&text[shown]) && (shown != line || is_code())
    })
}
