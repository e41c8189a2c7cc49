//! Compiles the strings of one rule, and places their faults in its file.

use std::cell::RefCell;

use regex::bytes::Regex;

use crate::rule::error::Fault;
use crate::rule::model::Text;
use crate::rule::pattern::{self, Context, Holes, LazyRegex, Name, Pattern};
use crate::rule::template::{Expression, Template};

pub(in crate::rule) struct Compiler<'f> {
    pub file: &'f str,
    pub context: Context,
    /// About what loads, and can never do what it seems to say.
    pub warnings: RefCell<Vec<Fault>>,
}

impl Compiler<'_> {
    pub fn pattern(&self, text: &Text) -> Result<Pattern, Fault> {
        self.pattern_within(text, &Holes::default())
    }

    /// For a condition of the rewrite that has `holes`.
    pub fn pattern_within(&self, text: &Text, holes: &Holes) -> Result<Pattern, Fault> {
        let pattern = self.with_text(text, str::to_owned, |source| {
            Pattern::parse(source, &self.context, holes)
        })?;
        for name in pattern.holes.iter().filter(|name| holes.has(name)) {
            if let Some(at) = text
                .find(&format!("${{{name}"))
                .filter(|at| text[at + 2 + name.len()..].starts_with('}'))
            {
                self.warn(text, at, format!("`${{{name}}}` takes any token here; for what the match's hole holds, write `${{={name}}}`"));
            }
        }
        Ok(pattern)
    }

    pub fn template(&self, text: &Text, holes: &Holes) -> Result<Template, Fault> {
        for (at, _) in text.match_indices("$${") {
            if let Some((name, _)) =
                text[at + 3..].split_once('}').filter(|(name, _)| holes.has(name))
            {
                self.warn(text, at, format!("`$${{{name}}}` writes the text `${{{name}}}`; for a `$` and the hole, write `${{$}}${{{name}}}`"));
            }
        }
        self.with_text(text, str::to_owned, |source| Template::parse(source, &self.context, holes))
    }

    pub fn optional_template(
        &self,
        text: &Option<Text>,
        holes: &Holes,
    ) -> Result<Option<Template>, Fault> {
        text.as_ref().map(|text| self.template(text, holes)).transpose()
    }

    /// The same for a regex, of whose groups `$1` is no spelling: in assembly it is a constant.
    pub fn regex_template(&self, text: &Text, groups: &Holes) -> Result<Template, Fault> {
        match text.find("$1").filter(|_| groups.has("1") && !text.contains("${")) {
            Some(at) => {
                let advice =
                    "write `${1}` for the group; for the text `$1`, make the groups `(?:...)`";
                Err(Fault::at(at, advice).within(self.file, text))
            }
            None => self.template(text, groups),
        }
    }

    pub fn expression(&self, text: &Text, holes: &Holes) -> Result<Expression, Fault> {
        self.with_text(text, str::to_owned, |source| {
            Expression::parse(source, &self.context, holes)
        })
    }

    /// A regex that may match anywhere.
    pub fn regex(&self, text: &Text) -> Result<Regex, Fault> {
        self.with_text(text, regex::escape, pattern::regex)
    }

    pub fn lazy_regex(&self, text: &Text) -> Result<LazyRegex, Fault> {
        self.with_text(text, regex::escape, |source| self.context.regex(source))
    }

    /// A regex that must match a whole name.
    pub fn name(&self, text: &Text) -> Result<Name, Fault> {
        self.with_text(text, regex::escape, |source| self.context.name(source))
    }

    pub fn optional_name(&self, text: &Option<Text>) -> Result<Option<Name>, Fault> {
        text.as_ref().map(|text| self.name(text)).transpose()
    }

    /// The same for the name of a flag, which may be written with its dashes.
    pub fn flag(&self, text: &Text) -> Result<Name, Fault> {
        self.with_text(text, regex::escape, |source| {
            self.context.name(source.trim_start_matches('-'))
        })
    }

    pub fn hole(&self, name: &Text, holes: &Holes) -> Result<usize, Fault> {
        self.with_text(name, str::to_owned, |name| holes.slot(name, 0))
    }

    /// `offset` is within `text`.
    pub fn warn(&self, text: &Text, offset: usize, message: impl Into<String>) {
        self.warnings.borrow_mut().push(Fault::at(offset, message).within(self.file, text));
    }

    pub fn with_text<T>(
        &self,
        text: &Text,
        escape: fn(&str) -> String,
        compile: impl FnOnce(&str) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        compile(&self.context.with_params(text, escape))
            .map_err(|fault| fault.within(self.file, text))
    }
}
