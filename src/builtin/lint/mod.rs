//! The lints: rules that find mistakes in a test's RUN and CHECK lines.

mod dead_negative_check;
mod intent;
mod missing_filecheck;
mod misspelled_directive;
mod run_lines;
mod spelling;
mod unchecked_function;
mod undefined_variable;
mod unknown_prefix;

/// What `llfix check` runs unless rules are named. Each lint sees the test with the fixes of the
/// earlier ones applied. Causes come before their effects here, so one mistake gives one finding.
pub const DEFAULT_LINTS: [&str; 11] = [
    "misspelled-directive",
    "broken-run-line",
    "external-shell",
    "bad-prefix",
    "missing-filecheck",
    "unknown-prefix",
    "unused-prefixes",
    "undefined-variable",
    "twin-run-line",
    "dead-negative-check",
    "missing-asserts",
];

pub(super) static NATIVES: super::Natives = &[
    ("bad-prefix", &run_lines::bad_prefix::RULE),
    ("broken-run-line", &run_lines::broken_run_line::RULE),
    ("dead-negative-check", &dead_negative_check::RULE),
    ("external-shell", &run_lines::external_shell::RULE),
    ("missing-asserts", &run_lines::missing_asserts::RULE),
    ("missing-filecheck", &missing_filecheck::RULE),
    ("misspelled-directive", &misspelled_directive::RULE),
    ("twin-run-line", &run_lines::twin_run_line::RULE),
    ("unchecked-function", &unchecked_function::RULE),
    ("undefined-variable", &undefined_variable::RULE),
    ("unknown-prefix", &unknown_prefix::RULE),
];
