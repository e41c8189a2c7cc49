//! Asks lit which suites there are, where their sources lie, and which files are their tests.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use walkdir::WalkDir;

use super::VerifyOptions;
use crate::files::{Workers, find_upward, interrupt, readable, resolve};
use crate::syntax::lit::is_in_inputs;

/// In the order in which lit looks for them. A build writes the first two.
const CONFIGS: &[&str] = &["lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg"];
const SITE_CONFIGS: &[&str] = CONFIGS.split_at(2).0;
/// The large folders of a build that hold no suite of the project.
const BARREN_FOLDERS: &[&str] = &["CMakeFiles", "Output", "Inputs", ".git"];

pub struct Suite {
    /// The folder of its configuration. lit finds a test by its name below this folder.
    pub folder: PathBuf,
    pub source: PathBuf,
    /// Each is a path below `source`.
    pub tests: Vec<String>,
}

/// A failure that `--build` may cure, so the user gets a hint to pass it.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct NeedsBuild(anyhow::Error);

/// The suites that may have tests for the `changed` files.
pub fn find(changed: &[PathBuf], options: &VerifyOptions, workers: Workers) -> Result<Vec<Suite>> {
    let folders = match &options.build {
        Some(build) => configured_in(build)?,
        None => configured_above(changed)?,
    };
    let (mut suites, mut failure) = (BTreeMap::new(), None);
    let ask = |folder: &PathBuf| {
        let suites = parse(&options.lit.list(folder, &[])?, folder);
        // With `standalone_tests`, lit finds only the tests that it is given by name.
        let may_be_test =
            |file: &&PathBuf| file.strip_prefix(folder).is_ok_and(|name| !is_in_inputs(name));
        let named: Vec<&PathBuf> = changed.iter().filter(may_be_test).collect();
        match suites.is_empty() && !named.is_empty() {
            true => Ok(parse(&options.lit.list(folder, &named)?, folder)),
            false => Ok(suites),
        }
    };
    workers.in_order(folders, ask, |_, found| {
        match found {
            Ok(found) => {
                suites.extend(found.into_iter().map(|suite| (suite.folder.clone(), suite)))
            }
            Err(error) => _ = failure.get_or_insert(error),
        }
        ControlFlow::Continue(())
    })?;
    ensure!(!interrupt::is_pending(), "interrupted");
    let is_covered = |file: &PathBuf| suites.values().any(|suite| file.starts_with(&suite.source));
    match (failure, &options.build) {
        (Some(error), None) if !error.is::<std::io::Error>() => Err(NeedsBuild(error).into()),
        (Some(error), None) => Err(error),
        // A build may hold suites of other projects, which are not built yet.
        (Some(error), Some(_)) if !changed.iter().all(is_covered) => Err(error),
        _ if changed.iter().any(is_covered) => Ok(suites.into_values().collect()),
        _ => Err(anyhow!("the changed files are in none of the suites that lit finds")),
    }
}

fn configured_above(changed: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let folders: BTreeSet<&Path> = changed.iter().filter_map(|path| path.parent()).collect();
    let configs = folders.into_iter().filter_map(|folder| find_upward(folder, CONFIGS));
    let found: BTreeSet<_> =
        configs.filter_map(|config| Some(config.parent()?.to_owned())).collect();
    ensure!(
        !found.is_empty(),
        NeedsBuild(anyhow!(
            "no lit test reads the changed files: no lit.cfg.py is in their folders or above"
        ))
    );
    Ok(found)
}

fn configured_in(build: &Path) -> Result<BTreeSet<PathBuf>> {
    let root =
        build.canonicalize().with_context(|| format!("the build folder {}", readable(build)))?;
    let entries = WalkDir::new(root).into_iter().filter_entry(|entry| {
        entry.file_type().is_dir()
            && (entry.depth() == 0 || !BARREN_FOLDERS.iter().any(|name| entry.file_name() == *name))
    });
    let folders = entries.flatten().map(walkdir::DirEntry::into_path);
    let found: BTreeSet<_> = folders.filter(|folder| holds(folder, SITE_CONFIGS)).collect();
    ensure!(!found.is_empty(), "the build folder {} holds no lit.site.cfg.py", readable(build));
    Ok(found)
}

fn holds(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).is_file())
}

/// Reads what `--show-suites --show-tests` prints for the folder `asked`, with its nested suites.
fn parse(listing: &str, asked: &Path) -> Vec<Suite> {
    let (suites, tests) = listing.split_once("-- Available Tests --").unwrap_or_default();
    let mut tests = tests.lines().filter_map(|line| Some(line.split_once(" :: ")?.1.to_owned()));
    let lines: Vec<&str> = suites.lines().collect();
    // Two suites may have the same name, so each takes as many of the listed tests as it says it
    // has.
    let suite = |[title, source, output]: &[&str; 3]| {
        let source = resolve(source.strip_prefix("    Source Root: ")?.as_ref()).ok()?;
        let output = resolve(output.strip_prefix("    Exec Root  : ")?.as_ref()).ok()?;
        let count = title.strip_suffix(" tests")?.rsplit(' ').next()?.parse().ok()?;
        let is_asked = source == asked || output == asked;
        let nested = [(&output, SITE_CONFIGS), (&source, CONFIGS)]
            .into_iter()
            .find(|(folder, configs)| !is_asked && holds(folder, configs));
        let folder = nested.map_or(asked, |(folder, _)| folder).to_owned();
        Some(Suite { folder, source, tests: tests.by_ref().take(count).collect() })
    };
    lines.array_windows().filter_map(suite).collect()
}
