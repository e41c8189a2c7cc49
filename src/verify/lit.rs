//! Runs lit on some tests.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::str::FromStr;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;
use regex::Regex;
use tempfile::TempDir;

use super::judges::Judge;
use super::results::{self, TestResult};
use crate::files::{interrupt, platform};

const POLL: Duration = Duration::from_millis(10);
/// How many of lit's last lines an error quotes.
const QUOTED_LINES: usize = 8;
/// lit's options that hide results, make them up, or rewrite the tests. They are never passed on.
const FALSIFYING: &[&str] =
    &["--report-failures-only", "--use-unique-output-file-name", "--no-execute", "--update-tests"];
/// lit's options that end a run early. Each takes a number.
const LIMITS: &[&str] = &["--max-tests", "--max-failures", "--max-time"];

/// Receives the progress of a long task.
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

/// Which of the tests that lit is handed it may leave out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    /// lit may leave out what the user's filters, shards and limits exclude.
    Users,
    /// lit has to run every test.
    All,
}

impl Lit {
    /// What lit prints about the suite in `folder`, and about its tests or those among `named`.
    pub(super) fn list(&self, folder: &Path, named: &[&PathBuf]) -> Result<String> {
        let (mut command, scratch) = (self.command(Selection::All)?, scratch_folder()?);
        command.args(["--show-suites", "--show-tests"]);
        match named {
            [] => command.arg(folder),
            _ => command.arg(listed(named, &scratch)?),
        };
        let (status, log) = self.wait_for(command, &scratch, None)?;
        let listing = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
        let is_empty = status.code() == Some(2) && listing.contains("did not discover any tests");
        if status.success() || is_empty { Ok(listing) } else { Err(self.failure(status, &log)) }
    }

    /// The result of each of the `tests`, or none where lit left one out.
    pub(super) fn run(
        &self,
        tests: &[&Judge],
        selection: Selection,
        progress: &mut dyn Progress,
    ) -> Result<Vec<Option<TestResult>>> {
        // lit names a test by its path within its suite, so each suite needs a run of its own.
        let mut names = BTreeMap::<&Path, Vec<&str>>::new();
        for judge in tests {
            names.entry(&judge.suite.folder).or_default().push(judge.name);
        }
        let mut results = HashMap::new();
        for (suite, names) in names {
            results.insert(suite, self.run_suite(suite, &names, selection, progress)?);
        }
        let result = |judge: &&Judge| results.get_mut(&*judge.suite.folder)?.remove(judge.name);
        let results: Vec<_> = tests.iter().map(result).collect();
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
        names: &[&str],
        selection: Selection,
        progress: &mut dyn Progress,
    ) -> Result<HashMap<String, TestResult>> {
        let scratch = scratch_folder()?;
        let (mut command, report) = (self.command(selection)?, scratch.path().join("report"));
        let tests = listed(names.iter().map(|name| suite.join(name)), &scratch)?;
        command.args(["--allow-empty-runs", "--output"]).arg(&report).arg(tests);
        let (status, log) = self.wait_for(command, &scratch, Some(progress))?;

        // A filter or a shard that takes no test ends well and writes no report.
        match (status.code(), File::open(&report)) {
            (Some(0 | 1), Ok(report)) => results::read(report).context("cannot read lit's results"),
            (Some(0), Err(_)) => Ok(HashMap::new()),
            _ => Err(self.failure(status, &log)),
        }
    }

    /// `LIT_OPTS` would override llfix's options. So its words go on the command line, before
    /// llfix's own.
    fn command(&self, selection: Selection) -> Result<Command> {
        let inherited = shlex::split(&env::var("LIT_OPTS").unwrap_or_default());
        let inherited = inherited.context("LIT_OPTS: a quote is not closed")?;
        let takes_all = selection == Selection::All;
        let mut command = Command::new(&self.0[0]);
        let mut words = self.0[1..].iter().chain(&inherited);
        while let Some(word) = words.next() {
            let is_among = |options: &[&str]| options.iter().any(|option| stands_for(word, option));
            if takes_all && is_among(LIMITS) {
                words.by_ref().take(usize::from(!word.contains('='))).for_each(drop);
            } else if !(is_among(FALSIFYING) || takes_all && is_among(&["--filter-failed"])) {
                command.arg(word);
            }
        }
        if takes_all {
            command.args(["--num-shards=1", "--run-shard=1", "--filter=.*", "--filter-out=^$"]);
        }
        command.env_remove("LIT_OPTS");
        Ok(command)
    }

    /// Runs `command`, and returns the file in `scratch` with all that it printed.
    fn wait_for(
        &self,
        mut command: Command,
        scratch: &TempDir,
        progress: Option<&mut dyn Progress>,
    ) -> Result<(ExitStatus, PathBuf)> {
        // lit prints to a file, so that it never blocks on a pipe whose reader was killed.
        let log = scratch.path().join("log");
        let output = File::create(&log)?;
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
        Ok((watched?, log))
    }

    fn failure(&self, status: ExitStatus, log: &Path) -> anyhow::Error {
        anyhow!("`{}` failed ({status}){}", self.0[0], last_lines(log).unwrap_or_default())
    }
}

/// Does `word` mean `option`? lit accepts abbreviations, such as `--max-fail` for `--max-failures`.
fn stands_for(word: &str, option: &str) -> bool {
    const SHORTEST: usize = "--filter-f".len();
    let name = word.split('=').next().unwrap_or(word);
    name.len() >= SHORTEST && option.starts_with(name)
}

fn scratch_folder() -> Result<TempDir> {
    tempfile::tempdir().context("cannot create a folder for lit's results")
}

/// Waits for lit to end, and counts the results that it prints.
fn watch(
    lit: &mut Child,
    log: &Path,
    mut progress: Option<&mut dyn Progress>,
) -> Result<ExitStatus> {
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
        if let Some(progress) = &mut progress {
            progress.advance(results);
        }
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

/// One argument for all `paths`. They go in a file, a line each, as 40,000 fit on no command line.
fn listed(paths: impl IntoIterator<Item = impl AsRef<Path>>, scratch: &TempDir) -> Result<String> {
    let list = scratch.path().join("tests");
    fs::write(&list, paths.into_iter().map(|path| path.as_ref().display().to_string()).join("\n"))?;
    Ok(format!("@{}", list.display()))
}
