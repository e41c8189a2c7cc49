//! Recognises the tests of old or invalid syntax, which an upgrade would make pointless.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::syntax::filecheck::{self, Check, CheckKind};
use crate::syntax::lit::{Command, Role};
use crate::syntax::{Languages, Locator, Region, Test, name_length};

/// What a test is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Ordinary,
    /// The test only reads and prints its input, so its CHECK lines show what LLVM's reader makes
    /// of it.
    RoundTrip,
    /// The test shows how LLVM reads old input, so its CHECK lines are upgraded and its code is
    /// not.
    OldInput,
    /// The test expects an error about the spelling of its input, or asks its tool for the old
    /// syntax.
    OldSpelling,
}

impl Test<'_> {
    /// `has_bitcode` tells whether a `.bc` file with the test's name lies beside it.
    pub fn subject(&self, has_bitcode: impl Fn() -> bool) -> Subject {
        let commands = || self.script().commands();
        let reads_input = |command: &Command| {
            command.all_words().any(|word| word.text == "%s") && command.tool() != "FileCheck"
        };
        let reads_bitcode =
            || commands().flat_map(Command::all_words).any(|word| word.text == "%s.bc");
        if commands().any(Command::asks_for_old_form) || expects_rejection(self) {
            Subject::OldSpelling
        } else if reads_bitcode() || (!commands().any(reads_input) && has_bitcode()) {
            Subject::OldInput
        } else if !commands().any(reads_input)
            || !commands().all(|command| only_reprints(command) || command.tool() == "FileCheck")
        {
            Subject::Ordinary
        } else if checks_name_other_intrinsics(self) {
            Subject::OldInput
        } else {
            Subject::RoundTrip
        }
    }
}

/// Does the test expect an error that depends on how its input is spelled? A parser error has a
/// line and column, and quotes the input as written. A verifier error has neither, and quotes IR as
/// LLVM prints it, so a test that checks such a quote must be upgraded.
fn expects_rejection(test: &Test) -> bool {
    static LOCATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\[\[#?@LINE|(\.ll|\.mir|<stdin>|\}\}|\]\]|^):?[1-9][0-9]*:[0-9]+: ")
            .expect("the regex is valid")
    });
    let patterns = || test.checks().map(|check| &test.text[check.pattern]);
    let is_quote = |pattern: &[u8]| {
        !filecheck::opens_diagnostic(pattern) && filecheck::is_plainly_in(Languages::IR, pattern)
    };
    // The checks are read once, however many commands ask.
    let has_location = LazyCell::new(|| patterns().any(|pattern| LOCATION.is_match(pattern)));
    let quotes_ir = LazyCell::new(|| patterns().any(is_quote));
    let mut failing = test.script().commands().filter(|command| command.must_fail());
    failing.any(|command| match only_reprints(command) {
        true => *has_location || !*quotes_ir,
        false => command.has_role(Role::TakesLlvmOptions) && *has_location,
    })
}

fn only_reprints(command: &Command) -> bool {
    const RUN_NO_PASS: [&str; 6] =
        ["S", "o", "disable-output", "verify", "mtriple", "opaque-pointers"];
    let runs_no_pass = || {
        command.flags().all(|flag| {
            RUN_NO_PASS.contains(&flag.name) || flag.word.text.ends_with("-passes=verify")
        })
    };
    command.has_role(Role::Reprints) || (command.tool() == "opt" && runs_no_pass())
}

/// Do the checks expect an intrinsic that the code does not name? In a round trip, only LLVM's
/// auto-upgrade can bring one in.
fn checks_name_other_intrinsics(test: &Test) -> bool {
    let (mut locator, text) = (Locator::new(test), test.text);
    let (mut in_code, mut in_checks) = (BTreeSet::new(), Vec::new());
    let is_positive = |check: Check| check.kind != CheckKind::Not;
    for at in text.find_iter("@llvm.") {
        let name = &text[at..=at + name_length(&text[at + 1..])];
        match locator.place(at) {
            place if place.region == Region::Code => drop(in_code.insert(name)),
            place if place.check.is_some_and(is_positive) => in_checks.push(name),
            _ => {}
        }
    }
    in_checks
        .into_iter()
        .any(|name| in_code.range(name..).next().is_none_or(|known| !known.starts_with(name)))
}
