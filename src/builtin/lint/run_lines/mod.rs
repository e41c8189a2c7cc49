//! The lints about RUN lines.

pub mod bad_prefix;
pub mod broken_run_line;
pub mod external_shell;
pub mod missing_asserts;
pub mod twin_run_line;
