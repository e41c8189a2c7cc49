//! The languages and regions that a rewrite reads. It is compiled once for each dialect among them.

use crate::rule::model::{Rewrite, RuleFile};
use crate::syntax::{Language, Region, Scope};

const DEFAULT_REGIONS: &[Region] = &[Region::Code, Region::Check];

/// What a rewrite reads if neither it nor its rule names a language.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// IR and MIR.
    Usual,
    /// All that a one-off rule reads.
    Wide,
}

pub(super) struct Reading {
    pub scope: Scope,
    /// Nobody asked for this language, so a pattern that is invalid in it just finds nothing there.
    pub is_optional: bool,
    pub needs_named_file: bool,
}

impl Reach {
    pub fn readings(self, file: &RuleFile, keys: &Rewrite) -> Vec<Reading> {
        let regions =
            keys.regions.as_deref().or(file.regions.as_deref()).unwrap_or(DEFAULT_REGIONS);
        let languages = if keys.languages.is_empty() { &file.languages } else { &keys.languages };
        let required = |scope| Reading { scope, is_optional: false, needs_named_file: false };
        match (languages.is_empty(), self) {
            (false, _) => Scope::each(languages.iter().copied().collect(), regions)
                .into_iter()
                .map(required)
                .collect(),
            (true, Self::Usual) => vec![required(Scope::of(None, regions))],
            (true, Self::Wide) => wide(regions, keys.regex.is_some()),
        }
    }
}

fn wide(regions: &[Region], is_regex: bool) -> Vec<Reading> {
    let mut in_tests = Scope::each_default(regions);
    // A regex is the same in every dialect, so one search serves them all.
    if is_regex {
        in_tests = Vec::from_iter(in_tests.into_iter().reduce(Scope::or));
    }
    let in_source = |region: &Region| !matches!(region, Region::Check | Region::Run);
    let source_regions: Vec<Region> = regions.iter().copied().filter(in_source).collect();
    let sources = Language::ALL.into_iter().filter(|language| language.is_source());
    let in_sources = sources.map(|language| (Scope::of(Some(language), &source_regions), true));
    let all = in_tests.into_iter().map(|scope| (scope, false)).chain(in_sources);
    all.map(|(scope, needs_named_file)| Reading { scope, is_optional: true, needs_named_file })
        .collect()
}
