//! Makes tests pass on several releases at once. `both-spellings` and `drop-old-spellings` have to
//! run a whole upgrade to learn what to do, so the engine makes their proposals.

mod alternatives;
mod narrow;
mod widen;

use std::borrow::Cow;

use super::{Engine, Outcome, Purpose, Refusal, Source};
use crate::builtin::{BOTH_SPELLINGS, Catalogue, DROP_OLD_SPELLINGS};
use crate::edit::{Delta, Proposal, Span};
use crate::rule::Rule;
use crate::syntax::Test;
use crate::syntax::filecheck::Check;

impl Engine {
    /// None unless `rule` is one of the two range rules. `so_far` is the outcome of the earlier
    /// rules.
    pub(super) fn propose_for_range(
        &self,
        rule: &Rule,
        source: Source,
        test: &Test,
        so_far: &Outcome,
    ) -> Option<Result<Proposal, Refusal>> {
        let upgrader = |engine| Upgrader { engine, source };
        let has_upgrade = || self.rules.iter().any(Rule::is_upgrade);
        Some(match &*rule.id {
            BOTH_SPELLINGS => self
                .ahead(rule)
                .and_then(|ahead| widen::propose(&upgrader(ahead), rule, test, so_far)),
            DROP_OLD_SPELLINGS if has_upgrade() => narrow::propose(&upgrader(self), test),
            DROP_OLD_SPELLINGS => {
                self.ahead(rule).and_then(|ahead| narrow::propose(&upgrader(ahead), test))
            }
            _ => return None,
        })
    }

    /// The engine from `looking_ahead`, or else the built-in upgrade to the release that `rule`
    /// names.
    fn ahead(&self, rule: &Rule) -> Result<&Engine, Refusal> {
        let load = || {
            let release = rule.argument("release").parse().unwrap_or_default();
            let rules =
                Catalogue::built_in().upgrade(release).map_err(|error| error.to_string())?;
            Ok(Box::new(Engine::new(rules).in_project(self.project.clone())))
        };
        let refusal = |message: &String| Refusal {
            offset: None,
            message: message.clone(),
            is_conflict: false,
        };
        self.ahead.get_or_init(load).as_deref().map_err(refusal)
    }
}

struct Upgrader<'u> {
    engine: &'u Engine,
    source: Source<'u>,
}

impl Upgrader<'_> {
    fn upgrade(&self, text: &[u8], purpose: Purpose) -> Result<Outcome, Refusal> {
        self.engine.run(Source { text, ..self.source }, purpose, &mut |_, _, _| {})
    }
}

/// A version of the test's text, with the delta that leads to it from the test.
struct Version<'v> {
    text: Cow<'v, [u8]>,
    delta: Delta,
}

impl Version<'_> {
    /// What the pattern of `check` has become. None if its line is gone, or is several now.
    fn pattern_of(&self, check: &Check, test: &Test) -> Option<&[u8]> {
        // Widen the span by a byte on each side, to include text inserted at either end of the
        // pattern.
        let has_end = check.pattern.end < test.text.len();
        let wide = self
            .delta
            .to_new(Span::new(check.pattern.start - 1, check.pattern.end + usize::from(has_end)));
        let end = if has_end { wide.end.checked_sub(1)? } else { self.text.len() };
        let pattern = self.text.get(wide.start + 1..end)?;
        // The upgrade may have quoted an `--implicit-check-not` for the shell.
        let pattern = match pattern {
            [b'\'', inside @ .., b'\''] if check.is_implicit() => inside,
            _ => pattern,
        };
        let name = &self.text[self.delta.to_new(check.name).range()];
        let is_there = *name == test.text[check.name] && !pattern.trim_ascii().is_empty();
        (is_there && !pattern.contains(&b'\n')).then_some(pattern)
    }
}

/// The test's directives, and the patterns of `--implicit-check-not`.
fn all_checks<'t>(test: &'t Test) -> impl Iterator<Item = Check<'t>> {
    test.checks().chain(test.prefixes().implicit_checks())
}
