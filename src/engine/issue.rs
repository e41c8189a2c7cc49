//! An outcome as one list of sites, changed or not, in the offsets of the original.

use super::{Outcome, Replayed};
use crate::edit::{Choice, Finding, Severity};
use crate::rule::Rule;

#[derive(Clone, Debug)]
pub struct Issue {
    pub finding: Finding,
    /// The rule makes the change itself, which is then the finding's one choice.
    pub is_change: bool,
}

impl Outcome {
    /// In the order of `original`. `rules` are those of the engine.
    pub fn issues(&self, original: &[u8], rules: &[Rule]) -> Vec<Issue> {
        let unchanged = |finding: &Finding| Issue { finding: finding.clone(), is_change: false };
        let mut issues: Vec<Issue> = self.findings.iter().map(unchanged).collect();
        // A lint and an upgrade rule can leave the same site for the same cause.
        issues.dedup_by(|Issue { finding: a, .. }, Issue { finding: b, .. }| {
            a.rule != b.rule && a.help.is_some() && (a.span, &a.help) == (b.span, &b.help)
        });

        self.replay(original, |Replayed { stage, before, earlier, .. }| {
            let rule = &rules[stage.rule];
            issues.extend(stage.changes.iter().map(|change| {
                let change = earlier.change_to_old(change, before);
                let finding = Finding {
                    rule: rule.id.clone(),
                    severity: Severity::Left,
                    span: change.at,
                    message: change.reason.as_deref().unwrap_or(&rule.summary).to_owned(),
                    help: None,
                    choices: vec![Choice { label: String::new(), change }],
                };
                Issue { finding, is_change: true }
            }));
        });
        issues.sort_by_key(|issue| issue.finding.span);
        issues
    }
}
