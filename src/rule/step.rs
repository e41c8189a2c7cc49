//! A part of a rule with literals of its own, so that the prefilter can skip it separately.

use super::command::{CommandSweep, PrefixRewrite, rename_prefixes};
use super::explain::Miss;
use super::model::Section;
use super::text::Sweep;
use super::{Draft, Native};
use crate::edit::Span;
use crate::syntax::{Languages, Needles, Region, Test};

#[derive(Debug)]
pub struct Step(Work);

#[derive(Debug)]
enum Work {
    Native(&'static Native, Needles),
    Text(Sweep),
    Commands(CommandSweep),
    Prefixes(Vec<PrefixRewrite>, Needles),
}

impl Step {
    pub(super) fn all_for(
        native: Option<&'static Native>,
        sweeps: Vec<Sweep>,
        commands: Option<CommandSweep>,
        prefixes: Vec<PrefixRewrite>,
    ) -> Vec<Self> {
        let native = native.map(|native| Work::Native(native, Needles::new(native.needles)));
        let text = sweeps.into_iter().map(Work::Text);
        let prefixes =
            (!prefixes.is_empty()).then(|| Work::Prefixes(prefixes, Needles::new(["RUN:"])));
        native
            .into_iter()
            .chain(text)
            .chain(commands.map(Work::Commands))
            .chain(prefixes)
            .map(Self)
            .collect()
    }

    /// The step matches nothing in a test that has none of these literals.
    pub fn needles(&self) -> &Needles {
        match &self.0 {
            Work::Native(_, needles) | Work::Prefixes(_, needles) => needles,
            Work::Text(sweep) => &sweep.needles,
            Work::Commands(sweep) => &sweep.needles,
        }
    }

    /// Does the step read no IR, so that it skips most tests by their language without a search?
    pub fn is_narrow(&self) -> bool {
        matches!(&self.0, Work::Text(sweep) if !sweep.scope.source.meets(Languages::IR))
    }

    /// False if the test has no text in the step's languages.
    pub(super) fn may_hold_in(&self, test: &Test) -> bool {
        !matches!(&self.0, Work::Text(sweep) if !test.may_hold(sweep.scope))
    }

    pub(super) fn is_native(&self) -> bool {
        matches!(self.0, Work::Native(..))
    }

    pub(super) fn repeats(&self) -> bool {
        matches!(&self.0, Work::Text(sweep) if sweep.repeats())
    }

    /// Could the step rename a prefix in a RUN line without renaming its directives?
    pub(super) fn may_edit_prefixes(&self) -> bool {
        match &self.0 {
            Work::Text(sweep) => sweep.scope.reads(Region::Run),
            Work::Commands(_) => true,
            Work::Native(..) | Work::Prefixes(..) => false,
        }
    }

    /// For each of its sections, why it would match nothing on `line`.
    pub(super) fn misses<'t>(&self, test: &'t Test<'t>, line: Span) -> Vec<(Section, Miss)> {
        match &self.0 {
            Work::Native(..) => Vec::new(),
            Work::Text(sweep) => sweep.misses(test, line),
            Work::Commands(sweep) => sweep.misses(test, line),
            Work::Prefixes(all, _) => {
                let why = "matches no prefix that this line is the first to enable";
                all.iter().map(|one| (one.section, Miss::Differs(why.to_owned()))).collect()
            }
        }
    }

    /// Without the rewrites that need a release after `release`.
    pub(super) fn up_to(self, release: u32) -> Option<Self> {
        Some(Self(match self.0 {
            Work::Text(sweep) => Work::Text(sweep.up_to(release)?),
            Work::Commands(sweep) => Work::Commands(sweep.up_to(release)?),
            other @ (Work::Native(..) | Work::Prefixes(..)) => other,
        }))
    }

    pub(super) fn run(&self, draft: &mut Draft, is_named: bool) {
        match &self.0 {
            Work::Native(native, _) => (native.run)(draft),
            Work::Text(sweep) if sweep.needs_named_file && !is_named => {}
            Work::Text(sweep) => sweep.run(draft),
            Work::Commands(sweep) => sweep.run(draft),
            Work::Prefixes(rewrites, _) => rename_prefixes(rewrites, draft),
        }
    }
}
