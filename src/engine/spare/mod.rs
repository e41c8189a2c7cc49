//! Takes out of a proposal the changes that this test must not get.

mod old_input;
mod quoted_source;
mod skip;

use super::{Cause, Source};
use crate::edit::{Finding, Proposal, Severity, Span};
use crate::rule::Rule;
use crate::syntax::{Locator, Region, Subject, Test};

/// The sites of one rule that stay unchanged without a finding.
pub(super) type Spared = Vec<(Span, Cause)>;

/// Caches the facts about one text that no rule's changes affect.
pub(super) struct Sparer<'s> {
    source: Source<'s>,
    has_skips: Option<bool>,
    subject: Option<Subject>,
}

impl<'s> Sparer<'s> {
    pub fn new(source: Source<'s>) -> Self {
        Self { source, has_skips: None, subject: None }
    }

    pub fn spare(&mut self, test: &Test, rule: &Rule, proposal: &mut Proposal) -> Spared {
        let mut spared = self.heed_skips(test, rule, proposal);
        if rule.is_upgrade() {
            let has_bitcode = || self.source.surroundings.has_sibling("bc");
            let subject = *self.subject.get_or_insert_with(|| test.subject(has_bitcode));
            spared.extend(old_input::keep(subject, test, rule, proposal));
            leave_checks_of_other_releases(test, rule, proposal);
            quoted_source::keep(test, proposal);
        }
        spared
    }

    fn heed_skips(&mut self, test: &Test, rule: &Rule, proposal: &mut Proposal) -> Spared {
        match *self.has_skips.get_or_insert_with(|| skip::is_asked_for(self.source.text)) {
            true => skip::apply(test, rule, proposal),
            false => Spared::new(),
        }
    }
}

/// An atomic rule changes nothing if a site in the code is left or skipped. Returns whether it
/// withheld any change.
pub(super) fn keep_whole(
    test: &Test,
    rule: &Rule,
    proposal: &mut Proposal,
    spared: &mut Spared,
) -> bool {
    if !rule.atomic || proposal.changes.is_empty() {
        return false;
    }
    let left = proposal.findings.iter().filter(|finding| finding.severity == Severity::Left);
    let skipped = spared.iter().filter(|(_, cause)| *cause == Cause::Skipped);
    let mut locator = Locator::new(test);
    let is_blocked = (left.map(|finding| finding.span).chain(skipped.map(|(site, _)| *site)))
        .any(|site| locator.place(site.start).region == Region::Code);
    if is_blocked {
        spared.extend(proposal.changes.drain(..).map(|change| (change.at, Cause::Withheld)));
    }
    is_blocked
}

fn leave_checks_of_other_releases(test: &Test, rule: &Rule, proposal: &mut Proposal) {
    if test.script().lines.iter().all(|line| line.ways_by_release.is_empty()) {
        return;
    }
    let mut locator = Locator::new(test);
    let doubtful = proposal.changes.extract_if(.., |change| {
        let check = locator.place(change.at.start).check;
        check.is_some_and(|check| check.prefix.may_serve_other_release)
    });
    proposal.findings.extend(doubtful.map(|change| {
        let message =
            "only a branch of a `%if` enables this check, so it may be for an older release";
        let help = "change it by hand if it is for this one, or delete the branch";
        Finding::left(rule.id.clone(), change.at, message, help).offering(change)
    }));
}
