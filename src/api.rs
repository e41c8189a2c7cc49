//! What other programs use: rules on one text, and rules over a tree.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::edit::Severity;
use crate::engine::{Engine, Outcome, Source};
use crate::files::{Input, JournalPlace, replace};
use crate::rule::Rule;
use crate::syntax::Position;
use crate::workspace::{Config, Error, FileOptions, Job, Library, Refused, RuleOptions};

/// Rules that are ready to run on any number of texts. No `llfix.toml` is read, and no file is
/// written.
pub struct Rewriter(Engine);

/// What the rules made of one text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rewritten {
    /// None if nothing changes.
    pub text: Option<Vec<u8>>,
    /// The sites that keep the old form, in order.
    pub kept: Vec<KeptSite>,
}

/// A site that keeps the old form.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeptSite {
    /// The id of the rule.
    pub rule: Arc<str>,
    /// Where the site starts, in the text before any change.
    pub position: Position,
    /// Why the site was not changed.
    pub message: String,
    /// The site is *left*: somebody has to act on it.
    pub needs_a_person: bool,
}

/// Why one file or folder was not rewritten. Nothing in it has changed.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct FileError(anyhow::Error);

/// Whether [`rewrite_tree`] changes files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Only tell what would change.
    Preview,
    /// Replace each file in one step, unless it was edited after it was read.
    Write,
}

impl Rewriter {
    /// Loads the rules that `options` select.
    pub fn new(options: &RuleOptions) -> Result<Self, Error> {
        let selected = Library::open(&Config::default())?.select(options)?;
        Ok(Self(Engine::new(selected.rules).looking_ahead(selected.ahead)))
    }

    /// Takes rules that are loaded already. They run in the order given.
    pub fn with_rules(rules: Vec<Rule>) -> Self {
        Self(Engine::new(rules))
    }

    /// Rewrites one text. `path` need not exist: its extension gives the language, and a folder
    /// such as `X86` may give the target.
    pub fn rewrite(&self, path: impl AsRef<Path>, text: &[u8]) -> Result<Rewritten, FileError> {
        match self.0.rewrite(Source::standalone(path.as_ref(), text)) {
            Ok(outcome) => Ok(Rewritten::new(text, outcome)),
            Err(refusal) => Err(FileError(Refused::new(refusal, text).into())),
        }
    }
}

/// Runs rules over the files of a tree in parallel, under its `llfix.toml`, as `llfix diff` and
/// `llfix apply` do. `take` gets the result of each file, in the order of their paths.
pub fn rewrite_tree(
    rules: &RuleOptions,
    files: &FileOptions,
    mode: Mode,
    mut take: impl FnMut(Result<(PathBuf, Rewritten), FileError>),
) -> Result<(), Error> {
    let job = Job::open(rules, files)?;
    let (workspace, mut listing) = (&job.workspace, job.workspace.list());
    let is_written = mode == Mode::Write && workspace.buffer.is_none();
    if is_written && !JournalPlace::around(&workspace.paths, &workspace.tree).is_empty() {
        return Err(Error::UnfinishedVerify);
    }
    let work = |input: &Input| {
        job.rewrite(input, |old, outcome| {
            if let Some(new) = outcome.text.as_ref().filter(|_| is_written) {
                replace(&input.path, old, new)?;
            }
            Ok(Rewritten::new(old, outcome))
        })
    };
    let ended = workspace.workers.in_order(&mut listing, work, |input, result| {
        let result = result.map_err(|error| FileError(job.blame(&input, error)));
        take(result.map(|rewritten| (input.path, rewritten)));
        ControlFlow::Continue(())
    });
    let errors = listing.census.errors.into_iter().map(anyhow::Error::msg).chain(ended.err());
    errors.for_each(|error| take(Err(FileError(error))));
    Ok(())
}

impl Rewritten {
    fn new(old: &[u8], Outcome { text, findings, remnants, .. }: Outcome) -> Self {
        let findings = findings
            .into_iter()
            .map(|one| (one.span, one.rule, one.message, one.severity == Severity::Left));
        let remnants = remnants
            .into_iter()
            .map(|one| (one.span, one.rule, format!("it lies {}", one.cause), false));
        let mut sites: Vec<_> = findings.chain(remnants).collect();
        sites.sort_by_key(|(span, ..)| *span);
        let mut position = Position::of(old, 0);
        let kept = sites.into_iter().map(|(span, rule, message, needs_a_person)| {
            position = position.advanced(old, span.start);
            KeptSite { rule, position, message, needs_a_person }
        });
        Self { text, kept: kept.collect() }
    }
}
