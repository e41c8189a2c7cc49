//! `llfix completions`: what a shell needs, made from the option definitions.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Status};
use crate::report::Streams;

/// Print the completion script for a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  llfix completions bash > ~/.local/share/bash-completion/completions/llfix
  llfix completions fish > ~/.config/fish/completions/llfix.fish")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "llfix", &mut script);
        streams.print(script);
        Ok(Status::Clean)
    }
}
