//! The closing lines of a run: what was searched, what each rule did, and what was passed over.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use super::style::Palette;
use super::text::{counted, one_line};
use crate::edit::Severity;
use crate::engine::Outcome;
use crate::files::Census;
use crate::rule::Rule;

/// The most extensions that a hint names.
const NAMED_EXTENSIONS: usize = 4;

/// What the rules did in some files.
#[derive(Debug, Default)]
pub struct Tally {
    pub changed: usize,
    keeping_old_input: usize,
    by_rule: BTreeMap<Arc<str>, Counts>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    files: usize,
    sites: usize,
    left: usize,
    notes: usize,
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

#[derive(Debug, Default)]
pub struct Summary {
    pub searched: usize,
    pub failed: usize,
    pub tally: Tally,
}

impl Summary {
    /// A line for each rule that had anything to do, then the totals. `verb` is what happens to a file.
    pub fn render(&self, rules: &[Rule], verb: &str, palette: Palette) -> String {
        let strong = palette.strong;
        let active = rules.iter().filter_map(|rule| self.tally.by_rule.get_key_value(&rule.id));
        let width = active.clone().map(|(id, _)| id.chars().count()).max().unwrap_or_default();
        let mut text = String::new();
        for (id, counts) in active {
            let parts = [
                (
                    counts.sites,
                    format!(
                        "{} in {}",
                        counted(counts.sites, "site"),
                        counted(counts.files, "file")
                    ),
                ),
                (counts.left, format!("{} left", counted(counts.left, "site"))),
                (counts.notes, counted(counts.notes, "note")),
            ];
            let _ = writeln!(text, "{strong}{:width$}{strong:#}  {}", one_line(id), nonzero(parts));
        }
        let (changed, left, old) =
            (self.tally.changed, self.tally.left(), self.tally.keeping_old_input);
        let (warning, error) = (palette.warning, palette.error);
        let totals = nonzero([
            (1, format!("{} {verb}", counted(changed, "file"))),
            (left, format!("{warning}{} left for a person{warning:#}", counted(left, "site"))),
            (old, format!("{} of old or invalid syntax kept", counted(old, "test"))),
            (self.failed, format!("{error}{} failed{error:#}", counted(self.failed, "file"))),
        ]);
        let _ = writeln!(text, "{} searched: {totals}", counted(self.searched, "file"));
        text
    }

    /// Why a run may have missed what the user expected it to find.
    pub fn hints(census: &Census) -> Vec<String> {
        let mut unknown: Vec<_> =
            census.unknown.iter().filter(|(name, _)| !name.is_empty()).collect();
        unknown.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let passed_over = unknown.iter().map(|(_, count)| **count).sum();
        let named: Vec<_> =
            unknown.iter().take(NAMED_EXTENSIONS).map(|(name, _)| format!(".{name}")).collect();
        let more = if unknown.len() > named.len() { " and more" } else { "" };
        let (sources, excluded) = (census.unnamed_sources, census.excluded());
        let hints = [
            (
                passed_over,
                format!(
                    "passed over {} ({}{more}); to read such files, list their `extensions` in llfix.toml",
                    counted(passed_over, "file"),
                    named.join(", ")
                ),
            ),
            (
                sources,
                format!(
                    "the code of {} is read only by a rule for its language: pass --lang, or name the files",
                    counted(sources, "C, C++ or TableGen file")
                ),
            ),
            (
                excluded,
                format!(
                    "--exclude or `exclude` in llfix.toml covered {}",
                    counted(excluded, "path")
                ),
            ),
            (
                usize::from(census.inputs + passed_over + excluded == 0),
                "tests are .ll, .mir and the like; --no-ignore reads hidden and ignored files too"
                    .to_owned(),
            ),
        ];
        hints.into_iter().filter(|(count, _)| *count > 0).map(|(_, hint)| hint).collect()
    }
}

/// Joins the phrases whose count is not zero.
pub(super) fn nonzero(phrases: impl IntoIterator<Item = (usize, String)>) -> String {
    let said = phrases.into_iter().filter(|(count, _)| *count > 0).map(|(_, phrase)| phrase);
    said.collect::<Vec<_>>().join(", ")
}
