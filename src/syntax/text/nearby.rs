//! Searches that end after a line or a few, such as for the end of a line.
//!
//! Over so short a way, `memchr` spends more on being called and set up than on the search. These
//! functions need no set-up, and are small enough to be inlined.

use memchr::{memchr, memrchr};
use wide::u8x16;

use crate::edit::Span;

/// In bytes, and longer than most lines.
const BLOCK: usize = 64;

/// The offset of the first `byte` within `span`.
#[inline]
pub fn first(byte: u8, text: &[u8], span: Span) -> Option<usize> {
    let hits = text[span.start..].first_chunk().map(|block| hits(byte, block));
    match hits {
        Some(0) if span.len() <= BLOCK => None,
        Some(0) => memchr(byte, &text[span][BLOCK..]).map(|at| span.start + BLOCK + at),
        None => memchr(byte, &text[span]).map(|at| span.start + at),
        Some(hits) => Some(span.start + hits.trailing_zeros() as usize).filter(|at| *at < span.end),
    }
}

/// The offset of the last `byte` in `text`.
#[inline]
pub fn last(byte: u8, text: &[u8]) -> Option<usize> {
    match text.last_chunk().map(|block| hits(byte, block)) {
        Some(0) | None => memrchr(byte, text),
        Some(hits) => Some(text.len() - 1 - hits.leading_zeros() as usize),
    }
}

/// The offset of each `byte` within `span`.
#[inline]
pub fn all(byte: u8, text: &[u8], mut span: Span) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || first(byte, text, span).inspect(|at| span.start = at + 1))
}

/// The first offset from `from` on at which `word` stands.
pub fn word(word: &[u8], text: &[u8], mut from: usize) -> Option<usize> {
    let (Some(&first), Some(&last)) = (word.first(), word.last()) else {
        return (from <= text.len()).then_some(from);
    };
    let stands_at = |at: &usize| text[*at] == first && text[*at..].starts_with(word);
    while let Some(ends) = text.get(from + word.len() - 1..).and_then(<[u8]>::first_chunk) {
        let mut fitting = hits(first, text[from..].first_chunk()?) & hits(last, ends);
        while fitting != 0 {
            let at = from + fitting.trailing_zeros() as usize;
            if stands_at(&at) {
                return Some(at);
            }
            fitting &= fitting - 1;
        }
        from += BLOCK;
    }
    (from..(text.len() + 1).saturating_sub(word.len())).find(stands_at)
}

/// Each offset at which `wanted` stands.
pub fn words(wanted: &[u8], text: &[u8]) -> impl Iterator<Item = usize> {
    std::iter::successors(word(wanted, text, 0), |at| word(wanted, text, at + 1))
}

/// A bit for each byte of `block`, set where it equals `byte`.
#[inline]
fn hits(byte: u8, block: &[u8; BLOCK]) -> u64 {
    let of = |lane: &[u8; 16]| u8x16::from_array(*lane).simd_eq(u8x16::splat(byte)).to_bitmask();
    block.as_chunks().0.iter().rev().fold(0, |bits, lane| bits << 16 | u64::from(of(lane)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use crate::edit::Span;
    use crate::promises::config;

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn they_agree_with_a_plain_search(text in "(a{0,150}\n){0,4}a{0,150}", ends in any::<[Index; 2]>()) {
            let [start, end] = ends.map(|end| end.index(text.len() + 1));
            let (text, span) = (text.as_bytes(), Span::new(start.min(end), start.max(end)));
            let expected: Vec<usize> = span.range().filter(|at| text[*at] == b'\n').collect();
            prop_assert_eq!(Vec::from_iter(super::all(b'\n', text, span)), expected);
            prop_assert_eq!(super::last(b'\n', text), text.iter().rposition(|byte| *byte == b'\n'));
        }

        #[test]
        fn a_word_is_found_wherever_it_stands(text in "[ab]{0,200}", word in "[ab]{0,6}") {
            let expected: Vec<usize> = (0..=text.len()).filter(|at| text[*at..].starts_with(&word)).collect();
            prop_assert_eq!(Vec::from_iter(super::words(word.as_bytes(), text.as_bytes())), expected);
        }
    }
}
