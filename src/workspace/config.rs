//! Finds and reads `llfix.toml`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::error::{Error, Result};
use crate::builtin::Releases;
use crate::files::{Exclusions, Tree, find_upward_from_each, readable};
use crate::rule::{Params, explain_toml};
use crate::syntax::lit::Tool;
use crate::syntax::passes::PassFlag;
use crate::syntax::{Position, Project};

pub(super) const FILE_NAME: &str = "llfix.toml";
const FORMAT: u32 = 1;

/// Without a file, every list is empty.
#[derive(Default)]
pub struct Config {
    pub keys: Keys,
    /// The built-in tools and passes, with those that the file adds.
    pub project: Project,
    /// The path that messages show. The paths in the file are relative to its folder.
    file: PathBuf,
    text: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Keys {
    format: Option<Spanned<u32>>,
    pub rules: Vec<Spanned<PathBuf>>,
    /// The lints that `check` runs before `rules`. Without the key, the default lints.
    pub lints: Option<Vec<Spanned<PathBuf>>>,
    pub to: Option<Spanned<Releases>>,
    pub skip: Vec<Spanned<String>>,
    pub rule_folders: Vec<Spanned<PathBuf>>,
    exclude: Vec<Spanned<String>>,
    pub extensions: Vec<String>,
    pub set: Params,
    build: Option<PathBuf>,
    tools: BTreeMap<Spanned<String>, Tool>,
    passes: BTreeMap<Spanned<String>, PassFlag>,
}

impl Config {
    /// Reads the `llfix.toml` nearest above the `paths`, which are resolved. It is an error if they
    /// lead to two different files.
    pub fn find(paths: &[PathBuf], tree: &Tree) -> Result<Self> {
        let mut files = Self::share_out(paths).into_keys().flatten();
        match (files.next(), files.next()) {
            (Some(one), Some(other)) => {
                let [one, other] = [one, other].map(|file| readable(tree.shown(&file)));
                Err(Error::TwoConfigs(one, other))
            }
            (file, _) => Self::read(file.as_deref(), tree),
        }
    }

    /// Groups the `paths` by the `llfix.toml` nearest above each.
    pub fn share_out<'p>(
        paths: impl IntoIterator<Item = &'p PathBuf>,
    ) -> BTreeMap<Option<PathBuf>, Vec<PathBuf>> {
        let mut shares = BTreeMap::<_, Vec<_>>::new();
        for (path, file) in find_upward_from_each(paths, FILE_NAME) {
            shares.entry(file).or_default().push(path.clone());
        }
        shares
    }

    pub fn read(file: Option<&Path>, tree: &Tree) -> Result<Self> {
        let Some(file) = file.map(|file| tree.shown(file).to_owned()) else {
            return Ok(Self::default());
        };
        let text = fs::read_to_string(&file).map_err(Error::unreadable(&file))?;
        Self::parse(file, text)
    }

    /// `file` is the path that messages show for `text`.
    pub(super) fn parse(file: PathBuf, text: String) -> Result<Self> {
        let mut config = Self { file, text, ..Self::default() };
        config.keys = toml::from_str(&config.text).map_err(|error: toml::de::Error| {
            config.fault(error.span().map_or(0, |span| span.start), explain_toml(&error))
        })?;
        match &config.keys.format {
            Some(format) if *format.get_ref() != FORMAT => {
                Err(config
                    .fault(format.span().start, format!("this llfix reads format {FORMAT} only")))
            }
            _ => Ok(Self { project: config.read_project()?, ..config }),
        }
    }

    fn read_project(&self) -> Result<Project> {
        let (mut project, Keys { tools, passes, .. }) = (Project::default(), &self.keys);
        let named = tools.iter().map(|(name, tool)| (name.get_ref().clone(), tool.clone()));
        project.tools.extend(named.collect()).map_err(|error| {
            let name = tools.keys().find(|name| *name.get_ref() == error.name);
            self.fault(name.map_or(0, |name| name.span().start), error)
        })?;
        for (flag, pass) in passes {
            let added = project.passes.extend([(flag.get_ref().clone(), pass.clone())].into());
            added.map_err(|error| self.fault(flag.span().start, error))?;
        }
        Ok(project)
    }

    pub fn to(&self) -> Option<Releases> {
        self.keys.to.as_ref().map(|releases| *releases.get_ref())
    }

    pub fn build(&self) -> Option<PathBuf> {
        self.keys.build.as_ref().map(|build| self.folder().join(build))
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// Calls `using` with a value of this file, and adds the value's position to any error.
    pub(super) fn with<T, U>(
        &self,
        value: &Spanned<T>,
        using: impl FnOnce(&T) -> Result<U>,
    ) -> Result<U> {
        using(value.get_ref()).map_err(|error| Error::Configured {
            place: self.place(value.span().start),
            source: Box::new(error),
        })
    }

    fn fault(&self, offset: usize, message: impl ToString) -> Error {
        Error::BadConfig { place: self.place(offset), message: message.to_string() }
    }

    fn place(&self, offset: usize) -> String {
        format!("{}:{}", readable(&self.file), Position::of(self.text.as_bytes(), offset))
    }

    pub fn exclusions(&self, tree: &Tree) -> Result<Exclusions> {
        let mut globs = Vec::new();
        for glob in &self.keys.exclude {
            globset::Glob::new(glob.get_ref())
                .map_err(|error| self.fault(glob.span().start, error))?;
            globs.push(glob.get_ref());
        }
        Exclusions::new(&tree.current.join(self.folder()), &globs)
            .map_err(|error| self.fault(0, error))
    }
}
