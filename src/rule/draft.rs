//! Collects what a rule proposes for one test.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::claims::Claims;
use super::command::follow_run_lines;
use super::condition::Answers;
use super::explain::Trace;
use super::model::Section;
use super::template::Stuck;
use super::text::Mirrors;
use super::{CommandEdit, Rule, Step};
use crate::edit::{Change, Choice, Edit, Finding, Proposal, Severity, Span};
use crate::syntax::lit::Flag;
use crate::syntax::{Passage, Scope, Test};

const USUAL_CHANGES: usize = 12;

pub struct Draft<'t> {
    pub test: &'t Test<'t>,
    pub(super) rule: &'t Rule,
    pub(super) proposal: Proposal,
    pub(super) commands: Vec<CommandEdit<'t>>,
    pub(super) answers: Answers,
    pub(super) mirrors: Mirrors<'t>,
    /// Each site whose rewrite has a `run_before`, with that command.
    pub(super) preparations: Vec<(Span, Section, String)>,
    pub(super) findings_if_changed: Vec<Finding>,
    /// True in the later rounds, where only the rewrites with `repeat` run.
    pub(super) is_repeating: bool,
    pub(super) trace: Option<Trace>,
    claims: Claims,
    /// The edits that sites have made outside their own span.
    outside_edits: HashMap<Span, Vec<u8>>,
}

impl<'t> Draft<'t> {
    pub(super) fn new(rule: &'t Rule, test: &'t Test<'t>) -> Self {
        Self {
            test,
            rule,
            proposal: Proposal::default(),
            commands: Vec::new(),
            answers: Answers::default(),
            mirrors: Mirrors::default(),
            preparations: Vec::new(),
            findings_if_changed: Vec::new(),
            is_repeating: false,
            trace: None,
            claims: Claims::default(),
            outside_edits: HashMap::default(),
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

    /// If `flag` is given, the test asks for the old form: drops all changes and reports the flag.
    /// `subject` names that form, such as "typed pointers".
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
        self.rule.argument(name)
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

    /// `section` has taken `site`. `has_all` says that no other may change any part of it.
    pub(super) fn claim(&mut self, site: Span, section: Section, has_all: bool) {
        if self.rule.steps.len() > 1 {
            self.claims.add(site, section, has_all);
        }
    }

    /// Records for `explain` what `section` makes of `site`.
    pub(super) fn trace(&mut self, section: Section, site: Span, outcome: impl FnOnce() -> String) {
        let is_asked =
            |trace: &&mut Trace| site.start <= trace.line.end && trace.line.start <= site.end;
        if let Some(trace) = self.trace.as_mut().filter(is_asked) {
            trace.events.push((section, site, outcome()));
        }
    }

    /// Drops the edits outside `site` that an earlier site has made already. Fails if that site
    /// wrote a different text there.
    pub(super) fn without_repeats(
        &mut self,
        site: Span,
        mut edits: Vec<Edit>,
    ) -> Result<Vec<Edit>, Stuck> {
        let differs = |edit: &Edit| {
            self.outside_edits.get(&edit.span).is_some_and(|made| *made != *edit.text)
        };
        if edits.iter().any(differs) {
            return Err(Stuck("an earlier site wants another text at the same place".to_owned()));
        }
        edits.retain(|edit| {
            let is_inside = site.start <= edit.span.start && edit.span.end <= site.end;
            is_inside || self.outside_edits.insert(edit.span, edit.text.to_vec()).is_none()
        });
        Ok(edits)
    }

    /// Runs the steps that `is_wanted` accepts by their index.
    pub(super) fn run_steps(
        mut self,
        is_named: bool,
        is_wanted: impl Fn(usize) -> bool,
    ) -> (Proposal, Option<Trace>) {
        let steps = &self.rule.steps;
        for (_, step) in steps.iter().enumerate().filter(|(index, _)| is_wanted(*index)) {
            step.run(&mut self, is_named);
            if steps.len() > 1 {
                self.claims.end_step(&self.proposal);
            }
        }
        let losers = std::mem::take(&mut self.claims).decide(&mut self.proposal);
        self.preparations.retain(|(site, section, _)| !losers.contains(&(*section, *site)));
        for (section, site) in losers {
            self.trace.iter_mut().for_each(|trace| {
                trace.events.retain(|event| (event.0, event.1) != (section, site))
            });
            self.trace(section, site, || "but another rewrite has that text first".to_owned());
        }
        if !self.commands.is_empty() {
            self.finish_commands();
        }
        if !self.proposal.changes.is_empty() {
            self.proposal.findings.append(&mut self.findings_if_changed);
            self.add_preparations();
            if steps.iter().any(Step::may_edit_prefixes) && !steps.iter().any(Step::is_native) {
                follow_run_lines(&mut self);
            }
        }
        (self.proposal, self.trace)
    }

    /// Each command of a `run_before` runs once, before the first RUN line that can need it.
    fn add_preparations(&mut self) {
        if self.preparations.is_empty() {
            return;
        }
        let (text, script) = (self.test.text, self.test.script());
        let mut changes: BTreeMap<Span, &mut Change> =
            self.proposal.changes.iter_mut().map(|one| (one.at, one)).collect();
        let mut made = HashSet::default();
        self.preparations.sort();
        for (site, _, command) in &self.preparations {
            let Some(change) = changes.get_mut(site).filter(|_| made.insert(command)) else {
                continue;
            };
            // A site in a lit directive matters only from there on, since a `DEFINE` does not
            // affect earlier RUN lines.
            let from = script.piece_at(site.start).map_or(0, |_| site.start);
            let mut runs = script.lines.iter().map(|line| &script.directives[line.directive]);
            let Some(run) = runs.find(|run| run.span().end > from) else { continue };
            let on_same_line =
                || Edit::insert(run.pieces[0].body.start, format!("{command} && ").into_bytes());
            change.edits.insert(
                0,
                run.insert_above(text, &format!("RUN: {command}")).unwrap_or_else(on_same_line),
            );
        }
    }
}
