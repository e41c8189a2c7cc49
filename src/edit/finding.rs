//! What a rule says about a site that it did not change.

use std::sync::Arc;

use super::{Change, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The rule rightly keeps the site as it is.
    Note,
    /// A person has to act.
    Left,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: Arc<str>,
    pub severity: Severity,
    pub span: Span,
    /// Why the site stays as it is.
    pub message: String,
    /// What a person can do about it.
    pub help: Option<String>,
    /// Fixes among which the rule could not, or must not, decide.
    pub choices: Vec<Choice>,
}

/// One way to settle a site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// How the site would read.
    pub label: String,
    /// In the same offsets as its finding.
    pub change: Change,
}

/// All that one rule has to say about one text.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub changes: Vec<Change>,
    pub findings: Vec<Finding>,
}

impl Proposal {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.findings.is_empty()
    }
}
