//! What one rule did to a text.

use std::borrow::Cow;

use super::Outcome;
use crate::edit::{Change, Delta, in_order};

#[derive(Clone, Debug)]
pub struct Stage {
    /// The index in the engine's rules.
    pub rule: usize,
    /// One for each site, in the offsets of the text that the rule read. No two edits overlap.
    pub changes: Vec<Change>,
}

/// A stage with the texts around it.
pub struct Replayed<'r> {
    pub stage: &'r Stage,
    pub before: &'r [u8],
    pub after: &'r [u8],
    /// From `before` to `after`.
    pub delta: &'r Delta,
    /// From the original to `before`.
    pub earlier: &'r Delta,
}

impl Outcome {
    /// Makes the stages again from `original`, and shows each to `visit`.
    pub fn replay(&self, original: &[u8], mut visit: impl FnMut(Replayed)) {
        let (mut text, mut earlier) = (Cow::Borrowed(original), Delta::default());
        for stage in &self.stages {
            let (after, delta) = Delta::apply(&text, &in_order(&stage.changes));
            visit(Replayed {
                stage,
                before: &text,
                after: &after,
                delta: &delta,
                earlier: &earlier,
            });
            (text, earlier) = (after.into(), earlier.then(&delta));
        }
    }
}
