//! Reads the results that lit writes, and the first error of each test that failed.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Deserializer};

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

/// The tests that lit ran, by their names within their suite.
pub(super) fn read(report: File) -> serde_json::Result<HashMap<String, TestResult>> {
    let Report { tests } = serde_json::from_reader(BufReader::new(report))?;
    Ok(tests.into_iter().filter_map(Reported::into_result).collect())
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
    fn into_result(self) -> Option<(String, TestResult)> {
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
        Some((name.to_owned(), result))
    }
}

/// The most useful line of a failed test's output: FileCheck's first complaint about a directive,
/// or else the first error of any tool. "FileCheck error: '<stdin>' is empty" ranks low, as it only
/// follows from an earlier tool's error.
fn first_error<'de, D: Deserializer<'de>>(output: D) -> Result<Option<String>, D::Error> {
    static KINDS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
        let kinds = [
            r":[0-9]+:[0-9]+: error: [A-Z][A-Za-z0-9_{}-]*: ",
            r"(^|: |LLVM )(error|ERROR): ",
            r"^(\S*/)?(opt|ll[ci]|llvm-[a-z-]+)(-[0-9]+)?: ",
            "error: |ERROR: ",
            "^Exit Code: ",
        ];
        kinds.map(|kind| Regex::new(kind).expect("the regex is valid"))
    });
    let output = Option::<String>::deserialize(output)?.unwrap_or_default();
    // lit puts a bar before what the tools print. Its other comments echo the commands.
    let lines = output.lines().map(|line| line.strip_prefix("# | ").unwrap_or(line));
    let said = lines.filter(|line| !line.starts_with(['#', '$', '+']));
    Ok(KINDS
        .iter()
        .find_map(|kind| said.clone().find(|line| kind.is_match(line)))
        .map(str::to_owned))
}

impl Failure {
    /// Splits the line and column off `error`, if it points into the test `name`.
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
