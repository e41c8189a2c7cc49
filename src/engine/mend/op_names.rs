//! When a rule renames an MLIR op, renames it in the expected diagnostics too.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::Mender;
use crate::edit::{Edit, Span};
use crate::syntax::mlir::{expected_diagnostics, op_names};
use crate::syntax::{Language, Languages, Locator, Region, lines};

pub(super) fn follow(mender: &mut Mender) {
    let (test, text) = (mender.test, mender.test.text);
    if !test.has_code_in(Language::Mlir) || !test.mentions("expected-") {
        return;
    }
    let (edits, starts) = (mender.ordered_edits(), lines::starts(text));
    // The new name of each op in the code: per line, and for the whole file if all its sites agree.
    let (mut on_line, mut everywhere) = (BTreeMap::new(), BTreeMap::new());
    let mut locator = Locator::new(test);
    for name in op_names(text, lines::content(text)) {
        let place = locator.place(name.start);
        if place.region == Region::Code && place.languages == Languages::MLIR {
            let new = new_name(name, &edits);
            on_line.insert((lines::index(&starts, name.start), &text[name]), new);
            let all = everywhere.entry(&text[name]).or_insert(new);
            *all = new.filter(|_| *all == new);
        }
    }
    let mut renames = Vec::new();
    for diagnostic in expected_diagnostics(text) {
        for name in op_names(text, diagnostic.message) {
            let here = diagnostic.target.and_then(|line| on_line.get(&(line, &text[name])));
            let new = here.or_else(|| everywhere.get(&text[name])).copied().flatten();
            let new = new.filter(|new| *new != &text[name] && edit_at(name, &edits).is_none());
            renames.extend(new.map(|new| Edit::replace(name, new.to_vec())));
        }
    }
    mender.supersede(renames);
}

/// The first edit that touches `span`.
fn edit_at<'e>(span: Span, edits: &[&'e Edit]) -> Option<&'e Edit> {
    let first = edits.get(edits.partition_point(|edit| edit.span.end <= span.start))?;
    (first.span.start < span.end).then_some(first)
}

/// The op that an edit writes in the place of the one at `name`, if it writes just one.
fn new_name<'e>(name: Span, edits: &[&'e Edit]) -> Option<&'e [u8]> {
    let written = &edit_at(name, edits)?.text;
    let new = op_names(written, Span::new(0, written.len())).next()?;
    (!written.contains_str("\n")).then(|| &written[new])
}
