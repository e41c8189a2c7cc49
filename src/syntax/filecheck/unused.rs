//! Finds the prefixes that a RUN line enables and no directive uses.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use smallvec::{SmallVec, smallvec};

use super::{colon_length, enabled_by, is_prefix_byte, prefix_flags, split_suffix};
use crate::syntax::lit::{Command, Word};
use crate::syntax::{Test, lines, nearby};

/// Up to this many prefixes are searched for one by one. Beyond that, reading every directive is
/// quicker.
const FEW_PREFIXES: usize = 64;

/// Each run of FileCheck that fails for prefixes without a directive, with those prefixes.
pub fn unused_prefixes<'t>(test: &'t Test) -> Vec<(&'t Command, Vec<&'t str>)> {
    let (mut known, all_used) = (HashMap::default(), LazyCell::new(|| used_prefixes(test.text)));
    let mut is_used = |name: &'t str| {
        let are_few = known.len() < FEW_PREFIXES;
        *known.entry(name).or_insert_with(|| match are_few {
            // Search below the RUN lines first: directives are mostly there, and the RUN lines
            // would give false hits.
            true => [test.script().end(), 0].into_iter().any(|from| {
                let mut hits = nearby::words(name.as_bytes(), &test.text[from..]);
                hits.any(|at| readings(test.text, from + at).contains(&name.as_bytes()))
            }),
            false => all_used.contains(name.as_bytes()),
        })
    };
    let checkers = test.script().commands().filter(|command| demands_directives(command));
    let with_unused = checkers.map(|command| {
        let mut unused = enabled_by(command);
        // What a substitution expands to is not known.
        unused.retain(|&name| name.bytes().all(is_prefix_byte) && !is_used(name));
        (command, unused)
    });
    with_unused.filter(|(_, unused)| !unused.is_empty()).collect()
}

/// Is `command` a FileCheck that reads this test's directives, and would fail on an unused prefix?
fn demands_directives(command: &Command) -> bool {
    let is_input = |index: usize| command.arguments()[index].text.ends_with("-input-file");
    let mut arguments = command.arguments().iter().enumerate();
    command.tool() == "FileCheck"
        && !command.must_fail()
        && arguments.any(|(at, word)| word.text == "%s" && !at.checked_sub(1).is_some_and(is_input))
        && !command.flag("allow-unused-prefixes").is_some_and(|flag| flag.is_on())
        && !command.arguments().iter().any(Word::is_unknown_substitution)
        && (prefix_flags(command).next().is_some() || !command.has_flag(&["implicit-check-not"]))
        && !command.has_flag(&["comment-prefixes"])
        && !command.words.iter().any(|word| word.text.starts_with("FILECHECK_OPTS="))
}

fn used_prefixes(text: &[u8]) -> HashSet<&[u8]> {
    (0..text.len()).flat_map(|at| readings(text, at)).collect()
}

/// The prefixes with which FileCheck would read a directive at `at`.
fn readings(text: &[u8], at: usize) -> SmallVec<[&[u8]; 2]> {
    let starts_word = |at: usize| !text[..at].last().is_some_and(|byte| is_prefix_byte(*byte));
    let length =
        text[at..].iter().take_while(|byte| starts_word(at) && is_prefix_byte(**byte)).count();
    let (word, rest) = text[at..].split_at(length);
    let is_commented_out = || {
        let start = lines::start(text, at);
        let hides =
            |word| nearby::words(word, &text[start..at]).any(|found| starts_word(start + found));
        hides(b"COM:") || hides(b"RUN:")
    };
    let has_colon = length > 0 && colon_length(rest).is_some();
    if !has_colon || is_commented_out() {
        return SmallVec::new();
    }
    smallvec![word, split_suffix(word).0]
}
