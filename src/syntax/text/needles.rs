//! Literals whose presence makes a stretch of text worth reading.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, Input, MatchKind, packed};
use memchr::memmem::Finder;

use super::ByteSet;
use crate::edit::Span;

/// With no literal at all, every place is worth reading.
#[derive(Clone, Debug)]
pub struct Needles {
    /// Sorted.
    literals: Vec<Vec<u8>>,
    /// The [`head`] of each literal, with a mask for the bytes that a short literal fills.
    heads: Vec<(u64, u64)>,
    /// The first byte of each literal, or all bytes if there is no literal.
    first_bytes: ByteSet,
    searcher: OnceLock<Searcher>,
}

impl Default for Needles {
    fn default() -> Self {
        Self::new::<&str>([])
    }
}

#[derive(Clone, Debug)]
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
        let firsts = literals.iter().filter_map(|literal| literal.first().copied());
        let first_bytes = if is_open { ByteSet::ALL } else { firsts.collect() };
        let filled = |literal: &[u8]| head(&[u8::MAX; 8][..literal.len().min(8)]);
        let heads = literals.iter().map(|literal| (head(literal), filled(literal))).collect();
        Self { literals, heads, first_bytes, searcher: OnceLock::new() }
    }

    /// Needles that find all that any of `sets` finds.
    pub fn union<'n>(sets: impl IntoIterator<Item = &'n Needles> + Clone) -> Self {
        if sets.clone().into_iter().any(|set| set.literals.is_empty()) {
            return Self::default();
        }
        Self::new(sets.into_iter().flat_map(|set| &set.literals))
    }

    /// The set whose shortest literal is longest, since that tends to be the rarest. Ties go to the
    /// smallest set, and then to the first.
    pub fn rarest(sets: impl IntoIterator<Item = Needles>) -> Self {
        let shortest = |set: &Needles| std::cmp::Reverse(set.literals.iter().map(Vec::len).min());
        sets.into_iter().min_by_key(|set| (shortest(set), set.literals.len())).unwrap_or_default()
    }

    pub fn literals(&self) -> &[Vec<u8>] {
        &self.literals
    }

    pub fn first_bytes(&self) -> &ByteSet {
        &self.first_bytes
    }

    /// Does `text` start with a literal, or are there none?
    #[inline]
    pub fn may_start(&self, text: &[u8]) -> bool {
        text.first().is_none_or(|byte| self.first_bytes.has(*byte))
            && (self.literals.is_empty() || self.starts(text))
    }

    fn starts(&self, text: &[u8]) -> bool {
        let head = head(text);
        let up_to = self.heads.partition_point(|(own, _)| *own <= head);
        let nearest_first = self.heads[..up_to].iter().zip(&self.literals).rev();
        let mut alike = nearest_first.take_while(|((own, _), _)| (own ^ head) >> 56 == 0);
        self.literals[0].is_empty()
            || alike.any(|((own, mask), literal)| head & mask == *own && text.starts_with(literal))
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
                let mut config = packed::Config::new();
                // By default the packed searcher gives up at 64 literals, yet it beats the
                // automaton up to its hard limit.
                config
                    .match_kind(packed::MatchKind::LeftmostLongest)
                    .heuristic_pattern_limits(false);
                let mut few = config.builder();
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

/// The first eight bytes of `text`, as a number that sorts as the texts do.
#[inline]
fn head(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(bytes) => u64::from_be_bytes(*bytes),
        None => text.iter().rev().fold(0, |head, byte| head >> 8 | u64::from(*byte) << 56),
    }
}
