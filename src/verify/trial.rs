//! Decides which changes stay.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::judges::{self, Judge};
use super::lit::{Lit, Progress};
use super::results::{Failure, TestResult};
use super::update_script;
use crate::files::{Journal, Restored, Workers, interrupt};

/// What a change did to a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Revived,
    StillPassing,
    RolledBack,
    StillFailing,
    Unsupported,
    /// Lit's settings left the test out, so its change is not made.
    NotRun,
}

impl Standing {
    pub const ALL: [Self; 6] = [
        Self::Revived,
        Self::StillPassing,
        Self::RolledBack,
        Self::StillFailing,
        Self::Unsupported,
        Self::NotRun,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Revived => "revived",
            Self::StillPassing => "still passing",
            Self::RolledBack => "rolled back",
            Self::StillFailing => "still failing",
            Self::Unsupported => "unsupported",
            Self::NotRun => "not run",
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::RolledBack | Self::StillFailing)
    }
}

#[derive(Debug)]
pub struct Judgement {
    pub test: PathBuf,
    pub standing: Standing,
    /// Why it was rolled back, or still fails.
    pub failure: Option<Failure>,
    /// For a generated test that still fails.
    pub update_script: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Verdict {
    /// In the order of their paths.
    pub tests: Vec<Judgement>,
    /// For each change of the journal, whether it stayed.
    pub kept: Vec<bool>,
    /// How many of those that stayed are read by no test.
    pub unjudged: usize,
    /// The changes that could not be made or undone.
    pub errors: Vec<(usize, anyhow::Error)>,
}

pub struct Trial<'t> {
    pub journal: &'t mut Journal,
    pub lit: &'t Lit,
    pub progress: &'t mut dyn Progress,
}

/// A test on its way to a judgement.
struct Case {
    judge: Judge,
    before: Option<TestResult>,
    /// With the files as they are now, or as they were when it found harm.
    after: Option<TestResult>,
}

impl Trial<'_> {
    /// Makes the journal's changes, and undoes those that harm a test. After an error, the caller
    /// has to roll the journal back.
    pub fn hold(mut self, extensions: &[String], workers: Workers) -> Result<Verdict> {
        let changed = self.journal.paths();
        if changed.is_empty() {
            return Ok(Verdict::default());
        }
        let judges = judges::find(&changed, extensions, workers)?;
        ensure!(!interrupt::is_pending(), "interrupted");
        ensure!(
            !judges.is_empty(),
            "no lit test reads the changed files: a test has a RUN line, and a lit.cfg.py above it"
        );
        self.progress.begin("Testing before", judges.len());
        let results = self.lit.run(&Vec::from_iter(&judges), self.progress)?;
        let case = |(judge, before): (Judge, Option<TestResult>)| Case {
            judge,
            after: before.clone(),
            before,
        };
        let mut cases: Vec<Case> = judges.into_iter().zip(results).map(case).collect();

        let (mut is_read, mut is_tested) = (vec![false; changed.len()], vec![false; changed.len()]);
        for case in &cases {
            for &change in &case.judge.changes {
                is_read[change] = true;
                is_tested[change] |= case.before.is_some();
            }
        }
        let kept = is_read.iter().zip(is_tested).map(|(is_read, is_tested)| is_tested || !is_read);
        let mut verdict = Verdict { kept: kept.collect(), ..Verdict::default() };
        self.make_changes(&mut verdict)?;
        self.undo_harm(&mut cases, &mut verdict)?;
        verdict.unjudged =
            (0..changed.len()).filter(|&change| verdict.kept[change] && !is_read[change]).count();
        verdict.tests = cases.into_iter().map(Case::into_judgement).collect();
        Ok(verdict)
    }

    fn make_changes(&mut self, verdict: &mut Verdict) -> Result<()> {
        self.journal.seal()?;
        for (change, is_kept) in
            verdict.kept.iter_mut().enumerate().filter(|(_, is_kept)| **is_kept)
        {
            ensure!(!interrupt::is_pending(), "interrupted");
            if let Err(error) = self.journal.apply(change) {
                *is_kept = false;
                verdict.errors.push((change, error));
            }
        }
        Ok(())
    }

    /// Undoing a shared input affects its other tests, so those run again until nothing moves.
    fn undo_harm(&mut self, cases: &mut [Case], verdict: &mut Verdict) -> Result<()> {
        let lit = self.lit.unsharded();
        let mut moved = verdict.kept.clone();
        loop {
            let is_due = |case: &&mut Case| {
                case.before.is_some() && !case.objects() && case.reads_any(&moved)
            };
            let (mut due, as_before): (Vec<_>, Vec<_>) =
                cases.iter_mut().filter(is_due).partition(|case| case.reads_any(&verdict.kept));
            as_before.into_iter().for_each(|case| case.after = case.before.clone());
            if due.is_empty() {
                return Ok(());
            }
            self.progress.begin("Testing after", due.len());
            let results =
                lit.run(&Vec::from_iter(due.iter().map(|case| &case.judge)), self.progress)?;
            moved.fill(false);
            for (case, result) in due.iter_mut().zip(results) {
                case.after = result;
                for &change in case.judge.changes.iter().filter(|_| case.objects()) {
                    if std::mem::take(&mut verdict.kept[change]) {
                        moved[change] = true;
                        if self.journal.restore(change)? == Restored::Edited {
                            let error = anyhow::anyhow!(
                                "it was edited while lit ran, and is not rolled back"
                            );
                            verdict.errors.push((change, error));
                        }
                    }
                }
            }
        }
    }
}

impl Case {
    fn reads_any(&self, changes: &[bool]) -> bool {
        self.judge.changes.iter().any(|&change| changes[change])
    }

    fn standing(&self) -> Standing {
        use TestResult::{Failed, Passed, Unsupported};
        match (&self.before, &self.after) {
            (None, _) | (_, None) => Standing::NotRun,
            (Some(Passed), Some(Passed)) => Standing::StillPassing,
            // A test that stops running is harmed as much as one that starts to fail.
            (Some(Passed), _) | (Some(Unsupported), Some(Failed(_))) => Standing::RolledBack,
            (_, Some(Passed)) => Standing::Revived,
            (_, Some(Failed(_))) => Standing::StillFailing,
            (_, Some(Unsupported)) => Standing::Unsupported,
        }
    }

    /// Do the changes that it reads have to go?
    fn objects(&self) -> bool {
        matches!(self.standing(), Standing::RolledBack | Standing::NotRun)
    }

    fn into_judgement(self) -> Judgement {
        let standing = self.standing();
        let failure = match self.after {
            Some(TestResult::Failed(failure)) => Some(failure),
            _ => (standing == Standing::RolledBack)
                .then(|| Failure { place: None, message: "lit reports UNSUPPORTED".to_owned() }),
        };
        let update_script =
            (standing == Standing::StillFailing).then(|| update_script::of(&self.judge));
        Judgement {
            test: self.judge.test,
            standing,
            failure,
            update_script: update_script.flatten(),
        }
    }
}
