//! `llfix test`: runs the examples in rule files.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Status;
use crate::engine::{ExampleFailure, run_example};
use crate::report::text::{counted, one_line};
use crate::report::{Palette, Streams, compare};
use crate::rule::RuleSource;
use crate::workspace::Workspace;

/// Run the examples in rule files
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Test {
    /// The rules to test [default: all that `llfix rules` lists]
    #[arg(value_name = "ID|FILE|FOLDER")]
    rules: Vec<PathBuf>,

    /// Also fail if a rewrite is untested, that is, if all examples would pass without it
    #[arg(long)]
    strict: bool,
}

const EXAMPLES: &str = "\
Exit code: 0 all examples pass, 1 one fails or a rule has none, 2 a rule does not load

Examples:
  llfix test
  llfix test my-rules/rename-intrinsic.toml
  llfix test --strict my-rules";

impl Test {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let workspace = Workspace::here()?;
        let library = workspace.library()?;
        let mut sources = Vec::new();
        for name in &self.rules {
            sources.extend(library.find(name)?);
        }
        if self.rules.is_empty() {
            sources.extend(library.catalogue.sources().cloned());
        }
        let exists = |id: &str| {
            library.catalogue.source(id).is_some() || sources.iter().any(|source| source.id == id)
        };
        let statuses = sources.iter().map(|source| {
            test_rule(source, self.strict, &exists, streams).unwrap_or_else(|error| {
                streams.error(&error);
                Status::Failed
            })
        });
        let statuses: Vec<Status> = statuses.collect();
        let failed = statuses.iter().filter(|status| **status != Status::Clean).count();
        streams.print(format!("{} tested, {failed} failed\n", counted(sources.len(), "rule")));
        Ok(statuses.into_iter().max().unwrap_or(Status::Clean))
    }
}

/// `exists` tells whether a rule has a given id, to check the rules that this one says it runs
/// after.
fn test_rule(
    source: &RuleSource,
    is_strict: bool,
    exists: &dyn Fn(&str) -> bool,
    streams: &mut Streams,
) -> Result<Status> {
    let palette = Palette::of(&io::stdout());
    let (id, examples) = (one_line(&source.id), source.describe()?.examples);
    let failed = format!("{0}FAIL{0:#}  {id}", palette.error);
    let params = examples.first().map(|example| example.set.clone()).unwrap_or_default();
    source.load(&params)?.warnings(exists).for_each(|warning| streams.warn(warning));
    if examples.is_empty() {
        streams.print(format!("{failed}: it has no [[example]]\n"));
        return Ok(Status::Attention);
    }
    let mut status = Status::Clean;
    for (index, example) in examples.iter().enumerate() {
        let failure = match run_example(source, example) {
            Ok(()) => continue,
            Err(ExampleFailure::BadRule(error)) => return Err(error.into()),
            Err(failure) => failure,
        };
        status = Status::Attention;
        streams.print(format!("{failed}, example {} ({}): {failure}\n", index + 1, example.path));
        if let ExampleFailure::WrongText { expected, actual }
        | ExampleFailure::NoChange { expected, actual }
        | ExampleFailure::Unsettled { first: expected, second: actual } = failure
        {
            streams.print("--- expected\n+++ actual\n");
            streams.print(compare(&expected, &actual, palette));
        }
    }
    if is_strict && status == Status::Clean {
        for unexercised in source.unexercised()? {
            status = Status::Attention;
            streams.print(format!("{failed}: {}\n", one_line(&unexercised.to_string())));
        }
    }
    if status == Status::Clean {
        let count = counted(examples.len(), "example");
        streams.print(format!("{0}ok{0:#}    {id}: {count}\n", palette.added));
    }
    Ok(status)
}
