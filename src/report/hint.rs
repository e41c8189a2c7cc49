//! An error, and what the user can do about it.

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
