//! Every rule that can be named: those in the binary, and those that a user adds.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{ir, lint};
use crate::rule::{Params, Rule, RuleError, RuleSource};

/// The LLVM releases that `--to` can aim at.
pub const RELEASES: RangeInclusive<u32> = 15..=22;

/// The lowest N for which `--to N` runs `rule`.
pub fn first_upgrade(rule: &Rule) -> Option<u32> {
    rule.since.filter(|_| rule.is_upgrade()).map(|since| since.max(*RELEASES.start()))
}

macro_rules! rules {
    ($($id:literal $(=> $native:path)?,)*) => {
        [$(RuleSource {
            $(native: Some(&$native),)?
            ..RuleSource::new(
                $id,
                concat!("rules/", $id, ".toml"),
                include_str!(concat!("../../rules/", $id, ".toml")),
            )
        }),*]
    };
}

fn built_in() -> impl IntoIterator<Item = RuleSource> {
    rules! {
        "amdgpu-kernel",
        "asm-spellings",
        "broken-run-line" => lint::broken_run_line::RULE,
        "callbr-labels" => ir::callbr::RULE,
        "captures-none" => ir::captures::RULE,
        "coro-end" => ir::coro_end::RULE,
        "dead-flags",
        "dead-negative-check" => lint::dead_negative_check::RULE,
        "debug-records" => ir::debug_records::RULE,
        "drop-intrinsic-declarations" => ir::intrinsic_declarations::RULE,
        "drop-noop-casts" => ir::noop_casts::RULE,
        "drop-verify-machineinstrs",
        "element-types" => ir::element_types::RULE,
        "explicit-load-type",
        "function-variant",
        "inlinable-literal16",
        "inrange-bytes" => ir::inrange::RULE,
        "instcombine-no-fixpoint" => super::passes::NO_FIXPOINT,
        "intrinsic-names",
        "lifetime-markers" => ir::lifetime_markers::RULE,
        "march-to-mtriple",
        "masked-alignment" => ir::masked_alignment::RULE,
        "memory-effects" => ir::memory_effects::RULE,
        "mir-spellings",
        "missing-asserts" => lint::missing_asserts::RULE,
        "missing-filecheck" => lint::missing_filecheck::RULE,
        "misspelled-directive" => lint::misspelled_directive::RULE,
        "mmx-type",
        "nvptx-int32-type",
        "opaque-pointers" => ir::opaque_pointers::RULE,
        "passes-15" => super::passes::TO_15,
        "passes-16" => super::passes::TO_16,
        "passes-19" => super::passes::TO_19,
        "passes-22" => super::passes::TO_22,
        "printer-spellings",
        "ptx-kernel" => ir::ptx_kernel::RULE,
        "ptx-spellings",
        "removed-syntax",
        "renamed-flags",
        "shuffle-mask-poison",
        "splat-constants",
        "temporary-folder" => super::temporary_folder::RULE,
        "trip-count-types" => ir::trip_counts::RULE,
        "twin-run-line" => lint::twin_run_line::RULE,
        "typed-attributes",
        "undef-to-poison",
        "undef-value",
        "unknown-prefix" => lint::unknown_prefix::RULE,
        "unused-prefixes" => super::unused_prefixes::RULE,
    }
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
        Self(built_in().into_iter().map(|source| (source.id.clone(), source)).collect())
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
        self.sources()
            .filter_map(|source| source.load_if(&Params::new(), &is_wanted).transpose())
            .collect()
    }

    /// Every upgrade rule up to LLVM `to`, release by release, so that one step equals several.
    pub fn upgrade(&self, to: u32) -> Result<Vec<Rule>, UpgradeError> {
        if !RELEASES.contains(&to) {
            return Err(UpgradeError::UnknownRelease(to));
        }
        let mut rules = self.select(|rule| rule.is_upgrade() && rule.since <= Some(to))?;
        rules.sort_by_key(|rule| rule.since);
        Ok(super::in_declared_order(rules.into_iter().map(|rule| rule.up_to(to)).collect())?)
    }
}
