//! `llfix apply --verify`, and the clean-up after one that was killed.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

use super::Status;
use super::printer::{FileReport, Printer};
use super::review::Answers;
use super::run::Run;
use super::workspace::Workspace;
use crate::engine::Outcome;
use crate::files::{Input, Journal, Listing, Restored, interrupt};
use crate::report::Streams;
use crate::report::text::{counted, readable};
use crate::verify::{Lit, Trial, Verdict};

pub fn apply(
    run: &Run,
    mut listing: Listing,
    answers: &Answers,
    lit: &Lit,
    mut printer: Printer,
) -> Result<Status> {
    let mut journal = Journal::begin(&run.workspace.tree)?;
    let tried =
        plan(run, listing.complete(), answers, &mut journal, printer.streams).and_then(|()| {
            let trial = Trial { journal: &mut journal, lit, progress: printer.streams };
            trial.hold(&run.workspace.filter.extensions, run.workspace.workers)
        });
    printer.streams.end();
    match tried {
        Ok(verdict) => {
            journal.close()?;
            print(run, listing, answers, journal, verdict, printer)
        }
        Err(error) => {
            printer.reports.fail(&error, printer.streams);
            roll_back(journal, &run.workspace, printer.streams)?;
            printer.streams.note("without a verdict, no change stays");
            printer.reports.finish().map(|()| Status::Failed)
        }
    }
}

/// Puts every change into the journal. A file that fails is reported later, when it fails again.
fn plan(
    run: &Run,
    inputs: &[Input],
    answers: &Answers,
    journal: &mut Journal,
    streams: &mut Streams,
) -> Result<()> {
    let versions = |input: &&Input| {
        run.rewrite(input, &mut answers.reviewer(input), |old, outcome| {
            Ok(outcome.text.map(|new| (old.to_vec(), new)))
        })
    };
    let mut recorded = Ok(());
    streams.begin("Rewriting", inputs.len());
    run.workspace.workers.in_order(inputs, versions, |input, versions| {
        streams.advance(1);
        if let Ok(Some((old, new))) = versions {
            recorded = journal.record(&input.path, &old, &new);
        }
        if recorded.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    ensure!(!interrupt::is_pending(), "interrupted");
    recorded
}

/// Runs the rules on the old bytes once more, which costs less than keeping what they gave.
fn print(
    run: &Run,
    listing: Listing,
    answers: &Answers,
    journal: Journal,
    mut verdict: Verdict,
    mut printer: Printer,
) -> Result<Status> {
    let changes: HashMap<_, _> = journal.paths().into_iter().zip(0..).collect();
    let errors = Mutex::new(HashMap::<_, _>::from_iter(verdict.errors.drain(..)));
    let (journal, layout) = (Mutex::new(journal), printer.layout());
    printer.take_all(listing, run.workspace.workers, |input| {
        let (change, mut before) = (changes.get(&input.path).copied(), input.clone());
        if let Some(change) = change {
            errors.lock().expect("it is held briefly").remove(&change).map_or(Ok(()), Err)?;
            before.held = Some(journal.lock().expect("it is held briefly").old_text(change)?);
        }
        run.rewrite(&before, &mut answers.reviewer(input), |old, mut outcome| {
            if !change.is_some_and(|change| verdict.kept[change]) {
                let Outcome { findings, keeps_old_input, .. } = outcome;
                outcome = Outcome { findings, keeps_old_input, ..Outcome::default() };
            }
            Ok(FileReport::new(run, &layout, input, old, &outcome))
        })
    })?;
    if changes.is_empty() {
        printer.streams.note("nothing changes, so lit is not run");
    }
    printer.finish_with(Some(&verdict).filter(|verdict| !verdict.tests.is_empty()))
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
