//! `[[rewrite]]`. A sweep is the rewrites that go over a test together: all patterns of one dialect, or one regex.

mod near_miss;
mod regex_search;
mod renamed;
mod rewrite;
mod search;

use rewrite::Finder;
pub(super) use rewrite::Rewrite;

use super::Draft;
use crate::syntax::{Needles, Scope};

#[derive(Debug)]
pub(in crate::rule) struct Sweep {
    /// Never empty.
    rewrites: Vec<Rewrite>,
    pub needles: Needles,
    /// Admits all that any of the rewrites does.
    pub scope: Scope,
    pub needs_named_file: bool,
}

impl Sweep {
    /// The patterns come first.
    pub fn all_for(rewrites: Vec<Rewrite>) -> Vec<Sweep> {
        let (regexes, patterns): (Vec<_>, Vec<_>) =
            rewrites.into_iter().partition(|rewrite| rewrite.pattern().is_none());
        let mut groups: Vec<Vec<Rewrite>> = Vec::new();
        for rewrite in patterns {
            match groups.iter_mut().find(|group| group[0].scope.dialect == rewrite.scope.dialect) {
                Some(group) => group.push(rewrite),
                None => groups.push(vec![rewrite]),
            }
        }
        groups.extend(regexes.into_iter().map(|regex| vec![regex]));
        groups.into_iter().filter_map(Self::new).collect()
    }

    fn new(rewrites: Vec<Rewrite>) -> Option<Self> {
        Some(Self {
            scope: rewrites.iter().map(|rewrite| rewrite.scope).reduce(Scope::or)?,
            needles: Needles::union(rewrites.iter().map(|rewrite| &rewrite.needles)),
            needs_named_file: rewrites[0].needs_named_file,
            rewrites,
        })
    }

    /// Without the rewrites that need a release after `release`.
    pub fn up_to(mut self, release: u32) -> Option<Self> {
        self.rewrites.retain(|rewrite| rewrite.since <= Some(release));
        Self::new(self.rewrites)
    }

    pub fn run(&self, draft: &mut Draft) {
        let (test, first) = (draft.test, &self.rewrites[0]);
        if !test.may_hold(self.scope) {
            return;
        }
        match &first.finder {
            Finder::Pattern(_) => test.read(self.scope, &self.needles, |passage| {
                search::run(&self.rewrites, passage, draft);
            }),
            Finder::Regex(regex, groups) if first.guards.may_hold_in(test) => {
                regex_search::run(first, regex, groups, draft);
            }
            Finder::Regex(..) => {}
        }
    }
}
