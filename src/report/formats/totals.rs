//! What a report knows about the run as a whole.

use std::fmt::Write;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::plain;
use crate::report::summary::nonzero;
use crate::report::text::{counted, one_line};
use crate::report::{FileRecords, Palette, State, verdict};
use crate::rule::Rule;
use crate::verify::Standing;

/// How many findings of each rule the formats for people spell out.
const SAMPLES: usize = 20;

#[derive(Debug)]
pub struct Totals {
    /// How many were read.
    pub files: usize,
    pub rules: Vec<RuleTotals>,
    /// What lit said of each test, where it was asked.
    pub tests: Vec<TestRecord>,
    /// Each names its file.
    pub errors: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct RuleTotals {
    pub id: Arc<str>,
    pub summary: String,
    /// Sites that are fixable or left. Any fails the rule.
    pub findings: usize,
    /// The files that have those.
    pub files: usize,
    pub fixable: usize,
    pub fixed: usize,
    #[serde(skip)]
    samples: String,
}

#[derive(Debug, Serialize)]
pub struct TestRecord {
    /// From the repository's root.
    pub path: String,
    #[serde(rename = "verdict")]
    pub kind: Standing,
    /// The first error of a test that fails.
    pub detail: Option<String>,
}

impl TestRecord {
    /// Its kind, and below that its detail.
    pub(super) fn message(&self) -> String {
        let detail = self.detail.iter().flat_map(|detail| detail.lines()).map(one_line);
        detail.fold(self.kind.name().to_owned(), |message, line| format!("{message}\n  {line}"))
    }
}

impl RuleTotals {
    /// "3 findings in 2 files".
    pub(super) fn count(&self) -> String {
        format!("{} in {}", counted(self.findings, "finding"), counted(self.files, "file"))
    }

    /// The first findings, as plain text.
    pub(super) fn samples(&self) -> String {
        match self.findings.saturating_sub(SAMPLES) {
            0 => self.samples.trim_end().to_owned(),
            more => format!("{}and {}", self.samples, counted(more, "more finding")),
        }
    }
}

impl Totals {
    pub fn new<'r>(rules: impl IntoIterator<Item = &'r Rule>) -> Self {
        let rules = rules.into_iter().unique_by(|rule| &rule.id).map(|rule| RuleTotals {
            id: rule.id.clone(),
            summary: rule.summary.clone(),
            ..RuleTotals::default()
        });
        Self { files: 0, rules: rules.collect(), tests: Vec::new(), errors: Vec::new() }
    }

    pub fn add(&mut self, file: &FileRecords) {
        self.files += 1;
        for rule in &mut self.rules {
            let before = rule.findings;
            for record in file.records.iter().filter(|record| record.rule == rule.id) {
                rule.fixable += usize::from(record.state == State::Fixable);
                rule.fixed += usize::from(record.state == State::Fixed);
                if record.state.is_failure() {
                    rule.findings += 1;
                    if rule.findings <= SAMPLES {
                        rule.samples += &plain::entry(file, record, Palette::default());
                    }
                }
            }
            rule.files += usize::from(rule.findings > before);
        }
    }

    pub fn findings(&self) -> usize {
        self.rules.iter().map(|rule| rule.findings).sum()
    }

    pub(super) fn failed_tests(&self) -> impl Iterator<Item = &TestRecord> {
        self.tests.iter().filter(|test| test.kind.is_failure())
    }

    pub(super) fn has_passed(&self) -> bool {
        self.findings() == 0 && self.errors.is_empty() && self.failed_tests().next().is_none()
    }

    /// How many tests came out each way, where lit ran.
    pub(super) fn test_counts(&self) -> Option<String> {
        let standings = self.tests.iter().map(|test| test.kind);
        (!self.tests.is_empty()).then(|| verdict::counts(standings))
    }

    /// The whole run in one line.
    pub(super) fn headline(&self) -> String {
        let failed = self.rules.iter().filter(|rule| rule.findings > 0).count();
        let (passed, errors) = (self.rules.len() - failed, self.errors.len());
        let parts = nonzero([
            (passed, format!("{} passed", counted(passed, "rule"))),
            (failed, format!("{} failed", counted(failed, "rule"))),
            (failed, counted(self.findings(), "finding")),
            (errors, counted(errors, "error")),
        ]);
        format!("{} checked: {parts}", counted(self.files, "file"))
    }

    /// A line for each rule that failed, and the headline.
    pub fn summary(&self, palette: Palette) -> String {
        let (error, mut text) = (palette.error, String::new());
        let failed = self.rules.iter().filter(|rule| rule.findings > 0);
        let width = failed.clone().map(|rule| rule.id.chars().count()).max().unwrap_or_default();
        for rule in failed {
            let (id, count) = (one_line(&rule.id), rule.count());
            let _ = writeln!(text, "{error}FAIL{error:#}  {id:width$}  {count}");
        }
        text + &self.headline() + "\n"
    }
}
