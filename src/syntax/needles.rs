//! Literals whose presence makes a stretch of text worth reading.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, Input, MatchKind, packed};
use memchr::memmem::Finder;

use crate::edit::Span;

/// With no literal at all, every place is worth reading.
#[derive(Debug, Default)]
pub struct Needles {
    literals: Vec<Vec<u8>>,
    searcher: OnceLock<Searcher>,
}

#[derive(Debug)]
enum Searcher {
    Anywhere,
    One(Box<Finder<'static>>),
    /// With vector instructions, which the processor may lack.
    Few(packed::Searcher),
    Many(AhoCorasick),
}

impl Needles {
    pub fn new(literals: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut literals: Vec<_> = literals.into_iter().map(|one| one.as_ref().to_vec()).collect();
        literals.sort();
        literals.dedup();
        Self { literals, searcher: OnceLock::new() }
    }

    /// Needles that find all that any of `sets` finds.
    pub fn union<'n>(sets: impl IntoIterator<Item = &'n Needles> + Clone) -> Self {
        if sets.clone().into_iter().any(|set| set.literals.is_empty()) {
            return Self::default();
        }
        Self::new(sets.into_iter().flat_map(|set| &set.literals))
    }

    /// The set whose shortest literal is longest, since that tends to be the rarest; the first of equals.
    pub fn rarest(sets: impl IntoIterator<Item = Needles>) -> Self {
        let shortest = |set: &Needles| std::cmp::Reverse(set.literals.iter().map(Vec::len).min());
        sets.into_iter().min_by_key(shortest).unwrap_or_default()
    }

    pub fn literals(&self) -> &[Vec<u8>] {
        &self.literals
    }

    /// Does `text` start with a literal, or are there none?
    pub fn may_start(&self, text: &[u8]) -> bool {
        let up_to = &self.literals[..self.literals.partition_point(|literal| **literal <= *text)];
        let mut alike = up_to.iter().rev().take_while(|literal| literal.first() == text.first());
        self.literals.is_empty() || alike.any(|literal| text.starts_with(literal))
    }

    /// The leftmost, and there the longest, literal within `window`.
    pub fn find(&self, text: &[u8], window: Span) -> Option<Span> {
        let found = |at: usize, length| Span::new(window.start + at, window.start + at + length);
        match self.searcher.get_or_init(|| self.build()) {
            Searcher::Anywhere => text[window]
                .iter()
                .position(|byte| !byte.is_ascii_whitespace())
                .map(|at| found(at, 1)),
            Searcher::One(finder) => {
                finder.find(&text[window]).map(|at| found(at, finder.needle().len()))
            }
            Searcher::Few(searcher) => searcher
                .find_in(text, window.range().into())
                .map(|hit| Span::new(hit.start(), hit.end())),
            Searcher::Many(automaton) => automaton
                .find(Input::new(text).range(window.range()))
                .map(|hit| Span::new(hit.start(), hit.end())),
        }
    }

    fn build(&self) -> Searcher {
        match self.literals.as_slice() {
            [] => Searcher::Anywhere,
            [one] => Searcher::One(Box::new(Finder::new(one).into_owned())),
            many => {
                let mut few =
                    packed::Config::new().match_kind(packed::MatchKind::LeftmostLongest).builder();
                let automaton =
                    || AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(many);
                few.extend(many).build().map_or_else(
                    || automaton().map_or(Searcher::Anywhere, Searcher::Many),
                    Searcher::Few,
                )
            }
        }
    }
}
