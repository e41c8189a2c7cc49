//! `llfix man`: the man pages, made from the option definitions.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory};

use super::{Cli, Status};
use crate::report::Streams;
use crate::report::text::readable;

/// Write the man pages of llfix and its subcommands
#[derive(Args)]
#[command(after_help = "\
Examples:
  llfix man ~/.local/share/man/man1")]
pub struct Man {
    /// Where the pages go
    folder: PathBuf,
}

impl Man {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &self.folder))
            .with_context(|| readable(&self.folder))?;
        streams.say(format!("wrote the man pages to {}\n", readable(&self.folder)));
        Ok(Status::Clean)
    }
}
