//! A part of a rule that has literals of its own, and so can be spared a test on its own.

use super::command::CommandSweep;
use super::text::Sweep;
use super::{Draft, Native};
use crate::syntax::{Languages, Needles};

#[derive(Debug)]
pub struct Step(Work);

#[derive(Debug)]
enum Work {
    Native(&'static Native, Needles),
    Text(Sweep),
    Commands(CommandSweep),
}

impl Step {
    pub(super) fn all_for(
        native: Option<&'static Native>,
        sweeps: Vec<Sweep>,
        commands: Option<CommandSweep>,
    ) -> Vec<Self> {
        let native = native.map(|native| Work::Native(native, Needles::new(native.needles)));
        let text = sweeps.into_iter().map(Work::Text);
        native.into_iter().chain(text).chain(commands.map(Work::Commands)).map(Self).collect()
    }

    /// A test without any of these is of no concern to the step.
    pub fn needles(&self) -> &Needles {
        match &self.0 {
            Work::Native(_, needles) => needles,
            Work::Text(sweep) => &sweep.needles,
            Work::Commands(sweep) => &sweep.needles,
        }
    }

    /// Does it turn most tests down for their language, before it searches them?
    pub fn is_narrow(&self) -> bool {
        matches!(&self.0, Work::Text(sweep) if !sweep.scope.source.meets(Languages::IR))
    }

    /// Without the rewrites that need a release after `release`.
    pub(super) fn up_to(self, release: u32) -> Option<Self> {
        Some(Self(match self.0 {
            Work::Text(sweep) => Work::Text(sweep.up_to(release)?),
            Work::Commands(sweep) => Work::Commands(sweep.up_to(release)?),
            native @ Work::Native(..) => native,
        }))
    }

    pub(super) fn run(&self, draft: &mut Draft, is_named: bool) {
        match &self.0 {
            Work::Native(native, _) => (native.run)(draft),
            Work::Text(sweep) if sweep.needs_named_file && !is_named => {}
            Work::Text(sweep) => sweep.run(draft),
            Work::Commands(sweep) => sweep.run(draft),
        }
    }
}
