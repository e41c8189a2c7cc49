//! Adds the edits that keep a test working after a rule's own, so that no rule has to think of them.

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
    /// Whether checks are compared with the lines that they match.
    pub compares_checks: bool,
    /// How the printer will respell code that the rule leaves as it is.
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

    /// Takes back the changes for which `reason` gives a message, and leaves their sites to a person.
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

    /// Makes each of `edits` in the place of those that lie within it. It joins the change that
    /// had one of these, or else the last change that starts before it, so it counts as no site.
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
        // An edit can reach into one of these from outside, where code and a directive share a line.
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
