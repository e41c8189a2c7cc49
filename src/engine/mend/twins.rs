//! Deletes a RUN line that the edits turn into a duplicate of another.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::Mender;
use crate::edit::{Delta, Span, within};
use crate::syntax::lines;
use crate::syntax::lit::{RunLine, Script};

pub(super) fn delete(mender: &mut Mender) {
    let (text, old) = (mender.test.text, mender.test.script());
    if old.lines.len() < 2
        || !mender.all_edits().any(|edit| old.piece_at(edit.span.start).is_some())
    {
        return;
    }
    // The script ends with its last directive, and the rest need not be read again.
    let script = Span::new(0, lines::next(text, old.end()));
    let (result, delta) = Delta::apply(&text[script], within(&mender.ordered_edits(), script));
    let new = Script::parse(&result, &mender.test.project.tools);
    let origin = |line: usize| {
        let last_line = new.directives[new.lines[line].directive].last().keyword;
        let offset = delta.to_old(Span::at(last_line.start)).start;
        let index = old
            .lines
            .partition_point(|line| old.directives[line.directive].last().line.end < offset);
        old.directives[old.lines.get(index)?.directive].span().contains(offset).then_some(index)
    };
    let mut doomed = BTreeSet::new();
    let meanings = LazyCell::new(|| Vec::from_iter(old.lines.iter().map(RunLine::meaning)));
    for (first, second) in new.twins() {
        let (Some(old_first), Some(old_second)) = (origin(first), origin(second)) else { continue };
        if old_first != old_second && meanings[old_first] != meanings[old_second] {
            // Keep the line that the edits did not change, so that the diff stays small.
            let first_goes =
                meanings[old_second] == new.lines[second].meaning() && !doomed.contains(&old_first);
            doomed.insert(if first_goes { old_first } else { old_second });
        }
    }
    mender.supersede(
        doomed
            .into_iter()
            .flat_map(|line| old.directives[old.lines[line].directive].delete(text))
            .collect(),
    );
}
