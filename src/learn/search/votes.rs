//! The rows that are not explained yet vote for the guesses that describe their edits.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use rayon::prelude::*;

use super::marks::damped;
use super::{Bench, Trial, is_open};
use crate::edit::Span;
use crate::learn::evidence::{Goal, RowEdits};
use crate::learn::guess::{Guess, Seen, offers_for};

/// About this many rows vote at first, taken evenly from all cases.
const VOTERS: usize = 180;
const LEAST_VOTERS_OF_CASE: usize = 3;
/// How many times `VOTERS` may be tripled, when the votes find no good guess.
const MAX_WIDENINGS: u32 = 2;

/// A cluster that a row belongs to, and the edits of the row that the cluster's guess would make.
/// Each edit has its old text, and its share in the change of the row.
type Membership = (usize, Vec<(Span, f32)>);

pub struct Votes {
    clusters: Vec<Seen>,
    by_key: HashMap<Guess, usize>,
    /// A cap on the votes of each cluster: what it gained when it was last tried.
    limits: Vec<f32>,
    /// For each case, the rows whose guesses have been made already, with their clusters.
    described: Vec<HashMap<usize, Vec<Membership>>>,
    widenings: u32,
    /// Some unexplained rows had no vote in the last count.
    is_sample: bool,
}

impl Votes {
    pub fn new(bench: Bench) -> Self {
        let described = vec![HashMap::new(); bench.cases.len()];
        Self {
            clusters: Vec::new(),
            by_key: HashMap::new(),
            limits: Vec::new(),
            described,
            widenings: 0,
            is_sample: false,
        }
    }

    pub fn seen(&self, cluster: usize) -> &Seen {
        &self.clusters[cluster]
    }

    pub fn limit(&mut self, cluster: usize, gain: f32) {
        self.limits[cluster] = gain;
    }

    pub fn forget_limits(&mut self) {
        self.limits.fill(f32::MAX);
    }

    /// Lets more rows vote, if there are more.
    pub fn widen(&mut self) -> bool {
        let widens = self.is_sample && self.widenings < MAX_WIDENINGS;
        self.widenings += u32::from(widens);
        widens
    }

    /// The votes for each cluster, which estimate what it would gain.
    pub fn count(&mut self, trial: &Trial) -> BTreeMap<usize, f32> {
        let cases = trial.bench.cases.iter().zip(&trial.outcomes);
        let open = cases.map(|(case, outcome)| {
            let rows = case.goals.keys().copied().filter(|row| is_open(case, outcome, *row));
            // Shuffled by a hash, so that the voters are spread over the file and stay the same
            // from round to round.
            rows.sorted_by_key(|row| (*row as u32).wrapping_mul(0x9E37_79B9)).collect_vec()
        });
        let open = open.collect_vec();
        let voting_cases = open.iter().filter(|rows| !rows.is_empty()).count().max(1);
        let quota = (VOTERS / voting_cases).max(LEAST_VOTERS_OF_CASE) * 3usize.pow(self.widenings);
        self.is_sample = open.iter().any(|rows| rows.len() > quota);
        let voters = open.iter().map(|rows| &rows[..rows.len().min(quota)]).collect_vec();
        self.describe(trial.bench, &voters);

        let mut totals = BTreeMap::new();
        for (case, rows) in voters.iter().enumerate() {
            let mut votes = BTreeMap::new();
            for &row in *rows {
                for (cluster, vote) in
                    votes_of(&self.described[case][&row], &trial.outcomes[case], row)
                {
                    *votes.entry(cluster).or_insert(0.0) +=
                        vote * open[case].len() as f32 / rows.len() as f32;
                }
            }
            for (cluster, vote) in votes {
                *totals.entry(cluster).or_insert(0.0) += damped(vote);
            }
        }
        totals.iter_mut().for_each(|(cluster, total)| *total = self.limits[*cluster].min(*total));
        totals
    }

    fn describe(&mut self, bench: Bench, voters: &[&[usize]]) {
        let offers =
            bench.cases.par_iter().zip(voters).zip(&self.described).map(|((case, rows), known)| {
                let (old, new) =
                    (case.test(&case.old, bench.project), case.test(&case.new, bench.project));
                let fresh =
                    rows.iter().copied().filter(|row| !known.contains_key(row)).collect_vec();
                fresh.iter().copied().zip(offers_for(case, &fresh, &old, &new)).collect_vec()
            });
        for (case, rows) in offers.collect::<Vec<_>>().into_iter().enumerate() {
            for (row, offers) in rows {
                let memberships = offers
                    .into_iter()
                    .map(|offer| (self.join(offer.key, offer.seen), offer.edits))
                    .collect();
                self.described[case].insert(row, memberships);
            }
        }
    }

    fn join(&mut self, key: Guess, seen: Seen) -> usize {
        let cluster = *self.by_key.entry(key).or_insert(self.clusters.len());
        match self.clusters.get_mut(cluster) {
            Some(known) => {
                if known.join(&seen) {
                    // The guess has become more general, so its earlier result no longer caps it.
                    self.limits[cluster] = f32::MAX;
                }
            }
            None => {
                self.clusters.push(seen);
                self.limits.push(f32::MAX);
            }
        }
        cluster
    }
}

/// The votes of one row. An edit that the rule makes already has no vote, unless the row has no
/// other edit.
fn votes_of(memberships: &[Membership], outcome: &RowEdits, row: usize) -> Vec<(usize, f32)> {
    let worth = outcome.worth(row);
    let is_touched = |span: Span| outcome.sites(row).iter().any(|site| site.touches(span));
    let is_made = |span: Span| {
        worth > 0.0 && [span.start, span.end].map(Span::at).into_iter().all(is_touched)
    };
    let are_all_made =
        memberships.iter().flat_map(|(_, edits)| edits).all(|(span, _)| is_made(*span));
    let vote = |(cluster, edits): &Membership| {
        let open = edits.iter().filter(|(span, _)| are_all_made || !is_made(*span));
        let share: f32 = open.map(|(_, share)| share).sum();
        // The guess may finish a half-done row, or put right one that the rule gets wrong.
        let most =
            if worth > 0.0 && share > 0.0 { 0.9 } else { Goal::worth_of(share) - worth.min(0.0) };
        (*cluster, most)
    };
    memberships.iter().map(vote).filter(|(_, vote)| *vote > 0.0).collect()
}
