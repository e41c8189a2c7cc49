//! Every rule that can be named: those in the binary, and those that a user adds.

use std::collections::BTreeMap;

use super::{RELEASES, Releases};
use crate::rule::{Params, Rule, RuleError, RuleSource};

/// The lowest N for which `--to N` runs `rule`.
pub fn first_upgrade(rule: &Rule) -> Option<u32> {
    rule.since.filter(|_| rule.is_upgrade()).map(|since| since.max(*RELEASES.start()))
}

/// The id and the text of each file in `rules/`, which `build.rs` lists.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

fn built_in() -> impl Iterator<Item = RuleSource> {
    FILES.iter().map(|&(id, text)| RuleSource {
        native: super::native(id),
        ..RuleSource::new(id, format!("rules/{id}.toml"), text)
    })
}

#[derive(Debug, thiserror::Error)]
pub enum UpgradeError {
    #[error("cannot upgrade to LLVM {0}: the releases are {first} to {last}", first = RELEASES.start(), last = RELEASES.end())]
    UnknownRelease(u32),
    #[error(transparent)]
    BadRule(#[from] RuleError),
}

pub struct Catalogue(BTreeMap<String, RuleSource>);

impl Catalogue {
    pub fn built_in() -> Self {
        Self(built_in().map(|source| (source.id.clone(), source)).collect())
    }

    /// A user's rule takes the place of a built-in one with the same id.
    pub fn add(&mut self, source: RuleSource) {
        self.0.insert(source.id.clone(), source);
    }

    /// Sorted by id.
    pub fn sources(&self) -> impl Iterator<Item = &RuleSource> {
        self.0.values()
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn source(&self, id: &str) -> Option<&RuleSource> {
        self.0.get(id)
    }

    pub fn load(&self, id: &str, params: &Params) -> Option<Result<Rule, RuleError>> {
        self.source(id).map(|source| source.load(params))
    }

    /// The rules whose descriptions `is_wanted` accepts, by id.
    pub fn select(&self, is_wanted: impl Fn(&Rule) -> bool) -> Result<Vec<Rule>, RuleError> {
        self.select_with(&Params::new(), is_wanted)
    }

    fn select_with(
        &self,
        params: &Params,
        is_wanted: impl Fn(&Rule) -> bool,
    ) -> Result<Vec<Rule>, RuleError> {
        self.sources().filter_map(|source| source.load_if(params, &is_wanted).transpose()).collect()
    }

    /// Every upgrade rule up to LLVM `to`, oldest first, so that one upgrade equals several in a row.
    pub fn upgrade(&self, to: u32) -> Result<Vec<Rule>, UpgradeError> {
        self.upgrade_with(to, &Params::new())
    }

    /// The rules of `--to`. A parameter named `release` gets the release that its rule aims at.
    pub fn upgrade_to(&self, to: Releases, params: &Params) -> Result<Upgrade, UpgradeError> {
        let (mut rules, mut ahead) = (self.upgrade_with(to.low, params)?, Vec::new());
        if to.low < to.high {
            ahead = self.upgrade_with(to.high, params)?;
            // A later rule can run too if the oldest release already reads the form that it writes.
            let serves_all = |rule: &Rule| {
                rule.since > Some(to.low)
                    && rule.new_form_read_from.is_some_and(|from| from <= to.low)
            };
            rules.extend(ahead.extract_if(.., |rule| serves_all(rule)));
            rules.extend(self.load(BOTH_SPELLINGS, params).transpose()?);
        }
        Ok(Upgrade { rules, ahead })
    }

    fn upgrade_with(&self, to: u32, params: &Params) -> Result<Vec<Rule>, UpgradeError> {
        if !RELEASES.contains(&to) {
            return Err(UpgradeError::UnknownRelease(to));
        }
        let mut params = params.clone();
        params.insert("release".to_owned(), to.to_string());
        let mut rules =
            self.select_with(&params, |rule| rule.is_upgrade() && rule.since <= Some(to))?;
        rules.sort_by_key(|rule| rule.since);
        Ok(super::in_declared_order(rules.into_iter().map(|rule| rule.up_to(to)).collect())?)
    }
}

/// The id of the rule that makes CHECK lines accept the spellings of a range of releases.
pub const BOTH_SPELLINGS: &str = "both-spellings";

/// The id of the rule that removes the spellings of older releases again.
pub const DROP_OLD_SPELLINGS: &str = "drop-old-spellings";

pub struct Upgrade {
    /// The rules that change the tests.
    pub rules: Vec<Rule>,
    /// For a range, the upgrade to its last release. It tells what CHECK lines also have to accept.
    pub ahead: Vec<Rule>,
}
