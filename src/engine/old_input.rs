//! Tests that are about old or invalid syntax keep their input through an upgrade.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::edit::Proposal;
use crate::rule::Rule;
use crate::syntax::filecheck::{Check, CheckKind};
use crate::syntax::lit::Command;
use crate::syntax::{Locator, Region, Test, is_name_byte, name_length};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Ordinary,
    /// Only reads and prints its input, so its CHECK lines show what LLVM's reader makes of it.
    RoundTrip,
    /// Shows how LLVM reads old input, so the CHECK lines move on and the code does not.
    OldInput,
    /// Expects a message that quotes its input and gives columns in it.
    ParseError,
}

pub(super) struct OldInput<'s> {
    has_sibling: &'s dyn Fn(&str) -> bool,
    subject: Option<Subject>,
}

impl<'s> OldInput<'s> {
    pub fn new(has_sibling: &'s dyn Fn(&str) -> bool) -> Self {
        Self { has_sibling, subject: None }
    }

    /// Drops what an upgrade must not do to this test, and returns whether there was any.
    pub fn spare(&mut self, test: &Test, rule: &Rule, proposal: &mut Proposal) -> bool {
        if !rule.is_upgrade() {
            return false;
        }
        let subject = *self.subject.get_or_insert_with(|| subject_of(test, self.has_sibling));
        let shows_new_form = |check: Check| {
            check.kind != CheckKind::Not
                && rule.new_form.iter().any(|form| has_form(&test.text[check.pattern], form))
        };
        let kept: &[Region] = match subject {
            Subject::ParseError => &[Region::Code, Region::String, Region::Check],
            Subject::OldInput if rule.prints_old_form => {
                &[Region::Code, Region::String, Region::Check]
            }
            Subject::OldInput => &[Region::Code, Region::String],
            Subject::RoundTrip
                if !rule.new_form.is_empty() && test.checks().any(shows_new_form) =>
            {
                &[Region::Code, Region::String]
            }
            Subject::RoundTrip | Subject::Ordinary => return false,
        };
        let (mut locator, proposed) = (Locator::new(test), proposal.changes.len());
        let mut is_free = |offset| !kept.contains(&locator.place(offset).region);
        proposal.changes.retain(|change| is_free(change.at.start));
        proposal.findings.retain(|finding| is_free(finding.span.start));
        proposal.changes.len() < proposed
    }
}

fn has_form(pattern: &[u8], form: &str) -> bool {
    let starts_word = |at: &usize| {
        pattern[..*at].last().is_none_or(|byte| !is_name_byte(*byte) && !b"%@".contains(byte))
    };
    pattern.find_iter(form).any(|at| starts_word(&at))
}

fn subject_of(test: &Test, has_sibling: &dyn Fn(&str) -> bool) -> Subject {
    let commands = || test.script().commands();
    let reads_input = |command: &Command| {
        command.all_words().any(|word| word.text == "%s") && command.tool() != "FileCheck"
    };
    let reads_bitcode = || commands().flat_map(Command::all_words).any(|word| word.text == "%s.bc");
    if commands().any(|command| command.must_fail() && expects_parse_error(test, command)) {
        Subject::ParseError
    } else if reads_bitcode() || (!commands().any(reads_input) && has_sibling("bc")) {
        Subject::OldInput
    } else if !commands().any(reads_input) || !commands().all(only_reprints) {
        Subject::Ordinary
    } else if checks_name_other_intrinsics(test) {
        Subject::OldInput
    } else {
        Subject::RoundTrip
    }
}

fn expects_parse_error(test: &Test, command: &Command) -> bool {
    static LOCATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\[\[#?@LINE|(\.ll|\.mir|<stdin>|\}\}|\]\]|^):?[1-9][0-9]*:[0-9]+: ")
            .expect("the regex is valid")
    });
    let is_in = |folder: &str| test.path.iter().any(|name| name == folder);
    let is_verifier_test = || is_in("Verifier") || test.text.contains_str("does not verify");
    match command.tool() {
        "llvm-as" if !is_verifier_test() => true,
        "llvm-as" | "opt" | "llc" => {
            test.checks().any(|check| LOCATION.is_match(&test.text[check.pattern]))
                || (is_in("Assembler") && !is_verifier_test())
        }
        _ => false,
    }
}

fn only_reprints(command: &Command) -> bool {
    match command.tool() {
        "opt" => command.flags().all(|flag| {
            matches!(flag.name, "S" | "o" | "verify" | "mtriple" | "opaque-pointers")
                || flag.word.text.ends_with("-passes=verify")
        }),
        tool => matches!(tool, "llvm-as" | "llvm-dis" | "verify-uselistorder" | "FileCheck"),
    }
}

/// In a round trip, only LLVM's upgrader can bring in an intrinsic that the code does not name.
fn checks_name_other_intrinsics(test: &Test) -> bool {
    let (mut locator, text) = (Locator::new(test), test.text);
    let (mut in_code, mut in_checks) = (std::collections::BTreeSet::new(), Vec::new());
    for at in text.find_iter("@llvm.") {
        let name = &text[at..=at + name_length(&text[at + 1..])];
        match locator.place(at) {
            place if place.region == Region::Code => drop(in_code.insert(name)),
            place if place.check.is_some_and(|check| check.kind != CheckKind::Not) => {
                in_checks.push(name)
            }
            _ => {}
        }
    }
    in_checks
        .into_iter()
        .any(|name| in_code.range(name..).next().is_none_or(|known| !known.starts_with(name)))
}
