//! The closing lines of a run: what was searched, what each rule did, and what was passed over.

use std::fmt::Write;

use super::text::{counted, one_line};
use super::{Palette, Totals};
use crate::files::Census;

/// The most extensions that a hint names.
const NAMED_EXTENSIONS: usize = 4;

impl Totals {
    /// The whole run in one line.
    pub fn headline(&self) -> String {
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
    pub fn check_summary(&self, palette: Palette) -> String {
        let (error, mut text) = (palette.error, String::new());
        let failed = self.rules.iter().filter(|rule| rule.findings > 0);
        let width = failed.clone().map(|rule| rule.id.chars().count()).max().unwrap_or_default();
        for rule in failed {
            let (id, count) = (one_line(&rule.id), rule.count());
            let _ = writeln!(text, "{error}FAIL{error:#}  {id:width$}  {count}");
        }
        text + &self.headline() + "\n"
    }

    /// A line for each rule that had anything to do, then the totals. `verb` is what happens to a
    /// file.
    pub fn change_summary(&self, verb: &str, palette: Palette) -> String {
        let strong = palette.strong;
        let active =
            self.rules.iter().filter_map(|rule| self.tally.by_rule.get_key_value(&rule.id));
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
        text += &self.remnants.summary();
        let (changed, left, old) =
            (self.tally.changed, self.tally.left(), self.tally.keeping_old_input);
        let (searched, failed) = (self.files + self.failed_files, self.failed_files);
        // Such as a folder that could not be read.
        let others = self.errors.len() - failed;
        let (warning, error) = (palette.warning, palette.error);
        let totals = nonzero([
            (1, format!("{} {verb}", counted(changed, "file"))),
            (left, format!("{warning}{} left for a person{warning:#}", counted(left, "site"))),
            (old, format!("{} of old or invalid syntax kept", counted(old, "test"))),
            (failed, format!("{error}{} failed{error:#}", counted(failed, "file"))),
            (others, format!("{error}{}{error:#}", counted(others, "error"))),
        ]);
        let _ = writeln!(text, "{} searched: {totals}", counted(searched, "file"));
        text
    }
}

/// Why a run may have missed what the user expected it to find.
pub fn hints(census: &Census) -> Vec<String> {
    let mut unknown: Vec<_> = census.unknown.iter().filter(|(name, _)| !name.is_empty()).collect();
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
                "passed over {} ({}{more}); to read such files, pass --ext or list their `extensions` in llfix.toml",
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
            format!("--exclude or `exclude` in llfix.toml covered {}", counted(excluded, "path")),
        ),
        (
            usize::from(census.inputs + passed_over + excluded == 0),
            "tests are .ll, .mir and the like; --no-ignore reads hidden and ignored files too"
                .to_owned(),
        ),
    ];
    hints.into_iter().filter(|(count, _)| *count > 0).map(|(_, hint)| hint).collect()
}

/// Joins the phrases whose count is not zero.
fn nonzero(phrases: impl IntoIterator<Item = (usize, String)>) -> String {
    let said = phrases.into_iter().filter(|(count, _)| *count > 0).map(|(_, phrase)| phrase);
    said.collect::<Vec<_>>().join(", ")
}
