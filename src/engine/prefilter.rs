//! Searches a text for the literals of all rules in one pass. Most files end here.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use crate::edit::{Delta, Span};
use crate::rule::Rule;
use crate::syntax::Needles;

/// Shorter literals are frequent, and would slow the search for the others.
const MIN_SHARED_LENGTH: usize = 4;
/// Edits closer than this are searched again as one stretch.
const NEARBY: usize = 512;

pub(super) struct Prefilter {
    shared: Option<Needles>,
    /// For each shared literal, the rules that it or a part of it concerns.
    owners: BTreeMap<Vec<u8>, Vec<usize>>,
    longest: usize,
    /// True for the rules that search for themselves.
    unfiltered: Vec<bool>,
}

impl Prefilter {
    pub fn new(rules: &[Rule]) -> Self {
        let literals = |rule: &'_ Rule| rule.needles().literals().to_vec();
        let searches_alone =
            |rule: &Rule| literals(rule).iter().map(Vec::len).min() < Some(MIN_SHARED_LENGTH);
        let unfiltered: Vec<bool> = rules.iter().map(searches_alone).collect();
        let filtered = rules.iter().enumerate().filter(|(index, _)| !unfiltered[*index]);
        let all: Vec<(usize, Vec<u8>)> = filtered
            .flat_map(|(index, rule)| {
                literals(rule).into_iter().map(move |literal| (index, literal))
            })
            .collect();
        let owners_of = |literal: &[u8]| {
            all.iter()
                .filter(|(_, start)| literal.starts_with_str(start))
                .map(|(index, _)| *index)
                .collect()
        };
        let owners: BTreeMap<_, _> =
            all.iter().map(|(_, literal)| (literal.clone(), owners_of(literal))).collect();
        Self {
            shared: (!owners.is_empty()).then(|| Needles::new(owners.keys())),
            longest: owners.keys().map(Vec::len).max().unwrap_or(0),
            owners,
            unfiltered,
        }
    }

    /// For each rule, whether `text` may concern it.
    pub fn search(&self, text: &[u8]) -> Vec<bool> {
        let mut concerned = self.unfiltered.clone();
        self.search_within(text, Span::new(0, text.len()), &mut concerned);
        concerned
    }

    /// Adds the rules that are concerned by what `step` wrote into `text`.
    pub fn search_again(&self, text: &[u8], step: &Delta, concerned: &mut [bool]) {
        for nearby in
            step.swaps().chunk_by(|earlier, later| later.new.start - earlier.new.end < NEARBY)
        {
            let written = nearby[0].new.through(nearby[nearby.len() - 1].new);
            let window = Span::new(
                written.start.saturating_sub(self.longest),
                (written.end + self.longest).min(text.len()),
            );
            self.search_within(text, window, concerned);
        }
    }

    fn search_within(&self, text: &[u8], mut window: Span, concerned: &mut [bool]) {
        let Some(shared) = &self.shared else { return };
        while let Some(found) =
            concerned.contains(&false).then(|| shared.find(text, window)).flatten()
        {
            for &rule in self.owners.get(&text[found]).into_iter().flatten() {
                concerned[rule] = true;
            }
            window.start = found.start + 1;
        }
    }
}
