//! Chooses the few guesses that explain the most and spoil the least.
//!
//! Each row that is not explained yet votes for the guesses that would make its edit. The engine
//! runs those with the most votes. Each gets conditions that keep it from the rows that it would
//! spoil, and the best joins the rule. That repeats until no guess gains more than it costs.
//!
//! Gains and costs have one unit: a row that comes out right gains 1. The cost of a rewrite keeps
//! edits that were made only once out of the rule.

mod caution;
mod clues;
mod conditions;
mod disputes;
mod marks;
mod trial;
mod votes;

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use marks::{Mark, Score, damped};
pub use trial::{Bench, Trial};
use votes::Votes;

use super::evidence::{Case, RowEdits};
use super::guess::{Guess, Key};
use crate::syntax::Region;

/// The least cost of a rewrite. It is just over 1, so one row alone never pays for it.
const LEAST_COST: f32 = 1.05;
/// In a large change, a rewrite costs this share of all that can be gained.
const SHARE_OF_CHANGE: f32 = 0.01;
/// A rewrite costs only this share if the rule already has one of its kin: see `Seen::kin`.
const KIN_DISCOUNT: f32 = 0.4;
/// A change to this many files has oversights and edits by hand, so one file proves little.
const MANY_FILES: usize = 8;
/// In such a change, a rewrite that only one file supports has to gain this many times its cost.
const ONE_FILE_SURCHARGE: f32 = 2.2;
/// What a condition adds to the oddness of a rewrite.
const CONDITION_ODDNESS: f32 = 0.04;
/// The search stops after this much work. Work is counted in bytes, and not in time, so that the
/// result is the same on every machine: trying a guess adds the size of the files that it changes.
const MAX_WORK: usize = 100 << 20;
/// The fixed work of trying a guess, and that of looking for its conditions.
const WORK_OF_RUN: usize = 32 << 10;
const WORK_OF_CONDITIONS: usize = 512 << 10;
/// How many more guesses are tried once a good one is found: before and after half of `MAX_WORK`.
const MAX_RIVALS: [usize; 2] = [24, 6];
/// After this many guesses of one kin have failed in a row, no more of that kin are tried.
const MAX_FAILURES: usize = 24;
/// The length of the progress bar. Few searches take more rounds.
pub const USUAL_STEPS: usize = 24;
/// How often conditions are added to one guess.
const MAX_REFINEMENTS: usize = 3;

/// A guess with its conditions, and how it did when the engine ran it.
struct Judged {
    guess: Guess,
    marks: Vec<Mark>,
    /// What it adds to the rule's score, minus the cost of its conditions.
    gain: f32,
}

struct Search<'s> {
    trial: Trial<'s>,
    votes: Votes,
    /// The kin of the rewrites that the rule has so far.
    kin: HashSet<String>,
    /// How many rewrites only swap one name for another. Those can share a table.
    renamings: usize,
    /// The cost of a plain rewrite in this change.
    cost: f32,
    /// How many of the sampled files are edited.
    files: usize,
    /// For each kin, how many of its guesses have failed in a row.
    failures: HashMap<String, usize>,
    work: usize,
}

/// `step` is called for each round of the search.
pub fn choose<'s>(bench: Bench<'s>, step: &dyn Fn()) -> Trial<'s> {
    let sizes = bench.cases.iter().map(|case| case.goals.len()).filter(|rows| *rows > 0);
    let all: f32 = sizes.clone().map(|rows| damped(rows as f32)).sum();
    let mut search = Search {
        trial: Trial::new(bench),
        votes: Votes::new(bench),
        kin: HashSet::new(),
        renamings: 0,
        cost: LEAST_COST.max(SHARE_OF_CHANGE * all),
        files: sizes.count(),
        failures: HashMap::new(),
        work: 0,
    };
    while search.work < MAX_WORK {
        match search.best() {
            Some((cluster, judged)) => search.adopt(cluster, judged),
            None if search.votes.widen() => {}
            None => break,
        }
        step();
    }
    disputes::report(&mut search.trial, &mut search.votes, 2.0 * search.cost);
    search.trial
}

impl Search<'_> {
    /// The best guess to add next, with its cluster. Guesses are tried in the order of their votes,
    /// until the votes promise no more than the best so far has gained.
    fn best(&mut self) -> Option<(usize, Judged)> {
        let votes = self.votes.count(&self.trial).into_iter();
        let hope =
            |(cluster, vote)| (cluster, (vote - self.cost_of(cluster)) * self.appeal(cluster, 0));
        let ranking = votes.map(hope).filter(|(_, hope)| *hope > 0.0);
        let (mut best, mut bar, mut rivals, mut tried) = (None, 0.0, 0, HashSet::new());
        for (cluster, hope) in ranking.sorted_by(|one, other| other.1.total_cmp(&one.1)) {
            let most_rivals = MAX_RIVALS[usize::from(self.work > MAX_WORK / 2)];
            let kin = self.votes.seen(cluster).kin.clone();
            if hope <= bar + 1e-3 || rivals >= most_rivals || self.work >= MAX_WORK {
                break;
            } else if self.failures.get(&kin) >= Some(&MAX_FAILURES) {
                continue;
            }
            let guess = self.votes.seen(cluster).narrowed();
            let Some(guess) = guess.filter(|one| tried.insert(one.clone())) else { continue };
            let (cost, given) = (self.cost_of(cluster), guess.conditions.len());
            let (judged, most) = self.refine(guess, bar / self.appeal(cluster, 0) + cost);
            let least = self.least_gain(cluster, &judged);
            // A guess that failed keeps votes up to its cost, so it is tried again only if that
            // falls.
            self.votes.limit(cluster, if most > least { most } else { most.min(cost) });
            let merit =
                (judged.gain - least) * self.appeal(cluster, judged.guess.conditions.len() - given);
            rivals += usize::from(best.is_some());
            let failures = self.failures.entry(kin).or_default();
            *failures = if most > least { 0 } else { *failures + 1 };
            if merit > bar {
                (best, bar) = (Some((cluster, judged)), merit);
            }
        }
        best
    }

    /// A factor of about 1 for a plain rewrite, and less for a contrived one. It is better to
    /// explain most of a change plainly than all of it oddly, since a second rewrite can do the
    /// rest.
    fn appeal(&self, cluster: usize, conditions: usize) -> f32 {
        (-self.votes.seen(cluster).oddness - CONDITION_ODDNESS * conditions as f32).exp()
    }

    /// What the guess has to gain: its cost, or more if only one file supports it.
    fn least_gain(&self, cluster: usize, judged: &Judged) -> f32 {
        let (score, cost) = (Score::of(&judged.marks), self.cost_of(cluster));
        let is_kin = self.kin.contains(&self.votes.seen(cluster).kin);
        let is_prose = judged.guess.regions.contains(&Region::Comment);
        match score.cases {
            2.. => cost,
            _ if !is_kin && (score.rows < 2 || (is_prose && self.files > 1)) => f32::MAX,
            _ if self.files >= MANY_FILES => ONE_FILE_SURCHARGE * cost,
            _ => cost,
        }
    }

    fn cost_of(&self, cluster: usize) -> f32 {
        let seen = self.votes.seen(cluster);
        let cost = match self.kin.contains(&seen.kin) {
            true => KIN_DISCOUNT * self.cost,
            false if self.renamings >= 2 && seen.is_renaming() => LEAST_COST,
            false => self.cost,
        };
        cost + seen.oddness * self.cost
    }

    /// Adds the conditions that are worth their cost, but gives up if even perfect conditions could
    /// not make it gain `bar`. Also returns the most that the guess might gain.
    fn refine(&mut self, guess: Guess, bar: f32) -> (Judged, f32) {
        let unit = self.cost * if self.files >= MANY_FILES { ONE_FILE_SURCHARGE } else { 1.0 };
        let (mut best, mut spent) = (self.judge(guess, 0.0), 0.0);
        for _ in 0..MAX_REFINEMENTS {
            let Score { right, wrong, .. } = Score::of(&best.marks);
            if wrong == 0.0 {
                break;
            } else if right - spent <= bar {
                return (best, right - spent);
            }
            self.work += WORK_OF_CONDITIONS;
            let Some((added, cost)) =
                conditions::telling_apart(self.trial.bench, &best.guess, &best.marks, unit)
            else {
                break;
            };
            spent += cost;
            let narrower =
                self.judge(added.into_iter().fold(best.guess.clone(), Guess::with), spent);
            if narrower.gain <= best.gain {
                break;
            }
            best = narrower;
        }
        let most = best.gain;
        (best, most)
    }

    fn judge(&mut self, guess: Guess, spent: f32) -> Judged {
        let (marks, size) = marks::of_guess(&self.trial, &guess);
        self.work += WORK_OF_RUN + size;
        Judged { gain: Score::of(&marks).net() - spent, guess, marks }
    }

    /// Adds the guess at the start or the end of the rule, whichever does better. It was judged
    /// alone, so it is dropped if it gains too little together with the other rewrites.
    fn adopt(&mut self, cluster: usize, judged: Judged) {
        let bench = self.trial.bench;
        let is_common = self.votes.seen(cluster).is_common;
        // An edit that needs conditions is not made everywhere, so its kin get no discount.
        let vouches = judged
            .guess
            .conditions
            .iter()
            .all(|one| matches!(one.key, Key::Whole | Key::Directive | Key::Subject));
        let cautions = caution::conditions(bench, &judged.guess, &judged.marks, is_common);
        let guess = cautions.into_iter().fold(judged.guess, Guess::with);
        let last = self.trial.guesses.len();
        let places = [Some(last), judged.marks.iter().any(|mark| mark.overrides).then_some(0)];
        let attempts = places.into_iter().flatten().map(|place| {
            let mut guesses = self.trial.guesses.clone();
            guesses.insert(place, guess.clone());
            self.trial.attempt(guesses)
        });
        let best = attempts.reduce(|one, other| if other.gain > one.gain { other } else { one });
        self.work += 2 * WORK_OF_RUN;
        match best.filter(|best| best.gain > 0.5 * self.cost_of(cluster).max(KIN_DISCOUNT)) {
            Some(best) => {
                let seen = self.votes.seen(cluster);
                self.renamings += usize::from(seen.is_renaming());
                self.kin.extend(vouches.then(|| seen.kin.clone()));
                self.trial.accept(best);
                // The same cluster may explain more rows under other conditions.
                self.votes.limit(cluster, f32::MAX);
            }
            None => self.votes.limit(cluster, 0.0),
        }
    }
}

/// Is there something left to learn from `row`?
fn is_open(case: &Case, outcome: &RowEdits, row: usize) -> bool {
    let goal = &case.goals[&row];
    (goal.is_changed() && !outcome.explains(row))
        || !outcome.adds(&goal.above)
        || !outcome.adds(&goal.below)
}
