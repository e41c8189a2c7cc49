//! The languages and regions that a rewrite reads. It is compiled once for each dialect among them.

use crate::rule::model::{Rewrite, RuleFile};
use crate::syntax::{Language, Languages, Region, Scope};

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
        let mut scopes: Vec<Scope> = Vec::new();
        for scope in languages.iter().map(|language| Scope::of(Some(*language), regions)) {
            match scopes.iter_mut().find(|known| known.dialect == scope.dialect) {
                Some(known) => *known = known.or(scope),
                None => scopes.push(scope),
            }
        }
        match (scopes.is_empty(), self) {
            (false, _) => scopes.into_iter().map(Reading::required).collect(),
            (true, Self::Usual) => vec![Reading::required(Scope::of(None, regions))],
            (true, Self::Wide) => wide(regions),
        }
    }
}

impl Reading {
    fn required(scope: Scope) -> Self {
        Self { scope, is_optional: false, needs_named_file: false }
    }
}

fn wide(regions: &[Region]) -> Vec<Reading> {
    let mut scope = Scope::of(None, regions);
    scope.output = Languages::ALL;
    let in_source = |region: &Region| !matches!(region, Region::Check | Region::Run);
    let source_regions: Vec<Region> = regions.iter().copied().filter(in_source).collect();
    let named = [Language::Cpp, Language::TableGen].map(|language| Reading {
        scope: Scope::of(Some(language), &source_regions),
        is_optional: true,
        needs_named_file: true,
    });
    std::iter::once(Reading::required(scope)).chain(named).collect()
}
