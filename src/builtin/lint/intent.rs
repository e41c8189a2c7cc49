//! Heuristics that keep the lints quiet about deliberate text, and where they cannot be sure.

use bstr::ByteSlice;

use crate::syntax::filecheck::{self, LineRole, is_prefix_byte};
use crate::syntax::lit::{Command, Keyword, Role, Word};
use crate::syntax::{Stray, Test, lines};

/// Words that label a comment, or that mark a directive as disabled.
const MARKERS: &[&str] = &[
    "BROKEN", "BUG", "COM", "COMM", "COMMENT", "DISABLE", "DISABLED", "DONT", "FIX", "FIXME",
    "HACK", "IGNORE", "NB", "NOTE", "NOTES", "NOTYET", "NOWORKY", "OFF", "RUN", "SHOULDBE", "SKIP",
    "TBD", "TODO", "UTC", "XFAIL", "XXX",
];

/// Common English words, which show that a line is prose and not code.
const PROSE_WORDS: &[&str] = &[
    "a", "an", "are", "be", "because", "below", "but", "by", "can", "cannot", "do", "does",
    "doesn't", "for", "has", "have", "here", "if", "in", "is", "it", "line", "lines", "no", "not",
    "of", "on", "only", "should", "since", "so", "that", "the", "this", "we", "when", "will",
    "with",
];

/// Do the RUN lines show every prefix with which this file is checked?
pub fn shows_all_prefixes(test: &Test) -> bool {
    let hides = |command: &Command| {
        let is_checker = !filecheck::enabled_by(command).is_empty();
        filecheck::may_hide_checker(command)
            || command.has_role(Role::RunsPrograms)
            || (is_checker && !is_plain_checker(command))
    };
    !test.script().lines.is_empty() && !test.script().commands().any(hides)
}

/// Does FileCheck read this file, with no substitution that could hide an option?
fn is_plain_checker(command: &Command) -> bool {
    let words = command.arguments();
    words.iter().any(|word| word.text == "%s") && !words.iter().any(Word::is_unknown_substitution)
}

/// Was `name` made from a working prefix in order to switch it off, as `XCHECK` and `FIXME-GCN` are?
pub fn is_switched_off(test: &Test, name: &[u8]) -> bool {
    let is_marker = |part: &[u8]| {
        MARKERS.iter().any(|marker| part.eq_ignore_ascii_case(marker.as_bytes()))
            || part.iter().all(|byte| b"xX".contains(byte))
    };
    let uncrossed = name.trim_with(|c| matches!(c, 'x' | 'X' | '_'));
    let is_crossed_out = uncrossed.len() < name.len()
        && (test.prefixes().get(uncrossed).is_some()
            || (uncrossed.starts_with(b"CHECK") && !name.starts_with(b"CHECK-"))
            || uncrossed.starts_with(b"HECK"));
    is_crossed_out
        || name.split(|byte| b"-_".contains(byte)).any(is_marker)
        || ["FIXME", "TODO", "DISABLE", "NOCHECK", "NO-CHECK"].iter().any(|m| name.contains_str(m))
}

/// Sorted names that may be prefixes kept on purpose: those that a commented-out RUN line enables,
/// and those that a command such as `sed` or `grep` mentions.
pub fn parked_prefixes<'t>(test: &'t Test) -> Vec<&'t [u8]> {
    let (text, mut names) = (test.text, Vec::new());
    let mut mentions: Vec<_> = (text.find_iter("FileCheck").chain(text.find_iter("-check-prefix")))
        .filter(|at| test.script().piece_at(*at).is_none())
        .collect();
    mentions.sort_unstable();
    let mut seen = 0;
    for at in mentions {
        if at < seen {
            continue;
        }
        seen = lines::end(text, at);
        let command = &text[at..seen];
        if command.contains_str("-check-prefix") {
            names.extend(command.split(|byte| !is_prefix_byte(*byte)));
        } else if command.contains_str("%s") {
            names.push(b"CHECK");
        }
    }
    let filters = test.script().commands().filter(|command| command.has_role(Role::MatchesText));
    for word in filters.flat_map(Command::arguments) {
        names.extend(word.text.as_bytes().split(|byte| !is_prefix_byte(*byte)));
    }
    names.sort_unstable();
    names
}

pub fn reads_as_prose(text: &[u8]) -> bool {
    let is_prose_word = |word: &[u8]| {
        let word = word.trim_end_with(|c| ",.".contains(c));
        PROSE_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
    };
    !text.contains_str("{{") && !text.contains_str("[[") && text.fields().any(is_prose_word)
}

/// Does it hold a wildcard, or is it an instruction that names a value, a symbol or a register?
pub fn reads_as_code(text: &[u8]) -> bool {
    let starts_name = |word: &[u8]| matches!(word, [b'%' | b'@' | b'$', _, ..]);
    let is_instruction =
        text.first().is_some_and(u8::is_ascii_lowercase) || text.contains_str(" = ");
    // clang's `expected-error {{...}}` has braces too.
    let has_wildcard = text.contains_str("{{") || text.contains_str("[[");
    !text.contains_str("expected-")
        && (has_wildcard
            || (is_instruction && !reads_as_prose(text) && text.fields().any(starts_name)))
}

pub fn reads_as_command(text: &[u8]) -> bool {
    text.contains_str("FileCheck")
        || text.fields().any(|word| matches!(word, b"%s" | b"<%s" | b"%t" | b"\\"))
}

/// Does FileCheck read the line above it, or the one below?
pub fn is_among_checks(test: &Test, stray: &Stray) -> bool {
    let neighbours = [lines::above(test.text, stray.line), lines::below(test.text, stray.line)];
    neighbours.into_iter().flatten().any(|line| matches!(test.role_of(line), LineRole::Check(_)))
}

/// Does a condition of the test name a feature that `is_meant` accepts? Any condition counts: a test
/// that is `UNSUPPORTED: asserts` has thought about assertions too.
pub fn names_feature(test: &Test, is_meant: impl Fn(&[u8]) -> bool) -> bool {
    let conditions = test.script().directives.iter().filter(|directive| {
        matches!(directive.keyword, Keyword::Requires | Keyword::Unsupported | Keyword::Xfail)
    });
    let mut bodies = conditions.flat_map(|directive| &directive.pieces).map(|piece| piece.body);
    bodies.any(|body| test.text[body].split(|byte| !is_prefix_byte(*byte)).any(&is_meant))
}
