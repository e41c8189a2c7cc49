//! `llvm.coro.end` loses its result, where nothing uses it.

use std::collections::{HashMap, HashSet};

use crate::edit::{Change, Edit, Span};
use crate::rule::{Draft, Native};
use crate::syntax::{Kind, Needles, Scope, Test};

pub static RULE: Native = Native { needles: &["@llvm.coro.end"], run };

fn run(draft: &mut Draft) {
    let mut used_by_function = HashMap::new();
    draft.read(Scope::IR, |passage, draft| {
        let is_name = |&at: &usize| passage.is_any(at, &["@llvm.coro.end", "@llvm.coro.end.async"]);
        let Some(name) = passage.all().find(is_name) else { return };
        let is_result = |&at: &usize| passage.is(at, "i1") && passage.after_type(at) == Some(name);
        let Some(ty) = (0..name).find(is_result) else { return };
        let mut edits = Vec::new();
        if passage.is(1, "=") {
            let mut is_used_in = |body: Span| {
                let used =
                    used_by_function.entry(body).or_insert_with(|| used_values(draft.test, body));
                used.contains(passage.bytes(0))
            };
            let function = draft.test.symbols().function_at(passage.span(0).start);
            if !passage.is_check()
                && function.and_then(|one| one.extent).is_none_or(&mut is_used_in)
            {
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

/// The local names that the statements in `body` take as operands.
fn used_values<'t>(test: &'t Test<'t>, body: Span) -> HashSet<&'t [u8]> {
    let mut used = HashSet::new();
    test.read_within(body, Scope::IR_CODE, &Needles::new(["%"]), |statement| {
        let is_use =
            |&at: &usize| statement.kind(at) == Some(Kind::Local) && !statement.is(at + 1, "=");
        used.extend(statement.all().filter(is_use).map(|at| statement.bytes(at)));
    });
    used
}
