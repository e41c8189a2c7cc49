//! Merges the versions of one test as if all three had been upgraded first.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::edit::{Finding, Proposal};
use crate::engine::Outcome;
use crate::files::merge::{Markers, Sides};
use crate::files::{Git, Input};
use crate::rule::Rule;
use crate::workspace::Job;

/// A text that is merged and upgraded.
pub struct Clean {
    pub text: Vec<u8>,
    /// The sites in it that the rules report and do not change.
    pub findings: Vec<Finding>,
}

pub enum Merge {
    Clean(Clean),
    Conflicts {
        /// With conflict markers.
        text: Vec<u8>,
        /// What it was merged from.
        upgraded: Upgraded,
    },
}

pub struct Upgraded {
    pub texts: Sides<Vec<u8>>,
    /// The all-or-nothing rules that were applied to no side, because one side has a site that they
    /// cannot convert.
    pub withheld: BTreeSet<Arc<str>>,
}

impl Job {
    pub(super) fn merge(
        &self,
        git: Git,
        input: &Input,
        texts: &Sides<Vec<u8>>,
        markers: &Markers,
    ) -> Result<Merge> {
        let upgraded = self.upgrade_alike(input, texts)?;
        let merged = git.merge_texts(&upgraded.texts, markers)?;
        Ok(match merged.has_conflicts {
            true => Merge::Conflicts { text: merged.text, upgraded },
            // The two changes together can form old syntax that neither side has alone.
            false => Merge::Clean(self.upgrade_merged(input, merged.text)?),
        })
    }

    pub(super) fn upgrade_merged(&self, input: &Input, text: Vec<u8>) -> Result<Clean> {
        let (text, Outcome { findings, .. }) = self.upgrade(input, text, &BTreeSet::new())?;
        Ok(Clean { text, findings })
    }

    /// Upgrades all three versions by the same rules: a rule that has to leave one version leaves
    /// all. Otherwise the merge would take the difference in syntax for a change made by that side.
    pub(super) fn upgrade_alike(&self, input: &Input, old: &Sides<Vec<u8>>) -> Result<Upgraded> {
        let mut skipped = BTreeSet::new();
        loop {
            let mut withheld = skipped.clone();
            let texts = old.try_map(|text| {
                let (text, outcome) = self.upgrade(input, text.clone(), &skipped)?;
                withheld.extend(outcome.withheld);
                Ok(text)
            })?;
            if withheld == skipped {
                return Ok(Upgraded { texts, withheld });
            }
            skipped = withheld;
        }
    }

    /// The upgraded text, and the outcome of running the rules on it again, whose findings thus
    /// have their places in the new text.
    fn upgrade(
        &self,
        input: &Input,
        text: Vec<u8>,
        skipped: &BTreeSet<Arc<str>>,
    ) -> Result<(Vec<u8>, Outcome)> {
        let run = |text: &[u8]| {
            let mut skip = |rule: &Rule, _: &[u8], proposal: &mut Proposal| {
                if skipped.contains(&rule.id) {
                    proposal.changes.clear();
                }
            };
            let input = input.holding(text.to_vec());
            self.rewrite_reviewed(&input, &mut skip, |_, outcome| Ok(outcome))
        };
        let mut first = run(&text)?;
        let Some(new) = first.text.take() else { return Ok((text, first)) };
        let second = run(&new)?;
        // One side is upgraded already, and such a rule would change it twice.
        ensure!(
            second.stages.is_empty(),
            "rule {} changes its own result again, so it would spoil the side that is upgraded already",
            self.engine.rules()[second.stages[0].rule].id
        );
        Ok((new, second))
    }
}
