//! A RUN line that does exactly what an earlier one did.

use crate::edit::Change;
use crate::rule::{Draft, Native};

pub const RULE: Native = Native { needles: &[], run };

/// A line that is repeated this often is meant to catch an intermittent failure.
const DELIBERATE_COPIES: usize = 4;

fn run(draft: &mut Draft) {
    let (text, script) = (draft.test.text, draft.test.script());
    if script.lines.len() < 2 {
        return;
    }
    let twins = script.twins();
    let mut copies = vec![0; script.lines.len()];
    twins.iter().for_each(|(first, _)| copies[*first] += 1);
    for (_, second) in twins.into_iter().filter(|(first, _)| copies[*first] < DELIBERATE_COPIES) {
        let directive = &script.directives[script.lines[second].directive];
        // lit also runs a `RUN:` that a CHECK line quotes, and that line has to stay.
        let lead = &text[directive.pieces[0].line.start..directive.pieces[0].keyword.start];
        if lead.iter().any(u8::is_ascii_alphanumeric) {
            continue;
        }
        let change = Change::new(directive.span(), directive.delete(text));
        draft.change(change.because("this RUN line repeats an earlier one"));
    }
}
