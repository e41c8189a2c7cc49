//! A negative check never comes to forbid more than it did.

use bstr::ByteSlice;

use super::Mender;
use super::surroundings::{around, function_around};
use crate::builtin::DEFAULT_LINTS;
use crate::edit::{Edit, Span, splice, within};
use crate::rule::Rule;
use crate::syntax::filecheck::{Check, CheckKind, Expectation, LineRole};
use crate::syntax::{Region, Test, lines};

/// Each negative check is compared with at most this much of the file on either side.
const REACH: usize = 1 << 16;

pub(super) fn keep_narrow(mender: &mut Mender) {
    // To switch on a check that was dead is what a lint's fix is for.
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
    // In a test that is in the new syntax already, such a check is dead, and may fail once it is not.
    let is_dead = |check: &Check| {
        let is_in_use = |edit: &&Edit| {
            let word = edit.text.fields().max_by_key(|word| word.len());
            word.is_some_and(|word| test.text.contains_str(word))
        };
        mender.rule.is_upgrade()
            && edits.iter().all(is_in_negative)
            && within(&edits, check.pattern).iter().any(is_in_use)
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
        // Only what told the forbidden lines from others is gone.
        return true;
    }
    // CHECK lines name an intrinsic with its `@` or without.
    let old = old.strip_prefix(b"@").unwrap_or(old);
    // Or the test itself shows a line that only the new pattern matches.
    let (old, new) =
        (Expectation::new(old, check.is_literal), Expectation::new(&new, check.is_literal));
    let near = around(text, check.pattern, REACH);
    let reach =
        if check.is_implicit() { near } else { function_around(text, check.pattern.start, near) };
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
