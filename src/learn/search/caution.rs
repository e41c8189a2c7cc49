//! Conditions that no counter-example asks for, and that a careful person would add all the same.

use itertools::Itertools;
use rayon::prelude::*;

use super::Bench;
use super::clues::Clue;
use super::conditions::Survey;
use super::marks::Mark;
use crate::learn::guess::{Action, Condition, Guess, Key, Part};
use crate::syntax::Region;

/// If at least this many tests are edited and all have one target, that is no accident.
const LEAST_OF_TARGET: usize = 3;

/// Conditions that hold at all the right sites in `marks`. `is_common` says that the guess removes
/// only types, numbers and punctuation, so it could match in any test.
pub fn conditions(bench: Bench, guess: &Guess, marks: &[Mark], is_common: bool) -> Vec<Condition> {
    let right = marks.iter().filter(|mark| mark.weight > 0.0).copied().collect_vec();
    let mut found = against_second_run(bench, guess, &right);
    found.extend(only_functions(bench, guess, &right));
    // If there are unedited tests, they have already shown where the rule must stop.
    if bench.cases.iter().all(|case| !case.goals.is_empty()) && !guess.languages.is_empty() {
        found.extend(only_target(bench).filter(|_| !guess.regions.contains(&Region::Comment)));
        found.extend(is_common.then(|| only_intrinsic(bench, guess, &right)).flatten());
    }
    found.retain(|one| !guess.conditions.contains(one));
    found
}

/// A change that was made to one back end's tests alone stays with that back end. X86 does not
/// count, since it is also the target of most tests that just need one.
fn only_target(bench: Bench) -> Option<Condition> {
    let targets =
        bench.cases.iter().map(|case| case.test(&case.old, bench.project).targets().to_vec());
    let [target] = targets.into_iter().all_equal_value().ok()?[..] else { return None };
    let name =
        target.name().filter(|name| *name != "X86" && bench.cases.len() >= LEAST_OF_TARGET)?;
    Some(Condition::new(true, Key::Target, name.to_lowercase()))
}

/// If the pattern starts with a hole that always held the name of a function that the test defines,
/// as in `CHECK: main:`, this demands such a name.
fn only_functions(bench: Bench, guess: &Guess, right: &[Mark]) -> Option<Condition> {
    guess.subject().filter(|(_, spelled)| *spelled == 0)?;
    let survey = Survey::new(bench, guess, right, |case, _| &case.old);
    let is_shared = |((key, ..), sites): &(Clue, Vec<usize>)| {
        *key == Key::SubjectIsDefined && sites.len() == survey.marks.len()
    };
    survey.clues.iter().any(is_shared).then(|| Condition::new(true, Key::SubjectIsDefined, ""))
}

/// If the edit was only seen in statements with one family of intrinsics, such as `@llvm.memcpy.*`,
/// this demands that family.
fn only_intrinsic(bench: Bench, guess: &Guess, right: &[Mark]) -> Option<Condition> {
    let Action::Text { pattern, .. } = &guess.action else { return None };
    let is_intrinsic = |text: &str| text.starts_with("@llvm.") && text != "@llvm.${_}";
    (!pattern.iter().filter_map(Part::text).any(is_intrinsic)).then_some(())?;
    let survey = Survey::new(bench, guess, right, |case, _| &case.old);
    let shared = survey.clues.iter().filter(|((key, text, _), sites)| {
        *key == Key::StatementHas && is_intrinsic(text) && sites.len() == survey.marks.len()
    });
    let ((key, text, _), _) = shared.min_by(|one, other| one.0.2.total_cmp(&other.0.2))?;
    Some(Condition::new(true, *key, text))
}

/// Conditions that keep the guess from changing its own results in a second run.
fn against_second_run(bench: Bench, guess: &Guess, right: &[Mark]) -> Vec<Condition> {
    let Some(engine) = bench.engine(std::slice::from_ref(guess)) else { return Vec::new() };
    let again = |marks: &[Mark]| {
        let case = &bench.cases[marks[0].case];
        let rows = marks.iter().filter_map(|mark| case.goals.get(&mark.row)?.row).collect_vec();
        let stages =
            engine.rewrite(case.source(&case.new)).map(|found| found.stages).unwrap_or_default();
        let is_in_rows = |at: usize| {
            rows.get(rows.partition_point(|row| row.end <= at)).is_some_and(|row| row.contains(at))
        };
        let changes = stages
            .iter()
            .flat_map(|stage| stage.changes.iter())
            .filter(|change| is_in_rows(change.at.start));
        changes.map(|change| Mark { at: change.at, weight: -1.0, ..marks[0] }).collect_vec()
    };
    let wrong: Vec<Mark> =
        right.par_chunk_by(|one, next| one.case == next.case).flat_map_iter(again).collect();
    if wrong.is_empty() {
        return Vec::new();
    }
    let survey = Survey::new(bench, guess, &[right, &wrong].concat(), |case, is_right| {
        if is_right { &case.old } else { &case.new }
    });
    let demands = survey.grow(|demand @ (clue, is_wanted), all, left| {
        let is_near = matches!(
            survey.clues[clue].0.0,
            Key::PrecededBy | Key::FollowedBy | Key::StatementHas | Key::Flag
        );
        let removed = 1.0 - left[1] / all[1];
        // An `unless` is preferred: what the rewrite writes is the surest sign that it has run.
        let merit = removed - 0.1 * survey.cost(demand) - 0.1 * f32::from(is_wanted);
        if is_near && left[0] > all[0] - 1e-3 && removed > 0.5 { merit } else { 0.0 }
    });
    survey.conditions(&demands[..demands.len().min(2)])
}
