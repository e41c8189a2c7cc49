//! What the user sees: patches, diffstats, diagnostics and the summary.

mod diagnostic;
mod diffstat;
mod formats;
mod hunks;
mod layout;
mod manual;
mod patch;
mod patches;
mod record;
mod streams;
mod style;
mod summary;
pub mod text;

pub use diagnostic::{Diagnostic, Hint, Position};
pub use formats::{Format, Report, Totals, Verdict, VerdictKind};
pub use hunks::Versions;
pub use layout::{Detail, Layout, Piece, Split};
pub use manual::{rule_list, rule_page};
pub use patch::{Patch, compare};
pub use patches::Patches;
pub use record::{FileRecords, Record, State};
pub use streams::Streams;
pub use style::Palette;
pub use summary::{Summary, Tally};
