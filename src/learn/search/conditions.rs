//! Finds conditions that hold at the right sites of a guess and not at the wrong ones.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::Bench;
use super::clues::{self, Clue};
use super::marks::{self, Mark, Score};
use crate::learn::evidence::Case;
use crate::learn::guess::{Action, Condition, Guess, Key};

/// About this many sites are looked at.
const SAMPLE: usize = 500;
const MAX_CONDITIONS: usize = 5;
/// On a tie, saying where a rewrite applies is safer than saying where it does not.
const UNLESS_SURCHARGE: f32 = 0.04;

/// Some sites, and the clues that hold at each.
struct Survey {
    marks: Vec<Mark>,
    /// Each with the indices of its marks, in order.
    clues: Vec<(Clue, Vec<usize>)>,
}

/// A clue by its index, and whether it has to hold.
type Demand = (usize, bool);

impl Survey {
    /// `text` gives the text that a mark lies in.
    fn new(bench: Bench, guess: &Guess, marks: &[Mark], text: fn(&Case, bool) -> &[u8]) -> Self {
        let groups = [true, false].map(|is_right| {
            marks.iter().filter(|mark| (mark.weight > 0.0) == is_right).copied().collect_vec()
        });
        let groups = groups.iter().flat_map(|all| all.chunk_by(|one, next| one.case == next.case));
        let groups = groups.sorted_by_key(|group| group[0].case).collect_vec();
        let quota = (SAMPLE / groups.len().max(1)).max(3);
        let look = |group: &&[Mark]| {
            let case = &bench.cases[group[0].case];
            let test = case.test(text(case, group[0].weight > 0.0), bench.project);
            let count = group.len().min(quota);
            let taken = (0..count).map(|index| group[index * group.len() / count]);
            let scaled = |mark: Mark| Mark {
                weight: mark.weight * group.len() as f32 / count as f32,
                ..mark
            };
            taken.map(|mark| (scaled(mark), clues::at(&test, guess, mark.at))).collect_vec()
        };
        let (marks, found): (Vec<_>, Vec<_>) = groups.par_iter().flat_map_iter(look).unzip();
        let (mut clues, mut known) = (Vec::<(Clue, Vec<usize>)>::new(), HashMap::new());
        for (index, (key, text, cost)) in found
            .iter()
            .enumerate()
            .flat_map(|(index, all)| all.iter().map(move |clue| (index, clue)))
        {
            let at = *known.entry((key, text)).or_insert(clues.len());
            match clues.get_mut(at) {
                Some((_, sites)) if sites.last() == Some(&index) => {}
                Some((_, sites)) => sites.push(index),
                None => clues.push(((*key, text.clone(), *cost), vec![index])),
            }
        }
        Self { marks, clues }
    }

    /// The marks, with no weight for those that fail a demand.
    fn passing(&self, demands: &[Demand]) -> Vec<Mark> {
        let passes = |index: usize| {
            demands.iter().all(|(clue, is_wanted)| {
                self.clues[*clue].1.binary_search(&index).is_ok() == *is_wanted
            })
        };
        self.marks
            .iter()
            .enumerate()
            .map(|(index, mark)| Mark {
                weight: if passes(index) { mark.weight } else { 0.0 },
                ..*mark
            })
            .collect()
    }

    fn cost(&self, (clue, is_wanted): Demand) -> f32 {
        self.clues[clue].0.2 + if is_wanted { 0.0 } else { UNLESS_SURCHARGE }
    }

    /// The next demand after `demands` that `merit` likes best. It is given the right and the wrong
    /// weight that pass now, and those that would.
    fn best_next(
        &self,
        demands: &[Demand],
        merit: impl Fn(Demand, [f32; 2], [f32; 2]) -> f32,
    ) -> Option<Demand> {
        let shares = marks::shares(&self.passing(demands));
        let sum = |sites: &mut dyn Iterator<Item = usize>| {
            sites.fold([0.0f32; 2], |[right, wrong], at| {
                [right + shares[at].max(0.0), wrong - shares[at].min(0.0)]
            })
        };
        let all = sum(&mut (0..shares.len()));
        let options = self.clues.iter().enumerate().flat_map(|(clue, (_, sites))| {
            let with = sum(&mut sites.iter().copied());
            [((clue, true), with), ((clue, false), [all[0] - with[0], all[1] - with[1]])]
        });
        let useful = options.filter(|(_, [right, wrong])| *right > 1e-3 && *wrong < all[1] - 1e-3);
        let merits = useful
            .map(|(demand, left)| (demand, merit(demand, all, left)))
            .filter(|(_, merit)| *merit > 0.0);
        merits.min_by(|one, other| other.1.total_cmp(&one.1)).map(|(demand, _)| demand)
    }

    fn grow(&self, merit: impl Fn(Demand, [f32; 2], [f32; 2]) -> f32) -> Vec<Demand> {
        let mut demands = Vec::new();
        while let Some(next) =
            self.best_next(&demands, &merit).filter(|_| demands.len() < MAX_CONDITIONS)
        {
            demands.push(next);
        }
        demands
    }

    fn conditions(&self, demands: &[Demand]) -> Vec<Condition> {
        let condition = |&(clue, is_wanted): &Demand| {
            let ((key, text, _), _) = &self.clues[clue];
            Condition::new(is_wanted, *key, text)
        };
        demands.iter().map(condition).collect()
    }
}

/// The conditions that gain more than they cost, and that cost. `unit` is the cost of a usual one.
pub fn telling_apart(
    bench: Bench,
    guess: &Guess,
    marks: &[Mark],
    unit: f32,
) -> Option<(Vec<Condition>, f32)> {
    if matches!(guess.action, Action::Prefix { .. }) {
        return None;
    }
    let survey = Survey::new(bench, guess, marks, |case, _| &case.old);
    let cost =
        |demands: &[Demand]| unit * demands.iter().map(|demand| survey.cost(*demand)).sum::<f32>();
    let net = |demands: &[Demand]| Score::of(&survey.passing(demands)).net() - cost(demands);
    // Quinlan's information gain also finds conditions that pay only together.
    let purity = |[right, wrong]: [f32; 2]| (right / (right + wrong.max(0.0))).ln();
    let informed = survey
        .grow(|demand, all, left| left[0] * (purity(left) - purity(all)) - 0.2 * cost(&[demand]));
    let greedy = survey
        .grow(|demand, all, left| (all[1] - left[1]) - (all[0] - left[0]) - 0.5 * cost(&[demand]));
    let pruned = [greedy, informed].map(|mut demands| {
        loop {
            let without = |at: usize| [&demands[..at], &demands[at + 1..]].concat();
            let fewer = (0..demands.len())
                .map(without)
                .max_by(|one, other| net(one).total_cmp(&net(other)));
            match fewer.filter(|fewer| net(fewer) >= net(&demands)) {
                Some(fewer) => demands = fewer,
                None => break demands,
            }
        }
    });
    let best = pruned.into_iter().min_by(|one, other| net(other).total_cmp(&net(one)))?;
    (!best.is_empty() && net(&best) > net(&[])).then(|| (survey.conditions(&best), cost(&best)))
}

/// Conditions that lose no site, and keep the guess from changing the new texts again.
pub fn against_second_run(bench: Bench, guess: &Guess, marks: &[Mark]) -> Vec<Condition> {
    let Some(engine) = bench.engine(std::slice::from_ref(guess)) else { return Vec::new() };
    let right = marks.iter().filter(|mark| mark.weight > 0.0).copied().collect_vec();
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
            .flat_map(|stage| &stage.changes)
            .filter(|change| is_in_rows(change.at.start));
        changes.map(|change| Mark { at: change.at, weight: -1.0, ..marks[0] }).collect_vec()
    };
    let wrong: Vec<Mark> =
        right.par_chunk_by(|one, next| one.case == next.case).flat_map_iter(again).collect();
    if wrong.is_empty() {
        return Vec::new();
    }
    let survey = Survey::new(bench, guess, &[right, wrong].concat(), |case, is_right| {
        if is_right { &case.old } else { &case.new }
    });
    let demands = survey.grow(|demand @ (clue, is_wanted), all, left| {
        let is_near = matches!(
            survey.clues[clue].0.0,
            Key::PrecededBy | Key::FollowedBy | Key::StatementHas | Key::Flag
        );
        let removed = 1.0 - left[1] / all[1];
        // What the rewrite itself writes is the surest sign.
        let merit = removed - 0.1 * survey.cost(demand) - 0.1 * f32::from(is_wanted);
        if is_near && left[0] > all[0] - 1e-3 && removed > 0.5 { merit } else { 0.0 }
    });
    survey.conditions(&demands[..demands.len().min(2)])
}
