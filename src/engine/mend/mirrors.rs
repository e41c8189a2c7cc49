//! Finds the CHECK lines that matched a line of code, and match none once the rule has run.
//!
//! Such a check stops short of the change, or hides it in a regex, so the rule did not see it.

use std::ops::Range;

use bstr::ByteSlice;

use super::Mender;
use super::surroundings::{around, function_around};
use crate::edit::{Edit, Finding, Span, splice, within};
use crate::syntax::filecheck::{Check, Expectation, LineRole, with_single_blanks};
use crate::syntax::{Languages, Locator, Region, Test, lines};

/// A check is compared with the code within this many bytes of it.
const REACH: usize = 1 << 12;

/// A check that has lost its line of code.
struct Parted {
    pattern: Span,
    code: Span,
    /// The rule changes the check and not the code.
    is_code_kept: bool,
    is_code_deleted: bool,
}

pub(super) fn keep_together(mender: &mut Mender) {
    let parted = parted(mender);
    if parted.is_empty() {
        return;
    }
    // LLVM makes an upgrade's change itself when it reads old code, so taking it back saves no check.
    let can_stay =
        |one: &&Parted| one.is_code_kept || (one.is_code_deleted && !mender.rule.is_upgrade());
    let (staying, broken): (Vec<&Parted>, Vec<&Parted>) = parted.iter().partition(can_stay);
    let mut undone: Vec<(Span, bool)> = staying
        .iter()
        .map(|one| (if one.is_code_kept { one.pattern } else { one.code }, one.is_code_kept))
        .collect();
    undone.sort();
    mender.withdraw(|_, change| {
        let (_, is_check) = change.edits.iter().find_map(|edit| {
            let found = undone.get(undone.partition_point(|(span, _)| span.end <= edit.span.start));
            found.filter(|(span, _)| span.start <= edit.span.start)
        })?;
        Some(match is_check {
            true => "the code that this CHECK line mirrors stays as it is".to_owned(),
            false => "a CHECK line expects the code that this change would delete".to_owned(),
        })
    });
    let message = "this CHECK line matched code that the rule changes, and no longer does";
    let help = "change it by hand, or spell the whole of it out and run again";
    let findings =
        broken.iter().map(|one| Finding::left(mender.rule.id.clone(), one.pattern, message, help));
    mender.proposal.findings.extend(findings);
}

fn parted(mender: &Mender) -> Vec<Parted> {
    let (test, text) = (mender.test, mender.test.text);
    let source: Languages = test.parts().iter().filter_map(|part| part.language).collect();
    if !test.prefixes().languages().meets(source) {
        return Vec::new();
    }
    let edits = mender.ordered_edits();
    let findings = mender.proposal.findings.iter().map(|finding| finding.span);
    let mut named: Vec<Span> =
        findings.chain(mender.spared.iter().map(|(site, _)| *site)).collect();
    named.sort();
    // An upgrade changes a check for the sake of the printer, whatever becomes of the code.
    let follows_code = !mender.rule.is_upgrade();
    let code = CodeLines::new(test, &edits, if follows_code { &named } else { &[] });

    let is_named = |line: Span| {
        named
            .get(named.partition_point(|site| site.start < line.start))
            .is_some_and(|site| site.start < line.end)
    };
    let mut parted = Vec::new();
    for line in code.neighbourhoods(text).into_iter().flat_map(|window| lines::within(text, window))
    {
        if let LineRole::Check(check) = test.role_of(line)
            && check.languages.meets(source)
            && (follows_code || !is_touched(&edits, line))
            && !is_named(line)
        {
            parted.extend(code.parted_from(&check, test, &edits));
        }
    }
    parted
}

fn is_touched(edits: &[&Edit], line: Span) -> bool {
    let next = edits.get(edits.partition_point(|edit| edit.span.end < line.start + 1));
    next.is_some_and(|edit| edit.span.start <= line.end)
}

/// The lines of code that the rule changes, or has to leave.
struct CodeLines {
    /// Whole lines, in order. An edit over several lines makes them one.
    spans: Vec<Span>,
    /// Their old text in a row, so that one search serves many.
    joined: Vec<u8>,
    /// Where each starts in `joined`, and last its length.
    starts: Vec<usize>,
}

impl CodeLines {
    fn new(test: &Test, edits: &[&Edit], left: &[Span]) -> Self {
        let (text, mut locator) = (test.text, Locator::new(test));
        let mut spans: Vec<Span> = Vec::new();
        for site in itertools::merge(edits.iter().map(|edit| edit.span), left.iter().copied()) {
            match spans.last_mut() {
                Some(last) if site.end < last.end => {}
                Some(last) if site.start < last.end => last.end = lines::whole(text, site).end,
                _ if site.start >= text.len() => {}
                _ if matches!(locator.place(site.start).region, Region::Code | Region::String) => {
                    spans.push(lines::whole(text, site));
                }
                _ => {}
            }
        }
        let (mut joined, mut starts) = (Vec::new(), vec![0]);
        for span in &spans {
            joined.extend_from_slice(&with_single_blanks(text[*span].trim_ascii_start()));
            starts.push(joined.len());
        }
        Self { spans, joined, starts }
    }

    /// Apart, and in order.
    fn neighbourhoods(&self, text: &[u8]) -> Vec<Span> {
        let runs = self.spans.chunk_by(|earlier, later| later.start - earlier.end < 4 * REACH);
        let mut end = 0;
        let window = |run: &[Span]| {
            let window = around(text, run[0].through(run[run.len() - 1]), REACH);
            Span::new(window.start.max(std::mem::replace(&mut end, window.end)), window.end)
        };
        runs.map(window).collect()
    }

    fn near(&self, offset: usize) -> Range<usize> {
        self.spans.partition_point(|span| span.end + REACH < offset)
            ..self.spans.partition_point(|span| span.start <= offset + REACH)
    }

    fn parted_from(&self, check: &Check, test: &Test, edits: &[&Edit]) -> Option<Parted> {
        let (text, at) = (test.text, check.pattern.start);
        let after = |span: Span| splice(text, span, within(edits, span).iter().copied());
        let (old, near) = (Expectation::new(&text[check.pattern], check.is_literal), self.near(at));
        let offset = self.starts[near.start];
        let hits = self.joined[offset..self.starts[near.end]].find_iter(old.longest_literal());
        let lines = hits.map(|hit| self.starts.partition_point(|start| *start <= offset + hit) - 1);
        let mut lines = itertools::Itertools::dedup(lines)
            .filter_map(|index| self.spans.get(index).copied())
            .peekable();
        lines.peek()?;

        let is_deleted =
            |edit: &&Edit| edit.span.start <= check.name.start && check.name.end <= edit.span.end;
        let pattern = after(check.pattern);
        let line = lines::whole(text, check.pattern);
        if pattern.trim_ascii().is_empty() || within(edits, line).iter().any(is_deleted) {
            return None;
        }
        let new = Expectation::new(&pattern, check.is_literal);
        let window = around(text, check.pattern, 2 * REACH);
        let own_function = function_around(text, at, window);
        let is_still_met = |within: Span| {
            lines::within(text, within).any(|line| {
                let index = self.spans.partition_point(|span| span.end <= line.start);
                let changed = self.spans.get(index).filter(|span| span.start <= line.start);
                let is_code =
                    || test.region_at(lines::skip_blanks(text, line.start)) == Region::Code;
                changed.map_or_else(
                    || new.is_met_in(&text[line]) && is_code(),
                    |span| new.is_met_in(&after(*span)),
                )
            })
        };
        let lost: Vec<Span> = lines
            .filter(|&code| old.is_met_in(&text[code]) && !new.is_met_in(&after(code)))
            .collect();
        // A line of another function says less, so any line in reach then vouches for the check.
        let own = lost.iter().find(|code| own_function.contains(code.start));
        let code = *own.or(lost.first())?;
        (!is_still_met(if own.is_some() { own_function } else { window })).then(|| Parted {
            pattern: check.pattern,
            code,
            is_code_kept: within(edits, code).is_empty(),
            is_code_deleted: after(code).trim_ascii().is_empty(),
        })
    }
}
