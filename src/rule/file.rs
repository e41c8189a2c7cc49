//! Turns the text of a rule file into a rule.

use std::borrow::Cow;
use std::sync::Arc;

use super::compiler::Compiler;
use super::error::{Fault, explain_toml};
use super::pass::Pass;
use super::rewrite::Rewrite;
use super::run_pass::RunPass;
use super::run_rewrite::RunRewrite;
use super::schema::{RuleFile, Version};
use super::table::Table;
use super::{Native, Params, Rule, RuleError, Step};
use crate::syntax::{Dialect, Language, Region, Scope};

const FORMAT: u32 = 1;
pub(super) const DEFAULT_REGIONS: &[Region] = &[Region::Code, Region::Check];

/// A rule file that has not been parsed yet.
#[derive(Clone, Debug)]
pub struct RuleSource {
    pub id: String,
    /// What errors call the file.
    pub origin: String,
    pub text: Cow<'static, str>,
    pub native: Option<&'static Native>,
}

impl RuleSource {
    pub fn new(
        id: impl Into<String>,
        origin: impl Into<String>,
        text: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self { id: id.into(), origin: origin.into(), text: text.into(), native: None }
    }

    /// The rule, ready to run. Values in `params` that it has no parameter for are passed over.
    pub fn load(&self, params: &Params) -> Result<Rule, RuleError> {
        self.located(self.parse().and_then(|file| self.compile(file, params)))
    }

    /// The rule's documentation and examples alone: it needs no parameters and changes nothing.
    pub fn describe(&self) -> Result<Rule, RuleError> {
        self.located(self.parse().map(|mut file| self.take_description(&mut file)))
    }

    /// The rule, if `is_wanted` accepts its description. Nothing is compiled for one that is not.
    pub fn load_if(
        &self,
        params: &Params,
        is_wanted: impl Fn(&Rule) -> bool,
    ) -> Result<Option<Rule>, RuleError> {
        self.located(self.parse().and_then(|mut file| {
            let description = self.take_description(&mut file);
            is_wanted(&description).then(|| self.complete(description, file, params)).transpose()
        }))
    }

    fn located<T>(&self, result: Result<T, Fault>) -> Result<T, RuleError> {
        result.map_err(|fault| fault.locate(&self.origin, &self.text))
    }

    fn parse(&self) -> Result<RuleFile, Fault> {
        let fault = |error: toml::de::Error| {
            Fault::at(error.span().map_or(0, |span| span.start), explain_toml(&error))
        };
        let table = toml::de::DeTable::parse(&self.text).map_err(fault)?;
        let version =
            table.get_ref().contains_key("format").then(|| toml::from_str::<Version>(&self.text));
        match version.transpose().map_err(fault)?.and_then(|version| version.format) {
            Some(format) if *format.get_ref() != FORMAT => Err(Fault::at(
                format.span().start,
                format!(
                    "this llfix reads rule format {FORMAT}; format {} needs a later release",
                    format.get_ref()
                ),
            )),
            _ => {
                serde::Deserialize::deserialize(toml::de::Deserializer::from(table)).map_err(fault)
            }
        }
    }

    fn take_description(&self, file: &mut RuleFile) -> Rule {
        use std::mem::take;
        let mut examples = take(&mut file.examples);
        for example in examples.iter_mut().filter(|example| example.path.is_empty()) {
            example.path = format!("example.{}", file.language.unwrap_or(Language::Ir).extension());
        }
        Rule {
            id: self.id.as_str().into(),
            origin: self.origin.clone(),
            summary: take(&mut file.summary),
            doc: take(&mut file.doc),
            since: file.since,
            safety: file.safety,
            atomic: file.atomic,
            fold: file.fold,
            tests_only: file.tests_only,
            unless_lit_config_has: file.unless_lit_config_has.take(),
            after: take(&mut file.after),
            params: file
                .params
                .iter()
                .map(|(name, about)| (name.clone(), about.get_ref().clone()))
                .collect(),
            examples,
            new_form: take(&mut file.new_form),
            old_form_printed_until: file.old_form_printed_until,
            ..Rule::default()
        }
    }

    fn compile(&self, mut file: RuleFile, params: &Params) -> Result<Rule, Fault> {
        self.complete(self.take_description(&mut file), file, params)
    }

    fn complete(&self, description: Rule, file: RuleFile, given: &Params) -> Result<Rule, Fault> {
        if self.native.is_none() && file.rewrites.is_empty() && file.run_rewrites.is_empty() {
            return Err(Fault::at(0, "a rule needs at least one `[[rewrite]]` or `[[run]]`"));
        }
        let mut params = Params::new();
        for (name, about) in &file.params {
            let value = given.get(name).or(about.get_ref().default.as_ref()).ok_or_else(|| {
                Fault::at(
                    about.span().start,
                    format!("give `--set {name}=VALUE`: {}", about.get_ref().help),
                )
            })?;
            params.insert(name.clone(), value.clone());
        }
        let tables =
            file.tables.into_iter().map(|(name, entries)| (name, Arc::new(Table::new(entries))));
        let mut compiler =
            Compiler { file: &self.text, params, tables: tables.collect(), dialect: Dialect::Ir };

        let mut rewrites = Vec::new();
        for rewrite in &file.rewrites {
            let keys = rewrite.get_ref();
            let regions =
                keys.regions.as_deref().or(file.regions.as_deref()).unwrap_or(DEFAULT_REGIONS);
            let scope = Scope::of(keys.language.or(file.language), regions);
            compiler.dialect = scope.dialect;
            rewrites.push(Rewrite::compile(keys, rewrite.span().start, scope, &compiler)?);
        }
        compiler.dialect = file.language.unwrap_or(Language::Ir).dialect();
        let run_rewrites =
            file.run_rewrites.iter().map(|keys| RunRewrite::compile(keys, &compiler));
        let commands = RunPass::new(run_rewrites.collect::<Result<_, _>>()?);
        let rule = Rule { targets: file.targets, arguments: compiler.params, ..description };
        Ok(rule.with_steps(Step::all_for(self.native, Pass::all_for(rewrites), commands)))
    }
}
