//! Where a run takes place: the file options, resolved once into a tree, its settings and its files.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, bail, ensure};

use super::config::Config;
use super::options::{FileOptions, RuleOptions};
use super::reports::ReportTarget;
use super::selection::Library;
use crate::files::{Exclusions, Filter, Git, Input, Listing, Revisions, Tree, Workers, resolve};
use crate::report::Hint;
use crate::report::text::readable;
use crate::rule::Rule;

/// Nothing here has been listed or read yet, but for standard input.
pub struct Workspace {
    pub tree: Tree,
    pub config: Config,
    pub filter: Filter,
    /// Resolved.
    pub paths: Vec<PathBuf>,
    /// The bytes of the only path, if they come from standard input.
    pub stdin: Option<Vec<u8>>,
    /// With `--staged` or `--since`, the changed files of the whole repository.
    pub changes: Option<BTreeMap<PathBuf, Revisions>>,
    pub workers: Workers,
    pub reports: Vec<ReportTarget>,
}

impl Workspace {
    pub fn open(options: &FileOptions) -> Result<Self> {
        let workspace = Self::unconfigured(options)?;
        let config = Config::find(&workspace.paths, &workspace.tree)?;
        workspace.under(config)
    }

    /// One for each `llfix.toml` that is nearest to a path or a changed file, so that a hook at the
    /// root heeds one in `llvm/test`. There is at least one.
    pub fn open_each(options: &FileOptions) -> Result<Vec<Self>> {
        let whole = Self::unconfigured(options)?;
        let paths: HashSet<&Path> = whole.paths.iter().map(PathBuf::as_path).collect();
        let is_asked_for = |file: &&PathBuf| file.ancestors().any(|path| paths.contains(path));
        let changed = whole.changes.iter().flat_map(BTreeMap::keys).filter(is_asked_for);
        let mut shares = Config::share_out(changed);
        if shares.is_empty() {
            shares = Config::share_out(&whole.paths);
        }
        let open = |(file, places): (Option<PathBuf>, Vec<PathBuf>)| {
            let config = Config::read(file.as_deref(), &whole.tree)?;
            whole.share(file.as_deref().and_then(Path::parent), places).under(config)
        };
        shares.into_iter().map(open).collect()
    }

    /// The same with only these paths or changed files, which lie in `folder`.
    fn share(&self, folder: Option<&Path>, places: Vec<PathBuf>) -> Self {
        let changes = self.changes.as_ref().map(|changes| {
            let kept = places.iter().filter_map(|file| changes.get_key_value(file));
            kept.map(|(file, revisions)| (file.clone(), revisions.clone())).collect()
        });
        let narrowed = |path: &PathBuf| match folder {
            Some(folder) if !path.starts_with(folder) => {
                folder.starts_with(path).then(|| folder.to_owned())
            }
            _ => Some(path.clone()),
        };
        Self {
            paths: if changes.is_some() {
                self.paths.iter().filter_map(narrowed).collect()
            } else {
                places
            },
            changes,
            tree: self.tree.clone(),
            config: Config::default(),
            filter: self.filter.clone(),
            stdin: self.stdin.clone(),
            workers: self.workers,
            reports: self.reports.clone(),
        }
    }

    fn under(mut self, config: Config) -> Result<Self> {
        self.filter.exclusions.push(config.exclusions(&self.tree)?);
        self.filter.extensions = config.extensions();
        Ok(Self { config, ..self })
    }

    fn unconfigured(options: &FileOptions) -> Result<Self> {
        let reads_stdin = options.paths.iter().any(|path| path == Path::new("-"));
        let paths = match (&options.stdin_path, reads_stdin) {
            (Some(name), true) if options.paths.len() == 1 => vec![resolve(name)?],
            (None, false) if options.paths.is_empty() => vec![existing(Path::new("."))?],
            (None, false) => {
                options.paths.iter().map(|path| existing(path)).collect::<Result<_>>()?
            }
            _ => bail!(Hint::new(
                "standard input takes `-` as the only path, together with --stdin-path",
                "the name tells the language, as in `--stdin-path test.ll -`"
            )),
        };
        let tree = Tree::around(&paths).context("cannot read the current folder")?;
        let globs: Vec<_> = options.exclude.iter().map(|glob| from_root(glob, &tree)).collect();
        let excluded = Exclusions::new(&tree.root, &globs).context("--exclude")?;
        let filter = Filter {
            exclusions: vec![excluded],
            extensions: Vec::new(),
            no_ignore: options.no_ignore,
        };
        let stdin = reads_stdin.then(Input::read_stdin).transpose().context("standard input")?;
        let threads = options.jobs.or_else(|| thread::available_parallelism().ok());
        let workers = Workers { threads: threads.map_or(1, NonZeroUsize::get) };
        let is_limited = options.staged || options.since.is_some();
        let changes = is_limited.then(|| changes(&tree, options)).transpose()?;
        let (config, reports) = (Config::default(), options.reports.clone());
        Ok(Self { tree, config, filter, paths, stdin, changes, workers, reports })
    }

    /// The rules of a run that has no default ones.
    pub fn rules(&self, options: &RuleOptions) -> Result<Vec<Rule>> {
        Library::open(&self.config)?.select(options, &self.config)
    }

    /// The files to read from disk.
    pub fn list(&self) -> Listing {
        self.list_if(|path| path.symlink_metadata().is_ok_and(|file| file.is_file()))
    }

    /// Also the staged files that are no longer on disk.
    pub fn list_with_index(&self) -> Listing {
        self.list_if(|_| true)
    }

    fn list_if(&self, takes_change: impl Fn(&&PathBuf) -> bool) -> Listing {
        let mut listing = match &self.changes {
            Some(changes) => {
                self.filter.list_among(changes.keys().filter(takes_change), &self.paths)
            }
            None => self.filter.list(&self.paths),
        };
        if let Some(text) = &self.stdin
            && let Some(input) = listing.complete().first_mut()
        {
            input.held = Some(text.clone());
        }
        listing
    }
}

pub fn repository(tree: &Tree) -> Result<Git<'_>> {
    ensure!(tree.root.join(".git").exists(), "{} is in no git repository", readable(&tree.root));
    Ok(Git { root: &tree.root })
}

fn changes(tree: &Tree, options: &FileOptions) -> Result<BTreeMap<PathBuf, Revisions>> {
    let git = repository(tree)?;
    let base = options.since.as_ref().map(|revision| {
        git.merge_base(revision).map_err(|error| {
            Hint::new(
                format!("--since {revision}: {error:#}"),
                "the revision has to share history with HEAD, which a shallow clone may have cut off",
            )
        })
    });
    git.changes(base.transpose()?.as_deref(), options.staged)
}

fn existing(path: &Path) -> Result<PathBuf> {
    let resolved = path.canonicalize().with_context(|| readable(path))?;
    ensure!(
        resolved.is_file() || resolved.is_dir(),
        "{}: neither a file nor a folder",
        readable(path)
    );
    Ok(resolved)
}

/// A glob that begins like a path from here, as `./gen/*` does, is tied to that place.
fn from_root(glob: &str, tree: &Tree) -> String {
    let is_path = ["./", "../", "/"].iter().any(|start| glob.starts_with(start));
    match resolve(Path::new(glob)) {
        Ok(path) if is_path && path.starts_with(&tree.root) => {
            format!("/{}", String::from_utf8_lossy(&tree.name(&path)))
        }
        _ => glob.to_owned(),
    }
}
