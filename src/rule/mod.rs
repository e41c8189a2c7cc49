//! What a rule is, how it is read from TOML, and how it turns a test into a proposal.

mod condition;
mod draft;
mod error;
mod file;
mod guard;
mod one_off;
mod pattern;
mod regex_search;
mod rewrite;
mod run_rewrite;
mod schema;
mod search;
mod table;
mod template;
mod writer;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

pub use draft::{CommandEdit, Draft};
pub use error::RuleError;
pub use file::RuleSource;
pub use one_off::{OneOff, Search};
pub use schema::{Example, Parameter};

use crate::edit::Proposal;
use crate::syntax::{Needles, Target, Test};

/// Values for rules' parameters, by name.
pub type Params = BTreeMap<String, String>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Safety {
    /// The same program in a new spelling.
    Exact,
    #[default]
    ChangesMeaning,
}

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
    old_form_printed_until: Option<u32>,
    targets: Vec<Target>,
    native: Option<&'static Native>,
    /// The value of each parameter.
    arguments: Params,
    passes: Vec<search::Pass>,
    run_rewrites: Vec<run_rewrite::RunRewrite>,
    flag_starts: Needles,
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

    /// `is_named` says that the user named this very file.
    pub fn propose<'t>(&'t self, test: &'t Test<'t>, is_named: bool) -> Proposal {
        if !self.targets.is_empty() && condition::is_for(test, &self.targets) != Some(true) {
            return Proposal::default();
        }
        let mut draft = Draft::new(self, test);
        if let Some(native) = self.native {
            (native.run)(&mut draft);
        }
        for pass in self.passes.iter().filter(|pass| is_named || !pass.needs_named_file) {
            pass.run(&mut draft);
        }
        run_rewrite::run(&self.run_rewrites, &self.flag_starts, &mut draft);
        draft.finish()
    }

    /// Without the rewrites that need a release after `release`.
    pub fn up_to(mut self, release: u32) -> Self {
        self.passes = self.passes.into_iter().flat_map(|pass| pass.up_to(release)).collect();
        self.prints_old_form = Some(release) <= self.old_form_printed_until;
        self.run_rewrites.retain(|rewrite| rewrite.since <= Some(release));
        self.with_needles()
    }

    fn with_needles(mut self) -> Self {
        let native = self.native.map(|native| Needles::new(native.needles));
        let passes = self.passes.iter().map(|pass| &pass.needles);
        let flags = run_rewrite::needles(&self.run_rewrites);
        self.flag_starts = run_rewrite::flag_starts(&self.run_rewrites);
        self.needles = Needles::union(native.iter().chain(passes).chain(&flags));
        self
    }
}
