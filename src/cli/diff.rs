//! `llfix diff`: the patch that `apply` would write.

use anyhow::Result;
use clap::Args;

use super::options::{FileOptions, OutputOptions, RuleOptions};
use super::printer::{FileReport, Mode, Printer};
use super::run::Run;
use super::workspace::Workspace;
use super::{Status, verify};
use crate::report::Streams;

/// Preview the changes as a patch and its diffstat; no test is written
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Diff {
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    files: FileOptions,
    #[command(flatten)]
    output: OutputOptions,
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
        let workspace = Workspace::open(&self.files)?;
        let rules = workspace.rules(&self.rules)?;
        let patches = self.output.patches(&workspace.tree)?;
        verify::warn_of_journal(&workspace, streams);
        let (run, layout) = (Run::new(workspace, rules), patches.layout());
        let mut printer = Printer::new(&run, Mode::Preview, patches, streams)?;
        printer.take_all(run.workspace.list(), run.workspace.workers, |input| {
            run.rewrite(input, &mut |_, _, _| {}, |old, outcome| {
                Ok(FileReport::new(&run, &layout, input, old, &outcome))
            })
        })?;
        printer.finish()
    }
}
