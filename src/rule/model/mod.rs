//! A rule as data: a field for each key of a rule file, which `docs/rule-language.md` explains.
//!
//! ```
//! use llfix::rules::model::{Rewrite, RuleFile};
//!
//! let rewrite = Rewrite {
//!     pattern: Some("undef".into()),
//!     with: Some("poison".into()),
//!     ..Default::default()
//! };
//! let rewrites = vec![rewrite.into()];
//! let file = RuleFile { summary: "Use poison".into(), rewrites, ..Default::default() };
//! assert_eq!(RuleFile::from_toml("poison.toml", &file.to_toml())?, file);
//! assert_eq!(file.compile("poison")?.summary, "Use poison");
//! # Ok::<(), llfix::rules::RuleError>(())
//! ```

mod placed;
mod sections;
mod toml_text;

use std::collections::BTreeMap;

pub(super) use placed::Written;
pub use placed::{Placed, Text};
use serde::{Deserialize, Serialize};
use toml_text::one_or_more;

use crate::syntax::ir::Owner;
use crate::syntax::{Definition, Language, Region, Target};
pub use sections::{Call, Insertion, Move, PrefixRewrite, RunRewrite, Section};

/// Values for rules' parameters, by name.
pub type Params = BTreeMap<String, String>;

pub type Conditions = Vec<Placed<Condition>>;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuleFile {
    pub format: Option<u32>,
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub doc: String,
    /// If empty, IR and MIR.
    #[serde(rename = "language", with = "one_or_more", skip_serializing_if = "is_default")]
    pub languages: Vec<Language>,
    #[serde(rename = "in")]
    pub regions: Option<Vec<Region>>,
    #[serde(skip_serializing_if = "is_default")]
    pub targets: Vec<Target>,
    #[serde(skip_serializing_if = "is_default")]
    pub safety: Safety,
    pub since: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub after: Vec<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub atomic: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub fold: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub tests_only: bool,
    pub unless_lit_config_has: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub new_form: Vec<String>,
    pub old_form_printed_until: Option<u32>,
    pub old_form_read_until: Option<u32>,
    pub new_form_read_from: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub params: BTreeMap<String, Placed<Parameter>>,
    #[serde(skip_serializing_if = "is_default")]
    pub patterns: BTreeMap<String, Text>,
    #[serde(rename = "rewrite", skip_serializing_if = "is_default")]
    pub rewrites: Vec<Placed<Rewrite>>,
    #[serde(rename = "call", skip_serializing_if = "is_default")]
    pub calls: Vec<Placed<Call>>,
    #[serde(rename = "run", skip_serializing_if = "is_default")]
    pub run_rewrites: Vec<Placed<RunRewrite>>,
    #[serde(rename = "prefix", skip_serializing_if = "is_default")]
    pub prefixes: Vec<Placed<PrefixRewrite>>,
    #[serde(skip_serializing_if = "is_default")]
    pub tables: BTreeMap<String, BTreeMap<String, String>>,
    #[serde(rename = "example", skip_serializing_if = "is_default")]
    pub examples: Vec<Example>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Safety {
    /// The same program in a new spelling.
    Exact,
    #[default]
    ChangesMeaning,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub help: String,
    pub default: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    /// If the rule file leaves it out, a file name that fits the rule's language.
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: String,
    /// Values for the rule's parameters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub set: Params,
    /// Whether the rule must name a site, as a note or as left for a person.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reported: bool,
    /// If there are any, the rule must name these sites and no others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reports: Vec<Report>,
    pub before: String,
    /// None: the text must not change.
    pub after: Option<String>,
}

/// A site that an example expects the rule to name.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    /// The line in the example's `before`, counted from 1.
    pub line: usize,
    /// A part of the message.
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rewrite {
    /// A comment that `to_toml` writes above the section. Parsing never fills it in.
    #[serde(skip)]
    pub comment: String,
    /// If empty, the rule's languages.
    #[serde(rename = "language", with = "one_or_more", skip_serializing_if = "is_default")]
    pub languages: Vec<Language>,
    #[serde(rename = "in")]
    pub regions: Option<Vec<Region>>,
    #[serde(rename = "match")]
    pub pattern: Option<Text>,
    pub regex: Option<Text>,
    pub with: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub choose: Vec<Choice>,
    #[serde(skip_serializing_if = "is_default")]
    pub delete_line: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub print_order: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub set: BTreeMap<String, Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub add_attributes: BTreeMap<String, Text>,
    pub directive: Option<Text>,
    pub run_before: Option<Text>,
    pub note: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub repeat: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub only_if_changed: bool,
    pub fragments: Option<bool>,
    pub literals: Option<Vec<String>>,
    pub since: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub when: Conditions,
    #[serde(skip_serializing_if = "is_default")]
    pub unless: Conditions,
    pub because: Option<Text>,
    pub todo: Option<Text>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub with: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Conditions,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unless: Conditions,
}

/// All the questions that one table asks must hold.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Condition {
    pub inside: Option<Text>,
    pub directly_inside: Option<Text>,
    pub opcode: Option<Text>,
    pub argument: Option<isize>,
    pub preceded_by: Option<Text>,
    pub followed_by: Option<Text>,
    pub statement_has: Option<Text>,
    pub beside: Option<Text>,
    pub attribute_of: Option<Owner>,
    pub constraint: Option<Text>,
    pub whole: Option<bool>,
    pub breaks_off: Option<bool>,
    pub signature_has: Option<Text>,
    pub body_has: Option<Text>,
    pub of: Option<Text>,
    pub file_has: Option<Text>,
    pub file_matches: Option<Text>,
    pub script_matches: Option<Text>,
    pub checks_have: Option<Text>,
    pub function: Option<Text>,
    pub case: Option<Text>,
    #[serde(rename = "if")]
    pub if_: Option<Text>,
    pub hole: Option<Text>,
    pub matches: Option<Text>,
    pub used: Option<bool>,
    pub defined_by: Option<Text>,
    pub in_code: Option<bool>,
    pub lit_feature: Option<Definition>,
    pub defined: Option<Text>,
    pub called: Option<Text>,
    pub address_taken: Option<Text>,
    pub path: Option<Text>,
    pub target: Option<Target>,
    pub region: Option<Region>,
    pub directive: Option<Text>,
    pub negative: Option<bool>,
    pub tool: Option<Text>,
    pub flag: Option<Text>,
    pub repeated: Option<bool>,
    pub must_fail: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub any_of: Conditions,
    #[serde(skip_serializing_if = "is_default")]
    pub none_of: Conditions,
    #[serde(skip_serializing_if = "is_default")]
    pub any_command: Conditions,
    pub because: Option<Text>,
    pub todo: Option<Text>,
}
