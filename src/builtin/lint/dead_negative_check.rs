//! Negative checks for syntax that the release no longer prints: those that an upgrade would change.

use std::sync::OnceLock;

use crate::builtin::commands::aimed_release;
use crate::builtin::{Catalogue, RELEASES};
use crate::edit::{Severity, Span};
use crate::rule::{Draft, Native, Rule};

pub const RULE: Native = Native { needles: &[], run };

/// The upgrade to `release`. It is loaded for the first test that has a negative check.
fn upgrade(release: u32) -> &'static [Rule] {
    const SLOTS: usize = *RELEASES.end() as usize + 1;
    static UPGRADES: [OnceLock<Vec<Rule>>; SLOTS] = [const { OnceLock::new() }; SLOTS];
    UPGRADES[release as usize]
        .get_or_init(|| Catalogue::built_in().upgrade(release).expect("the built-in rules load"))
}

fn run(draft: &mut Draft) {
    let Some(release) = aimed_release(draft) else { return };
    let test = draft.test;
    let negatives: Vec<Span> = test.negative_checks().iter().map(|check| check.pattern).collect();
    if negatives.is_empty() {
        return;
    }
    let negative_at = |site: Span| {
        let index = negatives.partition_point(|pattern| pattern.end <= site.start);
        negatives.get(index).filter(|pattern| pattern.start <= site.start).map(|_| index)
    };
    let mut is_reported = vec![false; negatives.len()];
    for rule in upgrade(release) {
        if negatives.iter().all(|pattern| rule.needles().find(test.text, *pattern).is_none()) {
            continue;
        }
        let message = format!(
            "this negative check cannot fail: LLVM {release} does not print what it names (see `{}`)",
            rule.id
        );
        // Two rules may edit the same bytes, so only the first rule to report a check gets it.
        let was_reported = is_reported.clone();
        let mut claim = |site: Span| {
            let index = negative_at(site).filter(|index| !was_reported[*index]);
            index.inspect(|index| is_reported[*index] = true).is_some()
        };
        let proposal = rule.propose(test, false, |_| true);
        for change in proposal.changes.into_iter().filter(|change| claim(change.at)) {
            draft.change(change.because(message.as_str()));
        }
        for finding in proposal.findings {
            if finding.severity == Severity::Left && claim(finding.span) {
                draft.report(
                    Severity::Left,
                    finding.span,
                    message.clone(),
                    finding.help,
                    finding.choices,
                );
            }
        }
    }
}
