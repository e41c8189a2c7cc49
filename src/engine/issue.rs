//! An outcome as one list of sites, changed or not, in the offsets of the original.

use std::borrow::Cow;

use super::Outcome;
use crate::edit::{Choice, Delta, Finding, Severity, in_order};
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

        let (mut text, mut delta) = (Cow::Borrowed(original), Delta::default());
        for stage in &self.stages {
            let rule = &rules[stage.rule];
            issues.extend(stage.changes.iter().map(|change| {
                let change = delta.change_to_old(change, &text);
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
            let (new_text, step) = Delta::apply(&text, &in_order(&stage.changes));
            (text, delta) = (new_text.into(), delta.then(&step));
        }
        issues.sort_by_key(|issue| issue.finding.span);
        issues
    }
}
