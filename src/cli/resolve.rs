//! `llfix resolve`: settles the conflicts of a merge that only a migration causes.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use itertools::Itertools;

use super::Status;
use super::shared::RuleArguments;
use crate::files::{interrupt, readable};
use crate::report::text::counted;
use crate::report::{Hint, Record, Streams};
use crate::workspace::FileOptions;
use crate::workspace::merge::{Clean, Resolution, Resolver};

/// Upgrade both sides of a merge, rebase or cherry-pick that has stopped, and merge them again
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Resolve {
    #[command(flatten)]
    rules: RuleArguments,

    /// Only the tests in these files and folders [default: .]
    #[arg(value_name = "PATH", help_heading = "Files")]
    paths: Vec<PathBuf>,

    /// Leave out the files and folders that match; repeatable
    #[arg(long, value_name = "GLOB", help_heading = "Files")]
    exclude: Vec<String>,

    /// Also read the tests with this extension; repeatable
    #[arg(long = "ext", value_name = "EXTENSION", value_delimiter = ',', help_heading = "Files")]
    extensions: Vec<String>,

    /// How many files to work on at once [default: by the number of cores]
    #[arg(short, long, value_name = "N", help_heading = "Files")]
    jobs: Option<NonZeroUsize>,
}

const EXAMPLES: &str = "\
Exit code: 0 all is merged and staged, 1 a conflict or old syntax is left for you, 2 an error

Examples:
  git merge upstream/main || llfix resolve --to 22
  llfix resolve --rule amdgpu-kernel llvm/test && git rebase --continue";

#[derive(Default)]
struct Counts {
    resolved: usize,
    upgraded: usize,
    edited: usize,
    errors: usize,
    has_sites_left: bool,
}

impl Resolve {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let Self { rules, paths, exclude, extensions, jobs } = self;
        let files = FileOptions { paths, exclude, extensions, jobs, ..FileOptions::default() };
        let Some(resolver) = Resolver::open(&rules.options(), &files)? else {
            bail!(Hint::new(
                "git has not stopped in a merge, rebase, cherry-pick or revert",
                "`git merge --no-commit` always stops; after the commit, use `llfix apply --since REV`"
            ));
        };
        let shown = |file: &Path| readable(resolver.tree.shown(file));
        let mut conflicts: BTreeMap<&PathBuf, String> =
            resolver.conflicts().map(|file| (file, "as git left it".to_owned())).collect();
        let mut counts = Counts::default();
        interrupt::defer()?;
        resolver.run(|job, input, resolution| {
            let resolution = resolution.unwrap_or_else(|error| {
                counts.errors += 1;
                streams.error(&job.blame(input, error));
                Resolution::Untouched(None)
            });
            if let Resolution::Untouched(Some(clean))
            | Resolution::Upgraded(clean)
            | Resolution::Resolved(clean) = &resolution
            {
                counts.has_sites_left |= report_sites(clean, &shown(&input.path), streams);
            }
            match (resolution, conflicts.get_mut(&input.path)) {
                (Resolution::Upgraded(_), _) => counts.upgraded += 1,
                (Resolution::Resolved(_) | Resolution::Deleted, _) => {
                    counts.resolved += 1;
                    conflicts.remove(&input.path);
                }
                (Resolution::Narrowed { withheld, .. }, Some(state)) => {
                    *state = narrowed(&withheld);
                }
                (Resolution::Edited, Some(state)) => *state = EDITED.to_owned(),
                (Resolution::Edited, None) => {
                    counts.edited += 1;
                    say(&shown(&input.path), "left", EDITED, streams);
                }
                _ => {}
            }
        })?;
        conflicts.iter().for_each(|(file, state)| say(&shown(file), "conflict", state, streams));
        streams.say(format!(
            "{} resolved, {} more upgraded, {} still in conflict\n",
            counted(counts.resolved, "test"),
            counts.upgraded,
            counted(conflicts.len(), "file"),
        ));
        if counts.edited > 0 {
            streams.hint("`llfix apply` with the same rules upgrades a file that you have edited");
        }
        let needs_person = !conflicts.is_empty() || counts.edited > 0 || counts.has_sites_left;
        Ok(Status::of(needs_person, counts.errors > 0))
    }
}

const EDITED: &str = "it was edited after git stopped, so it stays as it is";

/// The message for a conflict that remains. `withheld` names the rules that had to leave all sides.
pub(super) fn narrowed(withheld: &BTreeSet<Arc<str>>) -> String {
    match withheld.iter().join(", ").as_str() {
        "" => "both sides are upgraded, and still disagree".to_owned(),
        rules => format!("{rules} cannot convert one of the versions, so it was applied to none"),
    }
}

pub(super) fn say(file: &str, label: &str, message: &str, streams: &mut Streams) {
    let (strong, warning) = (streams.palette.strong, streams.palette.warning);
    streams.say(format!("{strong}{file}:{strong:#} {warning}{label}:{warning:#} {message}\n"));
}

/// Returns whether a site is left for a person.
pub(super) fn report_sites(clean: &Clean, file: &str, streams: &mut Streams) -> bool {
    let mut is_left = false;
    for record in Record::each(&clean.findings, &clean.text) {
        is_left |= record.state.is_failure();
        streams.say(record.brief(file, streams.palette));
    }
    is_left
}
