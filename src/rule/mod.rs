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

/// The part of a built-in rule that is written in Rust, since patterns cannot express it.
#[derive(Debug)]
pub struct Native {
    /// The rule runs only on tests that hold one of these; with none, on all.
    pub needles: &'static [&'static str],
    pub run: fn(&mut Draft),
}

#[derive(Debug, Default)]
pub struct Rule {
    pub id: Arc<str>,
    /// The file that the rule came from.
    pub origin: String,
    pub summary: String,
    pub doc: String,
    /// The first LLVM release that reads and prints what the rule writes.
    pub since: Option<u32>,
    pub safety: Safety,
    /// The rule makes all of its edits in a file, or none.
    pub atomic: bool,
    /// A report shows a file's findings with the same message as one.
    pub fold: bool,
    /// The rule skips files below an `Inputs` folder.
    pub tests_only: bool,
    /// The rule skips files below a `lit.local.cfg` that contains this text.
    pub unless_lit_config_has: Option<String>,
    /// The ids of rules that must run before this one, if they are selected.
    pub after: Vec<String>,
    pub params: BTreeMap<String, Parameter>,
    pub examples: Vec<Example>,
    /// Text that occurs only in the new syntax. A round-trip test whose CHECK lines expect it is
    /// testing LLVM's auto-upgrade, and so keeps its old code.
    pub new_form: Vec<String>,
    /// The release being upgraded to still prints old input in the old form.
    pub prints_old_form: bool,
    /// The last release that reads the old form in code. Later ones reject or ignore it.
    pub old_form_read_until: Option<u32>,
    /// Releases from this one on read the new form, though they may not print it yet.
    pub new_form_read_from: Option<u32>,
    old_form_printed_until: Option<u32>,
    targets: Vec<Target>,
    /// The value of each parameter.
    arguments: Params,
    /// A warning that comes with a rule id is shown only if no rule has that id.
    warnings: Vec<(Option<String>, RuleError)>,
    steps: Vec<Step>,
    needles: Needles,
}

impl Rule {
    /// Is the rule part of `--to N`?
    pub fn is_upgrade(&self) -> bool {
        self.safety == Safety::Exact && self.since.is_some()
    }

    /// The rule matches nothing in a test that has none of these literals.
    pub fn needles(&self) -> &Needles {
        &self.needles
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Runs the rule on `test`. `is_named` says that the user named this file itself. A step is
    /// skipped if `is_concerned` is false for its index.
    pub fn propose<'t>(
        &'t self,
        test: &'t Test<'t>,
        is_named: bool,
        is_concerned: impl Fn(usize) -> bool,
    ) -> Proposal {
        // Finding a test's targets can take a search, so the cheaper test of its languages comes
        // first.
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

    /// Warnings about parts of the rule that load but cannot do what they seem to say. `exists`
    /// tells whether an id in `after` names a rule.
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
