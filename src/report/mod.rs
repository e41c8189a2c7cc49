//! What the user sees: patches, findings, the summary and the terminal.

mod explanation;
mod findings;
mod formats;
mod hint;
pub mod learn;
mod manual;
mod offer;
mod patch;
mod streams;
mod style;
pub mod summary;
pub mod text;
pub mod verdict;

pub use explanation::explanation;
pub use findings::{
    FileRecords, Findings, Record, Recorder, Remnants, ReportTarget, Reports, State, Tally, Totals,
};
pub use formats::Format;
pub use hint::Hint;
pub use manual::{rule_list, rule_page};
pub use offer::Offer;
pub use patch::{Detail, FilePatch, Layout, Patch, Patches, Series, Split, Versions, compare};
pub use streams::Streams;
pub use style::Palette;
