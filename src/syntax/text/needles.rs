//! Literals whose presence makes a stretch of text worth reading.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, Input, MatchKind, packed};
use memchr::memmem::Finder;

use crate::edit::Span;

/// With no literal at all, every place is worth reading.
#[derive(Debug)]
pub struct Needles {
    literals: Vec<Vec<u8>>,
    /// A bit for each byte with which a text that `may_start` can begin.
    first_bytes: [u64; 4],
    searcher: OnceLock<Searcher>,
}

impl Default for Needles {
    fn default() -> Self {
        Self::new::<&str>([])
    }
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
    pub fn new<L: AsRef<[u8]>>(literals: impl IntoIterator<Item = L>) -> Self {
        let mut literals: Vec<_> = literals.into_iter().map(|one| one.as_ref().to_vec()).collect();
        literals.sort();
        literals.dedup();
        let is_open = literals.first().is_none_or(Vec::is_empty);
        let mut first_bytes = [if is_open { u64::MAX } else { 0 }; 4];
        for first in literals.iter().filter_map(|literal| literal.first()) {
            first_bytes[usize::from(first / 64)] |= 1 << (first % 64);
        }
        Self { literals, first_bytes, searcher: OnceLock::new() }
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
    #[inline]
    pub fn may_start(&self, text: &[u8]) -> bool {
        let may_be_first =
            |byte: &u8| self.first_bytes[usize::from(byte / 64)] >> (byte % 64) & 1 != 0;
        text.first().is_none_or(may_be_first) && (self.literals.is_empty() || self.starts(text))
    }

    /// Literals are short, so comparing them in place beats a call of `memcmp`.
    fn starts(&self, text: &[u8]) -> bool {
        let up_to = self.literals.partition_point(|literal| literal.iter().le(text));
        let alike = self.literals[..up_to].iter().rev();
        alike.take_while(|literal| literal.first() == text.first()).any(|one| text.starts_with(one))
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
