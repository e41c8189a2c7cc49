//! `llfix rules`: lists the rules, or explains one.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Status;
use crate::report::{Palette, Streams, rule_list, rule_page};
use crate::rule::RuleSource;
use crate::workspace::Workspace;

/// List the rules, or explain one with its examples
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Rules {
    /// The rule to explain, or a folder of rules to list
    #[arg(value_name = "ID|FILE|FOLDER")]
    rule: Option<PathBuf>,
}

const EXAMPLES: &str = "\
Examples:
  llfix rules
  llfix rules amdgpu-kernel";

impl Rules {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let workspace = Workspace::here()?;
        let library = workspace.library()?;
        let sources = match &self.rule {
            Some(name) => library.find(name)?,
            None => library.catalogue.sources().cloned().collect(),
        };
        let rules = sources.iter().map(RuleSource::describe).collect::<Result<Vec<_>, _>>()?;
        let palette = Palette::of(&io::stdout());
        streams.print(match &rules[..] {
            [rule] => rule_page(rule, palette),
            rules => rule_list(rules, palette),
        });
        Ok(Status::Clean)
    }
}
