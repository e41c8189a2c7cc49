//! Rewrites inside the regexes of a CHECK pattern, which tokens do not reach.

use std::borrow::Cow;

use crate::edit::{Edit, Span};
use crate::rule::Draft;
use crate::syntax::{Passage, wildcard};

/// Replaces each regex with what `rewrite` returns for it, unless an edit in `taken` touches it.
pub(super) fn rewrite(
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
