//! The result of `--verify`: how each test fared, and which changes stayed.

use std::path::PathBuf;

use super::results::Failure;

/// What a change did to a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// It passes, and was not run on the old text.
    Passing,
    /// It passes now, and did not before.
    Revived,
    StillPassing,
    /// The change harmed it, and was undone.
    RolledBack,
    StillFailing,
    Unsupported,
    /// lit's settings left the test out, so its change is not made.
    NotRun,
}

impl Standing {
    pub const ALL: [Self; 7] = [
        Self::Passing,
        Self::Revived,
        Self::StillPassing,
        Self::RolledBack,
        Self::StillFailing,
        Self::Unsupported,
        Self::NotRun,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Passing => "passing",
            Self::Revived => "revived",
            Self::StillPassing => "still passing",
            Self::RolledBack => "rolled back",
            Self::StillFailing => "still failing",
            Self::Unsupported => "unsupported",
            Self::NotRun => "not run",
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::RolledBack | Self::StillFailing)
    }
}

#[derive(Debug)]
pub struct Judgement {
    pub test: PathBuf,
    pub standing: Standing,
    /// Why it was rolled back, or still fails.
    pub failure: Option<Failure>,
    /// For a generated test that still fails.
    pub update_script: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Verdict {
    /// In the order of their paths.
    pub tests: Vec<Judgement>,
    /// For each change of the journal, whether it stayed.
    pub kept: Vec<bool>,
    /// How many changes stayed although no test is known to read their files.
    pub unjudged: usize,
    /// The changes that could not be made or undone.
    pub errors: Vec<(usize, anyhow::Error)>,
}
