//! Collects what a rule proposes for one test.

use super::condition::Answers;
use super::{CommandEdit, Rule};
use crate::edit::{Change, Choice, Finding, Proposal, Severity, Span};
use crate::syntax::lit::Flag;
use crate::syntax::{Passage, Scope, Test};

const USUAL_CHANGES: usize = 12;

pub struct Draft<'t> {
    pub test: &'t Test<'t>,
    pub(super) rule: &'t Rule,
    pub(super) proposal: Proposal,
    pub(super) commands: Vec<CommandEdit<'t>>,
    pub(super) answers: Answers,
}

impl<'t> Draft<'t> {
    pub(super) fn new(rule: &'t Rule, test: &'t Test<'t>) -> Self {
        Self {
            test,
            rule,
            proposal: Proposal::default(),
            commands: Vec::new(),
            answers: Answers::default(),
        }
    }

    /// Visits each passage in `scope` that holds one of the rule's literals.
    pub fn read(&mut self, scope: Scope, mut visit: impl FnMut(&Passage<'t>, &mut Self)) {
        let (test, rule) = (self.test, self.rule);
        test.read(scope, rule.needles(), |passage| visit(passage, self));
    }

    pub fn changes(&self) -> &[Change] {
        &self.proposal.changes
    }

    /// Takes all changes back if a `flag` shows that the test is about the old form, `subject`.
    pub fn yield_to(&mut self, flag: Option<Flag>, subject: &str) {
        if let Some(flag) = flag.filter(|_| !self.changes().is_empty()) {
            self.proposal.changes.clear();
            self.commands.clear();
            let help = "drop the flag and run again, or delete the test";
            self.leave(flag.word.span, format!("the test asks for {subject}"), help);
        }
    }

    /// The value of one of the rule's parameters.
    pub fn argument(&self, name: &str) -> &'t str {
        &self.rule.arguments[name]
    }

    pub fn change(&mut self, change: impl Into<Change>) {
        let change = change.into();
        if change.edits.iter().any(|edit| self.test.text[edit.span] != *edit.text) {
            // Few rules make just one change, and growing step by step is slow.
            if self.proposal.changes.is_empty() {
                self.proposal.changes.reserve(USUAL_CHANGES);
            }
            self.proposal.changes.push(change);
        }
    }

    /// Names a site that the rule rightly keeps.
    pub fn note(&mut self, span: Span, message: impl Into<String>) {
        self.report(Severity::Note, span, message.into(), None, Vec::new());
    }

    /// Names a site at which a person has to act.
    pub fn leave(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(Severity::Left, span, message.into(), Some(help.into()), Vec::new());
    }

    pub fn report(
        &mut self,
        severity: Severity,
        span: Span,
        message: String,
        help: Option<String>,
        choices: Vec<Choice>,
    ) {
        self.proposal.findings.push(Finding {
            rule: self.rule.id.clone(),
            severity,
            span,
            message,
            help,
            choices,
        });
    }

    pub(super) fn finish(mut self) -> Proposal {
        if !self.commands.is_empty() {
            self.finish_commands();
        }
        self.proposal
    }
}
