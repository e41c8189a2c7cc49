//! Mends add or withdraw edits after a rule's own to keep the test working, so that no rule has to.

mod alignment;
mod attribute_groups;
mod code_lines;
mod declarations;
mod emptied_checks;
mod line_numbers;
mod mirrors;
mod negatives;
mod op_names;
mod quoting;
mod surroundings;
mod twins;
mod variables;

use super::spare::Spared;
use crate::edit::{Change, Delta, Edit, Finding, Proposal, Span, in_order};
use crate::rule::Rule;
use crate::syntax::Test;

pub(super) fn apply(mut mender: Mender) {
    let mends = [
        drop_overlaps,
        negatives::keep_narrow,
        declarations::merge,
        attribute_groups::drop_emptied,
        variables::keep_defined,
        emptied_checks::delete,
        mirrors::keep_together,
        quoting::requote,
        twins::delete,
        op_names::follow,
        alignment::keep,
        line_numbers::keep,
    ];
    if mender.proposal.changes.is_empty() && !mender.reprinted.is_empty() {
        return mirrors::keep_together(&mut mender);
    }
    for mend in mends {
        if !mender.proposal.changes.is_empty() {
            mend(&mut mender);
        }
    }
}

pub(super) struct Mender<'m, 't> {
    pub test: &'t Test<'t>,
    pub rule: &'m Rule,
    pub proposal: &'m mut Proposal,
    pub spared: &'m Spared,
    /// Whether to compare checks with the lines of code that they match.
    pub compares_checks: bool,
    /// How LLVM will respell, when it prints them, the lines of code that the rule does not change.
    pub reprinted: &'m [Edit],
}

impl Mender<'_, '_> {
    fn all_edits(&self) -> impl Iterator<Item = &Edit> {
        self.proposal.changes.iter().flat_map(|change| &change.edits)
    }

    fn ordered_edits(&self) -> Vec<&Edit> {
        in_order(&self.proposal.changes)
    }

    /// The text as the changes so far would leave it.
    fn result(&self) -> (Vec<u8>, Delta) {
        Delta::apply(self.test.text, &self.ordered_edits())
    }

    /// Drops the changes for which `reason` gives a message, and leaves their sites to a person.
    /// Returns whether it dropped any.
    fn withdraw(&mut self, mut reason: impl FnMut(usize, &Change) -> Option<String>) -> bool {
        let (Proposal { changes, findings }, mut index) = (&mut *self.proposal, 0);
        let before = changes.len();
        changes.retain(|change| {
            index += 1;
            let Some(message) = reason(index - 1, change) else { return true };
            findings.push(Finding::left(
                self.rule.id.clone(),
                change.at,
                message,
                "change it by hand",
            ));
            false
        });
        changes.len() < before
    }

    /// Adds `edits`, each of which replaces the existing edits within its span. A new edit joins
    /// the change whose edit it replaced, or else the last change before it, so that it is not
    /// counted as a site of its own.
    fn supersede(&mut self, mut edits: Vec<Edit>) {
        if edits.is_empty() {
            return;
        }
        edits.sort_by_key(|edit| edit.span);
        let changes = &mut self.proposal.changes;
        changes.sort_by_key(|change| change.at.start);
        let mut owners = vec![None; edits.len()];
        for (index, change) in changes.iter_mut().enumerate() {
            change.edits.retain(|old| {
                let wider =
                    edits.partition_point(|new| new.span.start <= old.span.start).checked_sub(1);
                let wider = wider.filter(|&at| {
                    old.span.start < edits[at].span.end
                        || old.span.is_empty()
                            && old.span.end == edits[at].span.end
                            && !edits[at].text.is_empty()
                });
                wider.inspect(|&at| owners[at] = Some(index)).is_none()
            });
        }
        for (edit, owner) in edits.into_iter().zip(owners) {
            let nearest = || {
                changes
                    .partition_point(|change| change.at.start <= edit.span.start)
                    .saturating_sub(1)
            };
            let owner = owner.unwrap_or_else(nearest);
            changes[owner].edits.push(edit);
        }
        changes.retain(|change| !change.edits.is_empty());
        // Where code and a directive share a line, an older edit can partly overlap a new one.
        drop_overlaps(self);
    }
}

fn drop_overlaps(mender: &mut Mender) {
    if mender.all_edits().is_sorted_by(|earlier, later| earlier.span.end <= later.span.start) {
        return;
    }
    let changes = mender.proposal.changes.iter().enumerate();
    let mut spans: Vec<(Span, usize)> = changes
        .flat_map(|(index, change)| change.edits.iter().map(move |edit| (edit.span, index)))
        .collect();
    spans.sort();
    let (mut is_clashing, mut end) = (vec![false; mender.proposal.changes.len()], 0);
    for (span, index) in spans {
        if span.start < end {
            is_clashing[index] = true;
        } else {
            end = span.end;
        }
    }
    mender.withdraw(|index, _| {
        is_clashing[index].then(|| "this change overlaps another of the same rule".to_owned())
    });
}
