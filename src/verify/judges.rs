//! Finds the tests that judge each changed file: the file itself, and the tests that read it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::files::{Filter, Input, Workers, find_upward};
use crate::syntax::lit::is_in_inputs;

const SUITE_FILES: &[&str] = &["lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg"];

/// A path relative to the test's folder, by substitution or in an include.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?-u)%(?:/?[Sp]|\{/?[Sp](?::\w+)?\})/([\w./+=@-]*)|"((?:\.\./)*Inputs/[\w./+=@-]+)""#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub struct Judge {
    pub test: PathBuf,
    /// The folder of the test's `lit.cfg.py`.
    pub suite: PathBuf,
    /// The changes on which it depends.
    pub changes: Vec<usize>,
}

/// The judges of the `changed` files, in the order of their paths.
pub fn find(changed: &[PathBuf], extensions: &[String], workers: Workers) -> Result<Vec<Judge>> {
    let folders: BTreeSet<&Path> = changed.iter().filter_map(|path| path.parent()).collect();
    let suites = Vec::from_iter(BTreeSet::from_iter(folders.into_iter().filter_map(suite_of)));
    // A test that llfix is told to leave alone can still be harmed through a file that it reads.
    let filter =
        Filter { exclusions: Vec::new(), extensions: extensions.to_vec(), ..Filter::default() };
    let roots: Vec<_> = suites.iter().chain(changed).cloned().collect();

    let numbers =
        changed.iter().enumerate().map(|(number, path)| (spelling(path), number)).collect();
    let mut judges = Vec::new();
    let read = |test: &Input| Ok(test.with_text(|text| changes_read(&test.path, text, &numbers))?);
    workers.in_order(filter.list(&roots), read, |test, changes| {
        // Lit could not run a test that cannot be read.
        if let Some(changes) = changes.ok().filter(|changes| !changes.is_empty())
            && let Some(suite) = suite_of(&test.path)
            && !test.path.strip_prefix(&suite).is_ok_and(is_in_inputs)
        {
            judges.push(Judge { test: test.path, suite, changes });
        }
        ControlFlow::Continue(())
    })?;
    Ok(judges)
}

fn suite_of(path: &Path) -> Option<PathBuf> {
    Some(find_upward(path, SUITE_FILES)?.parent()?.to_owned())
}

fn changes_read(test: &Path, text: &[u8], changed: &BTreeMap<&[u8], usize>) -> Vec<usize> {
    if !text.contains_str("RUN:") {
        return Vec::new();
    }
    let mut changes = BTreeSet::from_iter(changed.get(spelling(test)).copied());
    for found in REFERENCE.captures_iter(text) {
        let (whole, [relative]) = found.extract();
        let path = beside(test, &relative.to_path_lossy());
        let start = spelling(&path);
        // A wildcard or a substitution can complete the name, and a folder stands for its files.
        let is_open = text
            .get(found.get_match().start() + whole.len())
            .is_some_and(|next| b"*?[{%$".contains(next));
        let is_read = |file: &[u8]| match file.get(start.len()) {
            None => true,
            Some(&next) => is_in_inputs(&path) && (is_open || std::path::is_separator(next.into())),
        };
        let near = changed.range(start..).take_while(|(file, _)| file.starts_with(start));
        changes.extend(near.filter(|(file, _)| is_read(file)).map(|(_, &number)| number));
    }
    Vec::from_iter(changes)
}

/// `relative` as seen from the folder of `test`.
fn beside(test: &Path, relative: &Path) -> PathBuf {
    let mut path = test.with_file_name("");
    for part in relative.components() {
        match part {
            Component::Normal(name) => path.push(name),
            Component::ParentDir => _ = path.pop(),
            _ => {}
        }
    }
    path
}

fn spelling(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}
