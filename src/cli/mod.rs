//! The command line: a file for each subcommand, and what they share.

mod apply;
mod check;
mod completions;
mod diff;
mod explain;
mod hook;
mod learn;
mod man;
mod merge_driver;
mod resolve;
mod rules;
mod shared;
mod test;

use std::process::ExitCode;

use anyhow::Result;
use clap::{ColorChoice, Parser, Subcommand};

use crate::files::interrupt;
use crate::report::Streams;

/// Rewrites LLVM test trees by rules, code and CHECK lines together
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

const EXAMPLES: &str = "\
Examples:
  llfix diff --to 22 llvm/test           Preview an upgrade to LLVM 22
  llfix apply -m undef -w poison .       Replace a token in code and CHECK lines
  llfix learn --from abc123 > rule.toml  Take the rule from a commit
  llfix check --staged                   Lint what is about to be committed
  llfix rules amdgpu-kernel              Explain a rule";

#[derive(Subcommand)]
enum Command {
    Diff(diff::Diff),
    Apply(apply::Apply),
    Check(check::Check),
    Explain(explain::Explain),
    Resolve(resolve::Resolve),
    Hook(hook::Hook),
    Learn(learn::Learn),
    Rules(rules::Rules),
    Test(test::Test),
    Completions(completions::Completions),
    Man(man::Man),
    #[command(hide = true)]
    MergeDriver(merge_driver::MergeDriver),
}

/// How a run ended. The worst that applies is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean = 0,
    /// Changes are pending, or something is left for a person.
    Attention = 1,
    Failed = 2,
}

impl Status {
    fn of(needs_attention: bool, has_failed: bool) -> Self {
        match (has_failed, needs_attention) {
            (true, _) => Self::Failed,
            (false, true) => Self::Attention,
            (false, false) => Self::Clean,
        }
    }
}

/// Does what the `llfix` program does with the arguments of this process.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let mut streams = Streams::default();
    let ended = cli.command.run(&mut streams).and_then(|status| streams.finish().map(|()| status));
    streams.end();
    let status = ended.unwrap_or_else(|error| {
        streams.error(&error);
        Status::Failed
    });
    ExitCode::from(interrupt::deliver().map_or(Status::Failed, |()| status) as u8)
}

impl Command {
    fn run(self, streams: &mut Streams) -> Result<Status> {
        match self {
            Self::Diff(command) => command.run(streams),
            Self::Apply(command) => command.run(streams),
            Self::Check(command) => command.run(streams),
            Self::Explain(command) => command.run(streams),
            Self::Resolve(command) => command.run(streams),
            Self::Hook(command) => command.run(streams),
            Self::Learn(command) => command.run(streams),
            Self::Rules(command) => command.run(streams),
            Self::Test(command) => command.run(streams),
            Self::Completions(command) => command.run(streams),
            Self::Man(command) => command.run(streams),
            Self::MergeDriver(command) => command.run(streams),
        }
    }
}
