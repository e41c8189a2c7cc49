//! Turns the names that options and `llfix.toml` give into the rules of a job.

use std::fs;
use std::path::{Path, PathBuf};

use toml::Spanned;
use walkdir::WalkDir;

use super::error::{Error, Result};
use super::{Config, RuleOptions};
use crate::builtin::{Catalogue, DEFAULT_LINTS, Releases, in_declared_order};
use crate::files::readable;
use crate::rule::{Params, Rule, RuleError, RuleSource};

/// How alike a known id has to be for a hint to offer it.
const LIKENESS: f64 = 0.8;

/// The rules that can be named: those built in, and those in the configured folders.
pub struct Library<'c> {
    pub catalogue: Catalogue,
    config: &'c Config,
}

/// The rules of a job, in the order in which they run.
#[derive(Default)]
pub struct Selection {
    pub rules: Vec<Rule>,
    /// For a range of releases, the upgrade to its last.
    pub ahead: Vec<Rule>,
    /// About the parts of those rules that can never do what they seem to say.
    pub warnings: Vec<RuleError>,
}

impl<'c> Library<'c> {
    pub fn open(config: &'c Config) -> Result<Self> {
        let mut catalogue = Catalogue::built_in();
        for folder in &config.keys.rule_folders {
            for source in config.with(folder, |folder| read_rules(&config.folder().join(folder)))? {
                catalogue.add(source);
            }
        }
        Ok(Self { catalogue, config })
    }

    /// What `name` stands for: an id, or else a file or folder.
    pub fn find(&self, name: &Path) -> Result<Vec<RuleSource>> {
        self.find_from(Path::new(""), name)
    }

    fn find_configured(&self, name: &Spanned<PathBuf>) -> Result<Vec<RuleSource>> {
        self.config.with(name, |name| self.find_from(self.config.folder(), name))
    }

    fn find_from(&self, folder: &Path, name: &Path) -> Result<Vec<RuleSource>> {
        if let Some(source) = name.to_str().and_then(|id| self.catalogue.source(id)) {
            return Ok(vec![source.clone()]);
        }
        let path = folder.join(name);
        if path.exists() || name.extension().is_some() || name.components().count() > 1 {
            return read_rules(&path);
        }
        Err(self.unknown(readable(name)))
    }

    fn unknown(&self, name: String) -> Error {
        let rated = self.catalogue.ids().map(|id| (strsim::jaro_winkler(id, &name), id));
        let best = rated.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > LIKENESS);
        Error::UnknownRule { similar: best.map(|(_, id)| id.to_owned()), name }
    }

    /// The rules that the options select, or else those that `llfix.toml` does.
    pub fn select(&self, options: &RuleOptions) -> Result<Selection> {
        self.select_after(Vec::new(), options)
    }

    /// The same for a check: the lints come before what `llfix.toml` selects.
    pub fn select_checks(&self, options: &RuleOptions) -> Result<Selection> {
        let default = || DEFAULT_LINTS.iter().filter_map(|id| self.catalogue.source(id)).cloned();
        let mut lints = Vec::new();
        match &self.config.keys.lints {
            _ if options.selects_rules() => {}
            None => lints.extend(default()),
            Some(names) => {
                for name in names {
                    if name.get_ref() == Path::new("default") {
                        lints.extend(default());
                    } else {
                        lints.extend(self.find_configured(name)?);
                    }
                }
            }
        }
        let params = self.params(options);
        let lints = lints.iter().map(|source| source.load(&params)).collect::<Result<_, _>>()?;
        self.select_after(lints, options)
    }

    fn select_after(&self, mut rules: Vec<Rule>, options: &RuleOptions) -> Result<Selection> {
        let (mut named, mut lints, params) = (Vec::new(), rules.len(), self.params(options));
        let mut ahead = Vec::new();
        let mut upgrade = |to: &Releases| {
            let upgrade = self.catalogue.upgrade_to(*to, &params)?;
            ahead = upgrade.ahead;
            Ok::<_, Error>(upgrade.rules)
        };
        if options.selects_rules() {
            if let Some(release) = &options.to {
                rules.extend(upgrade(release)?);
            }
            for name in &options.rules {
                named.extend(self.find(name)?);
            }
        } else {
            if let Some(release) = &self.config.keys.to {
                rules.extend(self.config.with(release, upgrade)?);
            }
            for name in &self.config.keys.rules {
                named.extend(self.find_configured(name)?);
            }
        }

        for source in named {
            if let Some(twin) = rules.iter().find(|rule| *rule.id == source.id)
                && twin.origin != source.origin
                && !same_file::is_same_file(&twin.origin, &source.origin).unwrap_or(false)
            {
                return Err(Error::SameId(twin.origin.clone(), source.origin));
            }
            // Lints go first, so that a line which they bring to life is upgraded too.
            let is_lint = DEFAULT_LINTS.contains(&source.id.as_str());
            rules.insert(if is_lint { lints } else { rules.len() }, source.load(&params)?);
            lints += usize::from(is_lint);
        }
        let is_taken =
            |name: &String| rules.iter().chain(&ahead).any(|rule| rule.params.contains_key(name));
        if let Some((name, _)) = options.set.iter().find(|(name, _)| !is_taken(name)) {
            return Err(Error::UnknownParameter(name.clone()));
        }
        let skipped = self.skipped(options, &rules)?;
        rules.retain(|rule| !skipped.contains(&&*rule.id));
        ahead.retain(|rule| !skipped.contains(&&*rule.id));
        let mut rules = in_declared_order(rules)?;
        rules.extend(options.one_off.as_ref().map(Rule::one_off).transpose()?);
        // A run without rules would pass whatever the files hold.
        if rules.is_empty() {
            return Err(Error::NoRules);
        }
        let exists = |id: &str| {
            self.catalogue.source(id).is_some()
                || skipped.contains(&id)
                || rules.iter().any(|rule| *rule.id == *id)
        };
        let warnings = rules.iter().flat_map(|rule| rule.warnings(exists)).cloned().collect();
        Ok(Selection { rules, ahead, warnings })
    }

    /// The ids to leave out. `llfix.toml` cannot skip a rule that the options name.
    fn skipped<'a>(&'a self, options: &'a RuleOptions, selected: &[Rule]) -> Result<Vec<&'a str>> {
        let check = |id: &String| {
            let is_selected = selected.iter().any(|rule| *rule.id == **id);
            let is_known = is_selected || self.catalogue.source(id).is_some();
            if is_known { Ok(()) } else { Err(self.unknown(id.clone())) }
        };
        options.skip.iter().try_for_each(check)?;
        let mut skipped: Vec<&str> = options.skip.iter().map(String::as_str).collect();
        for id in &self.config.keys.skip {
            // With other rules than the file's, an id may be that of a file which was not read.
            if !options.selects_rules() || self.config.keys.rules.is_empty() {
                self.config.with(id, check)?;
            }
            if options.rules.iter().all(|name| name.file_stem() != Some(id.get_ref().as_ref())) {
                skipped.push(id.get_ref());
            }
        }
        Ok(skipped)
    }

    /// The release that a tree is upgraded to is also the value of any parameter named `release`.
    fn params(&self, options: &RuleOptions) -> Params {
        let keys = &self.config.keys;
        let to = options.to.or(self.config.to());
        let release = to.map(|to| ("release".to_owned(), to.low.to_string()));
        release.into_iter().chain(keys.set.clone()).chain(options.set.clone()).collect()
    }
}

/// The rule file at `path`, or all rule files below it in the order of their names.
fn read_rules(path: &Path) -> Result<Vec<RuleSource>> {
    let mut files: Vec<PathBuf> = Vec::new();
    if path.is_dir() {
        for entry in WalkDir::new(path).sort_by_file_name() {
            files.push(entry.map_err(|error| Error::unreadable(path)(error.into()))?.into_path());
        }
        files.retain(|file| {
            file.extension() == Some("toml".as_ref()) && !file.ends_with("llfix.toml")
        });
        if files.is_empty() {
            return Err(Error::EmptyRuleFolder(readable(path)));
        }
    } else {
        files.push(path.to_owned());
    }
    let read = |file: PathBuf| {
        let text = fs::read_to_string(&file).map_err(Error::unreadable(&file))?;
        let id = file.file_stem().unwrap_or_default().to_string_lossy();
        Ok(RuleSource::new(id, readable(&file), text))
    };
    files.into_iter().map(read).collect()
}
