//! What one rule did to a text.

use std::borrow::Cow;

use super::Outcome;
use crate::edit::{Delta, PackedChanges};

#[derive(Clone, Debug)]
pub struct Stage {
    /// The index in the engine's rules.
    pub rule: usize,
    /// One for each site, in the offsets of the text that the rule read. No two edits overlap.
    pub changes: PackedChanges,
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

/// The current text, while the stages are applied again to the original one by one.
pub(super) struct Replay<'o> {
    pub text: Cow<'o, [u8]>,
    /// From the original to `text`.
    pub earlier: Delta,
}

impl<'o> Replay<'o> {
    pub fn new(original: &'o [u8]) -> Self {
        Self { text: Cow::Borrowed(original), earlier: Delta::default() }
    }

    /// The text after `stage`, and the delta that leads there.
    pub fn next(&self, stage: &Stage) -> (Vec<u8>, Delta) {
        stage.changes.apply_in(Vec::new(), &self.text)
    }

    pub fn advance(&mut self, (text, delta): (Vec<u8>, Delta)) {
        self.text = text.into();
        self.earlier =
            if self.earlier.swaps().is_empty() { delta } else { self.earlier.then(&delta) };
    }
}

impl Outcome {
    /// Applies the stages to `original` again, and calls `visit` for each.
    pub fn replay(&self, original: &[u8], mut visit: impl FnMut(Replayed)) {
        let mut replay = Replay::new(original);
        for stage in &self.stages {
            let (after, delta) = replay.next(stage);
            let Replay { text: before, earlier } = &replay;
            visit(Replayed { stage, before, after: &after, delta: &delta, earlier });
            replay.advance((after, delta));
        }
    }
}
