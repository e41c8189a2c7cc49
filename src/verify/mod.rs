//! Lets the tests judge a change: lit runs before and after it, and what did harm is undone.

mod judges;
mod lit;
mod results;
mod trial;
mod update_script;

pub use lit::{Lit, Progress};
pub use results::Failure;
pub use trial::{Judgement, Standing, Trial, Verdict};
