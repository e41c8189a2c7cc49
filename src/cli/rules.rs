//! `llfix rules`: lists the rules, or explains one.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, bail};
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

    /// Print the rule's file, to read it or to start a rule of your own from it
    #[arg(long, requires = "rule")]
    source: bool,
}

const EXAMPLES: &str = "\
Examples:
  llfix rules
  llfix rules amdgpu-kernel
  llfix rules shuffle-mask-poison --source > my-rule.toml";

impl Rules {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let workspace = Workspace::here()?;
        let library = workspace.library()?;
        let sources = match &self.rule {
            Some(name) => library.find(name)?,
            None => library.catalogue.sources().cloned().collect(),
        };
        if self.source {
            let [source] = &sources[..] else {
                bail!("--source takes one rule, and not a folder of them")
            };
            streams.print(source.text.as_bytes());
            if source.native.is_some() {
                streams.note("a part of this rule is written in Rust, and a copy of its file lacks that part");
            }
            return Ok(Status::Clean);
        }
        let rules = sources.iter().map(RuleSource::describe).collect::<Result<Vec<_>, _>>()?;
        let palette = Palette::of(&io::stdout());
        streams.print(match &rules[..] {
            [rule] => rule_page(rule, palette),
            rules => rule_list(rules, palette),
        });
        Ok(Status::Clean)
    }
}
