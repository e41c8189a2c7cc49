//! What the text of a pattern or template can refer to.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;

use super::{LazyRegex, Name, Pattern, Table};
use crate::rule::error::Fault;
use crate::rule::model::{Params, RuleFile};
use crate::syntax::Dialect;

/// What all the strings of one rule share.
pub(in crate::rule) struct Context {
    pub dialect: Dialect,
    /// The rule is known to load, so its regexes need not be parsed until they are used.
    pub is_known_good: bool,
    pub params: Params,
    pub tables: BTreeMap<String, Arc<Table>>,
    /// The `[patterns]` of the rule. Each has a `)` appended, so that it parses like the `a | b)`
    /// of a hole.
    pub(super) patterns: BTreeMap<String, String>,
    /// A regex that a rule repeats is parsed and compiled once.
    names: RefCell<HashMap<String, Name>>,
}

impl Context {
    /// Takes the tables out of `file`.
    pub fn new(file: &mut RuleFile, params: Params) -> Self {
        let tables = std::mem::take(&mut file.tables).into_iter();
        let mut context = Self {
            dialect: Dialect::Ir,
            is_known_good: false,
            params,
            tables: tables.map(|(name, entries)| (name, Arc::new(Table::new(entries)))).collect(),
            patterns: BTreeMap::new(),
            names: RefCell::default(),
        };
        for (name, text) in &file.patterns {
            context.patterns.insert(name.clone(), context.with_params(text, str::to_owned) + ")");
        }
        context
    }

    /// `text` with the value of each parameter in the place of its `${name}`.
    pub fn with_params(&self, text: &str, escape: fn(&str) -> String) -> String {
        self.params.iter().fold(text.to_owned(), |text, (name, value)| {
            text.replace(&format!("${{{name}}}"), &escape(value))
        })
    }

    pub fn regex(&self, source: &str) -> Result<LazyRegex, Fault> {
        if self.is_known_good { Ok(LazyRegex::known_good(source)) } else { LazyRegex::new(source) }
    }

    pub fn name(&self, regex: &str) -> Result<Name, Fault> {
        if let Some(known) = self.names.borrow().get(regex) {
            return Ok(known.clone());
        }
        let name = Name::new(regex, self)?;
        self.names.borrow_mut().insert(regex.to_owned(), name.clone());
        Ok(name)
    }
}

/// The holes of one rewrite, each numbered by its slot: first those of its match, then those that
/// its conditions bind.
#[derive(Default)]
pub(in crate::rule) struct Holes {
    /// Empty for a hole without a name.
    names: Vec<String>,
    /// The slots that hold part of a token.
    parts: Vec<usize>,
    of_match: usize,
    /// One more than the last slot that something refers to.
    needed: Cell<usize>,
}

impl Holes {
    pub fn of_pattern(pattern: &Pattern) -> Self {
        Self { parts: pattern.parts.clone(), ..Self::of_words(pattern.holes.clone()) }
    }

    /// For holes that hold text, and not tokens.
    pub fn of_words(names: Vec<String>) -> Self {
        let count = names.len();
        Self { names, parts: (0..count).collect(), of_match: count, needed: Cell::new(count) }
    }

    pub fn is_part(&self, slot: usize) -> bool {
        self.parts.contains(&slot)
    }

    /// The slot of the hole `name`, which is written at `offset`.
    pub fn slot(&self, name: &str, offset: usize) -> Result<usize, Fault> {
        let slot = self.position(name).ok_or_else(|| {
            let named = self.names.iter().filter(|hole| !hole.is_empty());
            let known = named.map(|hole| format!("`{hole}`")).join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            Fault::at(offset, format!("unknown hole `{name}`; the pattern has {known}"))
        })?;
        self.needed.set(self.needed.get().max(slot + 1));
        Ok(slot)
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// The slot for a hole of a condition's pattern. None if the hole has no name, or if the match
    /// has a hole of that name.
    pub fn bind(&mut self, name: &str, is_part: bool) -> Option<usize> {
        match self.position(name) {
            Some(slot) => (slot >= self.of_match).then_some(slot),
            None if name.is_empty() => None,
            None => {
                self.parts.extend(is_part.then_some(self.names.len()));
                self.names.push(name.to_owned());
                Some(self.names.len() - 1)
            }
        }
    }

    /// How many slots a site needs. Nothing so far refers to the later ones.
    pub fn needed(&self) -> usize {
        self.needed.get()
    }

    /// Has anything referred to a hole that a condition binds?
    pub fn are_bound_ones_needed(&self) -> bool {
        self.needed() > self.of_match
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|hole| hole == name && !name.is_empty())
    }
}
