//! Runs the examples in a rule file.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use super::{Engine, Outcome, Refusal, Source};
use crate::edit::Finding;
use crate::rule::model::{Params, Report, Section};
use crate::rule::{Example, RuleError, RuleSource};
use crate::syntax::Position;

#[derive(Debug, thiserror::Error)]
pub enum ExampleFailure {
    #[error(transparent)]
    BadRule(#[from] RuleError),
    #[error("the file is refused: {0}")]
    Refused(#[from] Refusal),
    #[error("the result differs")]
    WrongText { expected: String, actual: String },
    #[error("the rule changes nothing here")]
    NoChange { expected: String, actual: String },
    #[error("no site is reported")]
    NotReported,
    #[error("a site is reported, and the example does not say `reported = true`: {0}")]
    Reported(String),
    #[error("no site on line {} is reported with a message that holds `{}`", .0.line, .0.message)]
    MissingReport(Report),
    #[error("a site on line {} is reported, and `reports` does not list it: {}", .0.line, .0.message)]
    UnlistedReport(Report),
    #[error("a second run changes the result again")]
    Unsettled { first: String, second: String },
}

pub fn run_example(rule: &RuleSource, example: &Example) -> Result<(), ExampleFailure> {
    run(&Engine::new(vec![rule.load(&example.set)?]), example)
}

impl RuleSource {
    /// An error for each section that no example needs: all examples still pass without it.
    pub fn unexercised(&self) -> Result<Vec<RuleError>, RuleError> {
        let (examples, mut file) = (self.describe()?.examples, self.parse()?);
        file.examples.clear();
        let is_needed = |section: Section| {
            let mut engines: BTreeMap<&Params, Engine> = BTreeMap::new();
            examples.iter().any(|example| {
                let engine = match engines.entry(&example.set) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(free) => {
                        match self.compile(file.clone().without(section), &example.set) {
                            Ok(lesser) => free.insert(Engine::new(vec![lesser])),
                            // The rule does not load without its only section.
                            Err(_) => return example.after.is_some() || example.reported,
                        }
                    }
                };
                run(engine, example).is_err()
            })
        };
        let idle = file.sections().filter(|(section, _)| !is_needed(*section));
        let errors = idle.map(|(section, offset)| {
            let Position { line, column, .. } = Position::of(self.text.as_bytes(), offset);
            let message = format!("no example needs {section}");
            RuleError { origin: self.origin.clone(), line, column, message }
        });
        Ok(errors.collect())
    }
}

fn run(engine: &Engine, example: &Example) -> Result<(), ExampleFailure> {
    let path = Path::new(&example.path);
    let rewrite = |text: &str| {
        let Outcome { text: new, findings, .. } =
            engine.rewrite(Source::standalone(path, text.as_bytes()))?;
        Ok::<_, Refusal>((
            String::from_utf8_lossy(new.as_deref().unwrap_or(text.as_bytes())).into_owned(),
            findings,
        ))
    };
    let (actual, findings) = rewrite(&example.before)?;
    let expected = example.after.as_ref().unwrap_or(&example.before);
    if actual != *expected {
        let expected = expected.clone();
        return Err(if actual == example.before {
            ExampleFailure::NoChange { expected, actual }
        } else {
            ExampleFailure::WrongText { expected, actual }
        });
    }
    if !example.reports.is_empty() {
        compare_reports(example, &findings)?;
    }
    match (findings.first(), example.reported) {
        (None, true) => return Err(ExampleFailure::NotReported),
        (Some(finding), false) => return Err(ExampleFailure::Reported(finding.message.clone())),
        _ => {}
    }
    let (second, _) = rewrite(&actual)?;
    if second == actual { Ok(()) } else { Err(ExampleFailure::Unsettled { first: actual, second }) }
}

fn compare_reports(example: &Example, findings: &[Finding]) -> Result<(), ExampleFailure> {
    let report = |finding: &Finding| Report {
        line: Position::of(example.before.as_bytes(), finding.span.start).line,
        message: finding.message.clone(),
    };
    let mut actual: Vec<Report> = findings.iter().map(report).collect();
    for wanted in &example.reports {
        let fits = |one: &Report| one.line == wanted.line && one.message.contains(&wanted.message);
        let found = actual.iter().position(fits);
        actual.remove(found.ok_or_else(|| ExampleFailure::MissingReport(wanted.clone()))?);
    }
    actual.into_iter().next().map_or(Ok(()), |extra| Err(ExampleFailure::UnlistedReport(extra)))
}
