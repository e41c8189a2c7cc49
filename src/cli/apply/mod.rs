//! `llfix apply`: writes the files, or filters standard input.

mod review;
mod verify;

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;
use clap::{Args, ValueEnum};

pub(super) use verify::warn_of_journal;

use super::Status;
use super::shared::{FileArguments, OutputArguments, Printer, ReportArguments, RuleArguments};
use crate::api::Mode;
use crate::files::{Workers, interrupt, replace};
use crate::report::{Layout, Patches, Streams};
use crate::verify::{Lit, VerifyOptions};
use crate::workspace::{Answers, Job};

/// A writer mostly waits for the file system, so even few cores keep this many busy.
const LEAST_WRITERS: usize = 16;

/// Write the changes, and print their patch and diffstat
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Apply {
    #[command(flatten)]
    rules: RuleArguments,
    #[command(flatten)]
    files: FileArguments,
    #[command(flatten)]
    reports: ReportArguments,
    #[command(flatten)]
    output: OutputArguments,
    #[command(flatten)]
    care: CareArguments,
}

#[derive(Args)]
#[command(next_help_heading = "Review")]
struct CareArguments {
    /// Ask about each change before anything is written
    #[arg(short, long, conflicts_with = "stdin_path")]
    interactive: bool,

    /// Run lit on the affected tests, and undo each change that breaks one
    #[arg(long, value_name = "HOW", conflicts_with = "stdin_path")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "quick")]
    verify: Option<Thoroughness>,

    /// For --verify: the build folder, which holds the suites' lit.site.cfg.py
    #[arg(long, value_name = "FOLDER", requires = "verify")]
    build: Option<PathBuf>,

    /// The command that starts lit for --verify; it may include arguments
    #[arg(long, value_name = "COMMAND", requires = "verify", default_value = "lit")]
    lit: Lit,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Thoroughness {
    /// Run the tests with the change, and run again without it only those that do not pass
    Quick,
    /// Run every test with and without the change, and count those that it makes pass
    Compare,
}

const EXAMPLES: &str = "\
Exit code: 0 done, 1 done but something is left for a person, 2 an error

Examples:
  llfix apply --to 22 --stat llvm/test
  llfix apply --rule my-rules/ --exclude Bitcode llvm/test
  llfix apply --to 22 --verify --lit 'build/bin/llvm-lit -j32' --series patches llvm/test
  llfix apply --to 22 --verify --build build test
  llfix apply --rule undef-to-poison --interactive llvm/test/Transforms/GVN
  llfix apply --to 22 --stdin-path test.ll - < old.ll > new.ll";

impl Apply {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let job = Job::open(&self.rules.options(), &self.files.options(&self.reports)?)?;
        let workspace = &job.workspace;
        if workspace.buffer.is_some() {
            return self.filter(&job, streams);
        }
        if self.care.interactive {
            review::ensure_terminal()?;
        }
        let patches = self.output.patches(&workspace.tree)?;
        verify::recover(workspace, streams)?;
        let mut listing = workspace.list_with_other_kinds();
        let answers = if self.care.interactive {
            review::ask(&job, listing.complete(), streams)?
        } else {
            Answers::default()
        };

        interrupt::defer()?;
        let mut printer = Printer::new(&job, Mode::Write, patches, &self.reports, streams)?;
        printer.lists_remnants = self.output.remnants;
        if let Some(thoroughness) = self.care.verify {
            let options = VerifyOptions {
                lit: self.care.lit,
                build: self.care.build.or_else(|| workspace.config.build()),
                compare: thoroughness == Thoroughness::Compare,
            };
            return verify::apply(&job, listing, &answers, &options, printer);
        }
        let reporter = printer.reporter();
        let least = if self.files.jobs.is_some() { 1 } else { LEAST_WRITERS };
        let writers = Workers { threads: job.workspace.workers.threads.max(least) };
        printer.take_all(listing, writers, |input| {
            job.rewrite_reviewed(input, &mut answers.reviewer(input), |old, outcome| {
                let report = reporter.report(input, old, &outcome)?;
                outcome.text.map_or(Ok(()), |new| replace(&input.path, old, &new))?;
                Ok(report)
            })
        })?;
        printer.finish()
    }

    /// For standard input. The text is printed even if it is unchanged, since an editor replaces
    /// its buffer with the output.
    fn filter(&self, job: &Job, streams: &mut Streams) -> Result<Status> {
        let layout = Layout::default();
        let mut printer =
            Printer::new(job, Mode::Write, Patches::new(layout, None)?, &self.reports, streams)?;
        printer.lists_remnants = self.output.remnants;
        let (reporter, new) = (printer.reporter(), OnceLock::new());
        printer.take_all(job.workspace.list(), job.workspace.workers, |input| {
            job.rewrite(input, |old, outcome| {
                let report = reporter.report(input, old, &outcome)?;
                new.get_or_init(|| outcome.text);
                Ok(report)
            })
        })?;
        let text = new.get().and_then(Option::as_deref).or(job.workspace.buffer.as_deref());
        printer.streams.print(text.unwrap_or_default());
        printer.finish()
    }
}
