//! `llfix apply`: writes the files, or filters standard input.

use anyhow::Result;
use clap::Args;

use super::Status;
use super::options::{FileOptions, OutputOptions, RuleOptions};
use super::printer::{FileReport, Mode, Printer};
use super::run::{Run, Site};
use crate::files::{Workers, interrupt, replace};
use crate::report::{Detail, Layout, Patches, Streams};

/// A writer mostly waits for the file system, so even few cores keep this many busy.
const LEAST_WRITERS: usize = 16;

/// Write the changes, and print their patch and diffstat
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Apply {
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    files: FileOptions,
    #[command(flatten)]
    output: OutputOptions,
}

const EXAMPLES: &str = "\
Exit code: 0 done, 1 done but something is left for a person, 2 an error

Examples:
  llfix apply --to 22 --stat llvm/test
  llfix apply --rule my-rules/ --exclude Bitcode llvm/test
  llfix apply --to 22 --stdin-path test.ll - < old.ll > new.ll";

impl Apply {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let site = Site::open(&self.files)?;
        let rules = site.rules(&self.rules)?;
        let (run, layout) = (Run::new(site, rules), self.output.layout());
        if let Some(text) = &run.site.stdin {
            return filter(&run, text, Layout { detail: Detail::Nothing, ..layout }, streams);
        }
        interrupt::defer()?;
        let least = if self.files.jobs.is_some() { 1 } else { LEAST_WRITERS };
        let writers = Workers { threads: run.site.workers.threads.max(least) };
        let mut printer = Printer::new(&run, Mode::Write, Patches::new(layout)?, streams)?;
        printer.take_all(writers, |input| {
            run.rewrite(input, &mut |_, _, _| {}, |old, outcome| {
                let report = FileReport::new(&run, &layout, input, old, &outcome);
                outcome.text.map_or(Ok(()), |new| replace(&input.path, old, &new))?;
                Ok(report)
            })
        })?;
        printer.finish()
    }
}

/// Prints the text in any case, changed or not: an editor puts it in the place of its buffer.
fn filter(run: &Run, text: &[u8], layout: Layout, streams: &mut Streams) -> Result<Status> {
    let mut printer = Printer::new(run, Mode::Write, Patches::new(layout)?, streams)?;
    let new = std::sync::OnceLock::new();
    printer.take_all(run.site.workers, |input| {
        run.rewrite(input, &mut |_, _, _| {}, |old, outcome| {
            let report = FileReport::new(run, &layout, input, old, &outcome);
            new.get_or_init(|| outcome.text);
            Ok(report)
        })
    })?;
    printer.streams.print(new.get().and_then(Option::as_deref).unwrap_or(text));
    printer.finish()
}
