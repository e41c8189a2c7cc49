//! A rule given on the command line.

use super::{Loader, Reach};
use crate::rule::model::{self, Params, RuleFile, Text};
use crate::rule::{Rule, RuleError};
use crate::syntax::{Language, Region};

const ID: &str = "one-off";

/// What a rule without a file looks for.
#[derive(Clone, Debug)]
pub enum Search {
    /// Tokens, with holes such as `${name:kind}`.
    Pattern(String),
    /// A regular expression.
    Regex(String),
}

/// A rule without a file.
#[derive(Clone, Debug)]
pub struct OneOff {
    pub search: Search,
    /// None: the rule reports its matches.
    pub with: Option<String>,
    /// Empty: code and CHECK lines.
    pub regions: Vec<Region>,
    /// Empty: IR, MIR, assembly, MLIR, all CHECK lines, and the code of C++ and TableGen files that are named.
    pub languages: Vec<Language>,
}

impl OneOff {
    pub fn to_file(&self) -> RuleFile {
        let given = |option, text: &String| Some(Text::in_option(option, text.clone()));
        let (search, pattern, regex) = match &self.search {
            Search::Pattern(pattern) => (pattern, given("--match", pattern), None),
            Search::Regex(regex) => (regex, None, given("--regex", regex)),
        };
        let with = self.with.as_ref().and_then(|with| given("--with", with));
        RuleFile {
            summary: match &self.with {
                Some(with) => format!("Replace `{search}` with `{with}`"),
                None => format!("Found `{search}`"),
            },
            languages: self.languages.clone(),
            regions: Some(self.regions.clone()).filter(|regions| !regions.is_empty()),
            rewrites: vec![model::Rewrite { pattern, regex, with, ..Default::default() }.into()],
            ..RuleFile::default()
        }
    }
}

impl Rule {
    pub fn is_one_off(&self) -> bool {
        *self.id == *ID
    }

    pub fn one_off(options: &OneOff) -> Result<Rule, RuleError> {
        let loader = Loader { reach: Reach::Wide, ..Loader::without_file(ID) };
        loader.load(options.to_file(), &Params::new())
    }
}
