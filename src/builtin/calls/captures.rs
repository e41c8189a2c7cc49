//! `nocapture` becomes `captures(none)`, which prints later in the list of attributes.

use super::move_attribute;
use crate::builtin::ir::regexes;
use crate::edit::Change;
use crate::rule::{Draft, Native};
use crate::syntax::{Passage, Scope};

pub static RULE: Native = Native { needles: &["nocapture"], run };

fn run(draft: &mut Draft) {
    draft.read(Scope::IR, |passage, draft| {
        for index in passage.all().filter(|&index| passage.is(index, "nocapture")) {
            let place = passage.place_for_attribute(index, "captures");
            if !is_repeated(passage, index) {
                let edits = move_attribute(passage, &[index], place, b"captures(none)".to_vec());
                draft.change(Change::new(passage.span(index), edits));
            } else {
                draft.change(Change::new(passage.span(index), passage.remove(index..index + 1)));
            }
        }
        regexes::rewrite(passage, &[], draft, |regex| {
            regexes::replace_word(regex, "nocapture", "captures(none)")
        });
    });
}

fn is_repeated(passage: &Passage, index: usize) -> bool {
    passage.attributes(index + 1).any(|later| matches!(later.name, b"nocapture" | b"captures"))
}
