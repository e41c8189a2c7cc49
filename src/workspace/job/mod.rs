//! A job is some rules in a workspace. Every subcommand runs its files through the engine here.

mod by_folder;
mod companions;
mod surroundings;
mod survey;

use anyhow::{Context, Result};
use by_folder::ByFolder;
use companions::Uses;
use surroundings::OnDisk;

use super::error::Refused;
use super::{Error, FileOptions, RuleOptions, Selection, Workspace};
use crate::edit::Span;
use crate::engine::{Engine, Explanation, Outcome, Review, Source};
use crate::files::{Input, readable};
use crate::rule::{Rule, RuleError};
use crate::syntax::{Features, lines};

pub struct Job {
    pub workspace: Workspace,
    pub engine: Engine,
    /// See [`Selection::warnings`].
    pub warnings: Vec<RuleError>,
    /// By the folder of the tests that use them.
    companions: ByFolder<Uses>,
    features: ByFolder<Features>,
}

impl Job {
    pub fn open(rules: &RuleOptions, files: &FileOptions) -> Result<Self, Error> {
        let workspace = Workspace::open(files)?;
        let rules = workspace.library()?.select(rules)?;
        Ok(Self::with_selection(workspace, rules))
    }

    pub fn new(workspace: Workspace, rules: Vec<Rule>) -> Self {
        Self::with_selection(workspace, Selection { rules, ..Selection::default() })
    }

    pub fn with_selection(
        workspace: Workspace,
        Selection { rules, ahead, warnings }: Selection,
    ) -> Self {
        let engine = Engine::new(rules).in_project(workspace.config.project.clone());
        Self {
            engine: engine.looking_ahead(ahead),
            workspace,
            warnings,
            companions: ByFolder::default(),
            features: ByFolder::default(),
        }
    }

    /// Reads `input`, runs the rules, and lends its bytes and the outcome to `view`.
    pub fn rewrite<T>(
        &self,
        input: &Input,
        view: impl FnOnce(&[u8], Outcome) -> Result<T>,
    ) -> Result<T> {
        self.rewrite_reviewed(input, &mut |_, _, _| {}, view)
    }

    /// Like `rewrite`, but `review` may alter each rule's proposal.
    pub fn rewrite_reviewed<T>(
        &self,
        input: &Input,
        review: &mut Review,
        view: impl FnOnce(&[u8], Outcome) -> Result<T>,
    ) -> Result<T> {
        if self.passes_over(input) {
            return self.survey(input, view);
        }
        self.read(input, |source| {
            let mut outcome = self.outcome(input, source, review)?;
            self.report_companion(input, source, &mut outcome);
            view(source.text, outcome)
        })
    }

    pub(super) fn outcome(
        &self,
        input: &Input,
        source: Source,
        review: &mut Review,
    ) -> Result<Outcome, Refused> {
        match self.engine.rewrite_reviewed(source, review) {
            Err(_) if input.is_wide_data(source.text) => Ok(Outcome::default()),
            outcome => outcome.map_err(|refusal| Refused::new(refusal, source.text)),
        }
    }

    /// How line `number` of `input` is read, and what each rule makes of it. Lines count from 1.
    pub fn explain<T>(
        &self,
        input: &Input,
        number: usize,
        view: impl FnOnce(&[u8], Span, Explanation) -> T,
    ) -> Result<T> {
        self.read(input, |source @ Source { text, .. }| {
            let line = lines::within(text, lines::content(text)).nth(number.wrapping_sub(1));
            let line = line.with_context(|| format!("it has no line {number}"))?;
            let explanation =
                self.engine.explain(source, line).map_err(|refusal| Refused::new(refusal, text))?;
            Ok(view(text, line, explanation))
        })
    }

    /// Reads `input`, and calls `using` with it as the engine's `Source`.
    pub fn read<T>(&self, input: &Input, using: impl FnOnce(Source) -> Result<T>) -> Result<T> {
        let used = input.with_text(|text| {
            using(Source {
                path: self.workspace.tree.in_repository(&input.path),
                text,
                kind: input.kind,
                named: input.named,
                surroundings: &OnDisk { job: self, input },
            })
        });
        used.context("cannot read it")?
    }

    /// What messages call `input`.
    pub fn shown(&self, input: &Input) -> String {
        readable(self.workspace.tree.shown(&input.path))
    }

    /// Puts the file, and the place in it if there is one, before an error about `input`.
    pub fn blame(&self, input: &Input, error: anyhow::Error) -> anyhow::Error {
        match error.downcast_ref() {
            Some(&Refused { position: Some(position), .. }) => {
                error.context(format!("{}:{position}", self.shown(input)))
            }
            _ => error.context(self.shown(input)),
        }
    }
}
