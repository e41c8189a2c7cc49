//! Finds the judges of each changed file: the tests whose results decide whether its change stays.
//! They are the file itself if it is a test, and the tests that read it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use bstr::ByteSlice;
use regex::bytes::Regex;

use super::suites::Suite;
use crate::files::{Workers, with_text};

/// The ways in which a RUN line names a file: `%S/Inputs/a.ll`, `%s.expected`, or a bare `a.ll`.
static IN_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let folder = r#"%(?:/?[Sp]\b|\{/?[Sp](?::\w+)?\})["']?(?<path>/["']?[\w./+=@-]*)?"#;
    let pattern =
        format!(r"(?-u){folder}|%/?s(?<suffix>[.-][\w.-]+)|(?<name>[\w+@-][\w.+@-]*\.\w+)");
    Regex::new(&pattern).expect("the pattern is valid")
});
/// A quoted path such as `"Inputs/a.h"`, as in an `#include`.
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)"((?:\.\.?/)*Inputs/[\w./+=@-]+)""#).expect("the pattern is valid")
});

pub struct Judge<'s> {
    pub test: PathBuf,
    pub suite: &'s Suite,
    /// What lit calls it within its suite.
    pub name: &'s str,
    pub reads: Reads,
}

/// The changes on which a test depends, by their numbers.
#[derive(Default)]
pub struct Reads {
    pub surely: BTreeSet<usize>,
    /// Those that it might read, such as every file of a folder that it enters or searches.
    pub maybe: BTreeSet<usize>,
}

impl Reads {
    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.surely.iter().chain(&self.maybe).copied()
    }
}

/// The judges of the `changed` files, in the order of their paths.
pub fn find<'s>(
    changed: &[PathBuf],
    suites: &'s [Suite],
    workers: Workers,
) -> Result<Vec<Judge<'s>>> {
    let tests = suites.iter().flat_map(|suite| {
        suite.tests.iter().map(move |name| Judge {
            test: suite.source.join(name),
            suite,
            name,
            reads: Reads::default(),
        })
    });
    let mut tests: Vec<_> = tests.collect();
    let changes = Changes::new(changed, &tests);
    let read =
        |judge: &&mut Judge| Ok(with_text(&judge.test, |text| changes.read_by(&judge.test, text))?);
    workers.in_order(&mut tests, read, |judge, reads| {
        // A test that cannot be read, such as a unit test, reads no test either.
        judge.reads = reads.unwrap_or_default();
        ControlFlow::Continue(())
    })?;

    // An input that no test names may be reached through a substitution, or through another input.
    let named: HashSet<usize> =
        tests.iter().flat_map(|judge| &judge.reads.surely).copied().collect();
    for (&owner, inputs) in &changes.inputs_by_owner {
        let unnamed: Vec<_> =
            inputs.iter().filter(|input| !named.contains(input)).copied().collect();
        for judge in
            tests.iter_mut().filter(|judge| !unnamed.is_empty() && judge.test.starts_with(owner))
        {
            judge.reads.maybe.extend(&unnamed);
        }
    }
    tests.retain(|judge| judge.reads.all().next().is_some());
    tests.sort_by(|a, b| spelling(&a.test).cmp(spelling(&b.test)));
    Ok(tests)
}

/// The numbers of the changes, by each way in which a test can refer to their files.
#[derive(Default)]
struct Changes<'c> {
    paths: &'c [PathBuf],
    by_path: BTreeMap<&'c [u8], usize>,
    by_name: HashMap<&'c [u8], Vec<usize>>,
    /// The files below each `Inputs` folder, by the parent of that folder.
    inputs_by_owner: HashMap<&'c Path, Vec<usize>>,
    is_test: Vec<bool>,
}

impl<'c> Changes<'c> {
    fn new(paths: &'c [PathBuf], tests: &[Judge]) -> Self {
        let sources: HashSet<&Path> = tests.iter().map(|judge| &*judge.suite.source).collect();
        let tests: HashSet<&Path> = tests.iter().map(|judge| &*judge.test).collect();
        let mut changes = Self { paths, ..Self::default() };
        for (number, path) in paths.iter().enumerate() {
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            changes.by_path.insert(spelling(path), number);
            changes.by_name.entry(name).or_default().push(number);
            changes.is_test.push(tests.contains(&**path));
            let in_suite = path.ancestors().take_while(|folder| !sources.contains(folder));
            if let Some(inputs) = in_suite.filter(|folder| folder.ends_with("Inputs")).last() {
                changes
                    .inputs_by_owner
                    .entry(inputs.parent().unwrap_or(inputs))
                    .or_default()
                    .push(number);
            }
        }
        changes
    }

    fn read_by(&self, test: &Path, text: &[u8]) -> Reads {
        let mut reads = Reads::default();
        reads.surely.extend(self.by_path.get(spelling(test)));
        let commands =
            text.lines().filter(|line| line.contains_str("RUN:") || line.contains_str("DEFINE:"));
        for line in commands {
            for found in IN_COMMAND.captures_iter(line) {
                if let Some(name) = found.name("name") {
                    self.by_bare_name(test, name.as_bytes(), &mut reads);
                } else if let Some(suffix) = found.name("suffix") {
                    reads
                        .surely
                        .extend(self.by_path.get(&*[spelling(test), suffix.as_bytes()].concat()));
                } else {
                    let relative = found.name("path").map_or(&b""[..], |path| path.as_bytes());
                    // A wildcard or a substitution can complete the name.
                    let is_open = line
                        .get(found.get_match().end())
                        .is_some_and(|next| b"*?[{%$".contains(next));
                    self.by_relative_path(
                        test,
                        relative.trim_start_with(|c| "/\"'".contains(c)),
                        is_open,
                        &mut reads,
                    );
                }
            }
        }
        if text.contains_str("Inputs") {
            for found in INCLUDE.captures_iter(text) {
                self.by_relative_path(test, &found[1], false, &mut reads);
            }
            // One input can include another.
            reads.maybe.extend(
                test.parent()
                    .and_then(|folder| self.inputs_by_owner.get(folder))
                    .into_iter()
                    .flatten(),
            );
        }
        reads
    }

    /// A path to a folder stands for all files in it. Below `Inputs` the test surely reads them,
    /// and elsewhere maybe. With `is_open`, the path is only the start of a name, as in `%S/a*`.
    fn by_relative_path(&self, test: &Path, relative: &[u8], is_open: bool, reads: &mut Reads) {
        let path = beside(test, &relative.to_path_lossy());
        let (start, is_input) =
            (spelling(&path), relative.split_str("/").any(|part| part == b"Inputs"));
        for (file, &number) in
            self.by_path.range(start..).take_while(|(file, _)| file.starts_with(start))
        {
            match file.get(start.len()) {
                Some(&next) if !is_open && !std::path::is_separator(next.into()) => false,
                Some(_) if !is_input => reads.maybe.insert(number),
                _ => reads.surely.insert(number),
            };
        }
    }

    /// After `cd %S`, or behind a substitution, only the name of a file is left to go by.
    fn by_bare_name(&self, test: &Path, name: &[u8], reads: &mut Reads) {
        for &number in self.by_name.get(name).into_iter().flatten() {
            let is_near =
                test.parent().is_some_and(|folder| self.paths[number].starts_with(folder));
            match (is_near, self.is_test[number]) {
                (true, false) => reads.surely.insert(number),
                (false, true) => false,
                _ => reads.maybe.insert(number),
            };
        }
    }
}

/// `relative` as seen from the folder of `test`.
fn beside(test: &Path, relative: &Path) -> PathBuf {
    let mut path = test.parent().unwrap_or(test).to_owned();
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
