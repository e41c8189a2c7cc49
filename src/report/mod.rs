//! What the user sees: patches, diffstats, diagnostics and the summary.

mod diagnostic;
mod diffstat;
mod excerpt;
mod formats;
mod hint;
mod hunks;
mod layout;
mod mail;
mod manual;
mod offer;
mod patch;
mod patches;
mod record;
mod series;
mod streams;
mod style;
mod summary;
pub mod text;
pub mod verdict;

pub use diagnostic::Diagnostic;
pub use formats::{Format, Report, Totals};
pub use hint::Hint;
pub use hunks::Versions;
pub use layout::{Detail, Layout, Piece, Split};
pub use manual::{rule_list, rule_page};
pub use offer::Offer;
pub use patch::{Patch, compare};
pub use patches::Patches;
pub use record::{FileRecords, Record, State};
pub use series::Series;
pub use streams::Streams;
pub use style::Palette;
pub use summary::{Summary, Tally};
