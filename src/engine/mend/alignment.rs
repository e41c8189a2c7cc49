//! In C++ and TableGen, lines that are aligned to an open bracket move with it.

use std::cell::LazyCell;

use foldhash::HashMap;

use super::Mender;
use crate::edit::{Edit, Span, within};
use crate::syntax::{Kind, Part, Passage, Region, Scope, lines};

pub(super) fn keep(mender: &mut Mender) {
    let test = mender.test;
    let language_of = |part: &Part| part.language.filter(|language| language.is_source());
    let (mut shifts, all) = (Vec::new(), LazyCell::new(|| mender.ordered_edits()));
    for (part, language) in test.parts().iter().filter_map(|part| Some((part, language_of(part)?)))
    {
        let edits = within(&all, part.span);
        let scope = Scope::of(Some(language), &[Region::Code]);
        let next_edit = |from| {
            edits
                .get(edits.partition_point(|edit| edit.span.start < from))
                .map(|edit| edit.span.start)
        };
        test.read_hits(scope, next_edit, |code| shifts.extend(shifted_lines(code, edits)));
    }
    drop(all);
    mender.supersede(shifts);
}

fn shifted_lines(code: &Passage, edits: &[&Edit]) -> Vec<Edit> {
    let text = code.text;
    // For each opening bracket that does not end its line: its column, and how far it moves.
    let mut brackets: HashMap<usize, (usize, isize)> = HashMap::default();
    let (mut shifts, mut line_start, mut line_shift) =
        (Vec::new(), lines::start(text, code.span(0).start), 0);
    for index in code.all() {
        let start = code.span(index).start;
        if text[code.gap_before(index)].contains(&b'\n') {
            line_start = lines::start(text, start);
            let indent = Span::new(line_start, start);
            let anchor = code.ancestors(index).find_map(|open| brackets.get(&open));
            let is_free = within(edits, Span::new(code.gap_before(index).start, start)).is_empty()
                && edits
                    .get(edits.partition_point(|edit| edit.span.end <= start))
                    .is_none_or(|edit| edit.span.start >= start);
            let follows = |(column, _): &&(usize, isize)| {
                is_free && indent.len() > *column && text[indent].iter().all(|byte| *byte == b' ')
            };
            line_shift = anchor.filter(follows).map_or(0, |(_, shift)| *shift);
            if line_shift != 0 {
                shifts.push(Edit::replace(
                    indent,
                    vec![b' '; indent.len().saturating_add_signed(line_shift)],
                ));
            }
        }
        let spans_lines = || {
            code.partner(index).is_some_and(|close| {
                text[code.span(index).through(code.span(close))].contains(&b'\n')
            })
        };
        if code.kind(index) == Some(Kind::Open)
            && !text[code.gap_before(index + 1)].contains(&b'\n')
            && spans_lines()
        {
            let before = within(edits, Span::new(line_start, start))
                .iter()
                .filter(|edit| !edit.text.contains(&b'\n'));
            let growth: isize = before
                .map(|edit| edit.text.len().cast_signed() - edit.span.len().cast_signed())
                .sum();
            brackets.insert(index, (start - line_start, line_shift + growth));
        }
    }
    shifts
}
