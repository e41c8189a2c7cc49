//! Some rules in a workspace. Every view of a tree takes its files through the engine here.

use anyhow::{Context, Result, bail};

use super::error::Refused;
use super::{Error, FileOptions, RuleOptions, Workspace};
use crate::builtin::Upgrade;
use crate::engine::{Engine, Outcome, Refusal, Review, Source};
use crate::files::{Input, readable};
use crate::rule::Rule;
use crate::syntax::Position;

pub struct Job {
    pub workspace: Workspace,
    pub engine: Engine,
}

impl Job {
    pub fn open(rules: &RuleOptions, files: &FileOptions) -> Result<Self, Error> {
        let workspace = Workspace::open(files)?;
        let rules = workspace.library()?.select(rules)?;
        Ok(Self::with_selection(workspace, rules))
    }

    pub fn new(workspace: Workspace, rules: Vec<Rule>) -> Self {
        Self::with_selection(workspace, Upgrade { rules, ahead: Vec::new() })
    }

    pub fn with_selection(workspace: Workspace, Upgrade { rules, ahead }: Upgrade) -> Self {
        let engine = Engine::new(rules).in_project(workspace.config.project.clone());
        Self { engine: engine.looking_ahead(ahead), workspace }
    }

    /// Reads `input`, runs the rules, and lends its bytes and the outcome to `view`.
    pub fn rewrite<T>(
        &self,
        input: &Input,
        view: impl FnOnce(&[u8], Outcome) -> Result<T>,
    ) -> Result<T> {
        self.rewrite_reviewed(input, &mut |_, _, _| {}, view)
    }

    /// The same, where `review` has a say in what each rule proposes.
    pub fn rewrite_reviewed<T>(
        &self,
        input: &Input,
        review: &mut Review,
        view: impl FnOnce(&[u8], Outcome) -> Result<T>,
    ) -> Result<T> {
        self.read(input, |source| match self.engine.rewrite_reviewed(source, review) {
            Ok(outcome) => view(source.text, outcome),
            Err(_) if input.is_wide_data(source.text) => view(source.text, Outcome::default()),
            Err(Refusal { offset, message, .. }) => {
                let position = offset.map(|offset| Position::of(source.text, offset));
                bail!(Refused { position, message })
            }
        })
    }

    /// Lends `input` to `using`, as the engine takes it.
    pub fn read<T>(&self, input: &Input, using: impl FnOnce(Source) -> Result<T>) -> Result<T> {
        let used = input.with_text(|text| {
            using(Source {
                path: self.workspace.tree.in_repository(&input.path),
                text,
                kind: input.kind,
                named: input.named,
                has_sibling: &|extension| input.has_sibling(extension),
                lit_config_has: &|text| input.lit_config_has(text),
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
