//! The lints: rules that find what is wrong with a test as a test, whatever its code.

mod broken_run_line;
mod dead_negative_check;
mod intent;
mod missing_asserts;
mod missing_filecheck;
mod misspelled_directive;
mod spelling;
mod twin_run_line;
mod unknown_prefix;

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

pub(super) static NATIVES: super::Natives = &[
    ("broken-run-line", &broken_run_line::RULE),
    ("dead-negative-check", &dead_negative_check::RULE),
    ("missing-asserts", &missing_asserts::RULE),
    ("missing-filecheck", &missing_filecheck::RULE),
    ("misspelled-directive", &misspelled_directive::RULE),
    ("twin-run-line", &twin_run_line::RULE),
    ("unknown-prefix", &unknown_prefix::RULE),
];
