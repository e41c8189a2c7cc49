//! Runs lit on some tests, and reads its results.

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
use serde::{Deserialize, Deserializer};

use super::judges::Judge;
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestResult {
    /// An expected failure is a pass too.
    Passed,
    Unsupported,
    Failed(Failure),
}

/// The first error of a failed test.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failure {
    /// The line and column, if the error lies in the test itself.
    pub place: Option<(usize, usize)>,
    pub message: String,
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
        let report = match (status.code(), File::open(&report)) {
            (Some(0 | 1), Ok(report)) => serde_json::from_reader(BufReader::new(report)),
            (Some(0), Err(_)) => return Ok(Vec::new()),
            _ => bail!("`{}` failed ({status}){}", self.0[0], last_lines(&log)?),
        };
        let Report { tests } = report.context("cannot read lit's results")?;
        Ok(tests.into_iter().filter_map(|test| test.within(suite)).collect())
    }
}

/// Waits for lit to end, and counts the results that it prints.
fn watch(lit: &mut Child, log: &Path, progress: &mut dyn Progress) -> Result<ExitStatus> {
    static RESULT: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^[A-Z]+: .* \([0-9]+ of [0-9]+.*\)\r?$"));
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

#[derive(Deserialize)]
struct Report {
    tests: Vec<Reported>,
}

#[derive(Deserialize)]
struct Reported {
    /// `suite :: path/in/suite`
    name: String,
    code: String,
    /// A failure's whole output can be megabytes long, and only this line is kept.
    #[serde(rename = "output", deserialize_with = "first_error")]
    error: Option<String>,
}

impl Reported {
    fn within(self, suite: &Path) -> Option<(PathBuf, TestResult)> {
        let (_, name) = self.name.split_once(" :: ")?;
        let result = match self.code.as_str() {
            "PASS" | "FLAKYPASS" | "XFAIL" => TestResult::Passed,
            "UNSUPPORTED" => TestResult::Unsupported,
            "EXCLUDED" | "SKIPPED" => return None,
            code => TestResult::Failed(match self.error.filter(|_| code == "FAIL") {
                Some(error) => Failure::parse(&error, name),
                None => Failure { place: None, message: format!("lit reports {code}") },
            }),
        };
        Some((suite.join(name), result))
    }
}

/// FileCheck's first complaint, or else the first error of any tool.
fn first_error<'de, D: Deserializer<'de>>(output: D) -> Result<Option<String>, D::Error> {
    static KINDS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [r":[0-9]+:[0-9]+: error: [A-Z][A-Za-z0-9_{}-]*: ", "error: |ERROR: ", "^Exit Code: "]
            .map(regex)
    });
    let output = Option::<String>::deserialize(output)?.unwrap_or_default();
    // Lit puts a bar before what the tools print. Its other comments echo the commands.
    let lines = output.lines().map(|line| line.strip_prefix("# | ").unwrap_or(line));
    let said = lines.filter(|line| !line.starts_with(['#', '$', '+']));
    Ok(KINDS
        .iter()
        .find_map(|kind| said.clone().find(|line| kind.is_match(line)))
        .map(str::to_owned))
}

impl Failure {
    /// Takes the place out of the `error` of the test `name`.
    fn parse(error: &str, name: &str) -> Self {
        let placed = || {
            let (_, rest) = error.split_once(&format!("{name}:"))?;
            let (place, message) = rest.split_once(": ")?;
            let (line, column) = place.split_once(':')?;
            let place = Some((line.parse().ok()?, column.parse().ok()?));
            Some(Self { place, message: message.trim_start_matches("error: ").to_owned() })
        };
        placed().unwrap_or_else(|| Self { place: None, message: error.to_owned() })
    }
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
