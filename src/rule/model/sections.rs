//! The sections of a rule file beside `[[rewrite]]`, and how to name any section.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Conditions, RuleFile, Text, is_default};

/// A section that changes or reports something, by its kind and its index among sections of that
/// kind. If two match the same site, the one that sorts first wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    Rewrite(usize),
    Call(usize),
    Run(usize),
    Prefix(usize),
}

impl fmt::Display for Section {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (name, index) = match self {
            Self::Rewrite(index) => ("rewrite", index),
            Self::Call(index) => ("call", index),
            Self::Run(index) => ("run", index),
            Self::Prefix(index) => ("prefix", index),
        };
        write!(out, "[[{name}]] {}", index + 1)
    }
}

impl RuleFile {
    /// Each section, with the offset at which it starts in its file.
    pub fn sections(&self) -> impl Iterator<Item = (Section, usize)> {
        let rewrites =
            self.rewrites.iter().zip(0..).map(|(one, at)| (Section::Rewrite(at), one.offset()));
        let calls = self.calls.iter().zip(0..).map(|(one, at)| (Section::Call(at), one.offset()));
        let runs =
            self.run_rewrites.iter().zip(0..).map(|(one, at)| (Section::Run(at), one.offset()));
        let prefixes =
            self.prefixes.iter().zip(0..).map(|(one, at)| (Section::Prefix(at), one.offset()));
        rewrites.chain(calls).chain(runs).chain(prefixes)
    }

    pub fn without(mut self, section: Section) -> Self {
        match section {
            Section::Rewrite(index) => drop(self.rewrites.remove(index)),
            Section::Call(index) => drop(self.calls.remove(index)),
            Section::Run(index) => drop(self.run_rewrites.remove(index)),
            Section::Prefix(index) => drop(self.prefixes.remove(index)),
        }
        self
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct RunRewrite {
    /// A comment that `to_toml` writes above the section. Parsing never fills it in.
    #[serde(skip)]
    pub comment: String,
    pub tool: Option<Text>,
    pub flag: Option<Text>,
    pub value: Option<Text>,
    pub rename: Option<Text>,
    pub set: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub replace: BTreeMap<String, String>,
    pub add: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub remove: bool,
    pub dashes: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub drop_value: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub merge: bool,
    pub add_pass: Option<Text>,
    pub before_pass: Option<Text>,
    pub after_pass: Option<Text>,
    pub since: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub when: Conditions,
    #[serde(skip_serializing_if = "is_default")]
    pub unless: Conditions,
    pub because: Option<Text>,
    pub todo: Option<Text>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct PrefixRewrite {
    /// A comment that `to_toml` writes above the section. Parsing never fills it in.
    #[serde(skip)]
    pub comment: String,
    pub name: Text,
    pub rename: Text,
    #[serde(skip_serializing_if = "is_default")]
    pub when: Conditions,
    #[serde(skip_serializing_if = "is_default")]
    pub unless: Conditions,
}

/// Operands count from 1.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Call {
    /// A comment that `to_toml` writes above the section. Parsing never fills it in.
    #[serde(skip)]
    pub comment: String,
    pub function: Text,
    pub operands: Option<usize>,
    pub rename: Option<Text>,
    pub insert: Option<Insertion>,
    pub remove: Option<usize>,
    #[serde(rename = "move")]
    pub move_: Option<Move>,
    pub since: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub when: Conditions,
    #[serde(skip_serializing_if = "is_default")]
    pub unless: Conditions,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Insertion {
    pub at: usize,
    pub operand: Text,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub from: usize,
    pub to: usize,
}
