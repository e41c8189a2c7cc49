//! Tests that are about old or invalid syntax keep their input through an upgrade.

use super::Spared;
use crate::edit::Proposal;
use crate::engine::Cause;
use crate::rule::Rule;
use crate::syntax::{Locator, Region, Subject, Test};

pub(super) fn keep(subject: Subject, test: &Test, rule: &Rule, proposal: &mut Proposal) -> Spared {
    const INPUT: &[Region] = &[Region::Code, Region::String];
    const INPUT_AND_CHECKS: &[Region] = &[Region::Code, Region::String, Region::Check];
    let kept = match subject {
        Subject::OldSpelling => INPUT_AND_CHECKS,
        Subject::OldInput if rule.prints_old_form => INPUT_AND_CHECKS,
        Subject::OldInput => INPUT,
        // Code in the old form with checks in the new form is a test of LLVM's own auto-upgrade.
        Subject::RoundTrip if test.expects_any(&rule.new_form) => INPUT,
        Subject::RoundTrip | Subject::Ordinary => return Spared::new(),
    };
    let mut locator = Locator::new(test);
    let mut is_kept = |offset| kept.contains(&locator.place(offset).region);
    proposal.findings.retain(|finding| !is_kept(finding.span.start));
    let dropped = proposal.changes.extract_if(.., |change| is_kept(change.at.start));
    dropped.map(|change| (change.at, Cause::OldInput)).collect()
}
