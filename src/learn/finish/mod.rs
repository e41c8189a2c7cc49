//! Turns the chosen guesses into a rule that is short and easy to read.

mod examples;
mod merge;
mod words;

use std::collections::HashSet;

pub use examples::examples;
pub use words::{comment, summary};

use super::guess::{Action, Content, Doubt, Effect, Function, Guess, Part};
use super::search::Trial;

/// A rewrite is dropped if the rule's score falls by less than this without it.
const LEAST_LOSS: f32 = 0.3;
/// A rewrite "hardly ever" finishes a line if it does so in fewer than one line of this many.
const RARELY: usize = 8;

/// Drops what later rewrites made needless, and joins those that are alike.
pub fn simplify(trial: &mut Trial) {
    for index in (0..trial.guesses.len()).rev() {
        let mut fewer = trial.guesses.clone();
        let (_, reports) = fewer.remove(index).decided();
        let attempt = trial.attempt(fewer);
        if attempt.gain > -LEAST_LOSS && !reports {
            trial.accept(attempt);
        }
    }
    let mut tried = HashSet::new();
    while (0..trial.guesses.len()).any(|index| join_to(index, trial, &mut tried)) {}
    trial.guesses.iter_mut().for_each(merge::compact_conditions);
    while report_halves(trial) {}
}

/// Turns each rewrite that hardly ever finishes a line into a report, as it would leave tests half
/// migrated. Returns whether there was one.
fn report_halves(trial: &mut Trial) -> bool {
    let report = |guess: &Guess| {
        let (pattern, is_regex, template) = guess.replacement()?;
        let alone = trial.bench.outcomes(std::slice::from_ref(guess));
        let finished = alone.iter().zip(&trial.outcomes).flat_map(|(alone, all)| {
            let rows =
                alone.rows.keys().filter(|row| all.made(alone, **row) && all.worth(**row) > 0.0);
            rows.map(|row| all.explains(*row))
        });
        let finished: Vec<bool> = finished.collect();
        let is_half = finished.len() > 2
            && finished.iter().filter(|one| **one).count() * RARELY < finished.len();
        let effect = Effect::Choose(
            vec![template.to_vec(), pattern.iter().map(Part::kept).collect()],
            Doubt::Incomplete,
        );
        let has_table = template
            .iter()
            .any(|part| matches!(part.content, Content::Use(_, Some(Function::Lookup))));
        (is_half && !has_table).then(|| Guess {
            action: Action::Text { pattern: pattern.to_vec(), is_regex, effect },
            ..guess.clone()
        })
    };
    let guesses: Vec<_> =
        trial.guesses.iter().map(|guess| report(guess).unwrap_or_else(|| guess.clone())).collect();
    let has_halves = guesses != trial.guesses && trial.bench.engine(&guesses).is_some();
    if has_halves {
        let attempt = trial.attempt(guesses);
        trial.accept(attempt);
    }
    has_halves
}

/// Joins later guesses to the one at `index`: all that fit, or else one. Returns whether it did.
/// `tried` keeps the same join from being tried twice.
fn join_to(index: usize, trial: &mut Trial, tried: &mut HashSet<Guess>) -> bool {
    let all = trial.guesses.clone();
    let (mut whole, mut members) = (all[index].clone(), Vec::new());
    let mut options = Vec::new();
    for (later, other) in all.iter().enumerate().skip(index + 1) {
        options.extend(merge::joined(&all[index], other).map(|pair| (pair, vec![later])));
        if let Some(more) = merge::joined(&whole, other) {
            whole = more;
            members.push(later);
        }
    }
    options.insert(0, (whole, members));
    options.into_iter().any(|(joined, members)| {
        let is_wanted =
            !members.is_empty() && merge::is_worth_it(&joined) && tried.insert(joined.clone());
        let others = all.iter().enumerate().filter(|(at, _)| !members.contains(at));
        let guesses = || {
            others.map(|(at, guess)| if at == index { &joined } else { guess }).cloned().collect()
        };
        is_wanted && trial.take_unless_worse(guesses())
    })
}
