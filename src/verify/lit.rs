//! Runs lit on some tests.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::str::FromStr;
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::judges::Judge;
use super::results::{self, TestResult};
use crate::files::{interrupt, platform};

const POLL: Duration = Duration::from_millis(10);
/// How many of lit's last lines an error quotes.
const QUOTED_LINES: usize = 8;

/// Is told how far a long task has come.
pub trait Progress {
    fn begin(&mut self, task: &'static str, steps: usize);
    fn advance(&mut self, steps: usize);
}

/// The words of the command that starts lit.
#[derive(Clone, Debug)]
pub struct Lit(Vec<String>);

impl FromStr for Lit {
    type Err = &'static str;

    fn from_str(command: &str) -> Result<Self, Self::Err> {
        let words = shlex::split(command).ok_or("a quote is not closed")?;
        if words.is_empty() { Err("the command is empty") } else { Ok(Self(words)) }
    }
}

impl Lit {
    /// The same command, for tests that are already picked and must not be sharded again.
    pub(super) fn unsharded(&self) -> Self {
        let one_shard = ["--num-shards=1", "--run-shard=1"].map(String::from);
        Self([&self.0[..], &one_shard].concat())
    }

    /// The result of each of the `tests`, or none where lit's settings left one out.
    pub(super) fn run(
        &self,
        tests: &[&Judge],
        progress: &mut dyn Progress,
    ) -> Result<Vec<Option<TestResult>>> {
        // Lit names a test by its path within its suite, so each suite needs a run of its own.
        let mut suites = BTreeMap::<&Path, Vec<&Path>>::new();
        for judge in tests {
            suites.entry(&judge.suite).or_default().push(&judge.test);
        }
        let mut results = HashMap::new();
        for (suite, paths) in suites {
            results.extend(self.run_suite(suite, &paths, progress)?);
        }
        let results: Vec<_> = tests.iter().map(|judge| results.remove(&judge.test)).collect();
        ensure!(
            results.iter().any(Option::is_some),
            "`{}` ran none of the affected tests",
            self.0[0]
        );
        Ok(results)
    }

    fn run_suite(
        &self,
        suite: &Path,
        tests: &[&Path],
        progress: &mut dyn Progress,
    ) -> Result<Vec<(PathBuf, TestResult)>> {
        let scratch = tempfile::tempdir().context("cannot create a folder for lit's results")?;
        let [list, log, report] = ["tests", "log", "report"].map(|name| scratch.path().join(name));
        // The list is a file because 40,000 paths fit on no command line. It takes one to a line.
        let listable = tests.iter().filter_map(|test| test.to_str());
        fs::write(
            &list,
            Vec::from_iter(listable.filter(|test| !test.contains(char::is_control))).join("\n"),
        )?;

        // Lit prints to a file, so that it never blocks on a pipe whose reader was killed.
        let output = File::create(&log)?;
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]).arg("--output").arg(&report).arg(format!("@{}", list.display()));
        command
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output)
            .env("TMPDIR", scratch.path());
        let mut child = platform::spawn_as_group(&mut command).with_context(|| {
            format!("cannot start `{}`; name the command with --lit", self.0[0])
        })?;
        let watched = watch(&mut child, &log, progress);
        if watched.is_err() {
            platform::kill_group(&mut child)?;
        }
        let status = watched?;

        // An empty shard ends well and writes no report.
        match (status.code(), File::open(&report)) {
            (Some(0 | 1), Ok(report)) => {
                results::read(report, suite).context("cannot read lit's results")
            }
            (Some(0), Err(_)) => Ok(Vec::new()),
            _ => bail!("`{}` failed ({status}){}", self.0[0], last_lines(&log)?),
        }
    }
}

/// Waits for lit to end, and counts the results that it prints.
fn watch(lit: &mut Child, log: &Path, progress: &mut dyn Progress) -> Result<ExitStatus> {
    static RESULT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[A-Z]+: .* \([0-9]+ of [0-9]+.*\)\r?$").expect("the regex is valid")
    });
    let (mut log, mut line) = (BufReader::new(File::open(log)?), Vec::new());
    loop {
        let ended = lit.try_wait()?;
        ensure!(!interrupt::is_pending(), "interrupted");
        let mut results = 0;
        while log.read_until(b'\n', &mut line)? > 0 && line.pop_if(|last| *last == b'\n').is_some()
        {
            results += usize::from(RESULT.is_match(&String::from_utf8_lossy(&line)));
            line.clear();
        }
        progress.advance(results);
        match ended {
            Some(status) => return Ok(status),
            None => thread::sleep(POLL),
        }
    }
}

fn last_lines(log: &Path) -> io::Result<String> {
    let log = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    Ok(lines[lines.len().saturating_sub(QUOTED_LINES)..]
        .iter()
        .map(|line| format!("\n{line}"))
        .collect())
}
