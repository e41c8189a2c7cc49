//! Moves the definition of a FileCheck variable to its next use, if it was in a pointee type that
//! is deleted.

use foldhash::HashMap;

use crate::edit::{Edit, Span};
use crate::rule::Draft;
use crate::syntax::filecheck::{CheckKind, Prefix};
use crate::syntax::wildcard;

/// `dropped` are the replaced stretches of CHECK patterns that held a definition, in order.
pub(super) fn define_elsewhere(dropped: &[Span], draft: &mut Draft) {
    if dropped.is_empty() {
        return;
    }
    let (test, text) = (draft.test, draft.test.text);
    let mut replaced: Vec<Span> =
        draft.changes().iter().flat_map(|change| &change.edits).map(|edit| edit.span).collect();
    replaced.sort();
    let goes = |span: Span| {
        replaced[..replaced.partition_point(|edit| edit.start <= span.start)]
            .last()
            .is_some_and(|edit| span.end <= edit.end)
    };
    // For each variable, its deleted definitions, each with the prefix of its directive.
    let mut homeless: HashMap<&[u8], Vec<(Span, &Prefix)>> = HashMap::default();
    for check in test.checks() {
        for (span, found) in wildcard::within(text, check.pattern) {
            let Some(name) = found.variable else { continue };
            let waiting = homeless.entry(name).or_default();
            let seen_by = |(_, prefix): &(Span, &Prefix)| check.prefix.runs_with(prefix);
            if found.defines {
                waiting.retain(|one| !seen_by(one) || !check.prefix.covers(one.1));
                waiting.extend(goes(span).then_some((span, check.prefix)));
            } else if let Some(&(definition, _)) =
                waiting.iter().rfind(|one| seen_by(one)).filter(|_| !goes(span))
            {
                draft.change(Edit::replace(span, text[definition].to_vec()));
                waiting.retain(|one| check.kind == CheckKind::Not || !check.prefix.covers(one.1));
            }
        }
    }
}
