//! Runs the rewrites that have `repeat` on their own result, until it stays as it is.

use super::{Draft, Rule, Step};
use crate::edit::{Change, Delta, Edit, Proposal, apart, in_order};
use crate::syntax::Test;

const MAX_ROUNDS: usize = 100;
/// A text may grow to this many times its size, plus one mebibyte.
const MAX_GROWTH: usize = 16;

impl Rule {
    /// `first` is what all the rewrites proposed for `test`.
    pub(super) fn repeated(&self, test: &Test, is_named: bool, mut first: Proposal) -> Proposal {
        if first.changes.is_empty() || !self.steps.iter().any(Step::repeats) {
            return first;
        }
        let edits = in_order(&first.changes);
        // The engine reports changes that overlap.
        if apart(edits.iter().copied()).len() < edits.len() {
            return first;
        }
        let ((mut text, mut delta), site) = (Delta::apply(test.text, &edits), first.changes[0].at);
        for round in 1..MAX_ROUNDS {
            let next = Test::new(test.path, &text, test.kind)
                .in_project(test.project)
                .among(test.surroundings);
            let mut draft = Draft::new(self, &next);
            draft.is_repeating = true;
            let (proposal, _) = draft.run_steps(is_named, |step| self.steps[step].repeats());
            let findings =
                proposal.findings.into_iter().map(|one| delta.finding_to_old(one, &text));
            let new_findings: Vec<_> = findings.collect();
            let edits = apart(in_order(&proposal.changes));
            if next.refusal().is_some() || text.len() > MAX_GROWTH * test.text.len() + (1 << 20) {
                break;
            } else if edits.is_empty() {
                first.findings.extend(new_findings);
                if round > 1 {
                    let edits = delta.swaps().iter().map(|swap| {
                        Edit::replace(swap.in_old(), text[swap.in_new().range()].to_vec())
                    });
                    first.changes = by_site(edits, &first.changes);
                }
                return first;
            }
            let (new_text, step) = Delta::apply(&text, &edits);
            (text, delta) = (new_text, delta.then(&step));
        }
        test.refuse(site.start, "a rewrite with `repeat` never stops changing the text".to_owned());
        first
    }
}

/// One change for the edits within each of the first round's `sites`, and one for each other edit.
fn by_site(edits: impl Iterator<Item = Edit>, sites: &[Change]) -> Vec<Change> {
    let mut sites: Vec<_> = sites.iter().map(|change| change.at).collect();
    sites.sort();
    let mut changes: Vec<Change> = Vec::new();
    for edit in edits {
        let site = sites[..sites.partition_point(|site| site.start <= edit.span.start)].last();
        let at = site.copied().filter(|site| edit.span.start <= site.end).unwrap_or(edit.span);
        match changes.last_mut().filter(|last| last.at == at) {
            Some(last) => last.edits.push(edit),
            None => changes.push(Change::new(at, [edit])),
        }
    }
    changes
}
