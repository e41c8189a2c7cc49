//! Runs guesses on the cases with the real engine, and keeps what the rule so far makes of them.

use rayon::prelude::*;

use super::marks::{self, Score};
use crate::engine::Engine;
use crate::learn::evidence::{Case, RowEdits};
use crate::learn::guess::Guess;
use crate::learn::rule_file::rule_file;
use crate::syntax::Project;

/// The sampled files, on which guesses are tried.
#[derive(Clone, Copy)]
pub struct Bench<'b> {
    pub cases: &'b [Case],
    pub project: &'b Project,
}

impl Bench<'_> {
    /// None if the guesses make no valid rule.
    pub fn engine(self, guesses: &[Guess]) -> Option<Engine> {
        let rule = rule_file(guesses, &[]).compile("learned").ok()?;
        Some(Engine::new(vec![rule]).in_project(self.project.clone()))
    }

    /// What a rule of these `guesses` does to each case.
    pub fn outcomes(self, guesses: &[Guess]) -> Vec<RowEdits> {
        let engine = self.engine(guesses);
        let outcome = |case| engine.as_ref().map(|engine| RowEdits::of(engine, case));
        self.cases.par_iter().map(|case| outcome(case).unwrap_or_default()).collect()
    }
}

/// A rule, and its outcome for each case.
pub struct Trial<'t> {
    pub bench: Bench<'t>,
    pub guesses: Vec<Guess>,
    pub outcomes: Vec<RowEdits>,
}

/// A rule that could replace that of a [`Trial`], and how much better it does.
pub struct Attempt {
    guesses: Vec<Guess>,
    /// Only for the cases that may come out differently, each with its index.
    outcomes: Vec<(usize, RowEdits)>,
    pub gain: f32,
}

impl<'t> Trial<'t> {
    pub fn new(bench: Bench<'t>) -> Self {
        let outcomes = bench.cases.iter().map(|_| RowEdits::default()).collect();
        Self { bench, guesses: Vec::new(), outcomes }
    }

    pub fn attempt(&self, guesses: Vec<Guess>) -> Attempt {
        let only_in = |these: &[Guess], others: &[Guess]| -> Vec<Guess> {
            these.iter().filter(|one| !others.contains(one)).cloned().collect()
        };
        // Only the cases that an added or removed guess matches need to run again.
        let differing =
            [only_in(&guesses, &self.guesses), only_in(&self.guesses, &guesses)].concat();
        if differing.is_empty() {
            return Attempt { guesses, outcomes: Vec::new(), gain: 0.0 };
        }
        let (probe, engine) = (self.bench.engine(&differing), self.bench.engine(&guesses));
        if engine.is_none() && !guesses.is_empty() {
            return Attempt { guesses, outcomes: Vec::new(), gain: f32::MIN };
        }
        let is_concerned = |(_, case): &(usize, &Case)| {
            probe.as_ref().is_none_or(|probe| {
                let found = probe.rewrite(case.source(&case.old));
                !found.is_ok_and(|found| found.stages.is_empty() && found.findings.is_empty())
            })
        };
        let run = |(index, case)| {
            (index, engine.as_ref().map(|engine| RowEdits::of(engine, case)).unwrap_or_default())
        };
        let outcomes: Vec<_> =
            self.bench.cases.par_iter().enumerate().filter(is_concerned).map(run).collect();
        let marks = outcomes
            .iter()
            .flat_map(|(case, now)| marks::between(*case, &self.outcomes[*case], now));
        Attempt { gain: Score::of(&marks.collect::<Vec<_>>()).net(), guesses, outcomes }
    }

    pub fn accept(&mut self, attempt: Attempt) {
        self.guesses = attempt.guesses;
        for (case, outcome) in attempt.outcomes {
            self.outcomes[case] = outcome;
        }
    }

    /// Makes `guesses` the rule unless that does worse. Returns whether it did.
    pub fn take_unless_worse(&mut self, guesses: Vec<Guess>) -> bool {
        let attempt = self.attempt(guesses);
        let is_no_worse = attempt.gain > -1e-3;
        if is_no_worse {
            self.accept(attempt);
        }
        is_no_worse
    }
}
