//! Searches a text for the literals of all rules at once. Most files end here.

use super::sieve::{self, Sieve};
use crate::edit::{Delta, Span};
use crate::rule::Rule;
use crate::syntax::Needles;

/// Shorter literals are frequent, and would slow the search for the others.
const MIN_SHARED_LENGTH: usize = 4;
/// So would a rule with more than this many that are too short for the sieve.
const MOST_SHORT: usize = 16;
/// Up to this many literals, vector instructions beat the sieve.
const FEW: usize = 8;
/// Edits closer than this are searched again as one stretch.
const NEARBY: usize = 512;

pub(super) struct Prefilter {
    sieve: Option<Sieve>,
    /// Those that are not in the sieve.
    needles: Option<Needles>,
    /// Each of those, with a rule that it concerns.
    owners: Vec<(Vec<u8>, usize)>,
    longest: usize,
    /// True for the rules that search for themselves.
    unfiltered: Vec<bool>,
}

impl Prefilter {
    pub fn new(rules: &[Rule]) -> Self {
        let searches_alone = |rule: &Rule| {
            let lengths = || rule.needles().literals().iter().map(Vec::len);
            lengths().min() < Some(MIN_SHARED_LENGTH)
                || lengths().filter(|length| *length < sieve::MIN_LENGTH).count() > MOST_SHORT
        };
        let unfiltered: Vec<bool> = rules.iter().map(searches_alone).collect();
        let filtered = rules.iter().enumerate().filter(|(index, _)| !unfiltered[*index]);
        let all: Vec<(Vec<u8>, usize)> = filtered
            .flat_map(|(index, rule)| {
                rule.needles().literals().iter().map(move |literal| (literal.clone(), index))
            })
            .collect();
        let longest = all.iter().map(|(literal, _)| literal.len()).max().unwrap_or(0);
        let is_many = all.len() > FEW;
        let (long, owners): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|(literal, _)| is_many && literal.len() >= sieve::MIN_LENGTH);
        Self {
            sieve: (!long.is_empty()).then(|| Sieve::new(long)),
            needles: (!owners.is_empty())
                .then(|| Needles::new(owners.iter().map(|(literal, _)| literal))),
            owners,
            longest,
            unfiltered,
        }
    }

    /// For each rule, whether `text` may concern it.
    pub fn search(&self, text: &[u8]) -> Vec<bool> {
        let mut concerned = self.unfiltered.clone();
        self.search_within(text, &mut concerned);
        concerned
    }

    /// Adds the rules that are concerned by what `step` wrote into `text`.
    pub fn search_again(&self, text: &[u8], step: &Delta, concerned: &mut [bool]) {
        for nearby in
            step.swaps().chunk_by(|earlier, later| later.new.start - earlier.new.end < NEARBY)
        {
            let written = nearby[0].new.through(nearby[nearby.len() - 1].new);
            let window = written.start.saturating_sub(self.longest)
                ..(written.end + self.longest).min(text.len());
            self.search_within(&text[window], concerned);
        }
    }

    fn search_within(&self, text: &[u8], concerned: &mut [bool]) {
        if let Some(sieve) = &self.sieve {
            sieve.mark(text, concerned);
        }
        let Some(needles) = &self.needles else { return };
        let mut window = Span::new(0, text.len());
        while let Some(found) =
            concerned.contains(&false).then(|| needles.find(text, window)).flatten()
        {
            for (literal, rule) in &self.owners {
                concerned[*rule] = concerned[*rule]
                    || (literal[0] == text[found.start] && text[found].starts_with(literal));
            }
            window.start = found.start + 1;
        }
    }
}
