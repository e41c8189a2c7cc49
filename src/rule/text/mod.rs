//! `[[rewrite]]`. A sweep is the rewrites that go over a test together: all patterns of one
//! dialect, or one regex.

mod attributes;
mod checks;
mod effects;
mod index;
mod miss;
mod regex_search;
mod rewrite;
mod search;

use std::sync::OnceLock;

pub(super) use checks::Mirrors;
use index::Index;
use rewrite::Finder;
pub(super) use rewrite::Rewrite;

use super::Draft;
use super::explain::Miss;
use super::model::Section;
use crate::edit::Span;
use crate::syntax::{Needles, Passage, Scope, Test};

/// Up to this many rewrites, trying each at every token is quicker than an index.
const FEW_REWRITES: usize = 12;

#[derive(Debug)]
pub(in crate::rule) struct Sweep {
    /// Never empty.
    rewrites: Vec<Rewrite>,
    pub needles: Needles,
    /// Admits all that any of the rewrites does.
    pub scope: Scope,
    pub needs_named_file: bool,
    index: OnceLock<Option<Index>>,
}

impl Sweep {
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
            index: OnceLock::new(),
            rewrites,
        })
    }

    /// Without the rewrites that need a release after `release`.
    pub fn up_to(mut self, release: u32) -> Option<Self> {
        self.rewrites.retain(|rewrite| rewrite.since <= Some(release));
        Self::new(self.rewrites)
    }

    pub fn repeats(&self) -> bool {
        self.rewrites.iter().any(|rewrite| rewrite.repeats)
    }

    pub fn misses<'t>(&self, test: &'t Test<'t>, line: Span) -> Vec<(Section, Miss)> {
        self.rewrites.iter().map(|rewrite| (rewrite.section, rewrite.miss(test, line))).collect()
    }

    fn search<'t>(&self, passage: &Passage<'t>, draft: &mut Draft<'t>) {
        let are_many = self.rewrites.len() > FEW_REWRITES;
        match are_many
            .then(|| self.index.get_or_init(|| Index::of(&self.rewrites)).as_ref())
            .flatten()
        {
            Some(index) => {
                let concerned = index.concerned_by(passage.bytes_of(passage.all()));
                search::run(concerned.iter().map(|&at| &self.rewrites[at]), passage, draft);
            }
            None => search::run(self.rewrites.iter(), passage, draft),
        }
    }

    pub fn run(&self, draft: &mut Draft) {
        let (test, first) = (draft.test, &self.rewrites[0]);
        if !test.may_hold(self.scope) {
            return;
        }
        match &first.finder {
            Finder::Pattern(_) => {
                test.read(self.scope, &self.needles, |passage| self.search(passage, draft))
            }
            Finder::Regex(regex, groups) if first.guards.may_hold_in(test) => {
                regex_search::run(first, regex, groups, draft);
            }
            Finder::Regex(..) => {}
        }
    }
}
