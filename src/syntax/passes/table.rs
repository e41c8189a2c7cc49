//! The flags by which `opt` once named a pass: those of `rules/data/passes.toml`, and a project's.

use std::collections::{BTreeMap, HashMap};
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

use super::pipeline::Level;

const BUILT_IN: &str = include_str!("../../../rules/data/passes.toml");

/// From this release on, `opt` takes pass flags only beside a code generator pass.
pub const PIPELINES_ARE_THE_RULE: u32 = 16;

/// One `[passes.FLAG]`. The head of `rules/data/passes.toml` says what each key means.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PassFlag {
    pub name: Option<String>,
    pub level: Option<Level>,
    pub since: Option<u32>,
    pub gone: Option<u32>,
    pub codegen: bool,
    pub printer: Option<String>,
    pub alias: Option<String>,
    pub asks_alias: bool,
}

/// The default value knows LLVM's passes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Passes {
    of_project: BTreeMap<String, PassFlag>,
}

#[derive(Debug, thiserror::Error)]
pub enum PassError {
    #[error("`[passes.{0}]` has to be named after the flag without its dashes")]
    BadFlag(String),
    #[error("`[passes.{0}]` needs a `level`: module, cgscc, function or loop")]
    NoLevel(String),
    #[error("the `name` of `[passes.{0}]` is not something that `-passes=` can hold")]
    BadName(String),
}

impl Passes {
    /// Adds a project's `[passes]`, which take the place of LLVM's with the same flag.
    pub fn extend(&mut self, passes: BTreeMap<String, PassFlag>) -> Result<(), PassError> {
        let is_pipeline = |name: &str| {
            !name.contains(char::is_whitespace) && super::pipeline::Pipeline::parse(name).is_some()
        };
        for (flag, row) in passes {
            if flag.is_empty() || flag.starts_with('-') {
                return Err(PassError::BadFlag(flag));
            } else if row.level.is_none() && !row.codegen {
                return Err(PassError::NoLevel(flag));
            } else if !row.name.as_deref().is_none_or(is_pipeline) {
                return Err(PassError::BadName(flag));
            }
            self.of_project.insert(flag, row);
        }
        Ok(())
    }

    /// `flag` is without its dashes.
    pub fn get(&self, flag: &str) -> Option<&PassFlag> {
        self.of_project.get(flag).or_else(|| built_in(flag))
    }

    /// The level of the pass that a pipeline calls `name`.
    pub fn level_of(&self, name: &str) -> Option<Level> {
        let renamed = self.of_project.values().find(|row| row.name.as_deref() == Some(name));
        renamed.or_else(|| self.get(name))?.level
    }
}

/// A row is parsed when it is first asked for: the whole table would slow a run on one file.
fn built_in(flag: &str) -> Option<&'static PassFlag> {
    static ROWS: LazyLock<HashMap<&str, (&str, OnceLock<PassFlag>)>> = LazyLock::new(|| {
        let rows = BUILT_IN.lines().filter(|line| !line.starts_with('#'));
        let rows = rows.filter_map(|line| line.split_once(" = "));
        rows.map(|(flag, row)| (flag, (row, OnceLock::new()))).collect()
    });
    let (row, parsed) = ROWS.get(flag)?;
    Some(parsed.get_or_init(|| {
        let row = toml::de::ValueDeserializer::parse(row).and_then(PassFlag::deserialize);
        row.expect("a test reads every row")
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> BTreeMap<String, PassFlag> {
        let mut file: BTreeMap<String, _> = toml::from_str(text).unwrap();
        file.remove("passes").unwrap()
    }

    #[test]
    fn the_built_in_table_has_the_shape_of_a_project_s() {
        for (flag, row) in read(BUILT_IN) {
            assert_eq!(Passes::default().get(&flag), Some(&row), "{flag}");
        }
    }

    #[test]
    fn a_project_s_pass_needs_a_flag_a_level_and_a_name_that_fits_a_pipeline() {
        let extend = |text| Passes::default().extend(read(text));
        assert!(extend("passes.A = { name = 'a<b>', level = 'loop' }").is_ok());
        assert!(matches!(extend("passes.-A = { level = 'loop' }"), Err(PassError::BadFlag(_))));
        assert!(matches!(extend("passes.A = { name = 'a' }"), Err(PassError::NoLevel(_))));
        let unbalanced = extend("passes.A = { name = 'a(', level = 'loop' }");
        assert!(matches!(unbalanced, Err(PassError::BadName(_))));
    }
}
