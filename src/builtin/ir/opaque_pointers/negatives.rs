//! A negative check can tell pointers apart by their pointees, and with `ptr` would forbid too
//! much.
//!
//! The engine compares each changed negative check with the test's own lines. This module catches
//! the cases that no line of the test shows.

use bstr::ByteSlice;

use crate::edit::{Change, splice};
use crate::rule::Draft;
use crate::syntax::{Kind, Language, Passage};

pub(super) fn change_or_leave(check: &Passage, change: Change, draft: &mut Draft) {
    let has_code = draft.test.has_code_in(Language::Ir);
    if is_pointer_cast(check) || !(has_code || is_anchored(check) || keeps_pointees(check, &change))
    {
        let message = "this negative check tells pointers apart by their types, so with `ptr` it would forbid more";
        draft.leave(
            change.at,
            message,
            "forbid the instruction by its operands or its result instead",
        );
    } else {
        draft.change(change);
    }
}

fn is_pointer_cast(check: &Passage) -> bool {
    check.find("bitcast").zip(check.find("to")).is_some_and(|(opcode, to)| {
        (opcode..to).any(|at| check.is(at, "*")) && (to..check.len()).any(|at| check.is(at, "*"))
    })
}

/// Does the check name a value? That still tells the instruction from others once the types are
/// gone.
fn is_anchored(check: &Passage) -> bool {
    let is_name = |at: usize| {
        matches!(check.kind(at), Some(Kind::Local | Kind::Global))
            || check.bytes(at).starts_with(b"[[")
    };
    let is_callee = |at: usize| check.kind(at) == Some(Kind::Global) && check.is(at + 1, "(");
    check.all().any(|at| is_callee(at) || (is_name(at) && at > 0 && check.is(at - 1, "*")))
        || (is_name(0) && check.is(1, "="))
}

/// Does the pattern still spell each pointee type after the change, as `load i32, i32*` does?
fn keeps_pointees(check: &Passage, change: &Change) -> bool {
    let new = splice(check.text, check.checks[0].pattern, &change.edits);
    change.edits.iter().all(|edit| {
        let old = &check.text[edit.span];
        old.strip_suffix(b"*")
            .is_some_and(|pointee| !pointee.ends_with(b"*") && new.contains_str(pointee))
    })
}
