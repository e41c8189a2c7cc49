//! `llvm.coro.end` loses its result, where nothing uses it.

use crate::edit::{Change, Edit};
use crate::rule::{Draft, Native};
use crate::syntax::{Needles, Passage, Scope, Test};

pub static RULE: Native = Native { needles: &["@llvm.coro.end"], run };

fn run(draft: &mut Draft) {
    draft.read(Scope::IR, |passage, draft| {
        let is_name = |&at: &usize| passage.is_any(at, &["@llvm.coro.end", "@llvm.coro.end.async"]);
        let Some(name) = passage.all().find(is_name) else { return };
        let is_result = |&at: &usize| passage.is(at, "i1") && passage.after_type(at) == Some(name);
        let Some(ty) = (0..name).find(is_result) else { return };
        let mut edits = Vec::new();
        if passage.is(1, "=") {
            if !passage.is_check() && is_used(draft.test, passage) {
                let message = "`llvm.coro.end` has no result since LLVM 22, and this one is used";
                let help = "use the negation of `llvm.coro.is_in_ramp`";
                return draft.leave(passage.span(name), message, help);
            }
            edits.extend(passage.remove(0..2));
        }
        edits.push(Edit::replace(passage.span(ty), b"void"));
        draft.change(Change::new(passage.span(name), edits));
    });
}

/// Does another statement of its function name the result of `call`?
fn is_used<'t>(test: &'t Test<'t>, call: &Passage) -> bool {
    let (result, own) = (call.bytes(0), call.span(0));
    let Some(body) = test.symbols().function_at(own.start).and_then(|one| one.extent) else {
        return true;
    };
    let mut is_used = false;
    test.read_within(body, Scope::IR_CODE, &Needles::new([result]), |other| {
        is_used |= other.all().any(|at| other.bytes(at) == result && other.span(at) != own);
    });
    is_used
}
