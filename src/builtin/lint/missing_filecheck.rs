//! CHECK lines in a test that never runs FileCheck.

use super::unknown_prefix::dead_directives;
use crate::rule::{Draft, Native};

pub const RULE: Native = Native { needles: &[], run };

fn run(draft: &mut Draft) {
    let test = draft.test;
    if test.prefixes().names().next().is_some() {
        return;
    }
    for stray in dead_directives(test).into_values().flatten() {
        draft.leave(
            stray.word,
            "no RUN line of this test runs FileCheck",
            "pipe the output into `FileCheck %s`, or delete the directives",
        );
    }
}
