//! The rewrites that go over a test together: all patterns of one dialect, or one regex.

use super::rewrite::{Finder, Rewrite};
use super::{Draft, regex_search, search};
use crate::syntax::{Needles, Scope};

#[derive(Debug)]
pub(super) struct Pass {
    /// Never empty.
    rewrites: Vec<Rewrite>,
    pub needles: Needles,
    /// Admits all that any of the rewrites does.
    pub scope: Scope,
    pub needs_named_file: bool,
}

impl Pass {
    /// The patterns come first.
    pub fn all_for(rewrites: Vec<Rewrite>) -> Vec<Pass> {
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
            rewrites,
            needs_named_file: false,
        })
    }

    /// Without the rewrites that need a release after `release`.
    pub fn up_to(mut self, release: u32) -> Option<Self> {
        self.rewrites.retain(|rewrite| rewrite.since <= Some(release));
        Self::new(self.rewrites)
    }

    pub fn for_named_files(self) -> Self {
        Self { needs_named_file: true, ..self }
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
