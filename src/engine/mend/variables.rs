//! A change must not take away the definition of a FileCheck variable that is still used.

use bstr::ByteSlice;
use foldhash::HashMap;

use super::Mender;
use crate::edit::{Change, Span};
use crate::syntax::{nearby, wildcard};

/// Withdrawing a change restores its uses of variables, which can force another change to be
/// withdrawn. Such chains are short in practice.
const MAX_ROUNDS: usize = 16;

pub(super) fn keep_defined(mender: &mut Mender) {
    let text = mender.test.text;
    for _ in 0..MAX_ROUNDS {
        if !mender.all_edits().any(|edit| {
            nearby::first(b':', text, edit.span).is_some()
                && wildcard::definitions(&text[edit.span]).next().is_some()
        }) {
            return;
        }
        let (result, delta) = mender.result();
        let mut mentions: HashMap<&[u8], Vec<(usize, bool)>> = HashMap::default();
        for (span, found) in wildcard::within(&result, Span::new(0, result.len())) {
            mentions
                .entry(found.variable.unwrap_or_default())
                .or_default()
                .push((span.start, found.defines));
        }
        let orphans_a_use = |_, change: &Change| {
            let from = delta
                .to_new(Span::at(change.edits.iter().map(|edit| edit.span.start).min()?))
                .start;
            let mut removed =
                change.edits.iter().flat_map(|edit| wildcard::definitions(&text[edit.span]));
            let is_used_next = |name: &&[u8]| {
                let mentions = mentions.get(name).map_or(&[][..], Vec::as_slice);
                mentions
                    .get(mentions.partition_point(|(at, _)| *at < from))
                    .is_some_and(|(_, defines)| !defines)
            };
            let name = removed.find(is_used_next)?;
            Some(format!(
                "the change would drop the definition of `[[{}]]`, which a later line uses",
                name.as_bstr()
            ))
        };
        if !mender.withdraw(orphans_a_use) {
            return;
        }
    }
}
