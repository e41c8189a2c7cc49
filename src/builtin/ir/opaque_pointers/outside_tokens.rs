//! Pointer types in the regexes of CHECK lines, and in the patterns of `grep`.

use std::borrow::Cow;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};

use crate::edit::Edit;
use crate::rule::{CommandEdit, Draft};
use crate::syntax::Languages;

/// A simple pointee, perhaps with classes for digits, then an address space and escaped stars.
static POINTER: LazyLock<Regex> = LazyLock::new(|| {
    let pointee =
        r"\b(?:i(?:[0-9]+|\[0-9\][+*]|\((?:[0-9]+\|?)+\))|half|float|double)|%(?:\\?[\w.])*\w";
    Regex::new(&format!(
        r"(?-u)(?:{pointee})(?:\\+\*|\[\*\])*(?<space> addrspace\\?\([0-9]+\\?\))?(?:\\+\*|\[\*\])+"
    ))
    .expect("the regex is valid")
});

/// Rewrites the pointer types in `regex`. A regex that already allows for `ptr` is left alone.
pub(super) fn in_regex(regex: &[u8]) -> Option<Cow<'_, [u8]>> {
    let has_star = regex.array_windows().any(|pair| pair == b"\\*")
        || regex.array_windows().any(|three| three == b"[*]");
    let ptr = |found: &Captures| {
        [&b"ptr"[..], found.name("space").map_or(&[][..], |space| space.as_bytes())].concat()
    };
    (has_star
        && !regex.contains_str("ptr ")
        && !regex.contains_str("ptr|")
        && !regex.contains_str("|ptr"))
    .then(|| POINTER.replace_all(regex, ptr))
}

pub(super) fn rewrite_greps(draft: &mut Draft) {
    let (test, script) = (draft.test, draft.test.script());
    if !script.commands().any(|command| command.tool() == "grep") {
        return;
    }
    for (command, input) in script.commands().zip(script.inputs(Languages::NONE)) {
        let words = command
            .arguments()
            .iter()
            .filter(|_| command.tool() == "grep" && input.languages == Languages::IR);
        let edited = words.filter(|word| word.is_whole).filter_map(|word| {
            let old = &test.text[word.span];
            let new = in_regex(old).filter(|new| **new != *old)?;
            Some((word, Edit::replace(word.span, new.into_owned())))
        });
        draft.edit_command(CommandEdit { edited: edited.collect(), ..CommandEdit::default() });
    }
}
