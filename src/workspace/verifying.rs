//! Runs the changes of a job through `--verify`, and tells afterwards what became of each file.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Result, ensure};

use super::{Answers, Job};
use crate::engine::Outcome;
use crate::files::{Input, Journal, interrupt};
use crate::verify::{Progress, Trial, Verdict};

/// A finished `--verify`. The files are as they will stay.
pub struct Verified<'j> {
    job: &'j Job,
    answers: &'j Answers,
    pub verdict: Verdict,
    /// The number of each file's change in the journal.
    changes: HashMap<PathBuf, usize>,
    journal: Mutex<Journal>,
    errors: Mutex<HashMap<usize, anyhow::Error>>,
}

impl Job {
    /// Makes the changes, and undoes those that harm a test. After an error, the caller has to
    /// roll the `journal` back.
    pub fn try_changes(
        &self,
        inputs: &[Input],
        answers: &Answers,
        trial: Trial,
    ) -> Result<Verdict> {
        self.plan(inputs, answers, trial.journal, trial.progress)?;
        trial.hold(self.workspace.workers)
    }

    /// Puts every change into the journal. An error of one file is ignored here: `Verified::view`
    /// runs into it again, and reports it.
    fn plan(
        &self,
        inputs: &[Input],
        answers: &Answers,
        journal: &mut Journal,
        progress: &mut dyn Progress,
    ) -> Result<()> {
        let versions = |input: &&Input| {
            self.rewrite_reviewed(input, &mut answers.reviewer(input), |old, outcome| {
                Ok(outcome.text.map(|new| (old.to_vec(), new)))
            })
        };
        let mut recorded = Ok(());
        progress.begin("Rewriting", inputs.len());
        self.workspace.workers.in_order(inputs, versions, |input, versions| {
            progress.advance(1);
            if let Ok(Some((old, new))) = versions {
                recorded = journal.record(&input.path, &old, &new);
            }
            if recorded.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        ensure!(!interrupt::is_pending(), "interrupted");
        recorded
    }
}

impl<'j> Verified<'j> {
    /// Ends the trial, so that no later run restores its files.
    pub fn close(
        job: &'j Job,
        answers: &'j Answers,
        journal: Journal,
        mut verdict: Verdict,
    ) -> Result<Self> {
        journal.close()?;
        let changes = journal.paths().into_iter().zip(0..).collect();
        let errors = Mutex::new(verdict.errors.drain(..).collect());
        Ok(Self { job, answers, verdict, changes, journal: Mutex::new(journal), errors })
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Calls `view` with the old bytes of `input` and its outcome, which has no change if that was
    /// undone. It runs the rules once more, which costs less than keeping all their results.
    pub fn view<T>(
        &self,
        input: &Input,
        view: impl FnOnce(&[u8], Outcome) -> Result<T>,
    ) -> Result<T> {
        let (change, mut before) = (self.changes.get(&input.path).copied(), input.clone());
        if let Some(change) = change {
            self.errors.lock().expect("it is held briefly").remove(&change).map_or(Ok(()), Err)?;
            before.held = Some(self.journal.lock().expect("it is held briefly").old_text(change)?);
        }
        self.job.rewrite_reviewed(&before, &mut self.answers.reviewer(input), |old, mut outcome| {
            if !change.is_some_and(|change| self.verdict.kept[change]) {
                (outcome.text, outcome.delta, outcome.stages) = Default::default();
            }
            view(old, outcome)
        })
    }
}
