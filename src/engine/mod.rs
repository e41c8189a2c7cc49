//! Runs rules over one text, each on the last one's result. It touches no file and prints nothing.

mod baseline;
mod bundles;
mod examples;
mod explain;
mod issue;
mod mend;
mod prefilter;
mod range;
mod refusal;
mod remnant;
mod sieve;
mod spare;
mod stage;
mod turn;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use baseline::Baseline;
pub use bundles::bundles;
pub use examples::{ExampleFailure, run_example};
pub use explain::{Explanation, PrefixUse, Program, Stretch};
pub use issue::*;
pub use remnant::{Cause, Remnant};
pub use stage::{Replayed, Stage};

use crate::edit::{Delta, Finding, Proposal};
use crate::rule::Rule;
pub use crate::syntax::Refusal;
use crate::syntax::{Alone, Language, Project, Surroundings, Test, Unchanged};
use prefilter::Prefilter;
use spare::Sparer;
use turn::Turn;

#[derive(Clone, Copy)]
pub struct Source<'s> {
    /// With as many folders as are known, since a folder such as `X86` names a target.
    pub path: &'s Path,
    pub text: &'s [u8],
    pub kind: Language,
    /// The user named this file itself, and not only a folder above it.
    pub named: bool,
    pub surroundings: &'s dyn Surroundings,
}

impl<'s> Source<'s> {
    /// A text that is not on disk. Its path only gives its language and its target.
    pub fn standalone(path: &'s Path, text: &'s [u8]) -> Self {
        let kind = Language::of(path).unwrap_or(Language::Other);
        Self { path, text, kind, named: false, surroundings: &Alone }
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
    /// Sites that still have a rule's old form and have no finding. Ordered and placed as
    /// `findings`.
    pub remnants: Vec<Remnant>,
    /// The atomic rules that had changes, and made none because a site in the code had to stay.
    pub withheld: Vec<Arc<str>>,
    /// The test is about old or invalid syntax, so an upgrade left its code alone.
    pub keeps_old_input: bool,
}

/// A callback that gets a rule, the text that the rule read, and its proposal. It may drop changes,
/// or add one of a finding's choices.
pub type Review<'r> = dyn FnMut(&Rule, &[u8], &mut Proposal) + 'r;

/// Why the rules run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Rewrite,
    /// To learn what the upgrade rules alone would make of a test.
    LookAhead,
    /// Like `LookAhead`, but for a synthetic test whose checks need not match its code.
    TrySpelling,
}

pub struct Engine {
    rules: Vec<Rule>,
    prefilter: Prefilter,
    project: Project,
    /// See [`Engine::looking_ahead`].
    ahead: OnceLock<Result<Box<Engine>, String>>,
}

impl Engine {
    /// The rules run in the order given.
    pub fn new(rules: Vec<Rule>) -> Self {
        Self {
            prefilter: Prefilter::new(&rules),
            rules,
            project: Project::default(),
            ahead: OnceLock::new(),
        }
    }

    /// Adds the tools and passes that a project defines beside LLVM's.
    pub fn in_project(self, project: Project) -> Self {
        Self { project, ..self }
    }

    /// For `--to LOW..HIGH`: `rules` are the upgrade to HIGH. Call this after `in_project`.
    pub fn looking_ahead(self, rules: Vec<Rule>) -> Self {
        if !rules.is_empty() {
            self.ahead
                .get_or_init(|| Ok(Box::new(Self::new(rules).in_project(self.project.clone()))));
        }
        self
    }

    /// `text` as the rules read it.
    pub fn read<'t>(&'t self, source: &Source<'t>, text: &'t [u8]) -> Test<'t> {
        Test::new(source.path, text, source.kind)
            .in_project(&self.project)
            .among(source.surroundings)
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
        self.run(source, Purpose::Rewrite, review)
    }

    fn run(
        &self,
        source: Source,
        purpose: Purpose,
        review: &mut Review,
    ) -> Result<Outcome, Refusal> {
        refusal::unless_readable(source.text)?;
        let mut concerned = self.prefilter.search(source.text);
        if !concerned.contains(&true) {
            return Ok(Outcome::default());
        }
        refusal::unless_merged(&self.read(&source, source.text))?;
        let (mut outcome, mut sparer) = (Outcome::default(), Sparer::new(source));
        let (mut pending, mut unchanged) = (self.rules.iter().enumerate(), Unchanged::default());
        let (mut latest, mut spare) = (None::<Vec<u8>>, Vec::new());
        // One parsed `Test` serves every rule until one of them changes the text.
        loop {
            let text = latest.as_deref().unwrap_or(source.text);
            let test = self.read(&source, text).knowing(unchanged);
            let mut proposed = None;
            for (index, rule) in pending.by_ref() {
                let steps = self.prefilter.of_rule(index, &concerned);
                if !steps.contains(&true) || (purpose != Purpose::Rewrite && !rule.is_upgrade()) {
                    continue;
                }
                let mut turn = Turn {
                    engine: self,
                    purpose,
                    source,
                    test: &test,
                    rule,
                    outcome: &mut outcome,
                };
                let changes = turn.take(steps, &mut sparer, review)?;
                if !changes.is_empty() {
                    proposed = Some((index, changes));
                    break;
                }
            }
            let Some((rule, changes)) = proposed else { break };
            unchanged = test.into_unchanged(changes.iter().flat_map(|change| &change.edits));
            let stage = Stage { rule, changes: changes.into_iter().collect() };
            let (new_text, delta) = stage.changes.apply_in(spare, text);
            self.prefilter.search_again(&new_text, &delta, &mut concerned);
            outcome.delta =
                if outcome.stages.is_empty() { delta } else { outcome.delta.then(&delta) };
            spare = latest.replace(new_text).unwrap_or_default();
            outcome.stages.push(stage);
        }
        // One rule can undo another.
        outcome.text = latest.filter(|latest| latest != source.text);
        if outcome.text.is_none() {
            (outcome.delta, outcome.stages) = Default::default();
        }
        outcome.findings.sort_by_key(|finding| finding.span);
        outcome.findings.dedup();
        outcome.remnants.sort_by_key(|remnant| remnant.span);
        Ok(outcome)
    }
}
