//! `llfix apply --verify`, and the clean-up after one that was killed.

use anyhow::{Context, Result};

use crate::cli::Status;
use crate::cli::shared::Printer;
use crate::files::{Journal, JournalPlace, Listing, Restored};
use crate::report::Streams;
use crate::report::text::{counted, readable};
use crate::verify::{Trial, VerifyOptions};
use crate::workspace::{Answers, Job, Verified, Workspace};

pub fn apply(
    job: &Job,
    mut listing: Listing,
    answers: &Answers,
    options: &VerifyOptions,
    mut printer: Printer,
) -> Result<Status> {
    let mut journal = Journal::begin(&job.workspace.tree)?;
    let trial = Trial { journal: &mut journal, options, progress: printer.streams };
    let tried = job.try_changes(listing.complete(), answers, trial);
    printer.streams.end();
    let verified = match tried {
        Ok(verdict) => Verified::close(job, answers, journal, verdict)?,
        Err(error) => {
            printer.reports.fail(&error, printer.streams);
            roll_back(journal, &job.workspace, printer.streams)?;
            printer.streams.note("the changes could not be verified, so none of them is kept");
            return printer.reports.finish(printer.streams).map(|()| Status::Failed);
        }
    };
    let reporter = printer.reporter();
    printer.take_all(listing, job.workspace.workers, |input| {
        verified.view(input, |old, outcome| reporter.report(input, old, &outcome))
    })?;
    if !verified.has_changes() {
        printer.streams.note("nothing changes, so lit is not run");
    }
    printer.finish_with(Some(&verified.verdict).filter(|_| verified.has_changes()))
}

/// Gives the files of a killed `--verify` their old bytes back.
pub fn recover(workspace: &Workspace, streams: &mut Streams) -> Result<()> {
    for place in JournalPlace::around(&workspace.paths, &workspace.tree) {
        let shown = readable(workspace.tree.shown(&place.file));
        let restored = roll_back(Journal::adopt(place).context(shown)?, workspace, streams)?;
        let names: String = restored.iter().map(|name| format!("\n{name}")).collect();
        let count = counted(restored.len(), "file");
        streams.note(format!("an earlier --verify was killed: restored {count}{names}"));
    }
    Ok(())
}

/// For the subcommands that write nothing, and so cannot restore the files of a killed `--verify`.
pub fn warn_of_journal(workspace: &Workspace, streams: &mut Streams) {
    if !JournalPlace::above(&workspace.paths).is_empty() {
        streams.note(
            "`apply --verify` has not finished in this tree; \
             if it was killed, `llfix apply` restores the files that it changed",
        );
    }
}

/// Returns the names of the files that it restored. It reports those that it leaves because
/// somebody has edited them.
fn roll_back(
    journal: Journal,
    workspace: &Workspace,
    streams: &mut Streams,
) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for (path, restored) in journal.roll_back()? {
        let name = readable(workspace.tree.shown(&path));
        match restored {
            Restored::Done => names.push(name),
            Restored::NeverWritten => {}
            Restored::Edited => {
                streams.note(format!("{name} was edited meanwhile, and stays as it is"))
            }
            Restored::InGit => streams.note(format!(
                "{name} has gone into git with a change that was not verified, and stays as it is"
            )),
        }
    }
    Ok(names)
}
