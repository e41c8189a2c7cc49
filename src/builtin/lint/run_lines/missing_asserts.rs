//! Options that only a build with assertions has, in a test that does not ask for one.

use std::cell::LazyCell;

use bstr::ByteSlice;

use crate::builtin::lint::intent;
use crate::edit::Change;
use crate::rule::{Draft, Native};
use crate::syntax::Test;
use crate::syntax::filecheck::{CheckKind, is_prefix_byte};
use crate::syntax::lit::{Command, Flag, Role};

pub const RULE: Native = Native { needles: &[], run };

fn run(draft: &mut Draft) {
    let (test, script) = (draft.test, draft.test.script());
    // The condition of a `%if` is most likely `asserts`, or something that implies it.
    let commands =
        script.lines.iter().filter(|line| !line.is_conditional).flat_map(|line| &line.commands);
    let expects_statistic = LazyCell::new(|| expects_statistic(test));
    let mut flags = commands.flat_map(|command| {
        command.flags().filter(|flag| needs_asserts(command, flag, || *expects_statistic))
    });
    let Some(flag) = flags.next().filter(|_| !mentions_asserts(test)) else { return };
    let reason = format!(
        "`-{}` needs a build with assertions, and the test does not require one",
        flag.name
    );

    match script.directives[0].insert_above(test.text, "REQUIRES: asserts") {
        Some(insertion) => draft.change(Change::new(flag.word.span, [insertion]).because(reason)),
        None => draft.leave(flag.word.span, reason, "add the line `REQUIRES: asserts`"),
    }
}

fn needs_asserts(command: &Command, flag: &Flag, expects_statistic: impl Fn() -> bool) -> bool {
    let is_passed_on = || {
        let mut pairs = command.arguments().windows(2);
        pairs.any(|pair| pair[0].text == "-mllvm" && std::ptr::eq(&pair[1], flag.word))
    };
    let is_llvm_option = || command.has_role(Role::TakesLlvmOptions) || is_passed_on();
    match flag.name {
        "debug-only" => true,
        "debug" => is_llvm_option(),
        "stats" => flag.is_on() && is_llvm_option() && expects_statistic(),
        _ => false,
    }
}

/// Without assertions `-stats` is accepted and counts nothing, which fails only a test that looks
/// for a line such as `3 gvn - Number of loads deleted`.
fn expects_statistic(test: &Test) -> bool {
    let is_statistic = |text: &[u8]| {
        let mut words = text.fields();
        let is_count = |word: &[u8]| word.iter().all(u8::is_ascii_digit) || word.starts_with(b"{{");
        let is_pass = |word: &[u8]| word.iter().all(|byte| is_prefix_byte(*byte));
        text.contains_str("Number of")
            || text.contains_str("Statistics Collected")
            || (words.next().is_some_and(is_count)
                && words.next().is_some_and(is_pass)
                && words.next().is_none_or(|dash| dash == b"-"))
    };
    let mut greps = test.script().commands().filter(|c| c.tool() == "grep" && !c.must_fail());
    test.checks()
        .any(|check| check.kind != CheckKind::Not && is_statistic(&test.text[check.pattern]))
        || greps.any(|grep| {
            grep.is_piped_into
                && grep.arguments().iter().any(|word| is_statistic(word.text.as_bytes()))
        })
}

fn mentions_asserts(test: &Test) -> bool {
    intent::names_feature(test, |feature| feature.contains_str("assert") || feature == b"debug")
}
