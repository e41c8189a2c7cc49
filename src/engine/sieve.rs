//! Tells which of hundreds of literals a text holds, while reading only every fourth offset.
//!
//! Wherever a literal of seven bytes stands, one of its four quartets starts at a multiple of four.
//! For so many literals, aho-corasick has no vector search, and its automaton is ten times slower.

const QUARTET: usize = 4;
pub(super) const MIN_LENGTH: usize = 2 * QUARTET - 1;
const HASH_BITS: u32 = 15;

pub(super) struct Sieve {
    /// Each literal, with a number of the caller's.
    literals: Vec<(Vec<u8>, usize)>,
    /// By the hash of a quartet, one more than its index in `candidates`; zero for none.
    buckets: Box<[u16; 1 << HASH_BITS]>,
    /// Literals that have the quartet, each with where.
    candidates: Vec<Vec<(usize, usize)>>,
}

impl Sieve {
    pub fn new(literals: Vec<(Vec<u8>, usize)>) -> Self {
        let (mut buckets, mut candidates) = (Box::new([0; 1 << HASH_BITS]), Vec::new());
        for (index, (literal, _)) in literals.iter().enumerate() {
            // Names share their starts, such as `@llvm.`, so their ends tell more.
            let tail = literal.len() - MIN_LENGTH;
            for (at, quartet) in literal.array_windows().enumerate().skip(tail) {
                let bucket = &mut buckets[hash(*quartet)];
                if *bucket == 0 {
                    candidates.push(Vec::new());
                    *bucket = candidates.len() as u16;
                }
                candidates[usize::from(*bucket) - 1].push((index, at));
            }
        }
        Self { literals, buckets, candidates }
    }

    /// Sets `found` at the number of each literal in `text`.
    pub fn mark(&self, text: &[u8], found: &mut [bool]) {
        for (index, quartet) in text.as_chunks().0.iter().enumerate() {
            let Some(bucket) = self.buckets[hash(*quartet)].checked_sub(1) else { continue };
            for &(literal, at) in &self.candidates[usize::from(bucket)] {
                let (literal, number) = &self.literals[literal];
                let stands_here = || {
                    (index * QUARTET)
                        .checked_sub(at)
                        .is_some_and(|start| text[start..].starts_with(literal))
                };
                found[*number] = found[*number] || stands_here();
            }
        }
    }
}

fn hash(quartet: [u8; QUARTET]) -> usize {
    (u32::from_le_bytes(quartet).wrapping_mul(0x9E37_79B1) >> (u32::BITS - HASH_BITS)) as usize
}
