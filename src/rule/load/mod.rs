//! Turns the model of a rule into a rule that can run.

mod compiler;
mod one_off;
mod reach;
mod source;

use std::mem::take;
use std::sync::Arc;

pub(super) use compiler::Compiler;
pub use one_off::{OneOff, Search};
use reach::Reach;
pub use source::RuleSource;

use super::command::{CommandSweep, RunRewrite};
use super::error::Fault;
use super::model::{Params, RuleFile};
use super::pattern::Table;
use super::text::{Rewrite, Sweep};
use super::{Native, Rule, RuleError, Step};
use crate::syntax::{Dialect, Language};

impl RuleFile {
    /// The rule, with the defaults of its parameters.
    pub fn compile(&self, id: &str) -> Result<Rule, RuleError> {
        Loader::without_file(id).load(self.clone(), &Params::new())
    }

    fn first_language(&self) -> Language {
        self.languages.first().copied().unwrap_or(Language::Ir)
    }
}

struct Loader<'l> {
    id: &'l str,
    origin: &'l str,
    /// Of the file that the model was read from.
    text: &'l str,
    native: Option<&'static Native>,
    reach: Reach,
}

impl<'l> Loader<'l> {
    fn without_file(id: &'l str) -> Self {
        Self { id, origin: "", text: "", native: None, reach: Reach::Usual }
    }

    fn load(&self, mut file: RuleFile, params: &Params) -> Result<Rule, RuleError> {
        self.complete(self.take_description(&mut file), file, params)
    }

    fn take_description(&self, file: &mut RuleFile) -> Rule {
        let mut examples = take(&mut file.examples);
        for example in &mut examples {
            example.reported |= !example.reports.is_empty();
            if example.path.is_empty() {
                example.path = format!("example.{}", file.first_language().extension());
            }
        }
        let params = file.params.iter().map(|(name, about)| (name.clone(), (**about).clone()));
        Rule {
            id: self.id.into(),
            origin: self.origin.to_owned(),
            params: params.collect(),
            summary: take(&mut file.summary),
            doc: take(&mut file.doc),
            since: file.since,
            safety: file.safety,
            atomic: file.atomic,
            fold: file.fold,
            tests_only: file.tests_only,
            unless_lit_config_has: file.unless_lit_config_has.take(),
            after: file.after.iter().map(|id| id.to_string()).collect(),
            examples,
            new_form: take(&mut file.new_form),
            old_form_printed_until: file.old_form_printed_until,
            old_form_read_until: file.old_form_read_until,
            new_form_read_from: file.new_form_read_from,
            ..Rule::default()
        }
    }

    fn complete(&self, rule: Rule, file: RuleFile, given: &Params) -> Result<Rule, RuleError> {
        let origin = if self.origin.is_empty() { self.id } else { self.origin };
        self.compile(rule, file, given).map_err(|fault| fault.locate(origin, self.text))
    }

    fn compile(&self, rule: Rule, mut file: RuleFile, given: &Params) -> Result<Rule, Fault> {
        if self.native.is_none() && file.rewrites.is_empty() && file.run_rewrites.is_empty() {
            return Err(Fault::at(0, "a rule needs at least one `[[rewrite]]` or `[[run]]`"));
        }
        let tables = take(&mut file.tables).into_iter();
        let tables = tables.map(|(name, entries)| (name, Arc::new(Table::new(entries)))).collect();
        let params = arguments(&file, given)?;
        let mut compiler = Compiler { file: self.text, params, tables, dialect: Dialect::Ir };

        let mut rewrites = Vec::new();
        for (number, keys) in file.rewrites.iter().enumerate() {
            for reading in self.reach.readings(&file, keys) {
                compiler.dialect = reading.scope.dialect;
                match Rewrite::compile(keys, number, reading.scope, &compiler) {
                    Ok(mut rewrite) => {
                        rewrite.needs_named_file = reading.needs_named_file;
                        rewrites.push(rewrite);
                    }
                    Err(_) if reading.is_optional => {}
                    Err(fault) => return Err(fault),
                }
            }
        }
        compiler.dialect = file.first_language().dialect();
        let run_rewrites =
            file.run_rewrites.iter().map(|keys| RunRewrite::compile(keys, &compiler));
        let commands = CommandSweep::new(run_rewrites.collect::<Result<_, _>>()?);
        let rule = Rule { targets: file.targets, arguments: compiler.params, ..rule };
        Ok(rule.with_steps(Step::all_for(self.native, Sweep::all_for(rewrites), commands)))
    }
}

/// The value of each of the file's parameters.
fn arguments(file: &RuleFile, given: &Params) -> Result<Params, Fault> {
    let values = file.params.iter().map(|(name, about)| {
        let missing =
            || Fault::at(about.offset(), format!("give `--set {name}=VALUE`: {}", about.help));
        Ok((name.clone(), given.get(name).or(about.default.as_ref()).ok_or_else(missing)?.clone()))
    });
    values.collect()
}
