//! llfix's own JSON, with one finding on each line.

use bstr::ByteSlice;
use serde::Serialize;
use serde_json::json;

use super::Totals;
use crate::report::{FileRecords, Record};

pub(super) const OPENING: &str = "{\"format\":1,\"findings\":[\n";

pub(super) fn entry(file: &FileRecords, record: &Record) -> String {
    #[derive(Serialize)]
    struct Finding<'r> {
        path: &'r str,
        #[serde(flatten)]
        record: &'r Record,
        source: &'r str,
    }
    let finding = Finding { path: &file.name.to_str_lossy(), record, source: &record.excerpt.text };
    serde_json::to_string(&finding).expect("every key is a string")
}

pub(super) fn closing(totals: &Totals) -> String {
    let members = [
        ("passed", json!(totals.has_passed())),
        ("files", json!(totals.files)),
        ("rules", json!(totals.rules)),
        ("tests", json!(totals.tests)),
        ("errors", json!(totals.errors)),
    ];
    format!("\n]{}}}\n", members.map(|(key, value)| format!(",\n\"{key}\":{value}")).concat())
}
