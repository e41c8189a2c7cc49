//! Decides which changes stay.
//!
//! The tests run with the changes first. Only those that do not pass then run on the old text,
//! so a harmless change costs one run.

use anyhow::{Result, anyhow, ensure};

use super::judges::{self, Judge};
use super::lit::{Progress, Selection};
use super::results::{Failure, TestResult};
use super::{Judgement, Standing, Verdict, VerifyOptions, suites, update_script};
use crate::files::{Journal, Restored, Workers, interrupt};

/// One run of `--verify`. The journal holds the changes, with the old text to undo each.
pub struct Trial<'t> {
    pub journal: &'t mut Journal,
    pub options: &'t VerifyOptions,
    pub progress: &'t mut dyn Progress,
}

/// The state of a trial while it runs. Its lists have an item for each change of the journal.
struct Hearing<'t> {
    trial: Trial<'t>,
    on_disk: Vec<bool>,
    verdict: Verdict,
}

/// One test, and its results so far.
struct Case<'s> {
    judge: Judge<'s>,
    /// Does its result count? It does if the user's filters select the test, or if it reads a
    /// change that is kept for the sake of another test.
    is_called: bool,
    /// Its result on the old text. None until that is needed.
    before: Option<TestResult>,
    /// Its result with the changes that are kept so far. None if lit left it out.
    now: Option<TestResult>,
    /// How it stood when it first caused a change to be undone. That is what the user is told.
    objection: Option<(Standing, Option<TestResult>)>,
}

impl Trial<'_> {
    /// Makes the journal's changes, and undoes those that harm a test. After an error, the caller
    /// has to roll the journal back.
    pub fn hold(self, workers: Workers) -> Result<Verdict> {
        let changed = self.journal.paths();
        if changed.is_empty() {
            return Ok(Verdict::default());
        }
        let suites = suites::find(&changed, self.options, workers)?;
        let judges = judges::find(&changed, &suites, workers)?;
        ensure!(!interrupt::is_pending(), "interrupted");
        let case =
            |judge| Case { judge, is_called: false, before: None, now: None, objection: None };
        let mut cases: Vec<Case> = judges.into_iter().map(case).collect();

        self.journal.seal()?;
        let verdict = Verdict { kept: vec![true; changed.len()], ..Verdict::default() };
        let mut hearing = Hearing { trial: self, on_disk: vec![false; changed.len()], verdict };
        hearing.open(&mut cases)?;
        hearing.undo_harm(&mut cases)?;

        let mut unjudged = hearing.verdict.kept.clone();
        cases
            .iter()
            .flat_map(|case| &case.judge.reads.surely)
            .for_each(|&change| unjudged[change] = false);
        Ok(Verdict {
            unjudged: unjudged.into_iter().filter(|is_unjudged| *is_unjudged).count(),
            tests: cases.into_iter().filter_map(Case::into_judgement).collect(),
            ..hearing.verdict
        })
    }
}

impl Hearing<'_> {
    /// The first run, in which the user's filters and shards choose the tests. A change whose
    /// tests they all leave out is not kept.
    fn open(&mut self, cases: &mut [Case]) -> Result<()> {
        let is_new = !self.trial.options.compare;
        let results = self.run(is_new, &Vec::from_iter(cases.iter_mut()), Selection::Users)?;
        for (case, result) in cases.iter_mut().zip(results) {
            case.before = result.clone().filter(|_| !is_new);
            (case.is_called, case.now) = (result.is_some(), result);
        }
        let mut is_left_out = vec![false; self.on_disk.len()];
        for is_called in [false, true] {
            let alike = cases.iter().filter(|case| case.is_called == is_called);
            alike
                .flat_map(|case| &case.judge.reads.surely)
                .for_each(|&change| is_left_out[change] = !is_called);
        }
        self.verdict
            .kept
            .iter_mut()
            .zip(is_left_out)
            .for_each(|(is_kept, is_left_out)| *is_kept &= !is_left_out);
        Ok(())
    }

    /// Undoing a shared input affects its other tests, so those run again until nothing moves.
    fn undo_harm(&mut self, cases: &mut [Case]) -> Result<()> {
        let mut tested = self.on_disk.clone();
        loop {
            self.write(true)?;
            let kept = self.verdict.kept.clone();
            let mut due = Vec::new();
            for case in cases.iter_mut() {
                let is_changed = case.reads_any(|change| kept[change]);
                let has_moved = case.reads_any(|change| kept[change] != tested[change]);
                let is_due = if case.is_called { has_moved } else { is_changed };
                if !is_changed && case.before.is_some() {
                    case.now = case.before.clone();
                } else if is_due {
                    case.is_called = true;
                    due.push(case);
                }
            }
            let results = self.run(true, &due, Selection::All)?;
            due.into_iter().zip(results).for_each(|(case, result)| case.now = result);
            self.compare_with_old_text(cases)?;

            for case in cases.iter_mut().filter(|case| case.objects()) {
                case.objection.get_or_insert((case.standing(), case.now.clone()));
                // The changes that it only might read are undone last, if it still fails without
                // the others.
                let reads = &case.judge.reads;
                let has_sure = reads.surely.iter().any(|&change| kept[change]);
                let blamed = if has_sure { &reads.surely } else { &reads.maybe };
                blamed.iter().for_each(|&change| self.verdict.kept[change] = false);
            }
            if self.verdict.kept == kept {
                return self.write(true);
            }
            tested = kept;
        }
    }

    /// Runs the tests that do not pass on the old text, to see whether the change is to blame.
    fn compare_with_old_text(&mut self, cases: &mut [Case]) -> Result<()> {
        let is_in_doubt = |case: &&mut Case| {
            case.before.is_none() && case.now.as_ref().is_some_and(|now| *now != TestResult::Passed)
        };
        let (due, unchanged): (Vec<_>, Vec<_>) = cases
            .iter_mut()
            .filter(is_in_doubt)
            .partition(|case| case.reads_any(|change| self.verdict.kept[change]));
        unchanged.into_iter().for_each(|case| case.before = case.now.clone());
        let results = self.run(false, &due, Selection::All)?;
        due.into_iter().zip(results).for_each(|(case, result)| case.before = result);
        Ok(())
    }

    /// Runs the `cases` on the new text or on the old.
    fn run(
        &mut self,
        is_new: bool,
        cases: &[&mut Case],
        selection: Selection,
    ) -> Result<Vec<Option<TestResult>>> {
        if cases.is_empty() {
            return Ok(Vec::new());
        }
        self.write(is_new)?;
        let Trial { options, progress, .. } = &mut self.trial;
        progress.begin(if is_new { "Testing" } else { "Testing the old text" }, cases.len());
        options.lit.run(&Vec::from_iter(cases.iter().map(|case| &case.judge)), selection, *progress)
    }

    /// Puts the kept changes on disk if `is_new`, or else the old texts. A file that cannot be
    /// written, or that somebody has edited, drops out of the trial.
    fn write(&mut self, is_new: bool) -> Result<()> {
        for (change, on_disk) in self.on_disk.iter_mut().enumerate() {
            ensure!(!interrupt::is_pending(), "interrupted");
            let is_wanted = is_new && self.verdict.kept[change];
            let error = match (*on_disk, is_wanted) {
                (false, true) => self.trial.journal.apply(change).err(),
                (true, false) => (self.trial.journal.restore(change)? == Restored::Edited)
                    .then(|| anyhow!("it was edited while lit ran, and is not rolled back")),
                _ => None,
            };
            *on_disk = is_wanted && error.is_none();
            if let Some(error) = error {
                self.verdict.kept[change] = false;
                self.verdict.errors.push((change, error));
            }
        }
        Ok(())
    }
}

impl Case<'_> {
    fn reads_any(&self, is_meant: impl FnMut(usize) -> bool) -> bool {
        self.judge.reads.all().any(is_meant)
    }

    fn standing(&self) -> Standing {
        use TestResult::{Failed, Passed, Unsupported};
        match (&self.before, &self.now) {
            (None, Some(Passed)) => Standing::Passing,
            (None, _) | (_, None) => Standing::NotRun,
            (Some(Passed), Some(Passed)) => Standing::StillPassing,
            // A test that stops running is harmed as much as one that starts to fail.
            (Some(Passed), _) | (Some(Unsupported), Some(Failed(_))) => Standing::RolledBack,
            (_, Some(Passed)) => Standing::Revived,
            (_, Some(Failed(_))) => Standing::StillFailing,
            (_, Some(Unsupported)) => Standing::Unsupported,
        }
    }

    /// Do the changes that it reads have to be undone?
    fn objects(&self) -> bool {
        self.is_called && matches!(self.standing(), Standing::RolledBack | Standing::NotRun)
    }

    /// None for a test that only might read a changed file, and came to no harm.
    fn into_judgement(self) -> Option<Judgement> {
        if self.objection.is_none() && self.judge.reads.surely.is_empty() {
            return None;
        }
        let latest = (self.standing(), self.now);
        let (standing, result) = self.objection.unwrap_or(latest);
        let failure = match result {
            Some(TestResult::Failed(failure)) => Some(failure),
            _ => (standing == Standing::RolledBack)
                .then(|| Failure { place: None, message: "lit reports UNSUPPORTED".to_owned() }),
        };
        let update_script =
            (standing == Standing::StillFailing).then(|| update_script::of(&self.judge));
        Some(Judgement {
            test: self.judge.test,
            standing,
            failure,
            update_script: update_script.flatten(),
        })
    }
}
