//! What a change did to each line, and how close a rule comes to doing the same.

pub mod align;
pub mod atoms;
mod case;
mod pairing;
mod row_edits;

pub use case::{Case, Goal};
pub use row_edits::{Hit, RowEdits};
