//! Finds conditions that hold at the right sites of a guess and not at the wrong ones.

use std::collections::{BTreeMap, HashMap};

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
/// With fewer files, a file's name or triple would tell right from wrong by chance, so neither is
/// used.
const LEAST_FILES: usize = 6;
/// A condition such as `llc|opt` lists at most this many names. Each further name adds `ITEM_COST`.
const MAX_ITEMS: usize = 16;
const ITEM_COST: f32 = 0.3;
/// On a tie, saying where a rewrite applies is safer than saying where it does not.
const UNLESS_SURCHARGE: f32 = 0.04;

/// Some sites, and the clues that hold at each.
pub struct Survey {
    pub marks: Vec<Mark>,
    /// Each clue, with the indices of the marks at which it holds, in order.
    pub clues: Vec<(Clue, Vec<usize>)>,
}

/// The index of a clue, and whether it must hold (`when`) or must not (`unless`).
pub type Demand = (usize, bool);

impl Survey {
    /// `text` gives the text of a case that its right marks lie in, or that its wrong ones do.
    pub fn new(
        bench: Bench,
        guess: &Guess,
        marks: &[Mark],
        text: fn(&Case, bool) -> &[u8],
    ) -> Self {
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
            let taken = taken.sorted_by_key(|mark| mark.at).collect_vec();
            let found = clues::at(&test, guess, &taken.iter().map(|mark| mark.at).collect_vec());
            let scaled = |mark: Mark| Mark {
                weight: mark.weight * group.len() as f32 / count as f32,
                ..mark
            };
            taken.into_iter().map(scaled).zip(found).collect_vec()
        };
        let (marks, mut found): (Vec<Mark>, Vec<_>) = groups.par_iter().flat_map_iter(look).unzip();
        if marks.iter().map(|mark| mark.case).dedup().count() < LEAST_FILES {
            let is_about_file = |key: &Key| matches!(key, Key::Path | Key::FileMatches);
            found
                .iter_mut()
                .for_each(|clues: &mut Vec<Clue>| clues.retain(|(key, ..)| !is_about_file(key)));
        }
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

    /// Adds clues that list several tools, names or values of a flag, such as `llc|opt`: one list
    /// of those seen mostly at right sites, and one of those seen mostly at wrong ones.
    fn with_lists(mut self) -> Self {
        let shares = marks::shares(&self.marks);
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        for ((key, text, cost), sites) in &self.clues {
            let (start, item) = match key {
                Key::Flag if text.contains('=') => text.split_at(text.find('=').unwrap_or(0) + 1),
                Key::Tool | Key::Subject if !text.ends_with(".*") => ("", text.as_str()),
                _ => continue,
            };
            let is_for = sites.iter().map(|at| shares[*at]).sum::<f32>() > 0.0;
            lists.entry((*key, start, is_for)).or_default().push((item, *cost, sites));
        }
        let lists = lists.into_iter().filter(|(_, items)| (2..=MAX_ITEMS).contains(&items.len()));
        let lists = lists.map(|((key, start, _), items)| {
            let text = items.iter().map(|(item, ..)| item).sorted().join("|");
            let text = if start.is_empty() { text } else { format!("{start}({text})") };
            let sites = items.iter().map(|(.., sites)| sites.iter().copied()).kmerge().dedup();
            ((key, text, items[0].1 + ITEM_COST * (items.len() - 1) as f32), sites.collect())
        });
        self.clues.extend(lists.collect_vec());
        self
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

    pub fn cost(&self, (clue, is_wanted): Demand) -> f32 {
        self.clues[clue].0.2 + if is_wanted { 0.0 } else { UNLESS_SURCHARGE }
    }

    /// The demand to add to `demands` that `merit` rates highest. `merit` gets the demand, the
    /// weights of the right and the wrong sites that pass now, and those that would pass with it.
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

    /// Adds one demand after another, as long as `merit` rates one above 0.
    pub fn grow(&self, merit: impl Fn(Demand, [f32; 2], [f32; 2]) -> f32) -> Vec<Demand> {
        let mut demands = Vec::new();
        while let Some(next) =
            self.best_next(&demands, &merit).filter(|_| demands.len() < MAX_CONDITIONS)
        {
            demands.push(next);
        }
        demands
    }

    pub fn conditions(&self, demands: &[Demand]) -> Vec<Condition> {
        let condition = |&(clue, is_wanted): &Demand| {
            let ((key, text, _), _) = &self.clues[clue];
            Condition::new(is_wanted, *key, text)
        };
        demands.iter().map(condition).collect()
    }
}

/// Conditions that keep `guess` from its wrong sites and gain more than they cost, and that cost.
/// `unit` is the cost of a typical condition.
pub fn telling_apart(
    bench: Bench,
    guess: &Guess,
    marks: &[Mark],
    unit: f32,
) -> Option<(Vec<Condition>, f32)> {
    if matches!(guess.action, Action::Call(_) | Action::Prefix { .. }) {
        return None;
    }
    let survey = Survey::new(bench, guess, marks, |case, _| &case.old).with_lists();
    let cost =
        |demands: &[Demand]| unit * demands.iter().map(|demand| survey.cost(*demand)).sum::<f32>();
    // Each right site that is lost counts in full, however many others its file has.
    let shares = marks::shares(&survey.marks);
    let net = |demands: &[Demand]| {
        let passing = survey.passing(demands);
        let right = passing.iter().zip(&shares).filter(|(mark, _)| mark.weight > 0.0);
        right.map(|(_, share)| share).sum::<f32>() - Score::of(&passing).wrong - cost(demands)
    };
    // Two ways to choose. Information gain, as in Quinlan's FOIL, also finds conditions that help
    // only together. The greedy one takes whichever removes the most wrong sites for the fewest
    // right.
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
