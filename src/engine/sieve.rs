//! Tells which of hundreds of literals a text holds, while reading only every fourth offset.
//!
//! Wherever a literal of seven bytes stands, one of its four quartets starts at a multiple of four.
//! Of a longer one, any four will do whose offsets differ modulo four.
//! For so many literals, aho-corasick has no vector search, and its automaton is ten times slower.

use std::collections::HashSet;

const QUARTET: usize = 4;
pub(super) const MIN_LENGTH: usize = 2 * QUARTET - 1;
/// A bit for each hash still fits the fastest cache.
const HASH_BITS: u32 = 17;
const BUCKETS: usize = 1024;

/// What tests are full of. Its quartets would raise an alarm every few lines.
const EVERYDAY: &str = "  %x = tail call noundef void @llvm.load store align label declare function: \
    nounwind vector mask.nxv bounds round -----";

pub(super) struct Sieve {
    /// Each literal, with a number of the caller's.
    literals: Vec<(Vec<u8>, usize)>,
    /// A bit for the hash of each quartet.
    is_known: Box<[u8; 1 << HASH_BITS >> 3]>,
    /// By a part of its hash, each quartet with a literal that has it and where.
    quartets: Vec<Vec<(u32, usize, usize)>>,
}

impl Sieve {
    pub fn new(literals: Vec<(Vec<u8>, usize)>) -> Self {
        let (mut is_known, mut quartets) = (Box::new([0; _]), vec![Vec::new(); BUCKETS]);
        let everyday: HashSet<&[u8; QUARTET]> = EVERYDAY.as_bytes().array_windows().collect();
        for (index, (literal, _)) in literals.iter().enumerate() {
            for remainder in 0..QUARTET {
                let choices = literal.array_windows().enumerate().skip(remainder).step_by(QUARTET);
                // Names share their starts, such as `@llvm.`, so of equals the last tells most.
                let (at, bytes) = choices
                    .max_by_key(|(_, bytes)| !everyday.contains(bytes))
                    .expect("a literal has the least length");
                let quartet = u32::from_le_bytes(*bytes);
                is_known[hash(quartet) / 8] |= 1 << (hash(quartet) % 8);
                quartets[hash(quartet) % BUCKETS].push((quartet, index, at));
            }
        }
        Self { literals, is_known, quartets }
    }

    /// Sets `found` at the number of each literal in `text`.
    pub fn mark(&self, text: &[u8], found: &mut [bool]) {
        for (index, bytes) in text.as_chunks().0.iter().enumerate() {
            let quartet = u32::from_le_bytes(*bytes);
            if self.is_known[hash(quartet) / 8] & 1 << (hash(quartet) % 8) != 0 {
                self.verify(quartet, text, index * QUARTET, found);
            }
        }
    }

    #[cold]
    fn verify(&self, quartet: u32, text: &[u8], offset: usize, found: &mut [bool]) {
        let bucket = &self.quartets[hash(quartet) % BUCKETS];
        for &(_, literal, at) in bucket.iter().filter(|(known, ..)| *known == quartet) {
            let (literal, number) = &self.literals[literal];
            let stands_here =
                || offset.checked_sub(at).is_some_and(|start| text[start..].starts_with(literal));
            found[*number] = found[*number] || stands_here();
        }
    }
}

fn hash(quartet: u32) -> usize {
    (quartet.wrapping_mul(0x9E37_79B1) >> (u32::BITS - HASH_BITS)) as usize
}

#[cfg(test)]
pub(super) mod tests {
    use bstr::ByteSlice;
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::Sieve;
    use crate::promises::config;

    /// Some of `literals`, whole or a byte short, with any distance between them.
    pub fn text_of(literals: &[String], plan: &[(Index, bool, String)]) -> Vec<u8> {
        let pieces = plan.iter().flat_map(|(which, is_cut, filler)| {
            let literal = which.get(literals);
            [filler, &literal[..literal.len() - usize::from(*is_cut)]]
        });
        pieces.collect::<String>().into_bytes()
    }

    pub fn plan() -> impl Strategy<Value = Vec<(Index, bool, String)>> {
        prop::collection::vec((any::<Index>(), any::<bool>(), "[ab ]{0,4}"), 0..8)
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn it_marks_just_the_literals_that_a_plain_search_finds(
            literals in prop::collection::vec("(call )?[ab]{7,12}", 1..40),
            plan in plan(),
        ) {
            let text = text_of(&literals, &plan);
            let mut found = vec![false; literals.len()];
            let numbered = literals.iter().map(|literal| literal.clone().into_bytes()).zip(0..);
            Sieve::new(numbered.collect()).mark(&text, &mut found);
            let expected: Vec<bool> = literals.iter().map(|one| text.contains_str(one)).collect();
            prop_assert_eq!(found, expected);
        }
    }
}
