//! What a run has found, in a form that needs no test's text any more. `formats` spells it out.

mod excerpt;
mod record;
mod recorder;
mod remnants;
mod reports;
mod totals;

pub(super) use excerpt::Excerpt;
pub(super) use record::Fix;
pub use record::{FileRecords, Record, State};
pub use recorder::{Findings, Recorder};
pub use remnants::Remnants;
pub use reports::{ReportTarget, Reports};
pub use totals::{Tally, TestRecord, Totals};
