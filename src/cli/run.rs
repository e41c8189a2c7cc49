//! Takes one file of a workspace through the engine, for every view of a tree.

use anyhow::{Context, Result, bail};

use super::workspace::Workspace;
use crate::engine::{Engine, Issue, Outcome, Refusal, Review, Source};
use crate::files::Input;
use crate::report::text::readable;
use crate::report::{FileRecords, Record};
use crate::rule::Rule;
use crate::syntax::Position;

pub struct Run {
    pub workspace: Workspace,
    pub engine: Engine,
}

/// The engine's refusal of a file, at its line and column.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Refused {
    position: Option<Position>,
    message: String,
}

impl Run {
    pub fn new(workspace: Workspace, rules: Vec<Rule>) -> Self {
        Self { engine: Engine::new(rules), workspace }
    }

    /// Reads `input`, runs the rules, and lends its bytes and the outcome to `view`.
    pub fn rewrite<T>(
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

    /// What a report holds about `issues`, which lie in `text`.
    pub fn records(&self, input: &Input, text: &[u8], issues: Vec<Issue>) -> FileRecords {
        if issues.is_empty() {
            return FileRecords::default();
        }
        FileRecords {
            name: self.workspace.tree.name(&input.path).into_owned(),
            shown: self.shown(input),
            records: Record::of(issues, text, self.engine.rules()),
        }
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
