//! `llfix apply --verify`, and the clean-up after one that was killed.

use anyhow::{Context, Result};

use crate::cli::Status;
use crate::cli::shared::Printer;
use crate::files::{Journal, Listing, Restored};
use crate::report::Streams;
use crate::report::text::{counted, readable};
use crate::verify::{Lit, Trial};
use crate::workspace::{Answers, Job, Verified, Workspace};

pub fn apply(
    job: &Job,
    mut listing: Listing,
    answers: &Answers,
    lit: &Lit,
    mut printer: Printer,
) -> Result<Status> {
    let mut journal = Journal::begin(&job.workspace.tree)?;
    let trial = Trial { journal: &mut journal, lit, progress: printer.streams };
    let tried = job.try_changes(listing.complete(), answers, trial);
    printer.streams.end();
    let verified = match tried {
        Ok(verdict) => Verified::close(job, answers, journal, verdict)?,
        Err(error) => {
            printer.reports.fail(&error, printer.streams);
            roll_back(journal, &job.workspace, printer.streams)?;
            printer.streams.note("without a verdict, no change stays");
            return printer.reports.finish().map(|()| Status::Failed);
        }
    };
    let reporter = printer.reporter();
    printer.take_all(listing, job.workspace.workers, |input| {
        verified.view(input, |old, outcome| reporter.report(input, old, &outcome))
    })?;
    if !verified.has_changes() {
        printer.streams.note("nothing changes, so lit is not run");
    }
    printer.finish_with(Some(&verified.verdict).filter(|verdict| !verdict.tests.is_empty()))
}

/// Gives the files of a killed `--verify` their old bytes back.
pub fn recover(workspace: &Workspace, streams: &mut Streams) -> Result<()> {
    if let Some(path) = Journal::find(&workspace.paths) {
        let shown = readable(workspace.tree.shown(&path));
        let restored = roll_back(Journal::adopt(path).context(shown)?, workspace, streams)?;
        streams.note(format!(
            "an earlier --verify was killed: restored {}",
            counted(restored, "file")
        ));
    }
    Ok(())
}

/// For the subcommands that write nothing, and so cannot recover.
pub fn warn_of_journal(workspace: &Workspace, streams: &mut Streams) {
    if Journal::find(&workspace.paths).is_some() {
        streams.note(
            "a --verify has not reached its verdict; \
             if it was killed, `llfix apply` restores its files",
        );
    }
}

/// Returns how many files it restored.
fn roll_back(journal: Journal, workspace: &Workspace, streams: &mut Streams) -> Result<usize> {
    let files = journal.roll_back()?;
    for (path, _) in files.iter().filter(|(_, restored)| *restored == Restored::Edited) {
        let path = readable(workspace.tree.shown(path));
        streams.note(format!("{path} was edited meanwhile, and stays as it is"));
    }
    Ok(files.iter().filter(|(_, restored)| *restored == Restored::Done).count())
}
