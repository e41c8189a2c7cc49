//! The counts of a run, for its summary and its reports.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::Remnants;
use crate::edit::Severity;
use crate::engine::Outcome;
use crate::report::formats::plain;
use crate::report::text::{counted, one_line};
use crate::report::{FileRecords, Palette, State, verdict};
use crate::rule::Rule;
use crate::verify::Standing;
use crate::workspace::CONFLICT_MARKERS;

/// How many findings of each rule the formats for people spell out.
const SAMPLES: usize = 20;

#[derive(Debug, Default)]
pub struct Totals {
    /// How many files were read.
    pub files: usize,
    /// How many more were found, and could not be read or written.
    pub failed_files: usize,
    pub tally: Tally,
    pub remnants: Remnants,
    pub rules: Vec<RuleTotals>,
    /// lit's result for each test, if lit ran.
    pub tests: Vec<TestRecord>,
    /// Each message names its file.
    pub errors: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct RuleTotals {
    pub id: Arc<str>,
    pub summary: String,
    /// How many sites are fixable or left. A rule with any has failed.
    pub findings: usize,
    /// How many files have such a site.
    pub files: usize,
    pub fixable: usize,
    pub fixed: usize,
    #[serde(skip)]
    samples: String,
    /// The number of the last file with a finding.
    #[serde(skip)]
    latest_file: usize,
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
    /// The test's result, with its detail on the lines below.
    pub fn message(&self) -> String {
        let detail = self.detail.iter().flat_map(|detail| detail.lines()).map(one_line);
        detail.fold(self.kind.name().to_owned(), |message, line| format!("{message}\n  {line}"))
    }
}

impl RuleTotals {
    /// "3 findings in 2 files".
    pub fn count(&self) -> String {
        format!("{} in {}", counted(self.findings, "finding"), counted(self.files, "file"))
    }

    /// The first findings, as plain text.
    pub fn samples(&self) -> String {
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
        Self { rules: rules.collect(), ..Self::default() }
    }

    /// Counts some records of the file with this `number`.
    pub(super) fn add(&mut self, file: &FileRecords, number: usize) {
        if file.records.iter().any(|record| *record.rule == *CONFLICT_MARKERS)
            && self.rules.iter().all(|rule| *rule.id != *CONFLICT_MARKERS)
        {
            let (id, summary) = (CONFLICT_MARKERS.into(), "Finish a merge".to_owned());
            self.rules.push(RuleTotals { id, summary, ..RuleTotals::default() });
        }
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
            if rule.findings > before && rule.latest_file != number {
                (rule.files, rule.latest_file) = (rule.files + 1, number);
            }
        }
    }

    pub fn findings(&self) -> usize {
        self.rules.iter().map(|rule| rule.findings).sum()
    }

    pub fn failed_tests(&self) -> impl Iterator<Item = &TestRecord> {
        self.tests.iter().filter(|test| test.kind.is_failure())
    }

    pub fn has_passed(&self) -> bool {
        self.findings() == 0 && self.errors.is_empty() && self.failed_tests().next().is_none()
    }

    /// How many tests came out each way, where lit ran.
    pub fn test_counts(&self) -> Option<String> {
        let standings = self.tests.iter().map(|test| test.kind);
        (!self.tests.is_empty()).then(|| verdict::counts(standings))
    }
}

/// What the rules did in some files.
#[derive(Debug, Default)]
pub struct Tally {
    pub changed: usize,
    pub keeping_old_input: usize,
    pub by_rule: BTreeMap<Arc<str>, Counts>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub files: usize,
    pub sites: usize,
    pub left: usize,
    pub notes: usize,
}

impl Tally {
    pub fn of(outcome: &Outcome, rules: &[Rule]) -> Self {
        let mut by_rule = BTreeMap::<_, Counts>::new();
        for stage in &outcome.stages {
            let counts = Counts { files: 1, sites: stage.changes.len(), ..Counts::default() };
            by_rule.insert(Arc::clone(&rules[stage.rule].id), counts);
        }
        for finding in &outcome.findings {
            let counts = by_rule.entry(Arc::clone(&finding.rule)).or_default();
            match finding.severity {
                Severity::Left => counts.left += 1,
                Severity::Note => counts.notes += 1,
            }
        }
        let changed = usize::from(outcome.text.is_some());
        Self { changed, keeping_old_input: usize::from(outcome.keeps_old_input), by_rule }
    }

    pub fn add(&mut self, other: Tally) {
        self.changed += other.changed;
        self.keeping_old_input += other.keeping_old_input;
        for (rule, more) in other.by_rule {
            let counts = self.by_rule.entry(rule).or_default();
            counts.files += more.files;
            counts.sites += more.sites;
            counts.left += more.left;
            counts.notes += more.notes;
        }
    }

    /// How many sites are left for a person.
    pub fn left(&self) -> usize {
        self.by_rule.values().map(|counts| counts.left).sum()
    }
}
