//! Compiles the strings of one rule, and places their faults in its file.

use regex::bytes::Regex;

use crate::rule::Params;
use crate::rule::error::Fault;
use crate::rule::model::Text;
use crate::rule::pattern::Tables;
use crate::rule::pattern::{self, Pattern};
use crate::rule::template::Template;
use crate::syntax::Dialect;

pub(in crate::rule) struct Compiler<'f> {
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

    /// The same for a regex, of whose groups `$1` is no spelling: in assembly it is a constant.
    pub fn regex_template(&self, text: &Text, groups: &[String]) -> Result<Template, Fault> {
        let source = text.as_str();
        match source.find("$1").filter(|_| groups.len() > 1 && !source.contains("${")) {
            Some(at) => {
                let advice =
                    "write `${1}` for the group; for the text `$1`, make the groups `(?:...)`";
                Err(Fault::at(at, advice).within(self.file, text))
            }
            None => self.template(text, groups),
        }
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

    /// The same for the name of a flag, which may be written with its dashes.
    pub fn flag(&self, text: &Text) -> Result<pattern::Name, Fault> {
        self.with_text(text, regex::escape, |source| {
            pattern::Name::new(source.trim_start_matches('-'))
        })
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
        let source = self.params.iter().fold(text.to_string(), substitute);
        compile(&source).map_err(|fault| fault.within(self.file, text))
    }
}
