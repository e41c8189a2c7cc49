//! Turns the text of a rule file into a rule.

use std::borrow::Cow;
use std::sync::Arc;

use regex::bytes::Regex;

use super::error::Fault;
use super::pattern::{self, Pattern};
use super::rewrite::Rewrite;
use super::run_rewrite::RunRewrite;
use super::schema::{RuleFile, Text, Version};
use super::search::Pass;
use super::table::{Table, Tables};
use super::template::Template;
use super::{Native, Params, Rule, RuleError};
use crate::syntax::{Dialect, Language, Languages, Region, Scope};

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
            Fault::at(error.span().map_or(0, |span| span.start), error.message())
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
            examples: take(&mut file.examples),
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
            let language = keys.language.or(file.language).unwrap_or(Language::Ir);
            let regions =
                keys.regions.as_deref().or(file.regions.as_deref()).unwrap_or(DEFAULT_REGIONS);
            compiler.dialect = language.dialect();
            let scope = Scope::new(Languages::only(language), language.dialect(), regions);
            rewrites.push(Rewrite::compile(keys, rewrite.span().start, scope, &compiler)?);
        }
        compiler.dialect = file.language.unwrap_or(Language::Ir).dialect();
        let run_rewrites =
            file.run_rewrites.iter().map(|keys| RunRewrite::compile(keys, &compiler));
        let rule = Rule {
            targets: file.targets,
            native: self.native,
            arguments: compiler.params.clone(),
            passes: Pass::by_dialect(rewrites),
            run_rewrites: run_rewrites.collect::<Result<_, _>>()?,
            ..description
        };
        Ok(rule.with_needles())
    }
}

/// Compiles the strings of one rule, and places their faults in its file.
pub(super) struct Compiler<'f> {
    pub file: &'f str,
    pub params: Params,
    pub tables: Tables,
    pub dialect: Dialect,
}

impl Compiler<'_> {
    pub fn pattern(&self, text: &Text) -> Result<Pattern, Fault> {
        self.with_text(text, str::to_owned, |source| {
            Pattern::parse(source, self.dialect, &self.tables)
        })
    }

    /// `holes` names what the template may refer to.
    pub fn template(&self, text: &Text, holes: &[String]) -> Result<Template, Fault> {
        self.with_text(text, str::to_owned, |source| {
            Template::parse(source, self.dialect, holes, &self.tables)
        })
    }

    /// A regex that may match anywhere.
    pub fn regex(&self, text: &Text) -> Result<Regex, Fault> {
        self.with_text(text, regex::escape, pattern::regex)
    }

    pub fn lazy_regex(&self, text: &Text) -> Result<pattern::LazyRegex, Fault> {
        self.with_text(text, regex::escape, pattern::LazyRegex::new)
    }

    /// A regex that must match a whole name.
    pub fn name(&self, text: &Text) -> Result<pattern::Name, Fault> {
        self.with_text(text, regex::escape, pattern::Name::new)
    }

    pub fn hole(&self, name: &Text, holes: &[String]) -> Result<usize, Fault> {
        self.with_text(name, str::to_owned, |name| pattern::slot_of(name, holes, 0))
    }

    pub fn with_text<T>(
        &self,
        text: &Text,
        escape: fn(&str) -> String,
        compile: impl FnOnce(&str) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let substitute = |source: String, (name, value): (&String, &String)| {
            source.replace(&format!("${{{name}}}"), &escape(value))
        };
        let source = self.params.iter().fold(text.get_ref().clone(), substitute);
        compile(&source).map_err(|fault| fault.within(self.file, text))
    }
}
