//! Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request.

use bstr::ByteSlice;

use super::Totals;
use crate::report::text::one_line;
use crate::report::{FileRecords, Record};

pub(super) fn entry(file: &FileRecords, record: &Record) -> String {
    let Record { start, end, .. } = record;
    let level = if record.state.is_failure() { "error" } else { "notice" };
    // GitHub takes columns only within one line.
    let extent = if start.line == end.line {
        format!("col={},endColumn={}", start.column, end.column)
    } else {
        format!("endLine={}", end.line)
    };
    format!(
        "::{level} file={},line={},{extent},title={}::{}\n",
        property(&file.name.to_str_lossy()),
        start.line,
        property(&record.rule),
        data(&record.full_message())
    )
}

pub(super) fn closing(totals: &Totals) -> String {
    let tests = totals.failed_tests().map(|test| {
        format!("::error file={},title=lit::{}\n", property(&test.path), data(&test.message()))
    });
    let errors = totals.errors.iter().map(|error| format!("::error::{}\n", data(&one_line(error))));
    let remnants = (!totals.remnants.is_empty())
        .then(|| format!("::notice::{}\n", data(totals.remnants.summary().trim_end())));
    tests.chain(errors).chain(remnants).collect()
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
