//! Settles which rewrite wins when rewrites of different steps match the same text: the match that
//! starts first or, on a tie, the rewrite that the rule lists first.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::model::Section;
use crate::edit::{Proposal, Span};

#[derive(Default)]
pub(super) struct Claims {
    all: Vec<Claim>,
    /// For each step that has run, how many changes and findings there were by its end.
    step_ends: Vec<(usize, usize)>,
}

/// A site that a rewrite took, by changing or by reporting it.
struct Claim {
    site: Span,
    section: Section,
    step: usize,
    /// True for a regex, which claims its whole match. A pattern claims only what it changes, since
    /// its holes are searched too.
    has_all: bool,
}

impl Claims {
    pub fn add(&mut self, site: Span, section: Section, has_all: bool) {
        self.all.push(Claim { site, section, step: self.step_ends.len(), has_all });
    }

    pub fn end_step(&mut self, proposal: &Proposal) {
        // Most steps find nothing, and then need no number.
        if !self.all.is_empty() || !proposal.is_empty() {
            self.step_ends.push((proposal.changes.len(), proposal.findings.len()));
        }
    }

    /// Takes the changes and findings of the losers out of `proposal`, and returns their sites.
    pub fn decide(mut self, proposal: &mut Proposal) -> HashSet<(Section, Span)> {
        if self.all.first().map(|first| first.step) == self.all.last().map(|last| last.step) {
            return HashSet::default();
        }
        let step_of_change = |index| self.step_ends.partition_point(|(end, _)| *end <= index);
        let mut edited: HashMap<(usize, Span), Vec<Span>> = HashMap::default();
        for (index, change) in proposal.changes.iter().enumerate() {
            edited
                .entry((step_of_change(index), change.at))
                .or_default()
                .extend(change.edits.iter().map(|edit| edit.span));
        }
        self.all.sort_by_key(|claim| (claim.site.start, claim.section));
        // The stretches that winners have claimed: each start maps to the end and the step.
        let mut taken: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
        let (mut lost, mut losers) = (HashSet::default(), HashSet::default());
        for claim in &self.all {
            let start = Span::new(claim.site.start, claim.site.start + 1);
            let edits = edited.get(&(claim.step, claim.site)).into_iter().flatten().copied();
            let wanted: Vec<Span> =
                edits.chain([if claim.has_all { claim.site } else { start }]).collect();
            let is_taken = |span: &Span| {
                let last = taken.range(..span.end).next_back();
                last.is_some_and(|(_, (end, step))| *end > span.start && *step != claim.step)
            };
            if wanted.iter().any(is_taken) {
                lost.insert((claim.step, claim.site));
                losers.insert((claim.section, claim.site));
                continue;
            }
            for span in wanted.into_iter().filter(|span| !span.is_empty()) {
                let (end, _) = taken.entry(span.start).or_insert((span.end, claim.step));
                *end = span.end.max(*end);
            }
        }
        let mut steps = (0..).map(step_of_change);
        proposal
            .changes
            .retain(|change| !lost.contains(&(steps.next().unwrap_or_default(), change.at)));
        let mut steps = (0..).map(|index| self.step_ends.partition_point(|(_, end)| *end <= index));
        proposal
            .findings
            .retain(|finding| !lost.contains(&(steps.next().unwrap_or_default(), finding.span)));
        losers
    }
}
