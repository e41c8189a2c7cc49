//! Searches a text for the literals of all rules at once. Most files end here.

use super::sieve::{self, Sieve};
use crate::edit::{Delta, Span};
use crate::rule::{Rule, Step};
use crate::syntax::Needles;

/// A step with a shorter literal searches on its own. Such literals are frequent, and would slow
/// the shared search.
const MIN_SHARED_LENGTH: usize = 4;
/// A step with more than this many literals too short for the sieve also searches on its own.
const MOST_SHORT: usize = 16;
/// Up to this many literals, vector instructions beat the sieve.
const FEW: usize = 8;
/// Edits closer than this are searched again as one stretch.
const NEARBY: usize = 512;

pub(super) struct Prefilter {
    sieve: Option<Sieve>,
    /// The literals that are not in the sieve.
    needles: Option<Needles>,
    /// Each literal of `needles`, with the number of the step that wants it.
    owners: Vec<(Vec<u8>, usize)>,
    longest: usize,
    /// True for the steps that are never filtered out, and do their own search. Steps are numbered
    /// consecutively across all rules.
    unfiltered: Vec<bool>,
    /// The number of each rule's first step, followed by the total number of steps.
    firsts: Vec<usize>,
}

impl Prefilter {
    pub fn new(rules: &[Rule]) -> Self {
        let steps = || rules.iter().flat_map(Rule::steps);
        let is_many = steps().map(|step| step.needles().literals().len()).sum::<usize>() > FEW;
        let searches_alone = |step: &Step| {
            let lengths = || step.needles().literals().iter().map(Vec::len);
            let most_short = if is_many && step.is_narrow() { 0 } else { MOST_SHORT };
            lengths().min() < Some(MIN_SHARED_LENGTH)
                || lengths().filter(|length| *length < sieve::MIN_LENGTH).count() > most_short
        };
        let unfiltered: Vec<bool> = steps().map(searches_alone).collect();
        let filtered = steps().enumerate().filter(|(number, _)| !unfiltered[*number]);
        let all: Vec<(Vec<u8>, usize)> = filtered
            .flat_map(|(number, step)| {
                step.needles().literals().iter().map(move |literal| (literal.clone(), number))
            })
            .collect();
        let mut firsts = vec![0];
        rules.iter().for_each(|rule| firsts.push(firsts[firsts.len() - 1] + rule.steps().len()));
        let longest = all.iter().map(|(literal, _)| literal.len()).max().unwrap_or(0);
        let (long, owners): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|(literal, _)| is_many && literal.len() >= sieve::MIN_LENGTH);
        Self {
            sieve: (!long.is_empty()).then(|| Sieve::new(long)),
            needles: (!owners.is_empty())
                .then(|| Needles::new(owners.iter().map(|(literal, _)| literal))),
            owners,
            longest,
            unfiltered,
            firsts,
        }
    }

    /// The part of `concerned` that belongs to the steps of the rule with this index.
    pub fn of_rule<'c>(&self, rule: usize, concerned: &'c [bool]) -> &'c [bool] {
        &concerned[self.firsts[rule]..self.firsts[rule + 1]]
    }

    /// For each step, whether `text` may contain something that it matches.
    pub fn search(&self, text: &[u8]) -> Vec<bool> {
        let mut concerned = self.unfiltered.clone();
        self.search_within(text, &mut concerned);
        concerned
    }

    /// Marks the steps whose literals occur in or around the text that `delta` wrote.
    pub fn search_again(&self, text: &[u8], delta: &Delta, concerned: &mut [bool]) {
        for nearby in delta
            .swaps()
            .chunk_by(|earlier, later| later.in_new().start - earlier.in_new().end < NEARBY)
        {
            let written = nearby[0].in_new().through(nearby[nearby.len() - 1].in_new());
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
            for (literal, step) in &self.owners {
                concerned[*step] = concerned[*step]
                    || (literal[0] == text[found.start] && text[found].starts_with(literal));
            }
            window.start = found.start + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::Prefilter;
    use crate::edit::{Delta, Edit, Span};
    use crate::engine::sieve::tests::{plan, text_of};
    use crate::promises::config;
    use crate::rule::RuleSource;

    /// A prefilter with one rule for each word.
    fn prefilter(words: &[String]) -> Prefilter {
        let rule = |word| {
            let text = format!("summary = ''\n[[rewrite]]\nmatch = '{word}'\nwith = 'x'");
            RuleSource::new("rule", "rule.toml", text).load(&Default::default()).unwrap()
        };
        Prefilter::new(&words.iter().map(rule).collect::<Vec<_>>())
    }

    /// The counts and lengths vary enough to reach each of the search methods.
    fn words() -> impl Strategy<Value = Vec<String>> {
        prop::collection::vec("[ab]{2,12}", 1..20)
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn a_rule_is_passed_over_just_where_its_word_is_missing(words in words(), plan in plan()) {
            let (prefilter, text) = (prefilter(&words), text_of(&words, &plan));
            let concerned = prefilter.search(&text);
            for (index, word) in words.iter().enumerate() {
                let searches_alone = prefilter.of_rule(index, &prefilter.unfiltered) == [true];
                let expected = [searches_alone || text.contains_str(word)];
                prop_assert_eq!(prefilter.of_rule(index, &concerned), expected);
            }
        }

        #[test]
        fn a_word_that_an_edit_completes_is_found(
            words in words(),
            (which, cut) in any::<(Index, Index)>(),
            distance in 0..1200usize,
        ) {
            let (prefilter, index) = (prefilter(&words), which.index(words.len()));
            let (head, tail) = words[index].split_at(cut.index(words[index].len() + 1));
            let old = format!("-{}{head}-{tail}", " ".repeat(distance));
            let dash = 1 + distance + head.len();
            let edits = [0, dash].map(|at| Edit::delete(Span::new(at, at + 1)));
            let (new, delta) = Delta::apply(old.as_bytes(), &edits.each_ref());
            let mut concerned = prefilter.search(old.as_bytes());
            prefilter.search_again(&new, &delta, &mut concerned);
            prop_assert_eq!(prefilter.of_rule(index, &concerned), [true]);
        }
    }
}
