//! The docs show what llfix really does. `UPDATE_EXPECT=1` brings them up to date.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use expect_test::expect_file;
use llfix::rules::{Catalogue, Rule, first_upgrade};
use walkdir::WalkDir;

use crate::sandbox::{LLFIX, Sandbox, text};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Saves each block that has a `title`, and runs the command of each `console` block.
fn replay(page: &str) {
    let sandbox = Sandbox::new(&[]);
    let samples = WalkDir::new(Path::new(ROOT).join("testdata")).into_iter().map(Result::unwrap);
    for sample in samples.filter(|entry| entry.file_type().is_file()) {
        sandbox.write(sample.path().strip_prefix(ROOT).unwrap(), fs::read(sample.path()).unwrap());
    }
    let path = Path::new(ROOT).join(page);
    let mut pieces: Vec<String> =
        fs::read_to_string(&path).unwrap().split("```").map(String::from).collect();
    let mut commands = 0;
    for block in pieces.iter_mut().skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some((_, title)) = info.split_once("title=") {
            sandbox.write(title.trim_matches('"'), body);
        } else if let Some(arguments) =
            body.lines().next().and_then(|line| line.strip_prefix("$ llfix "))
        {
            let output = sandbox.llfix(arguments).output().unwrap();
            assert_ne!(output.status.code(), Some(2), "{arguments}: {}", text(&output.stderr));
            assert!(
                !arguments.starts_with("test") || output.status.success(),
                "{}",
                text(&output.stdout)
            );
            *block = format!(
                "{info}\n$ llfix {arguments}\n{}{}",
                text(&output.stdout),
                text(&output.stderr).replace(LLFIX, "llfix")
            );
            commands += 1;
        }
    }
    assert!(commands > 0, "{page} shows no run");
    expect_file![path].assert_eq(&pieces.join("```"));
}

#[test]
fn the_readme_shows_a_real_run() {
    replay("README.md");
}

#[test]
fn the_guide_to_writing_rules_shows_real_runs() {
    replay("docs/writing-rules.md");
    replay("docs/recipes.md");
    replay("docs/learning.md");
}

#[test]
fn the_pages_on_checking_show_real_runs() {
    replay("docs/checking.md");
    replay("docs/report-formats.md");
}

#[test]
fn the_pages_on_languages_and_forks_show_real_runs() {
    replay("docs/languages.md");
    replay("docs/forks.md");
}

#[test]
fn the_page_on_the_command_line_shows_real_runs() {
    replay("docs/command-line.md");
}

#[test]
fn the_rule_reference_is_current() {
    let catalogue = Catalogue::built_in();
    let mut rules: Vec<Rule> =
        catalogue.sources().map(|source| source.describe().unwrap()).collect();
    rules.sort_by_key(|rule| first_upgrade(rule).unwrap_or(u32::MAX));

    let mut page = "# Built-in rules\n\nGenerated from [`rules/`](../rules). `llfix rules ID` also shows a rule's examples.\n\n".to_owned();
    page += "| Rule | In `--to` from | What it does |\n|---|---|---|\n";
    for rule in &rules {
        let since = first_upgrade(rule).map(|release| release.to_string()).unwrap_or_default();
        writeln!(page, "| [`{0}`](#{0}) | {since} | {1} |", rule.id, rule.summary).unwrap();
    }
    for rule in &rules {
        assert!(!rule.doc.is_empty(), "{} has no `doc`", rule.id);
        writeln!(page, "\n## {}\n\n{}.\n\n{}", rule.id, rule.summary, rule.doc.trim()).unwrap();
        for (name, about) in &rule.params {
            writeln!(page, "\n`--set {name}=VALUE`: {}.", about.help).unwrap();
        }
    }
    expect_file![Path::new(ROOT).join("docs/rules.md")].assert_eq(&page);
}

#[test]
fn every_rule_file_is_built_in() {
    let files = fs::read_dir(Path::new(ROOT).join("rules"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    let mut ids: Vec<String> =
        files.filter_map(|name| Some(name.to_str()?.strip_suffix(".toml")?.to_owned())).collect();
    ids.sort();
    assert_eq!(ids, Catalogue::built_in().ids().collect::<Vec<_>>());
}
