//! Spans, edits and findings, and how the edits of several rules compose.

mod change;
mod delta;
mod finding;
mod span;

pub use change::{Change, Edit, apart, in_order, splice, within};
pub use delta::{Delta, Swap};
pub use finding::{Choice, Finding, Proposal, Severity};
pub use span::Span;
