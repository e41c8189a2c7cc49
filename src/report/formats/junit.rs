//! JUnit XML: a test case for each rule, for each error, and for each test that lit ran.

use std::fmt::Write;

use super::Totals;
use crate::verify::Standing;

struct Case<'t> {
    name: &'t str,
    /// The element that says how it went wrong or why it did not run, its message and its text.
    fault: Option<(&'static str, String, String)>,
}

pub(super) fn document(totals: &Totals) -> String {
    let rules = totals.rules.iter().map(|rule| Case {
        name: &rule.id,
        fault: (rule.findings > 0).then(|| ("failure", rule.count(), rule.samples())),
    });
    let errors = totals
        .errors
        .iter()
        .map(|error| Case { name: error, fault: Some(("error", error.clone(), String::new())) });
    let tests = totals.tests.iter().map(|test| {
        let element = match test.kind {
            Standing::Unsupported | Standing::NotRun => Some("skipped"),
            kind => kind.is_failure().then_some("failure"),
        };
        let (message, detail) = (test.kind.name().to_owned(), test.detail.clone());
        Case {
            name: &test.path,
            fault: element.map(|tag| (tag, message, detail.unwrap_or_default())),
        }
    });
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{}{}</testsuites>\n",
        suite("llfix", &rules.chain(errors).collect::<Vec<_>>()),
        suite("lit", &tests.collect::<Vec<_>>())
    )
}

fn suite(name: &str, cases: &[Case]) -> String {
    if cases.is_empty() {
        return String::new();
    }
    let faults = cases.iter().filter_map(|case| case.fault.as_ref());
    let count = |element| faults.clone().filter(|(tag, ..)| *tag == element).count();
    let mut xml = format!(
        "  <testsuite name=\"{name}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
        cases.len(),
        count("failure"),
        count("error"),
        count("skipped")
    );
    for case in cases {
        let _ = write!(xml, "    <testcase classname=\"{name}\" name=\"{}\"", escaped(case.name));
        let _ = match &case.fault {
            None => writeln!(xml, "/>"),
            Some((tag, message, text)) => writeln!(
                xml,
                ">\n      <{tag} message=\"{}\">{}</{tag}>\n    </testcase>",
                escaped(message),
                escaped(text)
            ),
        };
    }
    xml + "  </testsuite>\n"
}

/// XML 1.0 has no way at all to spell most control characters.
fn escaped(text: &str) -> String {
    let is_illegal = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    let text = text.replace(is_illegal, "\u{fffd}").replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
