//! Finds the CHECK lines that matched a line of code, and match none once the rule has run.
//!
//! Such a check stops short of the change, or hides it in a regex, so the rule did not see it.

use std::cell::Cell;

use bstr::ByteSlice;
use itertools::Itertools;

use super::Mender;
use super::code_lines::{CodeLines, REACH};
use super::surroundings::{around, function_around};
use crate::edit::{Edit, Finding, Severity, Span, apart, splice, within};
use crate::syntax::filecheck::{Check, CheckKind, Expectation, LineRole};
use crate::syntax::{Languages, Region, Test, lines};

/// How many of the checks above a check are matched, to work out where its search starts.
const MOST_NEIGHBOURS: usize = 8;
/// A check that matches no changed line nearby is compared with all changed lines. That is
/// quadratic in the test's size, so it stops after this many bytes, about a tenth of a second.
const FAR_BUDGET: usize = 1 << 30;
/// Matching a check line by line costs this many times as much as searching for its literal.
const LINE_BY_LINE: usize = 32;

/// A check that no longer matches its line of code.
struct Parted {
    pattern: Span,
    code: Span,
    /// The rule changes the check and not the code.
    is_code_kept: bool,
    is_code_deleted: bool,
}

pub(super) fn keep_together(mender: &mut Mender) {
    let (mut parted, first_unsure) = parted(mender);
    if let Some(pattern) = first_unsure {
        let message = "the test is so large that from here on, CHECK lines were compared only with code within 4 KB";
        let finding = Finding::left(mender.rule.id.clone(), pattern, message, "run the test");
        mender.proposal.findings.push(Finding { severity: Severity::Note, ..finding });
    }
    parted.retain(|one| mender.reprinted.is_empty() || !is_declined(mender, one.pattern));
    if parted.is_empty() {
        return;
    }
    // LLVM upgrades old code itself when it reads it, so withdrawing an upgrade's change to the
    // code would not save the check.
    let can_stay =
        |one: &&Parted| one.is_code_kept || (one.is_code_deleted && !mender.rule.is_upgrade());
    let (staying, broken): (Vec<&Parted>, Vec<&Parted>) = parted.iter().partition(can_stay);
    let undone = staying.iter().map(|one| match one.is_code_kept {
        true => (one.pattern, "the code that this CHECK line mirrors stays as it is"),
        false => (one.code, "a CHECK line expects the code that this change would delete"),
    });
    let undone: Vec<(Span, &str)> = undone.sorted().collect();
    mender.withdraw(|_, change| {
        change.edits.iter().find_map(|edit| {
            let (span, why) =
                undone.get(undone.partition_point(|(span, _)| span.end <= edit.span.start))?;
            (span.start <= edit.span.start).then(|| (*why).to_owned())
        })
    });
    let message = "this CHECK line matched code whose spelling changes, and no longer does";
    let help = "change it by hand, or spell the whole of it out and run again";
    let left = |one: &&Parted| Finding::left(mender.rule.id.clone(), one.pattern, message, help);
    mender.proposal.findings.extend(broken.iter().map(left));
}

/// Did the rule leave this check alone on purpose? The `reprinted` edits were computed outside the
/// test, where the rule's conditions on the file do not apply. If the rule changes the check
/// outside the test but not in it, such a condition has held it back.
fn is_declined(mender: &Mender, pattern: Span) -> bool {
    let line = [b"; CHECK: ", &mender.test.text[pattern]].concat();
    !mender.all_edits().any(|edit| pattern.contains(edit.span.start))
        && !mender
            .rule
            .propose(&mender.test.of_loose_lines(&line), true, |_| true)
            .changes
            .is_empty()
}

/// The checks that no longer match their code, and the first check for which [`FAR_BUDGET`] ran
/// out.
fn parted(mender: &Mender) -> (Vec<Parted>, Option<Span>) {
    let (test, text) = (mender.test, mender.test.text);
    let source: Languages = test.parts().iter().filter_map(|part| part.language).collect();
    if !mender.compares_checks || !test.prefixes().languages().meets(source) {
        return Default::default();
    }
    let mut edits = mender.ordered_edits();
    if !mender.reprinted.is_empty() {
        edits = apart(edits.into_iter().chain(mender.reprinted));
    }
    let deletes_lines = |edit: &&Edit| edit.text.is_empty() && text[edit.span].ends_with(b"\n");
    // A generated check spells out a whole statement, so a rule changes it just as it changes the
    // code.
    if test.is_generated()
        && mender.proposal.findings.is_empty()
        && mender.spared.is_empty()
        && !edits.iter().any(deletes_lines)
    {
        return Default::default();
    }
    let findings = mender.proposal.findings.iter().map(|finding| finding.span);
    let named: Vec<Span> =
        findings.chain(mender.spared.iter().map(|(site, _)| *site)).sorted().collect();
    let is_named = |line: Span| {
        let next = named.get(named.partition_point(|site| site.start < line.start));
        next.is_some_and(|site| site.start < line.end)
    };
    // An upgrade changes a check because LLVM prints the new form, even where the code stays old.
    // So code that is left alone needs no comparison.
    let is_upgrade = mender.rule.is_upgrade();
    let code = CodeLines::new(test, &edits, if is_upgrade { &[] } else { &named });
    // If an upgrade only replaces words, the checks that it edits follow the code. An insertion may
    // be a word that moves, and a check may show too little to follow that.
    let follows_all = is_upgrade && edits.iter().all(|edit| !edit.span.is_empty());

    let comparison = Comparison {
        test,
        edits: &edits,
        code: &code,
        far_budget: FAR_BUDGET.into(),
        first_unsure: None.into(),
    };
    let mut parted = Vec::new();
    let searched = if code.is_empty() { Span::at(text.len()) } else { lines::content(text) };
    for line in lines::within(text, searched) {
        if !(follows_all && is_touched(&edits, line))
            && let LineRole::Check(check) = test.role_of(line)
            && check.languages.meets(source)
        {
            // A check that already has a finding needs no second one, but must still keep its code
            // from being deleted.
            let is_news = |one: &Parted| (one.is_code_deleted && !is_upgrade) || !is_named(line);
            parted.extend(comparison.parted(&check).filter(is_news));
        }
    }
    (parted, comparison.first_unsure.get())
}

fn is_touched(edits: &[&Edit], line: Span) -> bool {
    let next = edits.get(edits.partition_point(|edit| edit.span.end <= line.start));
    next.is_some_and(|edit| edit.span.start <= line.end)
}

struct Comparison<'c, 't> {
    test: &'t Test<'t>,
    edits: &'c [&'c Edit],
    code: &'c CodeLines,
    far_budget: Cell<usize>,
    first_unsure: Cell<Option<Span>>,
}

impl Comparison<'_, '_> {
    fn after(&self, span: Span) -> Vec<u8> {
        splice(self.test.text, span, within(self.edits, span).iter().copied())
    }

    fn parted(&self, check: &Check) -> Option<Parted> {
        let (text, at) = (self.test.text, check.pattern.start);
        let old = Expectation::new(&text[check.pattern], check.is_literal);
        let within_reach = |reach: usize| {
            let holding = self.code.holding(old.longest_literal(), at, reach);
            let mut mirrored = holding.filter(|&code| old.is_met_in(&text[code])).peekable();
            mirrored.peek().is_some().then_some((reach, mirrored))
        };
        let far = || {
            let found =
                self.can_afford(self.code.size(), check).then(|| within_reach(text.len()))?;
            found.filter(|_| self.can_afford(LINE_BY_LINE * text.len(), check))
        };
        let (reach, mirrored) =
            within_reach(REACH).or_else(|| (text.len() > REACH).then(far)?)?;
        let pattern = self.pattern_after(check)?;
        let new = Expectation::new(&pattern, check.is_literal);
        let mut lost = mirrored.filter(|&code| !new.is_met_in(&self.after(code))).peekable();
        let first = *lost.peek()?;

        let window = around(text, check.pattern, 2 * reach);
        let function = function_around(text, at, window);
        let own = lost.find(|code| function.contains(code.start));
        let is_met = |window: Span| self.first_met(&new, window).is_some();
        let is_still_met = match own {
            Some(code) => {
                is_met(function) && is_met(self.between_neighbours(check, function, code))
            }
            // The lost line is in another function, which is weak evidence. So a match on any line
            // in reach is enough.
            None => is_met(window),
        };
        let code = own.unwrap_or(first);
        let is_code_deleted = self.after(code).trim_ascii().is_empty();
        let is_fulfilled = is_code_deleted && check.kind == CheckKind::Not;
        (!is_fulfilled && !is_still_met).then(|| Parted {
            pattern: check.pattern,
            code,
            is_code_kept: within(self.edits, code).is_empty(),
            is_code_deleted,
        })
    }

    fn can_afford(&self, bytes: usize, check: &Check) -> bool {
        let left = self.far_budget.get().checked_sub(bytes);
        self.far_budget.set(left.unwrap_or(0));
        self.first_unsure.update(|first| first.or(left.is_none().then_some(check.pattern)));
        left.is_some()
    }

    /// The check's pattern after the edits: None if it is deleted, and only the first line if it
    /// becomes several.
    fn pattern_after(&self, check: &Check) -> Option<Vec<u8>> {
        let line = lines::whole(self.test.text, check.pattern);
        let deletes = |edit: &&Edit| edit.span.contains(check.name.start);
        let pattern = self.after(check.pattern).lines().next()?.trim_ascii().to_vec();
        (!pattern.is_empty() && !within(self.edits, line).iter().any(deletes)).then_some(pattern)
    }

    /// The span in which `check` has to match, if the function is printed unchanged. It starts
    /// after the lines that the checks above match before `code`, and ends at the line that the
    /// next check matches after `code`.
    fn between_neighbours(&self, check: &Check, function: Span, code: Span) -> Span {
        let line = lines::whole(self.test.text, check.pattern);
        let in_order = |window: Span| {
            self.test.checks_within(window).filter(|other| {
                !matches!(other.kind, CheckKind::Not | CheckKind::Dag | CheckKind::Same)
                    && other.prefix.covers(check.prefix)
            })
        };
        let met = |other: Check, window: Span| {
            self.first_met(
                &Expectation::new(&self.pattern_after(&other)?, other.is_literal),
                window,
            )
        };
        let start = in_order(Span::new(function.start, line.start))
            .tail(MOST_NEIGHBOURS)
            .fold(function.start, |from, other| {
                met(other, Span::new(from, code.start)).map_or(from, |line| line.end)
            });
        let next = in_order(Span::new(line.end, function.end)).next();
        let end = next.and_then(|other| met(other, Span::new(code.end, function.end)));
        Span::new(start, end.map_or(function.end, |line| line.start))
    }

    /// The first line of code within `window` that meets `expectation` after the edits. The span
    /// includes the line end.
    fn first_met(&self, expectation: &Expectation, window: Span) -> Option<Span> {
        let text = self.test.text;
        lines::within(text, window).find_map(|line| match self.code.at(line.start) {
            Some(code) => expectation.is_met_in(&self.after(code)).then_some(code),
            None => {
                let is_code =
                    || self.test.region_at(lines::skip_blanks(text, line.start)) == Region::Code;
                (expectation.is_met_in(&text[line]) && is_code()).then(|| lines::whole(text, line))
            }
        })
    }
}
