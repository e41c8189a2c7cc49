//! Below an error, a tool quotes the source line as it is spelled. A check of that quote changes
//! only if the line does.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use crate::edit::{Proposal, in_order, within};
use crate::syntax::filecheck::{Check, LineRole, opens_diagnostic, with_single_blanks};
use crate::syntax::{Locator, Test, lines};

pub(super) fn keep(test: &Test, proposal: &mut Proposal) {
    if proposal.changes.is_empty() || !test.prefixes().reads_errors() {
        return;
    }
    let (text, mut locator) = (test.text, Locator::new(test));
    let unchanged = LazyCell::new(|| {
        let edits = in_order(&proposal.changes);
        let source = lines::within(text, lines::content(text)).filter(|line| {
            matches!(test.role_of(*line), LineRole::Other) && within(&edits, *line).is_empty()
        });
        BTreeSet::from_iter(source.map(|line| with_single_blanks(text[line].trim_ascii())))
    });
    let is_quote = |check: Check| {
        let above = lines::above(text, lines::at(text, check.pattern.start));
        let follows_diagnostic = matches!(above.map(|line| test.role_of(line)),
            Some(LineRole::Check(above)) if opens_diagnostic(&text[above.pattern]));
        let quote = with_single_blanks(&text[check.pattern]);
        check.prefix.reads_errors
            && follows_diagnostic
            && unchanged.range(quote.clone()..).next().is_some_and(|line| line.starts_with(&quote))
    };
    let quotes: Vec<bool> = (proposal.changes.iter())
        .map(|change| locator.place(change.at.start).check.is_some_and(is_quote))
        .collect();
    drop(unchanged);
    let mut quotes = quotes.into_iter();
    proposal.changes.retain(|_| quotes.next() != Some(true));
}
