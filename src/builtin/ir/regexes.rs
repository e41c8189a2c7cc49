//! Rewrites inside the regexes of a CHECK pattern, which tokens do not reach.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::edit::{Edit, Span};
use crate::rule::Draft;
use crate::syntax::{Passage, wildcard};

/// Puts what `rewrite` gives in the place of each regex, unless an edit in `taken` touches it.
pub fn rewrite(
    passage: &Passage,
    taken: &[Span],
    draft: &mut Draft,
    rewrite: impl Fn(&[u8]) -> Option<Cow<[u8]>>,
) {
    let text = passage.text;
    for check in passage.checks.iter().filter(|check| !check.is_literal) {
        for (span, found) in wildcard::within(text, check.pattern) {
            let Some(regex) = found.regex else { continue };
            let is_taken =
                || taken.iter().any(|taken| taken.start < span.end && span.start < taken.end);
            if let Some(new) = rewrite(regex).filter(|_| !is_taken()) {
                draft.change(Edit::replace(
                    Span::new(span.end - 2 - regex.len(), span.end - 2),
                    new.into_owned(),
                ));
            }
        }
    }
}

/// `regex` with `new` for the word `old`, unless it already allows for `new`.
pub fn replace_word<'r>(regex: &'r [u8], old: &str, new: &str) -> Option<Cow<'r, [u8]>> {
    let stem = new.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or(new);
    (regex.contains_str(old) && !regex.contains_str(stem))
        .then(|| regex.replace(old, regex::escape(new)).into())
}
