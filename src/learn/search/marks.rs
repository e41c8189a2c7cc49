//! Marks each site of a guess by how much better or worse it makes its row.

use itertools::Itertools;
use rayon::prelude::*;

use super::Trial;
use crate::edit::Span;
use crate::learn::evidence::{Case, Hit, RowEdits};
use crate::learn::guess::Guess;

/// Changing a row wrongly is this many times as bad as missing one.
const PENALTY: f32 = 2.0;
/// A guess takes sites away from the rule's rewrites only if it gains this much at them.
const LEAST_OVERRIDE: f32 = 0.2;

/// One site of a guess.
#[derive(Clone, Copy)]
pub struct Mark {
    pub case: usize,
    pub row: usize,
    pub at: Span,
    /// Positive if the edit there is right, negative if it is wrong.
    pub weight: f32,
    /// Another rewrite of the rule changes the same text.
    pub overrides: bool,
}

/// What the rows of one file count for together. A hundred rows in one file prove less than one row
/// in each of a hundred files, so they count as ten.
pub fn damped(weight: f32) -> f32 {
    weight.min(weight.sqrt())
}

#[derive(Default)]
pub struct Score {
    pub right: f32,
    pub wrong: f32,
    /// How many rows get better, and in how many cases.
    pub rows: usize,
    pub cases: usize,
}

impl Score {
    /// `marks` are in the order of their cases and rows.
    pub fn of(marks: &[Mark]) -> Self {
        let mut score = Self::default();
        for marks in marks.chunk_by(|one, next| one.case == next.case) {
            let [right, wrong] = sums(marks);
            score.right += damped(right);
            score.wrong += PENALTY * damped(wrong);
            score.rows +=
                marks.iter().filter(|mark| mark.weight > 0.0).map(|mark| mark.row).dedup().count();
            score.cases += usize::from(right > 0.0);
        }
        score
    }

    pub fn net(&self) -> f32 {
        self.right - self.wrong
    }
}

fn sums(marks: &[Mark]) -> [f32; 2] {
    [1.0, -1.0].map(|sign| marks.iter().map(|mark| (sign * mark.weight).max(0.0)).sum())
}

/// The share of each of `marks` in their [`Score`].
pub fn shares(marks: &[Mark]) -> Vec<f32> {
    let of_case = |marks: &[Mark]| {
        let [right, wrong] = sums(marks).map(|sum| damped(sum) / sum.max(f32::MIN_POSITIVE));
        marks
            .iter()
            .map(|mark| mark.weight * if mark.weight > 0.0 { right } else { PENALTY * wrong })
            .collect_vec()
    };
    marks.chunk_by(|one, next| one.case == next.case).flat_map(of_case).collect()
}

/// The marks that `guess` would earn on top of the rule, and the size of the files that it changes.
pub fn of_guess(trial: &Trial, guess: &Guess) -> (Vec<Mark>, usize) {
    let outcomes = trial.bench.outcomes(std::slice::from_ref(guess));
    let of_case = |(index, alone): (usize, &RowEdits)| {
        let (case, rule) = (&trial.bench.cases[index], &trial.outcomes[index]);
        let rows = alone.rows.iter().flat_map(|(&row, found)| {
            let weights = match &found.sites[..] {
                sites
                    if rule.sites(row).is_empty()
                        && (sites.len() == 1
                            || found.worth >= 1.0
                            || !case.goals.contains_key(&row)) =>
                {
                    vec![found.worth / sites.len() as f32; sites.len()]
                }
                sites => weights(case, rule, row, sites),
            };
            found.sites.iter().zip(weights).map(move |(site, weight)| {
                let overrides = rule.sites(row).iter().any(|taken| site.clashes_with(taken));
                Mark { case: index, row, at: site.at, weight, overrides }
            })
        });
        rows.filter(|mark| mark.weight != 0.0).collect_vec()
    };
    let mut marks: Vec<Mark> = outcomes.par_iter().enumerate().flat_map_iter(of_case).collect();
    let gains = marks.iter().filter(|mark| mark.overrides).map(|mark| mark.weight.max(0.0));
    if gains.sum::<f32>() < LEAST_OVERRIDE {
        marks.retain(|mark| !mark.overrides);
    }
    let concerned = trial.bench.cases.iter().zip(&outcomes).filter(|(_, one)| !one.rows.is_empty());
    (marks, concerned.map(|(case, _)| case.old.len()).sum())
}

/// The weight of each of the `sites` in one row. The right ones share what they gain together, and
/// each wrong one has the loss that it causes alone.
fn weights(case: &Case, rule: &RowEdits, row: usize, sites: &[Hit]) -> Vec<f32> {
    /// With more sites than this in one row, they are judged only together.
    const MAX_ALONE: usize = 64;
    let gain = |sites: &[&Hit]| {
        let kept = rule
            .sites(row)
            .iter()
            .filter(|taken| !sites.iter().any(|site| site.clashes_with(taken)));
        let text = RowEdits::text_of(case, row, kept.chain(sites.iter().copied()));
        step(rule.worth(row), case.worth(row, &text))
    };
    if sites.len() > MAX_ALONE {
        return vec![gain(&sites.iter().collect_vec()) / sites.len() as f32; sites.len()];
    }
    let alone = sites.iter().map(|site| gain(&[site])).collect_vec();
    let good = sites
        .iter()
        .zip(&alone)
        .filter(|(_, gain)| **gain > 0.0)
        .map(|(site, _)| site)
        .collect_vec();
    let together = if good.len() > 1 { Some(gain(&good) / good.len() as f32) } else { None };
    alone
        .into_iter()
        .map(|own| together.filter(|share| own > 0.0 && *share > 0.0).unwrap_or(own))
        .collect()
}

/// The gain when the worth of a row goes from `from` to `to`. A half-done row is of little use by
/// itself, so the rewrite that finishes it gains nearly as much as if it had done all of it.
fn step(from: f32, to: f32) -> f32 {
    let is_finished = from.max(to) >= 1.0;
    let kept =
        |worth: f32| if is_finished && (0.0..1.0).contains(&worth) { 0.2 * worth } else { worth };
    kept(to) - kept(from)
}

/// A mark for each row of a case that is better or worse in `new` than in `old`.
pub fn between(case: usize, old: &RowEdits, new: &RowEdits) -> Vec<Mark> {
    let rows = old.rows.keys().merge(new.rows.keys()).dedup();
    let mark = |&row| Mark {
        case,
        row,
        at: Span::default(),
        weight: step(old.worth(row), new.worth(row)),
        overrides: false,
    };
    rows.map(mark).filter(|mark| mark.weight != 0.0).collect()
}
