//! SARIF 2.1.0, which code scanning and editors read.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::Totals;
use crate::report::{FileRecords, Record, State};
use crate::syntax::Position;

pub(super) const OPENING: &str = "{\"version\":\"2.1.0\",\"runs\":[{\"results\":[\n";

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(super) fn entry(file: &FileRecords, record: &Record) -> String {
    let artifact = artifact(&file.name);
    let offered = record.fixes.iter().filter(|_| record.state != State::Fixed).map(|fix| {
        let replacements = fix.edits.iter().map(|edit| {
            json!({"deletedRegion": region(edit.start, edit.end), "insertedContent": {"text": edit.text}})
        });
        let replacements: Vec<Value> = replacements.collect();
        json!({"artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}]})
    });
    let location =
        json!({"artifactLocation": artifact, "region": region(record.start, record.end)});
    let result = json!({
        "ruleId": record.rule,
        "level": if record.state.is_failure() { "error" } else { "note" },
        "message": message(&record.full_message()),
        "locations": [{"physicalLocation": location}],
        "fixes": offered.collect::<Vec<_>>(),
    });
    result.to_string()
}

pub(super) fn closing(totals: &Totals) -> String {
    let rules = totals.rules.iter();
    let rules =
        rules.map(|rule| json!({"id": rule.id, "shortDescription": message(&rule.summary)}));
    let tool = json!({"driver": {
        "name": "llfix",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.collect::<Vec<_>>(),
    }});
    let errors =
        totals.errors.iter().map(|error| json!({"level": "error", "message": message(error)}));
    let invocations = json!([{
        "executionSuccessful": totals.errors.is_empty(),
        "toolExecutionNotifications": errors.collect::<Vec<_>>(),
    }]);
    let remnants = super::json::remnants(totals)
        .map(|member| format!(",\n\"properties\":{{{member}}}"))
        .unwrap_or_default();
    let tests =
        if totals.tests.is_empty() { String::new() } else { format!(",\n{}", lit_run(totals)) };
    format!(
        "\n],\n\"columnKind\":\"unicodeCodePoints\",\n\"tool\":{tool},\n\"invocations\":{invocations}{remnants}}}{tests}]}}\n"
    )
}

/// Failed tests are reported as a second SARIF run, whose tool is lit.
fn lit_run(totals: &Totals) -> Value {
    let results = totals.failed_tests().map(|test| {
        let artifact = artifact(test.path.as_bytes());
        json!({
            "ruleId": test.kind,
            "level": "error",
            "message": message(&test.message()),
            "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": 1}}}],
        })
    });
    json!({"tool": {"driver": {"name": "lit"}}, "results": results.collect::<Vec<_>>()})
}

fn artifact(name: &[u8]) -> Value {
    json!({"uri": percent_encode(name, ESCAPED_IN_URI).to_string(), "uriBaseId": "%SRCROOT%"})
}

fn region(start: Position, end: Position) -> Value {
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

/// SARIF reads braces as placeholders, and `[text](target)` as a link.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    let has_link = text.contains("](");
    json!({"text": if has_link { text.replace('[', "\\[").replace(']', "\\]") } else { text }})
}
