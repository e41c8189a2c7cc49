//! Tells which of hundreds of literals a text contains, while testing only every fourth offset.
//!
//! A quartet is four consecutive bytes. A literal of seven bytes has four quartets, and wherever
//! the literal stands, one of them starts at a multiple of four. For a longer literal, any four
//! quartets will do whose offsets differ modulo four.
//!
//! For so many literals, aho-corasick has no vector search, and its automaton is ten times slower.

use foldhash::HashSet;

const QUARTET: usize = 4;
pub(super) const MIN_LENGTH: usize = 2 * QUARTET - 1;
/// Small enough that a table with one bit for each hash fits the L1 cache.
const HASH_BITS: u32 = 17;
const BUCKETS: usize = 4096;
/// How many quartets are tested in one go, with one bit of a `u64` for each.
const RUN: usize = 64;

/// Text that is common in tests. Its quartets are avoided, as they would hit every few lines.
const EVERYDAY: &str = "  %x = tail call noundef void @llvm.load store align label declare function: \
    nounwind vector mask.nxv bounds round -----";

pub(super) struct Sieve {
    literals: Vec<Vec<u8>>,
    /// A bit for the hash of each quartet.
    is_known: Box<[u32; 1 << HASH_BITS >> 5]>,
    /// Sorted by bucket.
    clues: Vec<Clue>,
    /// Where each bucket starts in `clues`, followed by the length of `clues`.
    buckets: Vec<u32>,
}

/// A quartet of a literal, with enough about the literal to reject most false hits quickly.
struct Clue {
    quartet: u32,
    /// The quartet's offset in the literal.
    at: u32,
    first_quartet: u32,
    literal: u32,
    /// The caller's number for the literal.
    number: u32,
}

impl Sieve {
    /// Each literal comes with the index that `mark` sets when it finds the literal.
    pub fn new(numbered: Vec<(Vec<u8>, usize)>) -> Self {
        let (mut is_known, mut clues) = (Box::new([0; _]), Vec::new());
        let everyday: HashSet<&[u8; QUARTET]> = EVERYDAY.as_bytes().array_windows().collect();
        for ((literal, number), index) in numbered.iter().zip(0..) {
            for remainder in 0..QUARTET {
                let choices = literal.array_windows().zip(0..).skip(remainder).step_by(QUARTET);
                // Names share their starts, such as `@llvm.`, so the last uncommon quartet is the
                // most selective.
                let (bytes, at) = choices
                    .max_by_key(|(bytes, _)| !everyday.contains(bytes))
                    .expect("a literal has the least length");
                let (quartet, number) = (u32::from_le_bytes(*bytes), *number as u32);
                is_known[hash(quartet) / 32] |= 1 << (hash(quartet) % 32);
                let first_quartet = quartet_at(literal, 0).unwrap_or_default();
                clues.push(Clue { quartet, at, first_quartet, literal: index, number });
            }
        }
        let bucket_of = |clue: &Clue| hash(clue.quartet) % BUCKETS;
        clues.sort_unstable_by_key(bucket_of);
        let mut buckets = vec![0; BUCKETS + 1];
        clues.iter().for_each(|clue| buckets[bucket_of(clue) + 1] += 1);
        (0..BUCKETS).for_each(|bucket| buckets[bucket + 1] += buckets[bucket]);
        let literals = numbered.into_iter().map(|(literal, _)| literal).collect();
        Self { literals, is_known, clues, buckets }
    }

    /// Sets `found` at the number of each literal in `text`.
    pub fn mark(&self, text: &[u8], found: &mut [bool]) {
        // A run is tested without branches, since each hit would cause a misprediction.
        for (run, start) in text.as_chunks().0.chunks(RUN).zip((0..).step_by(RUN * QUARTET)) {
            let mut alarms = run.iter().rev().fold(0u64, |alarms, bytes| {
                let hash = hash(u32::from_le_bytes(*bytes));
                alarms << 1 | u64::from(self.is_known[hash / 32] >> (hash % 32) & 1)
            });
            while alarms != 0 {
                let index = alarms.trailing_zeros() as usize;
                self.verify(u32::from_le_bytes(run[index]), text, start + index * QUARTET, found);
                alarms &= alarms - 1;
            }
        }
    }

    fn verify(&self, quartet: u32, text: &[u8], offset: usize, found: &mut [bool]) {
        let bucket = hash(quartet) % BUCKETS;
        for clue in &self.clues[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize] {
            let (start, found) =
                (offset.wrapping_sub(clue.at as usize), &mut found[clue.number as usize]);
            if (clue.quartet == quartet)
                & (quartet_at(text, start) == Some(clue.first_quartet))
                & !*found
            {
                *found = text[start..].starts_with(&self.literals[clue.literal as usize]);
            }
        }
    }
}

fn quartet_at(text: &[u8], offset: usize) -> Option<u32> {
    text.get(offset..)?.first_chunk().copied().map(u32::from_le_bytes)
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
