//! The lints: rules that find what is wrong with a test as a test, whatever its code.

pub(super) mod broken_run_line;
pub(super) mod dead_negative_check;
mod intent;
pub(super) mod missing_asserts;
pub(super) mod missing_filecheck;
pub(super) mod misspelled_directive;
mod spelling;
pub(super) mod twin_run_line;
pub(super) mod unknown_prefix;

/// What `llfix check` runs unless rules are named. Each sees the test as those before it would
/// leave it, so a cause comes before its effects, and one slip is one finding.
pub const DEFAULT_LINTS: [&str; 8] = [
    "misspelled-directive",
    "broken-run-line",
    "missing-filecheck",
    "unknown-prefix",
    "unused-prefixes",
    "twin-run-line",
    "dead-negative-check",
    "missing-asserts",
];
