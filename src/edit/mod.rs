//! Spans, edits and findings, and how the edits of several rules compose.

mod change;
mod delta;
mod finding;
mod packed;
mod span;

pub use change::{Change, Edit, apart, in_order, splice, within};
pub use delta::{Delta, Swap};
pub use finding::{Choice, Finding, Proposal, Severity};
pub use packed::PackedChanges;
pub use span::{LONGEST_TEXT, Span};
