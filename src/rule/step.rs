//! A part of a rule that has literals of its own, and so can be spared a test on its own.

use super::pass::Pass;
use super::run_pass::RunPass;
use super::{Draft, Native};
use crate::syntax::{Languages, Needles};

#[derive(Debug)]
pub struct Step(Work);

#[derive(Debug)]
enum Work {
    Native(&'static Native, Needles),
    Text(Pass),
    Commands(RunPass),
}

impl Step {
    pub(super) fn all_for(
        native: Option<&'static Native>,
        passes: Vec<Pass>,
        commands: Option<RunPass>,
    ) -> Vec<Self> {
        let native = native.map(|native| Work::Native(native, Needles::new(native.needles)));
        let text = passes.into_iter().map(Work::Text);
        native.into_iter().chain(text).chain(commands.map(Work::Commands)).map(Self).collect()
    }

    /// A test without any of these is of no concern to the step.
    pub fn needles(&self) -> &Needles {
        match &self.0 {
            Work::Native(_, needles) => needles,
            Work::Text(pass) => &pass.needles,
            Work::Commands(pass) => &pass.needles,
        }
    }

    /// Does it turn most tests down for their language, before it searches them?
    pub fn is_narrow(&self) -> bool {
        matches!(&self.0, Work::Text(pass) if !pass.scope.source.meets(Languages::IR))
    }

    /// Without the rewrites that need a release after `release`.
    pub(super) fn up_to(self, release: u32) -> Option<Self> {
        Some(Self(match self.0 {
            Work::Text(pass) => Work::Text(pass.up_to(release)?),
            Work::Commands(pass) => Work::Commands(pass.up_to(release)?),
            native @ Work::Native(..) => native,
        }))
    }

    pub(super) fn run(&self, draft: &mut Draft, is_named: bool) {
        match &self.0 {
            Work::Native(native, _) => (native.run)(draft),
            Work::Text(pass) if pass.needs_named_file && !is_named => {}
            Work::Text(pass) => pass.run(draft),
            Work::Commands(pass) => pass.run(draft),
        }
    }
}
