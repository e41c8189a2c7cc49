//! What one rule did to a text.

use crate::edit::{Change, Edit};

#[derive(Clone, Debug)]
pub struct Stage {
    /// The index in the engine's rules.
    pub rule: usize,
    /// One for each site, in the offsets of the text that the rule read. No two edits overlap.
    pub changes: Vec<Change>,
}

impl Stage {
    /// In the order of the text.
    pub fn edits(&self) -> Vec<&Edit> {
        in_order(&self.changes)
    }
}

/// Insertions at one offset stay in the order in which they were made.
pub(super) fn in_order(changes: &[Change]) -> Vec<&Edit> {
    let mut edits = Vec::with_capacity(changes.len());
    edits.extend(changes.iter().flat_map(|change| &change.edits));
    edits.sort_by_key(|edit: &&Edit| edit.span);
    edits
}
