//! What a change did to each line, and how near a rule comes to that.

pub mod align;
pub mod atoms;
mod case;
mod outcome;
mod pairing;

pub use case::{Case, Goal};
pub use outcome::{Outcome, Site};
