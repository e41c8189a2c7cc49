//! What searches with one pattern in one passage have found out, so that none does the work again.

use foldhash::HashMap;

/// Enough for most statements, so that a memo seldom has to grow.
const USUAL_WORDS: usize = 32;

/// A state is a fork of the program, a token index and a `Fit`.
#[derive(Default)]
pub(in crate::rule) struct Memo {
    /// Later searches will use the memo too, so it is worth keeping the states that led to a match.
    pub(super) is_shared: bool,
    /// The states that failed, and those that the running search has not left yet.
    pub(super) tried: Bits,
    /// The states that led to a match, each with the token at which that match last passed its
    /// fork.
    pub(super) good: HashMap<usize, usize>,
}

impl Memo {
    pub fn shared() -> Self {
        Self { is_shared: true, ..Self::default() }
    }
}

#[derive(Default)]
pub(super) struct Bits(Vec<u64>);

impl Bits {
    pub fn has(&self, bit: usize) -> bool {
        self.0.get(bit / 64).is_some_and(|word| word & 1 << (bit % 64) != 0)
    }

    pub fn set(&mut self, bit: usize, value: bool) {
        if self.0.len() <= bit / 64 {
            self.0.resize((bit / 64 + 1).max(USUAL_WORDS), 0);
        }
        self.0[bit / 64] = self.0[bit / 64] & !(1 << (bit % 64)) | u64::from(value) << (bit % 64);
    }
}
