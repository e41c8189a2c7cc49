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

impl Finding {
    /// A site at which a person has to act.
    pub fn left(
        rule: Arc<str>,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let (message, help) = (message.into(), Some(help.into()));
        Self { rule, severity: Severity::Left, span, message, help, choices: Vec::new() }
    }

    /// Adds a fix that a person may take.
    pub fn offering(self, change: Change) -> Self {
        Self { choices: vec![Choice { label: String::new(), change }], ..self }
    }
}

/// One way to fix a site.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// How the site would read.
    pub label: String,
    /// Its offsets refer to the same text as the finding's span.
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
