//! What one rule did to a text.

use crate::edit::Change;

#[derive(Clone, Debug)]
pub struct Stage {
    /// The index in the engine's rules.
    pub rule: usize,
    /// One for each site, in the offsets of the text that the rule read. No two edits overlap.
    pub changes: Vec<Change>,
}
