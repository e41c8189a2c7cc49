//! Lets the tests judge a change: lit runs them with it, and what did harm is undone.

mod judges;
mod lit;
mod results;
mod suites;
mod trial;
mod update_script;
mod verdict;

use std::path::PathBuf;

pub use lit::{Lit, Progress};
pub use results::Failure;
pub use suites::NeedsBuild;
pub use trial::Trial;
pub use verdict::{Judgement, Standing, Verdict};

#[derive(Clone, Debug)]
pub struct VerifyOptions {
    pub lit: Lit,
    /// The folder that holds the suites' `lit.site.cfg.py`.
    pub build: Option<PathBuf>,
    /// Run every test on the old text too, which tells the revived from the still passing.
    pub compare: bool,
}
