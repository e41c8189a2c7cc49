//! Decides which rules meet which files, and runs them over a tree. Every front end starts here.

mod answers;
mod checking;
mod config;
mod error;
mod job;
pub mod learn;
mod library;
pub mod merge;
mod options;
mod verifying;

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

pub use answers::Answers;
pub use checking::{CONFLICT_MARKERS, Checker};
pub use config::Config;
use error::Result;
pub use error::{Error, Refused};
pub use job::Job;
pub use library::{Library, Selection};
pub use options::{FileOptions, RuleOptions};
pub use verifying::Verified;

use crate::files::{Exclusions, Filter, Git, Listing, Revisions, Tree, Workers, readable, resolve};

/// Where a job takes place: a tree, its settings and its paths. No test is listed or read yet.
pub struct Workspace {
    pub tree: Tree,
    pub config: Config,
    pub filter: Filter,
    /// Absolute, and free of symlinks.
    pub paths: Vec<PathBuf>,
    /// The bytes of the only path, if they do not come from the disk.
    pub buffer: Option<Vec<u8>>,
    /// With `--staged` or `--since`, the changed files of the whole repository.
    pub changes: Option<BTreeMap<PathBuf, Revisions>>,
    /// The changes are those in the index.
    is_staged: bool,
    pub workers: Workers,
}

impl Workspace {
    pub fn open(options: &FileOptions) -> Result<Self> {
        let workspace = Self::unconfigured(options)?;
        let config = Config::find(&workspace.paths, &workspace.tree)?;
        workspace.under(config)
    }

    /// The current folder.
    pub fn here() -> Result<Self> {
        Self::open(&FileOptions::default())
    }

    /// One workspace for each `llfix.toml` that is nearest to a path or a changed file, so that a
    /// hook at the root obeys one in `llvm/test`. There is at least one.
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

    /// A copy of the workspace with only these paths or changed files, which lie in `folder`.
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
            is_staged: self.is_staged,
            tree: self.tree.clone(),
            config: Config::default(),
            filter: self.filter.clone(),
            buffer: self.buffer.clone(),
            workers: self.workers,
        }
    }

    fn under(mut self, config: Config) -> Result<Self> {
        self.filter.exclusions.push(config.exclusions(&self.tree)?);
        self.filter.add_extensions(&config.keys.extensions);
        Ok(Self { config, ..self })
    }

    fn unconfigured(options: &FileOptions) -> Result<Self> {
        let paths = match (&options.buffer, &options.paths[..]) {
            (Some((name, _)), _) => vec![resolve(name).map_err(Error::unreadable(name))?],
            (None, []) => vec![existing(Path::new("."))?],
            (None, paths) => paths.iter().map(|path| existing(path)).collect::<Result<_>>()?,
        };
        let tree = Tree::around(&paths).map_err(Error::unreadable(Path::new(".")))?;
        let globs: Vec<_> = options.exclude.iter().map(|glob| from_root(glob, &tree)).collect();
        let mut filter = Filter {
            exclusions: vec![Exclusions::new(&tree.root, &globs).map_err(Error::BadExclusion)?],
            no_ignore: options.no_ignore,
            ..Filter::default()
        };
        filter.add_extensions(&options.extensions);
        for output in &options.outputs {
            let resolved = resolve(output).map_err(Error::unreadable(output))?;
            if paths.contains(&resolved) {
                return Err(Error::OutputIsInput(readable(output)));
            }
            filter.outputs.push(resolved);
        }
        let buffer = options.buffer.as_ref().map(|(_, text)| text.clone());
        let threads = options.jobs.or_else(|| thread::available_parallelism().ok());
        let workers = Workers { threads: threads.map_or(1, NonZeroUsize::get) };
        let is_limited = options.staged || options.since.is_some();
        let changes = is_limited.then(|| changes(&tree, options)).transpose()?;
        let (config, is_staged) = (Config::default(), options.staged);
        Ok(Self { tree, config, filter, paths, buffer, changes, is_staged, workers })
    }

    /// The rules that can be named here.
    pub fn library(&self) -> Result<Library<'_>> {
        Library::open(&self.config)
    }

    /// The files to read from disk.
    pub fn list(&self) -> Listing {
        self.list_if(&self.filter, is_on_disk)
    }

    /// Also lists the files of other kinds. A job never changes them, and only counts their
    /// remnants.
    pub fn list_with_other_kinds(&self) -> Listing {
        self.list_if(&Filter { lists_other_kinds: true, ..self.filter.clone() }, is_on_disk)
    }

    /// Also the changed files that only git holds, as in a sparse checkout.
    pub fn list_with_index(&self) -> Listing {
        self.list_if(&self.filter, |_| true)
    }

    fn list_if(&self, filter: &Filter, takes_change: impl Fn(&&PathBuf) -> bool) -> Listing {
        let mut listing = match &self.changes {
            Some(changes) => {
                let (taken, absent): (Vec<_>, Vec<_>) = changes.keys().partition(takes_change);
                let mut listing = filter.list_among(taken.into_iter(), &self.paths);
                listing.census.absent =
                    self.filter.list_among(absent.into_iter(), &self.paths).count();
                listing
            }
            None => filter.list(&self.paths),
        };
        if let Some(text) = &self.buffer
            && let Some(input) = listing.complete().first_mut()
        {
            input.held = Some(text.clone());
        }
        listing
    }
}

fn is_on_disk(path: &&PathBuf) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.is_file())
}

pub fn repository(tree: &Tree) -> Result<Git<'_>> {
    Git::of(tree).ok_or_else(|| Error::NoRepository(readable(&tree.root)))
}

fn changes(tree: &Tree, options: &FileOptions) -> Result<BTreeMap<PathBuf, Revisions>> {
    let git = repository(tree)?;
    let base = options.since.as_ref().map(|revision| {
        let failure = |source| Error::NoMergeBase { revision: revision.clone(), source };
        git.merge_base(revision).map_err(failure)
    });
    git.changes(base.transpose()?.as_deref(), options.staged).map_err(Error::Git)
}

fn existing(path: &Path) -> Result<PathBuf> {
    let resolved = path.canonicalize().map_err(Error::unreadable(path))?;
    let is_usual = resolved.is_file() || resolved.is_dir();
    if is_usual { Ok(resolved) } else { Err(Error::SpecialFile(readable(path))) }
}

/// Anchors a glob that starts like a path, such as `./gen/*`, by making it relative to the root.
fn from_root(glob: &str, tree: &Tree) -> String {
    let is_path = ["./", "../", "/"].iter().any(|start| glob.starts_with(start));
    match resolve(Path::new(glob)) {
        Ok(path) if is_path && path.starts_with(&tree.root) => {
            format!("/{}", String::from_utf8_lossy(&tree.name(&path)))
        }
        _ => glob.to_owned(),
    }
}
