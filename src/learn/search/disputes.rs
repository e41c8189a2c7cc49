//! Where the examples treat the same text differently and no condition tells them apart, the rule
//! reports the site and offers the candidates, so that a person can choose.

use std::collections::HashSet;

use itertools::Itertools;

use super::marks::{self, Mark, Score};
use super::{Bench, Trial, Votes};
use crate::learn::guess::{Action, Doubt, Effect, Guess, Part};

/// How many rejected guesses are looked at, and how many of them may become reports.
const MAX_LOOKS: usize = 16;
const MAX_REPORTS: usize = 3;
/// The change must have made the edit at this share of the sites that would be reported.
const LEAST_SHARE: f32 = 0.3;
/// It must also have made it in this many files, or in half of the edited ones if that is fewer.
const LEAST_CASES: usize = 3;

/// Adds reports for the changes that repeat enough to gain `least_gain`.
pub fn report(trial: &mut Trial, votes: &mut Votes, least_gain: f32) {
    votes.forget_limits();
    let ranking = votes
        .count(trial)
        .into_iter()
        .map(|(cluster, vote)| (cluster, vote - votes.seen(cluster).oddness));
    let ranking = ranking.sorted_by(|one, other| other.1.total_cmp(&one.1)).collect_vec();
    let templates = ranking
        .iter()
        .filter(|(_, vote)| *vote > 0.5)
        .filter_map(|(cluster, _)| votes.seen(*cluster).narrowed());
    let guesses = templates.filter(|guess| guess.replacement().is_some()).unique().collect_vec();
    let half = trial.bench.cases.iter().filter(|case| !case.goals.is_empty()).count().div_ceil(2);
    let (mut reported, mut reports) = (HashSet::new(), Vec::new());
    for guess in guesses.iter().take(MAX_LOOKS) {
        let Some((pattern, is_regex, _)) =
            guess.replacement().filter(|_| reports.len() < MAX_REPORTS)
        else {
            break;
        };
        let is_rival = |other: &&Guess| {
            other.regions == guess.regions
                && other.languages == guess.languages
                && other.replacement().is_some_and(|other| other.0 == pattern)
        };
        let (mut templates, mut changed, mut sites) =
            (Vec::new(), Vec::<Mark>::new(), HashSet::new());
        let mut known = HashSet::new();
        for rival in guesses.iter().filter(is_rival).take(MAX_REPORTS) {
            let marks = marks::of_guess(trial, rival)
                .0
                .into_iter()
                .filter(|mark| !mark.overrides)
                .collect_vec();
            sites.extend(marks.iter().map(|mark| (mark.case, mark.row)));
            let is_fresh = |mark: &Mark| mark.weight > 0.0 && known.insert((mark.case, mark.at));
            let fresh = marks.into_iter().filter(is_fresh).collect_vec();
            templates.extend(
                rival.replacement().filter(|_| !fresh.is_empty()).map(|rival| rival.2.to_vec()),
            );
            changed.extend(fresh);
        }
        changed.retain(|mark| !reported.contains(&(mark.case, mark.row)));
        changed.sort_by_key(|mark| (mark.case, mark.row));
        let score = Score::of(&changed);
        let is_disputed = templates.len() > 1 || score.rows < sites.len();
        let is_spread = score.cases >= LEAST_CASES.min(half);
        if !is_disputed
            || !is_spread
            || score.right < least_gain
            || (score.rows as f32) < LEAST_SHARE * sites.len() as f32
        {
            continue;
        }
        if sites.iter().any(|(case, row)| !trial.bench.cases[*case].goals.contains_key(row))
            || templates.len() == 1
        {
            templates.push(pattern.iter().map(Part::kept).collect());
        }
        reported.extend(sites);
        let action = Action::Text {
            pattern: pattern.to_vec(),
            is_regex,
            effect: Effect::Choose(templates, Doubt::Disputed),
        };
        reports.push(Guess { action, ..guess.clone() });
    }
    for report in reports {
        // A report is useless if the rule's other rewrites take all its sites.
        let more = [&trial.guesses[..], &[report]].concat();
        if reported_sites(trial.bench, &more) > reported_sites(trial.bench, &trial.guesses) {
            trial.take_unless_worse(more);
        }
    }
}

fn reported_sites(bench: Bench, guesses: &[Guess]) -> usize {
    let Some(engine) = bench.engine(guesses) else { return 0 };
    let outcomes =
        bench.cases.iter().filter_map(|case| engine.rewrite(case.source(&case.old)).ok());
    outcomes
        .flat_map(|outcome| outcome.findings)
        .filter(|finding| !finding.choices.is_empty())
        .count()
}
