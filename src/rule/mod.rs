//! What a rule is, how it is read from TOML, and how it turns a test into a proposal.

mod claims;
mod command;
mod condition;
mod draft;
mod error;
mod explain;
mod load;
pub mod model;
mod pattern;
#[cfg(test)]
mod promises;
mod repeat;
mod site;
mod step;
mod template;
mod text;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use command::CommandEdit;
pub use draft::Draft;
pub use error::{RuleError, explain_toml};
pub use load::{OneOff, RuleSource, Search};
pub use model::{Example, Parameter, Params, Safety};
pub use step::Step;

use crate::edit::Proposal;
use crate::syntax::{Needles, Target, Test};

/// The part of a built-in rule that patterns cannot say.
#[derive(Debug)]
pub struct Native {
    /// The rule runs only on tests that hold one of these; with none, on all.
    pub needles: &'static [&'static str],
    pub run: fn(&mut Draft),
}

#[derive(Debug, Default)]
pub struct Rule {
    pub id: Arc<str>,
    /// The file that it came from.
    pub origin: String,
    pub summary: String,
    pub doc: String,
    /// The first LLVM release that reads and prints what the rule writes.
    pub since: Option<u32>,
    pub safety: Safety,
    /// All of a module's edits, or none.
    pub atomic: bool,
    /// A report shows a file's findings with the same message as one.
    pub fold: bool,
    /// Files below an `Inputs` folder are none of its business.
    pub tests_only: bool,
    /// Nor are those below a `lit.local.cfg` that holds this text.
    pub unless_lit_config_has: Option<String>,
    /// Rules that run first when they run at all.
    pub after: Vec<String>,
    pub params: BTreeMap<String, Parameter>,
    pub examples: Vec<Example>,
    /// Text that only the new syntax has. It tells a test of LLVM's own upgrader.
    pub new_form: Vec<String>,
    /// The release that is aimed at prints old input in the old form.
    pub prints_old_form: bool,
    /// Later releases reject or ignore the old form in code.
    pub old_form_read_until: Option<u32>,
    /// Releases from this one on read the new form, though they may not print it yet.
    pub new_form_read_from: Option<u32>,
    old_form_printed_until: Option<u32>,
    targets: Vec<Target>,
    /// The value of each parameter.
    arguments: Params,
    /// One with an id holds only if no rule has that id.
    warnings: Vec<(Option<String>, RuleError)>,
    steps: Vec<Step>,
    needles: Needles,
}

impl Rule {
    /// Is it part of `--to N`?
    pub fn is_upgrade(&self) -> bool {
        self.safety == Safety::Exact && self.since.is_some()
    }

    /// A test without any of these is of no concern to the rule.
    pub fn needles(&self) -> &Needles {
        &self.needles
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// `is_named` says that the user named this very file. `is_concerned` is asked about each step
    /// by its index, and may spare the test those whose needles it lacks.
    pub fn propose<'t>(
        &'t self,
        test: &'t Test<'t>,
        is_named: bool,
        is_concerned: impl Fn(usize) -> bool,
    ) -> Proposal {
        // To learn a test's targets can take a search, so its languages are asked first.
        let may_hold = || self.steps.iter().any(|step| step.may_hold_in(test));
        if !(self.targets.is_empty() || may_hold() && self.is_for(test)) {
            return Proposal::default();
        }
        let (proposal, _) = Draft::new(self, test).run_steps(is_named, is_concerned);
        self.repeated(test, is_named, proposal)
    }

    /// The value of one of its parameters.
    pub fn argument(&self, name: &str) -> &str {
        &self.arguments[name]
    }

    /// About what loads, and can never do what it seems to say. `exists` is asked about each id in `after`.
    pub fn warnings(&self, exists: impl Fn(&str) -> bool) -> impl Iterator<Item = &RuleError> {
        let is_due = move |(id, _): &&(Option<String>, RuleError)| {
            id.as_deref().is_none_or(|id| !exists(id))
        };
        self.warnings.iter().filter(is_due).map(|(_, warning)| warning)
    }

    /// Without the rewrites that need a release after `release`.
    pub fn up_to(mut self, release: u32) -> Self {
        self.prints_old_form = Some(release) <= self.old_form_printed_until;
        let steps = self.steps.drain(..).filter_map(|step| step.up_to(release)).collect();
        self.with_steps(steps)
    }

    fn with_steps(self, steps: Vec<Step>) -> Self {
        Self { needles: Needles::union(steps.iter().map(Step::needles)), steps, ..self }
    }
}
