//! A rule given on the command line.

use toml::Spanned;

use super::compiler::Compiler;
use super::file::DEFAULT_REGIONS;
use super::pass::Pass;
use super::rewrite::Rewrite;
use super::{Rule, RuleError, Step, schema};
use crate::syntax::{Language, Languages, Region, Scope};

const ID: &str = "one-off";

#[derive(Clone, Debug)]
pub enum Search {
    Pattern(String),
    Regex(String),
}

#[derive(Clone, Debug)]
pub struct OneOff {
    pub search: Search,
    /// None: the rule reports its matches.
    pub with: Option<String>,
    /// Empty: code and CHECK lines.
    pub regions: Vec<Region>,
    /// None: IR, MIR, all CHECK lines, and the code of C++ and TableGen files that are named.
    pub language: Option<Language>,
}

impl Rule {
    pub fn is_one_off(&self) -> bool {
        *self.id == *ID
    }

    pub fn one_off(spec: &OneOff) -> Result<Rule, RuleError> {
        let regions = if spec.regions.is_empty() { DEFAULT_REGIONS } else { &spec.regions };
        let mut passes = Vec::new();
        if let Some(language) = spec.language {
            passes.extend(spec.compile(Scope::of(Some(language), regions))?);
        } else {
            let mut scope = Scope::of(None, regions);
            scope.output = Languages::ALL;
            passes.extend(spec.compile(scope)?);
            let source_regions: Vec<Region> = regions
                .iter()
                .copied()
                .filter(|r| !matches!(r, Region::Check | Region::Run))
                .collect();
            for language in [Language::Cpp, Language::TableGen] {
                // A pattern that is valid for IR alone has nothing to find in these.
                let named =
                    spec.compile(Scope::of(Some(language), &source_regions)).unwrap_or_default();
                passes.extend(named.into_iter().map(Pass::for_named_files));
            }
        }
        let (Search::Pattern(search) | Search::Regex(search)) = &spec.search;
        let summary = match &spec.with {
            Some(with) => format!("Replace `{search}` with `{with}`"),
            None => format!("Found `{search}`"),
        };
        let rule = Rule { id: ID.into(), summary, ..Rule::default() };
        Ok(rule.with_steps(Step::all_for(None, passes, None)))
    }
}

impl OneOff {
    /// Lays the options out as the strings of one file, so that a fault's offset tells its option.
    fn compile(&self, scope: Scope) -> Result<Vec<Pass>, RuleError> {
        let (Search::Pattern(search) | Search::Regex(search)) = &self.search;
        let with = self.with.as_deref().unwrap_or_default();
        let (file, with_start) = (format!("'{search}'{with}"), search.len() + 1);
        let search_text = Some(Spanned::new(0..with_start, search.clone()));
        let (option, pattern, regex) = match self.search {
            Search::Pattern(_) => ("--match", search_text, None),
            Search::Regex(_) => ("--regex", None, search_text),
        };
        let template = self.with.clone().map(|with| Spanned::new(with_start..file.len(), with));
        let keys = schema::Rewrite { pattern, regex, with: template, ..Default::default() };
        let compiler = Compiler {
            file: &file,
            params: Default::default(),
            tables: Default::default(),
            dialect: scope.dialect,
        };
        let rewrite = Rewrite::compile(&keys, 0, scope, &compiler).map_err(|mut fault| {
            let (origin, text, start) = if fault.offset > with_start {
                ("--with", with, with_start + 1)
            } else {
                (option, search.as_str(), 1)
            };
            fault.offset = fault.offset.saturating_sub(start);
            fault.locate(origin, text)
        })?;
        Ok(Pass::all_for(vec![rewrite]))
    }
}
