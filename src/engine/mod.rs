//! Runs rules over one text, each on the last one's result. It touches no file and prints nothing.

mod baseline;
mod bundles;
mod examples;
mod issue;
mod mend;
mod old_input;
mod prefilter;
mod sieve;
mod skip;
mod stage;

use std::cell::LazyCell;
use std::path::Path;

pub use baseline::Baseline;
use bstr::ByteSlice;
pub use bundles::bundles;
pub use examples::{ExampleFailure, run_example};
pub use issue::Issue;
pub use stage::{Replayed, Stage};

use crate::edit::{Delta, Finding, Proposal, Severity, Span, in_order};
use crate::rule::Rule;
pub use crate::syntax::Refusal;
use crate::syntax::{FileKind, Locator, Project, Region, Test, Unchanged, lit};
use old_input::OldInput;
use prefilter::Prefilter;

#[derive(Clone, Copy)]
pub struct Source<'s> {
    /// As full as it is known: folders name targets.
    pub path: &'s Path,
    pub text: &'s [u8],
    pub kind: FileKind,
    /// The user named this very file.
    pub named: bool,
    /// Is there a file beside it with the same name and this extension?
    pub has_sibling: &'s dyn Fn(&str) -> bool,
    /// Does a `lit.local.cfg` in its folder or above hold this text?
    pub lit_config_has: &'s dyn Fn(&str) -> bool,
}

impl Source<'_> {
    /// It may read files, so it is asked only when the rule has something to say.
    fn is_exempt_from(&self, rule: &Rule) -> bool {
        (rule.tests_only && lit::is_in_inputs(self.path))
            || rule.unless_lit_config_has.as_deref().is_some_and(self.lit_config_has)
    }
}

impl<'s> Source<'s> {
    /// A text that lies on no disk. Its path tells only its kind and its target.
    pub fn standalone(path: &'s Path, text: &'s [u8]) -> Self {
        let kind = FileKind::of(path).unwrap_or(FileKind::Other);
        Self { path, text, kind, named: false, has_sibling: &|_| false, lit_config_has: &|_| false }
    }
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// None if nothing changed.
    pub text: Option<Vec<u8>>,
    /// From the original to `text`.
    pub delta: Delta,
    /// One for each rule that changed something, in order.
    pub stages: Vec<Stage>,
    /// In the order of the file, with spans in the original.
    pub findings: Vec<Finding>,
    /// The test is about old or invalid syntax, so an upgrade left its code alone.
    pub keeps_old_input: bool,
}

impl Outcome {
    /// A refusal of `text` by `rule`, as one of the original.
    fn in_original(&self, refusal: &Refusal, rule: &Rule) -> Refusal {
        Refusal {
            offset: refusal.offset.map(|offset| self.delta.to_old(Span::at(offset)).start),
            message: format!("{} (rule {})", refusal.message, rule.id),
        }
    }
}

/// Sees a rule, the text that it read and its proposal. It may drop changes, or add a finding's choice.
pub type Review<'r> = dyn FnMut(&Rule, &[u8], &mut Proposal) + 'r;

pub struct Engine {
    rules: Vec<Rule>,
    prefilter: Prefilter,
    project: Project,
    /// See [`Engine::looking_ahead`].
    ahead: Option<Box<Engine>>,
}

impl Engine {
    /// The rules run in the order given.
    pub fn new(rules: Vec<Rule>) -> Self {
        Self { prefilter: Prefilter::new(&rules), rules, project: Project::default(), ahead: None }
    }

    /// With the tools and passes that a project has beside LLVM's.
    pub fn in_project(self, project: Project) -> Self {
        let ahead = self.ahead.map(|ahead| Box::new(ahead.in_project(project.clone())));
        Self { project, ahead, ..self }
    }

    /// For a range of releases: `rules` upgrade to the last of them. Without any, it does nothing.
    pub fn looking_ahead(self, rules: Vec<Rule>) -> Self {
        let ahead = (!rules.is_empty()).then(|| Self::new(rules).in_project(self.project.clone()));
        Self { ahead: ahead.map(Box::new), ..self }
    }

    /// `text` as the rules read it.
    pub fn read<'t>(&'t self, source: &Source<'t>, text: &'t [u8]) -> Test<'t> {
        Test::new(source.path, text, source.kind).in_project(&self.project)
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    pub fn rewrite(&self, source: Source) -> Result<Outcome, Refusal> {
        self.rewrite_reviewed(source, &mut |_, _, _| {})
    }

    pub fn rewrite_reviewed(
        &self,
        source: Source,
        review: &mut Review,
    ) -> Result<Outcome, Refusal> {
        refuse_unreadable(source.text)?;
        let mut concerned = self.prefilter.search(source.text);
        if !concerned.contains(&true) {
            return Ok(Outcome::default());
        }
        let (mut outcome, mut old_input) = (Outcome::default(), OldInput::new(source.has_sibling));
        let (mut pending, mut unchanged) = (self.rules.iter().enumerate(), Unchanged::default());
        let mut spare = Vec::new();
        let has_skips = LazyCell::new(|| skip::is_asked_for(source.text));
        // The layers of a text serve every rule up to the one that changes it.
        loop {
            let text = outcome.text.as_deref().unwrap_or(source.text);
            let test = self.read(&source, text).knowing(unchanged);
            let mut stage = None;
            for (index, rule) in pending.by_ref() {
                let steps = self.prefilter.of_rule(index, &concerned);
                if !steps.contains(&true) {
                    continue;
                }
                let mut proposal = rule.propose(&test, source.named, |step| steps[step]);
                if let Some(refusal) = test.refusal() {
                    return Err(outcome.in_original(refusal, rule));
                } else if proposal.is_empty() || source.is_exempt_from(rule) {
                    continue;
                }
                if *has_skips {
                    skip::apply(&test, rule, &mut proposal);
                }
                outcome.keeps_old_input |= old_input.spare(&test, rule, &mut proposal);
                keep_whole(&test, rule, &mut proposal);
                review(rule, text, &mut proposal);
                mend::apply(&test, rule, &mut proposal);
                let findings = proposal.findings.into_iter();
                outcome
                    .findings
                    .extend(findings.map(|one| outcome.delta.finding_to_old(one, text)));
                if !proposal.changes.is_empty() {
                    stage = Some(Stage { rule: index, changes: proposal.changes });
                    break;
                }
            }
            let Some(stage) = stage else { break };
            let edits = in_order(&stage.changes);
            unchanged = test.into_unchanged(&edits);
            let (new_text, delta) = Delta::apply_in(spare, text, &edits);
            self.prefilter.search_again(&new_text, &delta, &mut concerned);
            outcome.delta =
                if outcome.stages.is_empty() { delta } else { outcome.delta.then(&delta) };
            spare = outcome.text.replace(new_text).unwrap_or_default();
            outcome.stages.push(stage);
        }
        // One rule can undo another.
        if outcome.text.as_deref() == Some(source.text) {
            outcome = Outcome { findings: outcome.findings, ..Outcome::default() };
        }
        outcome.findings.sort_by_key(|finding| finding.span);
        outcome.findings.dedup();
        Ok(outcome)
    }
}

fn refuse_unreadable(text: &[u8]) -> Result<(), Refusal> {
    let message = if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        "the file is UTF-16, which neither lit nor LLVM reads; save it as UTF-8"
    } else if !text.contains(&b'\n')
        && text.trim_ascii_end().contains(&b'\r')
        && text.contains_str("RUN:")
    {
        "its lines end in CR alone, so lit reads them all as one; save it with LF or CRLF"
    } else {
        return Ok(());
    };
    Err(Refusal { offset: None, message: message.to_owned() })
}

/// An atomic rule that has to leave a site in the code changes nothing.
fn keep_whole(test: &Test, rule: &Rule, proposal: &mut Proposal) {
    let mut locator = Locator::new(test);
    let blocks = |finding: &Finding| {
        finding.severity == Severity::Left
            && locator.place(finding.span.start).region == Region::Code
    };
    if rule.atomic && proposal.findings.iter().any(blocks) {
        proposal.changes.clear();
    }
}
