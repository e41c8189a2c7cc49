//! An outcome as one list of sites, changed or not, with offsets into the original text.

use std::sync::Arc;

use itertools::Itertools;

use super::stage::Replay;
use super::{Outcome, Stage};
use crate::edit::{Choice, Finding, PackedChanges, Severity, Span};
use crate::rule::Rule;

#[derive(Clone, Debug)]
pub struct Issue {
    pub finding: Finding,
    /// The rule fixes the site itself. That fix is then the finding's only choice.
    pub is_change: bool,
}

/// The issues of one text. A large text has millions, so each `Issue` is built only on demand.
#[derive(Debug, Default)]
pub struct Issues {
    /// The sites that no rule changes, in order.
    pub unchanged: Vec<Finding>,
    changed: Vec<RuleChanges>,
}

#[derive(Debug)]
struct RuleChanges {
    rule: Arc<str>,
    summary: String,
    /// Sorted by site.
    changes: PackedChanges,
}

/// The fields that identify an issue.
#[derive(Clone, Copy)]
pub struct Site<'i> {
    pub span: Span,
    pub rule: &'i str,
    pub message: &'i str,
}

impl<'i> Site<'i> {
    fn of_finding(finding: &'i Finding) -> Self {
        Self { span: finding.span, rule: &finding.rule, message: &finding.message }
    }

    fn of_change(span: Span, reason: Option<&'i str>, rule: &'i str, summary: &'i str) -> Self {
        Self { span, rule, message: reason.unwrap_or(summary) }
    }
}

impl Outcome {
    /// `rules` must be the rules of the engine that made this outcome.
    pub fn issues(&self, original: &[u8], rules: &[Rule]) -> Issues {
        let (findings, stages) = (self.findings.clone(), self.stages.clone());
        Self { findings, stages, ..Self::default() }.into_issues(original, rules)
    }

    /// Like `issues`, but consumes the outcome and so copies nothing.
    pub fn into_issues(mut self, original: &[u8], rules: &[Rule]) -> Issues {
        (self.text, self.delta) = Default::default();
        let mut issues = Issues { unchanged: self.findings, changed: Vec::new() };
        // A lint and an upgrade rule can leave the same site for the same cause.
        issues.unchanged.dedup_by(|a, b| {
            a.rule != b.rule && a.help.is_some() && (a.span, &a.help) == (b.span, &b.help)
        });
        let (mut replay, mut stages) = (Replay::new(original), self.stages.into_iter());
        while let Some(stage) = stages.next() {
            let next = (stages.len() > 0).then(|| replay.next(&stage));
            let Stage { rule, mut changes } = stage;
            let to_old = |change| replay.earlier.change_to_old(&change, &replay.text);
            changes = changes.into_changes().map(to_old).collect();
            changes.sort_by_site();
            let Rule { id, summary, .. } = &rules[rule];
            issues.changed.push(RuleChanges {
                rule: id.clone(),
                summary: summary.clone(),
                changes,
            });
            next.into_iter().for_each(|next| replay.advance(next));
        }
        issues
    }
}

impl Issues {
    pub fn len(&self) -> usize {
        self.unchanged.len() + self.changes_by_rule().map(|(_, count)| count).sum::<usize>()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many sites each rule changes, where it changes any.
    pub fn changes_by_rule(&self) -> impl Iterator<Item = (&Arc<str>, usize)> {
        self.changed.iter().map(|of| (&of.rule, of.changes.len())).filter(|(_, count)| *count > 0)
    }

    /// The sites, in no particular order.
    pub fn sites(&self) -> impl Iterator<Item = Site<'_>> {
        let changed = self.changed.iter().flat_map(|RuleChanges { rule, summary, changes }| {
            changes.sites().map(|(span, reason)| Site::of_change(span, reason, rule, summary))
        });
        self.unchanged.iter().map(Site::of_finding).chain(changed)
    }

    pub fn retain(&mut self, is_kept: impl Fn(Site) -> bool) {
        self.unchanged.retain(|finding| is_kept(Site::of_finding(finding)));
        for RuleChanges { rule, summary, changes } in &mut self.changed {
            changes.retain(|span, reason| is_kept(Site::of_change(span, reason, rule, summary)));
        }
    }

    /// The issues in text order. At the same span, findings come first, then changes in rule order.
    pub fn in_order(self) -> impl Iterator<Item = Issue> {
        let by_rule = self.changed.into_iter().enumerate().map(|(turn, of)| {
            let RuleChanges { rule, summary, changes } = of;
            changes.into_changes().map(move |change| {
                let site = Site::of_change(change.at, change.reason.as_deref(), &rule, &summary);
                let finding = Finding {
                    rule: rule.clone(),
                    severity: Severity::Left,
                    span: change.at,
                    message: site.message.to_owned(),
                    help: None,
                    choices: vec![Choice { label: String::new(), change }],
                };
                (turn, Issue { finding, is_change: true })
            })
        });
        let changed = by_rule.kmerge_by(|a, b| (a.1.finding.span, a.0) < (b.1.finding.span, b.0));
        let unchanged =
            self.unchanged.into_iter().map(|finding| Issue { finding, is_change: false });
        unchanged.merge_by(changed.map(|(_, issue)| issue), |a, b| a.finding.span <= b.finding.span)
    }
}
