//! Rules as their own documentation: the list of all, and the page of one.

use std::fmt::Write;

use super::patch::compare;
use super::style::Palette;
use super::text::one_line;
use crate::builtin::first_upgrade;
use crate::rule::{Example, Rule, Safety};

/// The upgrade rules by release, then all others.
pub fn rule_list(rules: &[Rule], palette: Palette) -> String {
    let mut rules: Vec<&Rule> = rules.iter().collect();
    rules.sort_by_key(|rule| first_upgrade(rule).unwrap_or(u32::MAX));
    let width = rules.iter().map(|rule| rule.id.chars().count()).max().unwrap_or_default();
    let Palette { strong, hunk, .. } = palette;
    let groups = rules.chunk_by(|a, b| first_upgrade(a) == first_upgrade(b)).map(|group| {
        let title = first_upgrade(group[0]).map_or("Run by name, with --rule".to_owned(), |to| {
            format!("Part of --to {to} and later")
        });
        let rows = group.iter().map(|rule| {
            format!("  {hunk}{:width$}{hunk:#}  {}\n", one_line(&rule.id), one_line(&rule.summary))
        });
        format!("{strong}{title}{strong:#}\n{}", rows.collect::<String>())
    });
    groups.collect::<Vec<_>>().join("\n")
}

pub fn rule_page(rule: &Rule, palette: Palette) -> String {
    let strong = palette.strong;
    let mut page = format!("{strong}{}{strong:#}: {}\n\n", rule.id, rule.summary);
    if !rule.doc.trim().is_empty() {
        let _ = writeln!(page, "{}\n", rule.doc.trim());
    }
    let mut fact =
        |name: &str, value: &str| page += &format!("{strong}{name:8}{strong:#}{value}\n");
    match rule.safety {
        Safety::Exact => fact("Safety", "exact: the same program in a new spelling"),
        Safety::ChangesMeaning => fact("Safety", "changes meaning: runs only when it is named"),
    }
    if let Some(release) = rule.since {
        fact("Since", &format!("LLVM {release}"));
    }
    if rule.atomic {
        fact("Atomic", "all of a module's edits, or none");
    }
    if !rule.after.is_empty() {
        fact("After", &rule.after.join(", "));
    }
    for (name, about) in &rule.params {
        let default = about.default.as_ref().map(|value| format!(" (default: {value})"));
        fact(
            "Takes",
            &format!("--set {name}=VALUE: {}{}", about.help, default.unwrap_or_default()),
        );
    }
    fact("File", &rule.origin);
    rule.examples.iter().fold(page, |page, example| page + "\n" + &shown(example, palette))
}

fn shown(example: &Example, palette: Palette) -> String {
    let settings = example.set.iter().map(|(name, value)| format!(", with --set {name}={value}"));
    let verdict = match (&example.after, example.reported) {
        (Some(_), false) => "",
        (Some(_), true) => ", with a site reported",
        (None, false) => ", unchanged",
        (None, true) => ", unchanged and reported",
    };
    let body = match &example.after {
        Some(after) => {
            String::from_utf8_lossy(&compare(&example.before, after, palette)).into_owned()
        }
        None => example.before.lines().map(|line| format!(" {line}\n")).collect(),
    };
    let (strong, settings) = (palette.strong, settings.collect::<String>());
    format!("{strong}Example: {}{settings}{verdict}{strong:#}\n{body}", example.path)
}
