//! `--verify`: runs the affected tests with lit, and undoes each change that harms one.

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
    /// Run every test on the old text too, to tell those that the change fixes from those that
    /// passed anyway.
    pub compare: bool,
}
