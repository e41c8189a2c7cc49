//! The flags by which `opt` once named a pass: those of `rules/data/passes.toml`, and a project's.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::pipeline::{Level, Pass};

const BUILT_IN: &str = include_str!("../../../rules/data/passes.toml");
const OPTIONS: &str = include_str!("../../../rules/data/opt-options.txt");

/// One `[passes.FLAG]`. The head of `rules/data/passes.toml` says what each key means.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PassFlag {
    pub name: Option<String>,
    pub level: Option<Level>,
    pub since: Option<u32>,
    pub gone: Option<u32>,
    pub successor: Option<String>,
    pub codegen: bool,
    pub printer: Option<String>,
    pub alias: Option<String>,
    pub asks_alias: bool,
    pub option: bool,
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
            } else if row.level.is_none() && !row.codegen && !row.option {
                return Err(PassError::NoLevel(flag));
            } else if !row.name.as_deref().is_none_or(is_pipeline) {
                return Err(PassError::BadName(flag));
            }
            self.of_project.insert(flag, row);
        }
        Ok(())
    }

    /// `flag` is given without its dashes.
    pub fn get(&self, flag: &str) -> Option<&PassFlag> {
        self.of_project.get(flag).or_else(|| built_in(flag)).filter(|row| !row.option)
    }

    /// Is `flag` known to be an option of `opt` that names no pass?
    pub fn is_option(&self, flag: &str) -> bool {
        static NAMES: LazyLock<HashSet<&str>> =
            LazyLock::new(|| rows(OPTIONS).flat_map(str::split_ascii_whitespace).collect());
        self.of_project.get(flag).map_or_else(|| NAMES.contains(flag), |row| row.option)
    }

    /// Has the project said which passes are its own?
    pub fn are_extended(&self) -> bool {
        !self.of_project.is_empty()
    }

    /// The name of `flag` in `release`, after all its renamings, with its row of the table.
    pub fn flag_in<'p>(&'p self, flag: &'p str, release: u32) -> Option<(&'p str, &'p PassFlag)> {
        let renamed = |(_, row): &(&str, &'p PassFlag)| {
            let gone = row.gone.filter(|gone| *gone <= release)?;
            let successor = row.successor.as_deref()?;
            // A successor must be removed later than its predecessor, which rules out a cycle.
            let next = self.get(successor).filter(|next| next.gone.is_none_or(|end| end > gone))?;
            Some((successor, next))
        };
        std::iter::successors(Some((flag, self.get(flag)?)), renamed).last()
    }

    /// The level of the pass that a pipeline calls `name`.
    pub fn level_of(&self, name: &str) -> Option<Level> {
        let renamed = self.of_project.values().find(|row| row.name.as_deref() == Some(name));
        renamed.or_else(|| self.get(name))?.level
    }

    /// The level of the pipelines in which `pass` can stand as it is: `loop(...)` stands among
    /// function passes, and `require<x>` where `x` does.
    pub fn level_around(&self, pass: &Pass) -> Option<Level> {
        match (Level::of_adaptor(pass.name()), pass.name()) {
            (Some(Level::Loop | Level::LoopMssa), _) => Some(Level::Function),
            (Some(_), _) => Some(Level::Module),
            (None, "require" | "print") => self.level_of(pass.parameters().next()?),
            (None, name) => self.level_of(name),
        }
    }
}

/// A row is parsed when it is first asked for: the whole table would slow a run on one file.
fn built_in(flag: &str) -> Option<&'static PassFlag> {
    static ROWS: LazyLock<HashMap<&str, (&str, OnceLock<PassFlag>)>> = LazyLock::new(|| {
        let rows = rows(BUILT_IN).filter_map(|line| line.split_once(" = "));
        rows.map(|(flag, row)| (flag, (row, OnceLock::new()))).collect()
    });
    let (row, parsed) = ROWS.get(flag)?;
    Some(parsed.get_or_init(|| {
        let row = toml::de::ValueDeserializer::parse(row).and_then(PassFlag::deserialize);
        row.expect("a test reads every row")
    }))
}

/// The lines of a data file that are neither empty nor comments.
pub fn rows(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|row| !row.is_empty() && !row.starts_with('#'))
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
