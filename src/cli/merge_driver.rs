//! `llfix merge-driver`: what git runs for each test that both sides of a merge changed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use itertools::Itertools;

use super::Status;
use super::resolve::{narrowed, report_sites, say};
use super::shared::RuleArguments;
use crate::files::merge::{Markers, Merged, Sides};
use crate::files::{Git, readable, replace, resolve, with_text};
use crate::report::Streams;
use crate::report::text::shell_word;
use crate::workspace::merge::{Merge, drive, driver_patterns};
use crate::workspace::{FileOptions, Job, repository};

/// git replaces these with the arguments of `MergeDriver`, and quotes the path and the labels.
const PLACEHOLDERS: &str = "%A %O %B %L %P %X %S %Y";
/// Falls back on git's own merge if llfix is missing or fails. Otherwise git would leave our side
/// in the work tree, without markers, as if it were the result.
const LAST_RESORT: &str = "status=$?; test $status -le 1 && exit $status; \
    git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B";

/// Merge one file for git; `llfix hook install --merge-driver` sets this up
#[derive(Args)]
#[command(after_help = "Examples:\n  llfix merge-driver --to 22 -- %A %O %B %L %P %X %S %Y")]
pub struct MergeDriver {
    #[command(flatten)]
    rules: RuleArguments,
    /// Our version, which the result replaces
    ours: PathBuf,
    /// The common ancestor
    base: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// The length of a conflict's markers
    marker_size: usize,
    /// The name of the file in the repository
    path: PathBuf,
    /// What the markers call the three versions
    #[arg(num_args = 3)]
    labels: Vec<String>,
}

impl MergeDriver {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let root = resolve(Path::new("."))?;
        let (git, shown) = (Git { root: &root }, readable(&self.path));
        let files = Sides { ours: &self.ours, base: &self.base, theirs: &self.theirs };
        let texts = files
            .try_map(|file| with_text(file, <[u8]>::to_vec).with_context(|| readable(file)))?;
        let markers = self.markers();
        let merge = drive(&self.rules.options(), git, &self.path, &texts, &markers);
        let merged = match merge {
            Ok(Some(Merge::Clean(clean))) => {
                report_sites(&clean, &shown, streams);
                Merged { text: clean.text, has_conflicts: false }
            }
            Ok(Some(Merge::Conflicts { text, upgraded })) => {
                say(&shown, "conflict", &narrowed(&upgraded.withheld), streams);
                Merged { text, has_conflicts: true }
            }
            Ok(None) => git.merge_texts(&texts, &markers)?,
            Err(error) => {
                streams.note(format_args!("{shown} is merged without llfix: {error:#}"));
                git.merge_texts(&texts, &markers)?
            }
        };
        replace(&resolve(&self.ours)?, &texts.ours, &merged.text).context(shown)?;
        Ok(Status::of(merged.has_conflicts, false))
    }

    /// Before release 2.44, git leaves the placeholders of the labels as they are.
    fn markers(&self) -> Markers {
        let label = |index: usize, usual: &str| {
            let given = self.labels.get(index).filter(|label| !label.starts_with('%'));
            given.map_or(usual, String::as_str).to_owned()
        };
        let labels =
            Sides { ours: label(0, "ours"), base: label(1, "base"), theirs: label(2, "theirs") };
        Markers { size: self.marker_size, labels }
    }
}

/// Sets git up to run `program` with `rules`, and returns what to tell the user.
pub(super) fn install(program: &str, mut rules: RuleArguments) -> Result<String> {
    // A fault in the rules shows now, and not in the middle of a rebase.
    let Job { workspace, .. } = Job::open(&rules.options(), &FileOptions::default())?;
    // git runs the driver at the root of the work tree.
    for rule in rules.rules.iter_mut().filter(|rule| rule.exists()) {
        *rule = resolve(rule)?;
    }
    let words = [program.to_owned(), "merge-driver".to_owned()].into_iter().chain(rules.words());
    let command = words.map(|word| shell_word(&word)).join(" ").replace('%', "%%");
    let command = format!("{command} -- {PLACEHOLDERS}; {LAST_RESORT}");
    let patterns = driver_patterns(&workspace);
    let file = repository(&workspace.tree)?.install_driver(&command, &patterns)?;
    Ok(format!("{}: the merge driver is installed", readable(workspace.tree.shown(&file))))
}
