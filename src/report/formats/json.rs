//! llfix's own JSON, with one finding on each line.

use bstr::ByteSlice;
use itertools::Itertools;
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
    let members = members.map(|(key, value)| format!(",\n\"{key}\":{value}")).concat();
    let remnants = remnants(totals).map(|member| format!(",\n{member}")).unwrap_or_default();
    format!("\n]{members}{remnants}}}\n")
}

/// The `remnants` member, with one remnant on each line. None if there are none.
pub(super) fn remnants(totals: &Totals) -> Option<String> {
    let sites = totals.remnants.sites.iter();
    let lines =
        sites.map(|site| serde_json::to_string(site).expect("every key is a string")).join(",\n");
    (!lines.is_empty()).then(|| format!("\"remnants\":[\n{lines}\n]"))
}
