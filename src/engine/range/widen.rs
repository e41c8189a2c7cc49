//! `both-spellings`: CHECK lines accept what each release of a range prints.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Upgrader, Version, all_checks, alternatives, narrow};
use crate::edit::{Change, Edit, Finding, Proposal, Severity, Span};
use crate::engine::{Outcome, Purpose, Refusal, Replayed};
use crate::rule::Rule;
use crate::syntax::{Locator, Region, Test, lines};

pub(super) fn propose(
    ahead: &Upgrader,
    rule: &Rule,
    test: &Test,
    so_far: &Outcome,
) -> Result<Proposal, Refusal> {
    let outcome = ahead.upgrade(test.text, Purpose::LookAhead)?;
    let mut proposal = Proposal {
        findings: needs_of_later_releases(ahead, rule, test, &outcome),
        ..Proposal::default()
    };
    let versions = versions(ahead, test, &outcome);
    for check in all_checks(test).filter(|_| !versions.is_empty()) {
        let old = &test.text[check.pattern];
        let later = versions.iter().map(|version| version.pattern_of(&check, test));
        let spellings: Option<Vec<&[u8]>> = [Some(old)].into_iter().chain(later).unique().collect();
        if old.is_empty() || spellings.as_ref().is_some_and(|all| all.len() == 1) {
            continue;
        }
        match spellings.filter(|_| !check.is_literal).and_then(|all| alternatives::join(&all)) {
            Some(joined) if joined == old => {}
            Some(joined) => proposal.changes.push(Edit::replace(check.pattern, joined).into()),
            None => proposal.findings.push(Finding::left(
                rule.id.clone(),
                check.pattern,
                "no one pattern accepts what each release of the range prints here",
                "give each release a prefix of its own, and choose it with `%if`",
            )),
        }
    }

    let known: HashSet<_> = so_far.findings.iter().map(|one| (one.span, &*one.message)).collect();
    let is_known = |one: &Finding| known.contains(&(so_far.delta.to_old(one.span), &*one.message));
    let left =
        outcome.findings.into_iter().filter(|one| one.severity == Severity::Left && !is_known(one));
    proposal.findings.extend(left.map(|one| Finding {
        rule: rule.id.clone(),
        choices: Vec::new(),
        ..one
    }));
    if !proposal.is_empty() {
        spare_what_accepts_both(ahead, test, &mut proposal)?;
    }
    Ok(proposal)
}

/// One version of the test for each release that changes it.
fn versions<'v>(ahead: &Upgrader, test: &Test, outcome: &Outcome) -> Vec<Version<'v>> {
    let (mut versions, mut last_release) = (Vec::new(), None);
    outcome.replay(test.text, |Replayed { stage, after, delta, earlier, .. }| {
        let release = ahead.engine.rules()[stage.rule].since;
        if std::mem::replace(&mut last_release, release) == release {
            versions.pop();
        }
        versions.push(Version { text: after.to_vec().into(), delta: earlier.then(delta) });
    });
    versions
}

/// Reports the RUN lines and code that a later release needs in another spelling, since only CHECK
/// lines can accept two. Code is reported only if a release stops reading its old form.
fn needs_of_later_releases(
    ahead: &Upgrader,
    rule: &Rule,
    test: &Test,
    outcome: &Outcome,
) -> Vec<Finding> {
    let (mut findings, mut locator) = (Vec::new(), Locator::new(test));
    outcome.replay(test.text, |Replayed { stage, before, earlier, .. }| {
        let cause = &ahead.engine.rules()[stage.rule];
        for change in stage.changes.iter().map(|change| earlier.change_to_old(&change, before)) {
            let is_needed = match locator.place(change.at.start).region {
                Region::Run => true,
                Region::Code | Region::String => cause.old_form_read_until.is_some(),
                Region::Check | Region::Comment => false,
            };
            let message = format!(
                "later releases of the range need another spelling here (see `{}`)",
                cause.id
            );
            let help = "take the new one if the first release reads it, or else choose with `%if`";
            findings.extend(is_needed.then(|| {
                Finding::left(rule.id.clone(), change.at, message, help).offering(change)
            }));
        }
    });
    findings
}

/// Spares the lines that already accept both spellings. A rule may not recognise alternatives that
/// an earlier run, or a person, wrote.
fn spare_what_accepts_both(
    ahead: &Upgrader,
    test: &Test,
    proposal: &mut Proposal,
) -> Result<(), Refusal> {
    let line = |site: Span| lines::start(test.text, site.start);
    let narrowed = narrow::propose(ahead, test)?.changes;
    let done: HashSet<usize> = narrowed.iter().map(|change| line(change.at)).collect();
    let keeps_alternatives = |change: &Change| {
        let here = narrowed.iter().filter(|other| line(other.at) == line(change.at));
        let mut regexes = here.flat_map(|other| &other.edits).map(|edit| &test.text[edit.span]);
        regexes.all(|regex| memchr::memmem::find(&change.edits[0].text, regex).is_some())
    };
    proposal.findings.retain(|finding| !done.contains(&line(finding.span)));
    proposal
        .changes
        .retain(|change| !done.contains(&line(change.at)) || keeps_alternatives(change));
    Ok(())
}
