//! Turns the names that options and `llfix.toml` give into the rules of a run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::config::Config;
use super::options::RuleOptions;
use crate::builtin::{Catalogue, DEFAULT_LINTS, in_declared_order};
use crate::files::{Tree, resolve};
use crate::report::Hint;
use crate::report::text::readable;
use crate::rule::{OneOff, Params, Rule, RuleSource, Search};

/// How alike a known id has to be for a hint to offer it.
const LIKENESS: f64 = 0.8;

/// The rules that can be named: those built in, and those in the configured folders.
pub struct Library {
    pub catalogue: Catalogue,
}

impl Library {
    pub fn open(config: &Config) -> Result<Self> {
        let mut catalogue = Catalogue::built_in();
        for folder in &config.keys.rule_folders {
            let sources = read_rules(&config.folder().join(folder.get_ref()));
            for source in sources.with_context(|| config.place_of(folder))? {
                catalogue.add(source);
            }
        }
        Ok(Self { catalogue })
    }

    /// As the current folder sees it.
    pub fn here() -> Result<Self> {
        let paths = [resolve(Path::new("."))?];
        Self::open(&Config::find(&paths, &Tree::around(&paths)?)?)
    }

    /// What `name` stands for: an id, or else a file or folder relative to `base`.
    pub fn find(&self, name: &Path, base: &Path) -> Result<Vec<RuleSource>> {
        if let Some(source) = name.to_str().and_then(|id| self.catalogue.source(id)) {
            return Ok(vec![source.clone()]);
        }
        let path = base.join(name);
        if path.exists() || name.extension().is_some() || name.components().count() > 1 {
            return read_rules(&path);
        }
        let name = readable(name);
        let rated = self.catalogue.ids().map(|id| (strsim::jaro_winkler(id, &name), id));
        let hint = match rated.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, id)) if likeness > LIKENESS => format!("did you mean `{id}`? "),
            _ => String::new(),
        };
        bail!(Hint::new(
            format!("no rule is named `{name}`"),
            hint + "`llfix rules` lists them all"
        ))
    }

    /// The rules that the options select, or else those that `config` does.
    pub fn select(&self, options: &RuleOptions, config: &Config) -> Result<Vec<Rule>> {
        self.select_after(Vec::new(), options, config)
    }

    /// The same, but that the lints come before what `config` selects.
    pub fn select_checks(&self, options: &RuleOptions, config: &Config) -> Result<Vec<Rule>> {
        let default = || DEFAULT_LINTS.iter().filter_map(|id| self.catalogue.source(id)).cloned();
        let mut lints = Vec::new();
        match &config.keys.lints {
            _ if options.selects_rules() => {}
            None => lints.extend(default()),
            Some(names) => {
                for name in names {
                    if name.get_ref() == Path::new("default") {
                        lints.extend(default());
                    } else {
                        let found = self.find(name.get_ref(), config.folder());
                        lints.extend(found.with_context(|| config.place_of(name))?);
                    }
                }
            }
        }
        let params = params(options, config);
        let lints = lints.iter().map(|source| source.load(&params)).collect::<Result<_, _>>()?;
        self.select_after(lints, options, config)
    }

    fn select_after(
        &self,
        mut rules: Vec<Rule>,
        options: &RuleOptions,
        config: &Config,
    ) -> Result<Vec<Rule>> {
        let (one_off, mut named, leading) = (options.one_off(), Vec::new(), rules.len());
        if options.selects_rules() {
            if let Some(release) = options.to {
                rules.extend(self.catalogue.upgrade(release)?);
            }
            for name in &options.rules {
                named.extend(self.find(name, Path::new(""))?);
            }
        } else {
            if let Some(release) = &config.keys.to {
                let upgrade = self.catalogue.upgrade(*release.get_ref());
                rules.extend(upgrade.with_context(|| config.place_of(release))?);
            }
            for name in &config.keys.rules {
                let found = self.find(name.get_ref(), config.folder());
                named.extend(found.with_context(|| config.place_of(name))?);
            }
        }

        let params = params(options, config);
        let mut lints = leading;
        for source in named {
            if let Some(twin) = rules.iter().find(|rule| *rule.id == source.id) {
                let same = twin.origin == source.origin
                    || same_file::is_same_file(&twin.origin, &source.origin).unwrap_or(false);
                ensure!(same, "{} and {} are two rules with one id", twin.origin, source.origin);
            }
            // Lints go first, so that a line which they bring to life is upgraded too.
            let is_lint = DEFAULT_LINTS.contains(&source.id.as_str());
            rules.insert(if is_lint { lints } else { rules.len() }, source.load(&params)?);
            lints += usize::from(is_lint);
        }
        for (name, _) in &options.set {
            let is_taken = rules.iter().any(|rule| rule.params.contains_key(name));
            ensure!(is_taken, "--set: none of the selected rules has a parameter `{name}`");
        }
        let mut rules = in_declared_order(rules)?;
        rules.extend(one_off.as_ref().map(Rule::one_off).transpose()?);
        // A run without rules would pass whatever the files hold.
        ensure!(
            !rules.is_empty(),
            Hint::new(
                "no rules are selected",
                "pass --to N, --rule ID or --match PATTERN, or set `to` or `rules` in llfix.toml; \
                 `llfix rules` lists the rules"
            )
        );
        Ok(rules)
    }
}

/// The release that a tree is upgraded to is also the value of any parameter named `release`.
fn params(options: &RuleOptions, config: &Config) -> Params {
    let to = options.to.or(config.keys.to.as_ref().map(|release| *release.get_ref()));
    let release = to.map(|release| ("release".to_owned(), release.to_string()));
    release.into_iter().chain(config.keys.set.clone()).chain(options.set.clone()).collect()
}

impl RuleOptions {
    fn one_off(&self) -> Option<OneOff> {
        let search =
            self.pattern.clone().map(Search::Pattern).or(self.regex.clone().map(Search::Regex))?;
        let (with, regions) = (self.with.clone(), self.regions.clone());
        Some(OneOff { search, with, regions, language: self.language })
    }
}

/// The rule file at `path`, or all rule files below it in the order of their names.
fn read_rules(path: &Path) -> Result<Vec<RuleSource>> {
    let mut files: Vec<PathBuf> = Vec::new();
    if path.is_dir() {
        for entry in WalkDir::new(path).sort_by_file_name() {
            files.push(entry?.into_path());
        }
        files.retain(|file| {
            file.extension() == Some("toml".as_ref()) && !file.ends_with("llfix.toml")
        });
        ensure!(!files.is_empty(), "{}: this folder holds no rule file (*.toml)", readable(path));
    } else {
        files.push(path.to_owned());
    }
    let read = |file: PathBuf| {
        let text = fs::read_to_string(&file).with_context(|| readable(&file))?;
        let id = file.file_stem().unwrap_or_default().to_string_lossy();
        Ok(RuleSource::new(id, readable(&file), text))
    };
    files.into_iter().map(read).collect()
}
