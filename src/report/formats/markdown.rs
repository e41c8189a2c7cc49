//! A page for a review comment or a job summary. Text from files stands only in code blocks.

use std::fmt::Write;

use super::{Totals, plain};
use crate::report::text::one_line;

pub(super) fn document(totals: &Totals) -> String {
    let verdict = if totals.has_passed() { "pass" } else { "FAIL" };
    let mut page = format!("## llfix: {verdict}\n\n{}.\n\n", totals.headline());
    page += "| Result | Rule | Findings | Files | Fixable | Fixed |\n|---|---|--:|--:|--:|--:|\n";
    for rule in &totals.rules {
        let result = if rule.findings == 0 { "pass" } else { "**FAIL**" };
        let counts = [rule.findings, rule.files, rule.fixable, rule.fixed].map(|n| n.to_string());
        let _ = writeln!(page, "| {result} | {} | {} |", escaped(&rule.id), counts.join(" | "));
    }
    for rule in totals.rules.iter().filter(|rule| rule.findings > 0) {
        page += &section(&format!("{}: {}", escaped(&rule.id), rule.count()), &rule.samples());
    }
    if !totals.remnants.is_empty() {
        page += &section("Remnants", totals.remnants.summary().trim_end());
    }
    if !totals.tests.is_empty() {
        page += &section("lit", plain::verdicts(totals).trim_end());
    }
    if !totals.errors.is_empty() {
        let errors: Vec<_> = totals.errors.iter().map(|error| one_line(error)).collect();
        page += &section("Errors", &errors.join("\n"));
    }
    page
}

/// The fence is longer than any run of backticks in `text`, so nothing there can close it.
fn section(title: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("\n### {title}\n\n{fence}text\n{text}\n{fence}\n")
}

fn escaped(name: &str) -> String {
    let escape =
        |c: char| (c.is_ascii_punctuation() && c != '-').then_some('\\').into_iter().chain([c]);
    one_line(name).chars().flat_map(escape).collect()
}
