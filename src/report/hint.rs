//! An error, and what the user can do about it.

use crate::verify::NeedsBuild;
use crate::workspace;

#[derive(Debug, thiserror::Error)]
#[error("{error}")]
pub struct Hint {
    pub error: String,
    pub hint: String,
}

impl Hint {
    pub fn new(error: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { error: error.into(), hint: hint.into() }
    }
}

pub(super) fn about(error: &anyhow::Error) -> Option<String> {
    if let Some(Hint { hint, .. }) = error.downcast_ref() {
        Some(hint.clone())
    } else if error.is::<NeedsBuild>() {
        Some("if a build configures the suite, name its folder with --build".to_owned())
    } else {
        error.downcast_ref::<workspace::Error>()?.hint()
    }
}
