//! What lit made of a change, for a person and for the reports.

use std::fmt::Write;

use super::findings::TestRecord;
use super::streams::Streams;
use super::style::Palette;
use super::text::{counted, one_line, readable, shell_command};
use crate::files::Tree;
use crate::verify::{Failure, Judgement, Progress, Standing, Verdict};

impl Progress for Streams {
    fn begin(&mut self, task: &'static str, steps: usize) {
        Streams::begin(self, task, steps);
    }

    fn advance(&mut self, steps: usize) {
        Streams::advance(self, steps);
    }
}

/// Each test that failed, with its first error.
pub fn failures(tests: &[Judgement], tree: &Tree, palette: Palette) -> String {
    let Palette { strong, warning, .. } = palette;
    let mut text = String::new();
    for test in tests {
        let Some(Failure { place, message }) = &test.failure else { continue };
        let place = place.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
        let (path, standing) = (readable(tree.shown(&test.test)), test.standing.name());
        let message = one_line(message);
        let _ = writeln!(
            text,
            "{strong}{path}{place}:{strong:#} {warning}{standing}:{warning:#} {message}"
        );
        if let Some(help) = help(test, tree) {
            let _ = writeln!(text, "  help: {help}");
        }
    }
    text
}

fn help(test: &Judgement, tree: &Tree) -> Option<String> {
    let words = [test.update_script.as_ref()?, &test.test].map(|path| tree.shown(path));
    Some(format!("if the new output is right, regenerate the checks: {}", shell_command(words)))
}

pub fn record(test: &Judgement, tree: &Tree) -> TestRecord {
    let error = test.failure.as_ref().map(|Failure { place, message }| match place {
        Some((line, column)) => format!("{line}:{column}: {message}"),
        None => message.clone(),
    });
    TestRecord {
        path: String::from_utf8_lossy(&tree.name(&test.test)).into_owned(),
        kind: test.standing,
        detail: error
            .into_iter()
            .chain(help(test, tree))
            .reduce(|error, help| format!("{error}\n{help}")),
    }
}

/// How many tests came out each way.
pub(super) fn counts(tests: impl Iterator<Item = Standing> + Clone) -> String {
    let is_compared =
        tests.clone().any(|test| matches!(test, Standing::Revived | Standing::StillPassing));
    let parts = Standing::ALL.into_iter().filter_map(|standing| {
        let count = tests.clone().filter(|other| *other == standing).count();
        let is_named_anyway = match standing {
            Standing::Passing => !is_compared,
            Standing::Revived | Standing::StillPassing => is_compared,
            _ => standing != Standing::NotRun,
        };
        (count > 0 || is_named_anyway).then(|| format!("{count} {}", standing.name()))
    });
    format!("{}: {}", counted(tests.clone().count(), "test"), parts.collect::<Vec<_>>().join(", "))
}

/// The last lines of a verified run.
pub fn closing(verdict: &Verdict) -> String {
    let standings = verdict.tests.iter().map(|test| test.standing);
    let mut text = counts(standings.clone()) + "\n";
    if standings.into_iter().any(|standing| standing == Standing::NotRun) {
        text += "A file whose tests lit did not run stays as it was.\n";
    }
    if verdict.unjudged > 0 {
        let _ = writeln!(
            text,
            "No test is known to read {}.",
            counted(verdict.unjudged, "changed file")
        );
    }
    text
}
