//! The keys of a rule file.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::{Params, Safety};
use crate::syntax::{Language, Region, Target};

pub(super) type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RuleFile {
    pub summary: String,
    #[serde(default)]
    pub doc: String,
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub language: Option<Language>,
    #[serde(rename = "in")]
    pub regions: Option<Vec<Region>>,
    #[serde(default)]
    pub targets: Vec<Target>,
    #[serde(default)]
    pub safety: Safety,
    pub since: Option<u32>,
    #[serde(default)]
    pub after: Vec<String>,
    #[serde(default)]
    pub atomic: bool,
    #[serde(default)]
    pub fold: bool,
    #[serde(default)]
    pub tests_only: bool,
    pub unless_lit_config_has: Option<String>,
    #[serde(default)]
    pub new_form: Vec<String>,
    pub old_form_printed_until: Option<u32>,
    #[serde(default)]
    pub params: BTreeMap<String, Spanned<Parameter>>,
    #[serde(default)]
    pub tables: BTreeMap<String, BTreeMap<String, String>>,
    #[serde(default, rename = "rewrite")]
    pub rewrites: Vec<Spanned<Rewrite>>,
    #[serde(default, rename = "run")]
    pub run_rewrites: Vec<Spanned<RunRewrite>>,
    #[serde(default, rename = "example")]
    pub examples: Vec<Example>,
}

/// Read first and alone, so that a file from a later release is refused for its version and not for a new key.
#[derive(Deserialize)]
pub(super) struct Version {
    pub format: Option<Spanned<u32>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub help: String,
    pub default: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    /// Where the file leaves it out, a name that fits the rule's language.
    #[serde(default)]
    pub path: String,
    pub before: String,
    /// None: the text must not change.
    pub after: Option<String>,
    /// Whether the rule must name a site, as a note or as left for a person.
    #[serde(default)]
    pub reported: bool,
    /// Values for the rule's parameters.
    #[serde(default)]
    pub set: Params,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rewrite {
    #[serde(rename = "match")]
    pub pattern: Option<Text>,
    pub regex: Option<Text>,
    pub with: Option<Text>,
    #[serde(default)]
    pub choose: Vec<Choice>,
    #[serde(default)]
    pub delete_line: bool,
    pub fragments: Option<bool>,
    pub literals: Option<Vec<String>>,
    pub since: Option<u32>,
    pub language: Option<Language>,
    #[serde(rename = "in")]
    pub regions: Option<Vec<Region>>,
    #[serde(default)]
    pub when: Vec<Spanned<Condition>>,
    #[serde(default)]
    pub unless: Vec<Spanned<Condition>>,
    pub because: Option<Text>,
    pub todo: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Choice {
    pub with: Text,
    #[serde(default)]
    pub when: Vec<Spanned<Condition>>,
    #[serde(default)]
    pub unless: Vec<Spanned<Condition>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RunRewrite {
    pub tool: Option<Text>,
    pub flag: Option<Text>,
    pub value: Option<Text>,
    pub rename: Option<Text>,
    pub set: Option<Text>,
    #[serde(default)]
    pub replace: BTreeMap<String, String>,
    pub add: Option<Text>,
    pub since: Option<u32>,
    #[serde(default)]
    pub remove: bool,
    #[serde(default)]
    pub when: Vec<Spanned<Condition>>,
    #[serde(default)]
    pub unless: Vec<Spanned<Condition>>,
    pub because: Option<Text>,
    pub todo: Option<Text>,
}

/// All the questions that one table asks must hold.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Condition {
    pub inside: Option<Text>,
    pub directly_inside: Option<Text>,
    pub opcode: Option<Text>,
    pub argument: Option<isize>,
    pub preceded_by: Option<Text>,
    pub followed_by: Option<Text>,
    pub statement_has: Option<Text>,
    pub signature_has: Option<Text>,
    pub body_has: Option<Text>,
    pub of: Option<Text>,
    pub file_has: Option<Text>,
    pub file_matches: Option<Text>,
    pub checks_have: Option<Text>,
    pub function: Option<Text>,
    pub case: Option<Text>,
    #[serde(rename = "if")]
    pub if_: Option<Text>,
    pub hole: Option<Text>,
    pub matches: Option<Text>,
    pub defined: Option<Text>,
    pub called: Option<Text>,
    pub address_taken: Option<Text>,
    pub path: Option<Text>,
    pub target: Option<Target>,
    pub region: Option<Region>,
    pub negative: Option<bool>,
    pub tool: Option<Text>,
    pub flag: Option<Text>,
    pub must_fail: Option<bool>,
    #[serde(default)]
    pub any_of: Vec<Spanned<Condition>>,
    #[serde(default)]
    pub none_of: Vec<Spanned<Condition>>,
    pub because: Option<Text>,
    pub todo: Option<Text>,
}
