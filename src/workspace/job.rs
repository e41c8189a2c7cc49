//! Some rules in a workspace. Every view of a tree takes its files through the engine here.

use anyhow::{Context, Result, bail};

use super::error::Refused;
use super::{Error, FileOptions, RuleOptions, Workspace};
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
        Ok(Self::new(workspace, rules))
    }

    pub fn new(workspace: Workspace, rules: Vec<Rule>) -> Self {
        Self { engine: Engine::new(rules), workspace }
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
        let viewed = input.with_text(|text| {
            let has_sibling = &|extension: &str| input.has_sibling(extension);
            let source = Source {
                path: &input.path,
                text,
                kind: input.kind,
                named: input.named,
                has_sibling,
                lit_config_has: &|text| input.lit_config_has(text),
            };
            match self.engine.rewrite_reviewed(source, review) {
                Ok(outcome) => view(text, outcome),
                Err(Refusal { offset, message }) => {
                    bail!(Refused {
                        position: offset.map(|offset| Position::of(text, offset)),
                        message
                    })
                }
            }
        });
        viewed.context("cannot read it")?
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
