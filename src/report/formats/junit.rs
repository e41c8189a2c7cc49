//! JUnit XML: a test case for each rule, for each error, and for each test that lit ran.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::Totals;
use crate::verify::Standing;

struct Case<'t> {
    name: &'t str,
    /// For a case that failed or did not run: the XML element's name, its message and its text.
    fault: Option<(&'static str, String, String)>,
}

pub(super) fn document(totals: &Totals) -> String {
    let rules = totals.rules.iter().map(|rule| Case {
        name: &rule.id,
        fault: (rule.findings > 0).then(|| ("failure", rule.count(), rule.samples())),
    });
    let remnants = (!totals.remnants.is_empty()).then(|| Case {
        name: "remnants",
        fault: Some(("skipped", "the old form remains".to_owned(), totals.remnants.summary())),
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
    let suites: [(_, Vec<_>); 2] =
        [("llfix", rules.chain(remnants).chain(errors).collect()), ("lit", tests.collect())];
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    let mut write = || {
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let mut filled = suites.iter().filter(|(_, cases)| !cases.is_empty());
        let all = xml.create_element("testsuites");
        all.write_inner_content(|xml| filled.try_for_each(|(name, cases)| suite(xml, name, cases)))
            .map(drop)
    };
    write().expect("memory takes any text");
    String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
}

fn suite(xml: &mut Writer<Vec<u8>>, name: &str, cases: &[Case]) -> io::Result<()> {
    let faults = cases.iter().filter_map(|case| case.fault.as_ref());
    let count = |element| faults.clone().filter(|(tag, ..)| *tag == element).count().to_string();
    let suite = xml.create_element("testsuite").with_attributes([
        ("name", name),
        ("tests", &cases.len().to_string()),
        ("failures", &count("failure")),
        ("errors", &count("error")),
        ("skipped", &count("skipped")),
    ]);
    suite.write_inner_content(|xml| cases.iter().try_for_each(|one| case(xml, name, one))).map(drop)
}

fn case(xml: &mut Writer<Vec<u8>>, suite: &str, case: &Case) -> io::Result<()> {
    let names = [("classname", suite), ("name", &legal(case.name))];
    let element = xml.create_element("testcase").with_attributes(names);
    let Some((tag, message, text)) = &case.fault else { return element.write_empty().map(drop) };
    let write_fault = |xml: &mut Writer<_>| {
        let fault = xml.create_element(*tag).with_attribute(("message", &*legal(message)));
        fault.write_text_content(BytesText::new(&legal(text))).map(drop)
    };
    element.write_inner_content(write_fault).map(drop)
}

/// XML 1.0 has no way at all to spell most control characters.
fn legal(text: &str) -> String {
    let is_illegal = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_illegal, "\u{fffd}")
}
