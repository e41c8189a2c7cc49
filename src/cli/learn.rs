//! `llfix learn`: prints the rule behind a change.

use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;
use clap::{Args, ValueHint};

use super::Status;
use crate::learn::{Learned, Progress};
use crate::report::text::counted;
use crate::report::{self, Hint, Palette, Streams};
use crate::workspace::learn::Evidence;
use crate::workspace::{FileOptions, Workspace};

/// Print a rule that repeats a change, by default the uncommitted one
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Learn {
    /// Learn only from these files and folders [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The change: a commit, a range, a patch file, or - for a patch on standard input
    #[arg(long, value_name = "REV|A..B|PATCH", value_hint = ValueHint::FilePath)]
    from: Option<PathBuf>,

    /// Instead of the rule, print the part of the change that it does not explain, as a patch
    #[arg(long)]
    residue: bool,

    /// Leave out the files and folders that match; repeatable
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Also read the tests with this extension; repeatable
    #[arg(long = "ext", value_name = "EXTENSION", value_delimiter = ',')]
    extensions: Vec<String>,

    /// How many files to work on at once [default: by the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

const EXAMPLES: &str = "\
Exit code: 0 the rule explains the whole change, 1 only a part or there is no rule, 2 an error

Examples:
  llfix learn > rule.toml                 From the tests that you have just edited
  llfix learn --from abc123 > rule.toml   From a commit
  llfix diff --rule rule.toml fork/test   Preview the rule on other tests
  llfix learn --from abc123 --residue     Show the edits that were made by hand";

impl Learn {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let Self { paths, from, residue, exclude, extensions, jobs } = self;
        let workspace = Workspace::open(&FileOptions {
            paths,
            exclude,
            extensions,
            jobs,
            ..FileOptions::default()
        })?;
        let change = Evidence::open(&workspace, from.as_deref())?;
        let learned = learn(&change, streams)?;
        report::learn::remarks(&change.remarks())
            .into_iter()
            .for_each(|remark| streams.note(remark));
        let account = &learned.account;
        if account.changed == 0 {
            let what = if account.leftovers.is_empty() {
                "no test is edited"
            } else {
                "only blanks are edited"
            };
            let hint = match from {
                None => {
                    "edit two or three tests by hand and run again, or name a commit with --from"
                }
                Some(_) => {
                    "only the tests in or below the given paths count, by default the current folder"
                }
            };
            return Err(Hint::new(format!("there is no change to learn from: {what}"), hint).into());
        }
        if residue {
            let palette = Palette::of(&io::stdout());
            change.residue(&learned, |name, ours, theirs| {
                streams.print(report::learn::residue(name, ours, theirs, palette))
            })?;
        }
        let Some(rule) = &learned.rule else {
            let lines = counted(account.changed, "changed line");
            streams.say(format!("No edit repeats in the {lines}, so there is no rule.\n"));
            streams.hint("a rule needs the same edit in at least two lines");
            return Ok(Status::Attention);
        };
        if !residue {
            streams.print(rule.to_toml());
        }
        let name = |file: usize| change.shown(&change.files()[file].path);
        streams.say(report::learn::summary(account, name, streams.palette));
        if account.is_restless {
            streams
                .note("the rule would change some of its own results again, so run it only once");
        }
        if rule.examples.is_empty() && !residue {
            streams.note("no line of the change can serve as an example; add one for `llfix test`");
        }
        let is_partial = account.leftovers.iter().any(|one| one.lines() > 0);
        if is_partial && !residue {
            streams.hint("--residue prints the rest as a patch");
        }
        Ok(Status::of(is_partial, false))
    }
}

fn learn(change: &Evidence, streams: &mut Streams) -> Result<Learned> {
    let shared = Mutex::new(&mut *streams);
    let learned = change.learn(&|progress| match (shared.lock(), progress) {
        (Ok(mut streams), Progress::Begin(task, steps)) => streams.begin(task, steps),
        (Ok(streams), Progress::Advance) => streams.advance(1),
        (Err(_), _) => {}
    });
    streams.end();
    learned
}
