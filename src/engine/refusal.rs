//! Texts that no rule can work on.

use std::sync::LazyLock;

use bstr::ByteSlice;
use memchr::memmem::Finder;

use crate::edit::{Change, LONGEST_TEXT};
use crate::syntax::{Refusal, Test, lines};

pub(super) fn unless_readable(text: &[u8]) -> Result<(), Refusal> {
    let message = if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        "the file is UTF-16, which neither lit nor LLVM reads; save it as UTF-8"
    } else if !text.contains(&b'\n')
        && text.trim_ascii_end().contains(&b'\r')
        && text.contains_str("RUN:")
    {
        "its lines end in CR alone, so lit reads them all as one; save it with LF or CRLF"
    } else {
        return Ok(());
    };
    Err(Refusal { offset: None, message: message.to_owned(), is_conflict: false })
}

pub(super) fn if_too_long(test: &Test, changes: &[Change]) {
    let edits = changes.iter().flat_map(|change| &change.edits);
    if test.text.len() + edits.map(|edit| edit.text.len()).sum::<usize>() > LONGEST_TEXT {
        let message =
            format!("the changes would make the file larger than {} GiB", LONGEST_TEXT >> 30);
        test.refuse(changes.first().map_or(0, |first| first.at.start), message);
    }
}

/// Refuses a file with conflict markers. Its two sides would be read as one test, and the RUN lines
/// of one side as duplicates of the other's.
pub(super) fn unless_merged(test: &Test) -> Result<(), Refusal> {
    static OPENING: LazyLock<Finder> = LazyLock::new(|| Finder::new("<<<<<<<"));
    let text = test.text;
    let starts_line = |at: &usize| *at == lines::content(text).start || text[at - 1] == b'\n';
    let is_closed = |at: &usize| {
        let middle = text[*at..].find("\n=======");
        middle.is_some_and(|middle| text[at + middle..].contains_str("\n>>>>>>>"))
    };
    match OPENING.find_iter(text).find(starts_line).filter(is_closed) {
        Some(offset) if !expects_markers(test) => Err(Refusal {
            offset: Some(offset),
            message: "the file has conflict markers; resolve the conflict, and run again".into(),
            is_conflict: true,
        }),
        _ => Ok(()),
    }
}

/// A test of a compiler's diagnostic for conflict markers contains them on purpose.
fn expects_markers(test: &Test) -> bool {
    let expects = |line: &[u8]| line.contains_str("expected-") || line.contains_str("error:");
    let mut mentions = test.text.find_iter("conflict marker");
    mentions.any(|at| expects(&test.text[lines::at(test.text, at)]))
}
