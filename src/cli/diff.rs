//! `llfix diff`: the patch that `apply` would write.

use anyhow::Result;
use clap::Args;

use super::shared::{FileArguments, OutputArguments, Printer, ReportArguments, RuleArguments};
use super::{Status, apply};
use crate::api::Mode;
use crate::report::Streams;
use crate::workspace::Job;

/// Preview the changes as a patch and its diffstat; no test is written
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Diff {
    #[command(flatten)]
    rules: RuleArguments,
    #[command(flatten)]
    files: FileArguments,
    #[command(flatten)]
    reports: ReportArguments,
    #[command(flatten)]
    output: OutputArguments,
}

const EXAMPLES: &str = "\
Exit code: 0 nothing to change, 1 changes pending or sites left, 2 an error

Examples:
  llfix diff --rule amdgpu-kernel llvm/test/CodeGen/AMDGPU
  llfix diff --to 22 --stat --split-by rule llvm/test
  llfix diff --to 22 --series patches --split-by folder=3 llvm/test
  llfix diff --match 'fsub ${t:type} -0.0, ${v:value}' --with 'fneg ${t} ${v}' > fneg.patch";

impl Diff {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let job = Job::open(&self.rules.options(), &self.files.options(&self.reports)?)?;
        let patches = self.output.patches(&job.workspace.tree)?;
        apply::warn_of_journal(&job.workspace, streams);
        let mut printer = Printer::new(&job, Mode::Preview, patches, &self.reports, streams)?;
        printer.lists_remnants = self.output.remnants;
        let reporter = printer.reporter();
        printer.take_all(
            job.workspace.list_with_other_kinds(),
            job.workspace.workers,
            |input| job.rewrite(input, |old, outcome| reporter.report(input, old, &outcome)),
        )?;
        printer.finish()
    }
}
