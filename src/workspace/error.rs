//! Why a job cannot start, and why one file of it fails.

use std::io;
use std::path::Path;

use crate::builtin::UpgradeError;
use crate::engine::Refusal;
use crate::files::readable;
use crate::rule::RuleError;
use crate::syntax::Position;

pub(super) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job cannot start. Paths are spelled as a message shows them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{what}")]
    Unreadable { what: String, source: io::Error },
    #[error("{0}: neither a file nor a folder")]
    SpecialFile(String),
    #[error("{0} is to be read, so no report can take its place")]
    OutputIsInput(String),
    #[error("--exclude")]
    BadExclusion(#[source] globset::Error),
    /// `place` is the file, line and column in `llfix.toml`.
    #[error("{place}: {message}")]
    BadConfig { place: String, message: String },
    /// The value at `place` in `llfix.toml` leads to another error.
    #[error("{place}")]
    Configured { place: String, source: Box<Error> },
    #[error("both {0} and {1} apply to these paths")]
    TwoConfigs(String, String),
    #[error("no rule is named `{name}`")]
    UnknownRule { name: String, similar: Option<String> },
    #[error("{0}: this folder holds no rule file (*.toml)")]
    EmptyRuleFolder(String),
    #[error("{0} and {1} are two rules with one id")]
    SameId(String, String),
    #[error("--set: none of the selected rules has a parameter `{0}`")]
    UnknownParameter(String),
    #[error("no rules are selected")]
    NoRules,
    #[error(transparent)]
    BadRule(#[from] RuleError),
    #[error(transparent)]
    BadUpgrade(#[from] UpgradeError),
    #[error("a --verify in this tree has not reached its verdict")]
    UnfinishedVerify,
    #[error("{0} is in no git repository")]
    NoRepository(String),
    #[error("--since {revision}")]
    NoMergeBase { revision: String, source: anyhow::Error },
    #[error(transparent)]
    Git(anyhow::Error),
}

impl Error {
    pub(super) fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Unreadable { what: readable(path), source }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Option<String> {
        let hint = match self {
            Self::Configured { source, .. } => return source.hint(),
            Self::TwoConfigs(..) => "run llfix once for each of the two folders",
            Self::UnknownRule { similar: Some(id), .. } => {
                &format!("did you mean `{id}`? `llfix rules` lists them all")
            }
            Self::UnknownRule { .. } => "`llfix rules` lists them all",
            Self::NoRules => {
                "pass --to N, --rule ID or --match PATTERN, or set `to` or `rules` in llfix.toml; \
                 `llfix rules` lists the rules"
            }
            Self::UnfinishedVerify => "if it was killed, `llfix apply` restores its files",
            Self::NoMergeBase { .. } => {
                "the revision has to share history with HEAD, which a shallow clone may have cut off"
            }
            _ => return None,
        };
        Some(hint.to_owned())
    }
}

/// The engine's refusal of a file, at its line and column.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refused {
    pub position: Option<Position>,
    pub message: String,
    pub is_conflict: bool,
}

impl Refused {
    pub fn new(Refusal { offset, message, is_conflict }: Refusal, text: &[u8]) -> Self {
        Self { position: offset.map(|offset| Position::of(text, offset)), message, is_conflict }
    }
}
