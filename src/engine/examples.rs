//! Runs the examples in a rule file.

use std::path::Path;

use super::{Engine, Outcome, Refusal, Source};
use crate::rule::{Example, RuleError, RuleSource};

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
    #[error("a second run changes the result again")]
    Unsettled { first: String, second: String },
}

pub fn run_example(rule: &RuleSource, example: &Example) -> Result<(), ExampleFailure> {
    let engine = Engine::new(vec![rule.load(&example.set)?]);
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
    match (findings.first(), example.reported) {
        (None, true) => return Err(ExampleFailure::NotReported),
        (Some(finding), false) => return Err(ExampleFailure::Reported(finding.message.clone())),
        _ => {}
    }
    let (second, _) = rewrite(&actual)?;
    if second == actual { Ok(()) } else { Err(ExampleFailure::Unsettled { first: actual, second }) }
}
