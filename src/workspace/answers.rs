//! Keeps the decisions of a review for the run that writes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::edit::Proposal;
use crate::files::Input;
use crate::rule::Rule;

/// What a person decided. Without a review, every change is taken.
#[derive(Default)]
pub struct Answers {
    pub is_reviewed: bool,
    pub by_file: HashMap<PathBuf, HashMap<Arc<str>, Proposal>>,
    /// The rules that were taken or skipped for all remaining files.
    pub by_rule: HashMap<Arc<str>, bool>,
}

impl Answers {
    /// A review callback that replays the decisions for `input`.
    pub fn reviewer(&self, input: &Input) -> impl FnMut(&Rule, &[u8], &mut Proposal) {
        move |rule, _, proposal| {
            if let Some(decided) = self.by_file.get(&input.path).and_then(|file| file.get(&rule.id))
            {
                proposal.clone_from(decided);
            } else if self.is_reviewed && self.by_rule.get(&rule.id) != Some(&true) {
                proposal.changes.clear();
            }
        }
    }
}
