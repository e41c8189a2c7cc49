//! What every view of a tree starts from: the options, resolved once into rules and files.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, bail, ensure};

use super::config::Config;
use super::options::{FileOptions, RuleOptions};
use super::reports::ReportTarget;
use super::selection::Library;
use crate::engine::{Engine, Issue, Outcome, Refusal, Review, Source};
use crate::files::{Exclusions, Filter, Git, Input, Listing, Revisions, Tree, Workers, resolve};
use crate::report::text::readable;
use crate::report::{FileRecords, Hint, Position, Record};
use crate::rule::Rule;

/// Where a run takes place. Nothing there has been listed or read yet, but for standard input.
pub struct Site {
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

impl Site {
    pub fn open(options: &FileOptions) -> Result<Self> {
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
        let config = Config::find(&paths, &tree)?;
        let globs: Vec<_> = options.exclude.iter().map(|glob| from_root(glob, &tree)).collect();
        let excluded = Exclusions::new(&tree.root, &globs).context("--exclude")?;
        let filter = Filter {
            exclusions: vec![excluded, config.exclusions(&tree)?],
            extensions: config.extensions(),
            no_ignore: options.no_ignore,
        };
        let stdin = reads_stdin.then(Input::read_stdin).transpose().context("standard input")?;
        let threads = options.jobs.or_else(|| thread::available_parallelism().ok());
        let workers = Workers { threads: threads.map_or(1, NonZeroUsize::get) };
        let is_limited = options.staged || options.since.is_some();
        let changes = is_limited.then(|| changes(&tree, options)).transpose()?;
        let reports = options.reports.clone();
        Ok(Self { tree, config, filter, paths, stdin, changes, workers, reports })
    }

    /// The rules of a run that has no default ones.
    pub fn rules(&self, options: &RuleOptions) -> Result<Vec<Rule>> {
        required(Library::open(&self.config)?.select(options, &self.config)?)
    }

    /// The files to read from disk.
    pub fn list(&self) -> Listing {
        let mut listing = self.list_with_index();
        if self.changes.is_some() {
            let is_on_disk = |path: &Path| path.symlink_metadata().is_ok_and(|file| file.is_file());
            listing.inputs.retain(|input| is_on_disk(&input.path));
        }
        listing
    }

    /// Also the staged files that are no longer on disk.
    pub fn list_with_index(&self) -> Listing {
        let mut listing = match &self.changes {
            Some(changes) => self.filter.list_among(changes.keys(), &self.paths),
            None => self.filter.list(&self.paths, self.workers.threads),
        };
        if let Some(input) = listing.inputs.first_mut() {
            input.held = self.stdin.clone();
        }
        listing
    }
}

/// A run without rules would pass whatever the files hold.
pub fn required(rules: Vec<Rule>) -> Result<Vec<Rule>> {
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

pub struct Run {
    pub site: Site,
    pub engine: Engine,
    pub listing: Listing,
}

/// The engine's refusal of a file, at its line and column.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Refused {
    position: Option<Position>,
    message: String,
}

impl Run {
    pub fn new(site: Site, rules: Vec<Rule>) -> Self {
        Self { engine: Engine::new(rules), listing: site.list(), site }
    }

    /// Reads `input`, runs the rules, and lends its bytes and the outcome to `view`.
    pub fn rewrite<T>(
        &self,
        input: &Input,
        review: &mut Review,
        view: impl FnOnce(&[u8], Outcome) -> Result<T>,
    ) -> Result<T> {
        let viewed = input.with_text(|text| {
            let has_sibling = &|extension: &str| input.has_sibling(extension);
            let source = Source {
                path: &input.path,
                text,
                kind: input.kind,
                named: input.named,
                has_sibling,
                lit_config_has: &|text| input.lit_config_has(text),
            };
            match self.engine.rewrite_reviewed(source, review) {
                Ok(outcome) => view(text, outcome),
                Err(Refusal { offset, message }) => {
                    bail!(Refused {
                        position: offset.map(|offset| Position::of(text, offset)),
                        message
                    })
                }
            }
        });
        viewed.context("cannot read it")?
    }

    /// What a report holds about `issues`, which lie in `text`.
    pub fn records(&self, input: &Input, text: &[u8], issues: Vec<Issue>) -> FileRecords {
        if issues.is_empty() {
            return FileRecords::default();
        }
        FileRecords {
            name: self.site.tree.name(&input.path).into_owned(),
            shown: self.shown(input),
            records: Record::of(issues, text, self.engine.rules()),
        }
    }

    /// What messages call `input`.
    pub fn shown(&self, input: &Input) -> String {
        readable(self.site.tree.shown(&input.path))
    }

    /// Puts the file, and the place in it if there is one, before an error about `input`.
    pub fn blame(&self, input: &Input, error: anyhow::Error) -> anyhow::Error {
        match error.downcast_ref() {
            Some(&Refused { position: Some(position), .. }) => {
                error.context(format!("{}:{position}", self.shown(input)))
            }
            _ => error.context(self.shown(input)),
        }
    }
}
