//! Turns the model of a rule into a rule that can run.

mod call;
mod compiler;
mod one_off;
mod reach;
mod source;

use std::mem::take;

use foldhash::HashSet;

pub(super) use compiler::Compiler;
pub use one_off::{OneOff, Search};
use reach::Reach;
pub use source::RuleSource;

use super::command::{CommandSweep, PrefixRewrite, RunRewrite};
use super::error::Fault;
use super::model::{self, Params, Placed, RuleFile, Section};
use super::pattern::Context;
use super::text::{Rewrite, Sweep};
use super::{Native, Rule, RuleError, Step};
use crate::syntax::Language;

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
    /// The rule is known to load, and to need no warning.
    is_known_good: bool,
}

impl<'l> Loader<'l> {
    fn without_file(id: &'l str) -> Self {
        Self { id, origin: "", text: "", native: None, reach: Reach::Usual, is_known_good: false }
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
        self.compile(rule, file, given).map_err(|fault| self.locate(fault))
    }

    fn locate(&self, fault: Fault) -> RuleError {
        fault.locate(if self.origin.is_empty() { self.id } else { self.origin }, self.text)
    }

    fn compile(&self, rule: Rule, mut file: RuleFile, given: &Params) -> Result<Rule, Fault> {
        if self.native.is_none() && file.sections().next().is_none() {
            return Err(Fault::at(
                0,
                "a rule needs at least one `[[rewrite]]`, `[[call]]`, `[[run]]` or `[[prefix]]`",
            ));
        }
        let params = arguments(&file, given)?;
        let mut context = Context::new(&mut file, params);
        context.is_known_good = self.is_known_good;
        let mut compiler = Compiler { file: self.text, context, warnings: Default::default() };
        if !self.is_known_good {
            warn_of_idle_rewrites(&file, &compiler);
        }

        let mut rewrites = Vec::new();
        for (index, keys) in file.rewrites.iter().enumerate() {
            rewrites.extend(self.rewrites(&file, keys, Section::Rewrite(index), &mut compiler)?);
        }
        for (index, call) in file.calls.iter().enumerate() {
            for keys in call::rewrites(call)? {
                rewrites.extend(self.rewrites(
                    &file,
                    &keys,
                    Section::Call(index),
                    &mut compiler,
                )?);
            }
        }
        compiler.context.dialect = file.first_language().dialect();
        let runs = file
            .run_rewrites
            .iter()
            .zip(0..)
            .map(|(keys, index)| RunRewrite::compile(keys, index, &compiler));
        let commands = CommandSweep::new(runs.collect::<Result<_, _>>()?);
        let prefixes = file
            .prefixes
            .iter()
            .zip(0..)
            .map(|(keys, index)| PrefixRewrite::compile(keys, index, &compiler));
        let steps = Step::all_for(
            self.native,
            Sweep::all_for(rewrites),
            commands,
            prefixes.collect::<Result<_, _>>()?,
        );

        let mut warnings: Vec<_> =
            compiler.warnings.take().into_iter().map(|fault| (None, self.locate(fault))).collect();
        warnings.dedup();
        for id in file.after.iter().filter(|_| !self.is_known_good) {
            let fault = Fault::at(0, format!("`after` names `{}`, and no rule has that id", **id));
            warnings.push((Some(id.to_string()), self.locate(fault.within(self.text, id))));
        }
        let rule =
            Rule { targets: file.targets, arguments: compiler.context.params, warnings, ..rule };
        Ok(rule.with_steps(steps))
    }

    /// One for each dialect that it reads. A one-off has to be valid in only one of those that nobody named.
    fn rewrites(
        &self,
        file: &RuleFile,
        keys: &Placed<model::Rewrite>,
        section: Section,
        compiler: &mut Compiler,
    ) -> Result<Vec<Rewrite>, Fault> {
        let (mut rewrites, mut first_fault) = (Vec::new(), None);
        for reading in self.reach.readings(file, keys) {
            compiler.context.dialect = reading.scope.dialect;
            match Rewrite::compile(keys, section, reading.scope, compiler) {
                Ok(mut rewrite) => {
                    rewrite.needs_named_file = reading.needs_named_file;
                    rewrites.push(rewrite);
                }
                Err(fault) if reading.is_optional => first_fault = first_fault.or(Some(fault)),
                Err(fault) => return Err(fault),
            }
        }
        match first_fault.filter(|_| rewrites.iter().all(|rewrite| rewrite.needs_named_file)) {
            Some(fault) => Err(fault),
            None => Ok(rewrites),
        }
    }
}

/// An earlier rewrite that has the same pattern and no condition takes every site.
fn warn_of_idle_rewrites(file: &RuleFile, compiler: &Compiler) {
    let mut taken = HashSet::default();
    for keys in &file.rewrites {
        let Some(text) = keys.pattern.as_ref().or(keys.regex.as_ref()) else { continue };
        let regions = keys.regions.iter().flatten().map(|region| *region as u8).collect::<Vec<_>>();
        let sites = (
            text.as_str(),
            keys.regex.is_some(),
            &keys.languages,
            regions,
            keys.fragments,
            &keys.literals,
        );
        if taken.contains(&sites) {
            compiler.warn(text, 0, "an earlier rewrite takes every site of this one");
        } else if keys.when.is_empty() && keys.unless.is_empty() && keys.since.is_none() {
            taken.insert(sites);
        }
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
