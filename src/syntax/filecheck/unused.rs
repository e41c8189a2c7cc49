//! Finds the prefixes that a RUN line enables in vain.

use std::collections::HashMap;

use bstr::ByteSlice;

use super::{enabled_by, is_prefix_byte, prefix_flags, split_suffix};
use crate::syntax::lit::{Command, Word};
use crate::syntax::{Test, lines};

/// Each run of FileCheck that fails for prefixes without a directive, with those prefixes.
pub fn unused_prefixes<'t>(test: &'t Test) -> Vec<(&'t Command, Vec<&'t str>)> {
    let mut is_used = HashMap::new();
    let checkers = test.script().commands().filter(|command| demands_directives(command));
    let with_unused = checkers.map(|command| {
        let mut unused = enabled_by(command);
        // What a substitution expands to is not known.
        unused.retain(|&name| {
            name.bytes().all(is_prefix_byte)
                && !*is_used.entry(name).or_insert_with(|| has_directive(test.text, name))
        });
        (command, unused)
    });
    with_unused.filter(|(_, unused)| !unused.is_empty()).collect()
}

/// Is it FileCheck, with this very test as its check file and its usual demands?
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

fn has_directive(text: &[u8], prefix: &str) -> bool {
    let starts_word = |at: usize| !text[..at].last().is_some_and(|byte| is_prefix_byte(*byte));
    let is_directive = |at: usize| {
        let length = text[at..].iter().take_while(|byte| is_prefix_byte(**byte)).count();
        let (word, rest) = text[at..].split_at(length);
        (rest.starts_with(b":") || rest.starts_with(b"{LITERAL}"))
            && [word, split_suffix(word).0].contains(&prefix.as_bytes())
    };
    let is_commented_out = |at: usize| {
        let start = lines::start(text, at);
        let hides = |word| text[start..at].find_iter(word).any(|found| starts_word(start + found));
        hides("COM:") || hides("RUN:")
    };
    text.find_iter(prefix).any(|at| starts_word(at) && is_directive(at) && !is_commented_out(at))
}
