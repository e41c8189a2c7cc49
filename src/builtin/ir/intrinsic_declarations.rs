//! Declarations of intrinsics go, with their CHECK lines and the attribute groups that only they used.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::edit::Change;
use crate::rule::{Draft, Native};
use crate::syntax::ir::bare_name;
use crate::syntax::{Needles, Passage, Scope};

pub static RULE: Native = Native { needles: &["@llvm."], run };

/// Tests also declare made-up names that start with `llvm.`.
fn is_intrinsic(name: &[u8]) -> bool {
    static FAMILIES: LazyLock<HashSet<&[u8]>> = LazyLock::new(|| {
        let lines = include_str!("../../../rules/data/intrinsic-families.txt").lines();
        lines
            .filter(|line| !line.starts_with('#'))
            .flat_map(str::split_whitespace)
            .map(str::as_bytes)
            .collect()
    });
    let family =
        name.strip_prefix(b"llvm.").and_then(|rest| rest.split(|byte| *byte == b'.').next());
    family.is_some_and(|family| FAMILIES.contains(family))
}

fn run(draft: &mut Draft) {
    static GROUPS: LazyLock<Needles> = LazyLock::new(|| Needles::new(["#"]));
    let test = draft.test;
    // LLVM infers a declaration from a call, and from nothing else.
    let goes = |statement: &Passage| {
        let name = statement
            .function_name()
            .filter(|_| statement.is(0, "declare") && !statement.is_negative());
        name.map(|name| bare_name(statement.bytes(name))).is_some_and(|name| {
            let is_input = test.symbols().named(name).next().is_some();
            is_intrinsic(name) && is_input && !test.symbols().is_address_taken(test, name)
        })
    };
    draft.read(Scope::IR, |statement, draft| {
        if goes(statement) {
            draft.change(Change::new(
                statement.span_of(statement.all()),
                statement.remove_declaration(),
            ));
        }
    });

    let (mut freed, mut still_used, mut groups) = (HashSet::new(), HashSet::new(), Vec::new());
    test.read(Scope::IR_CODE, &GROUPS, |statement| {
        if statement.is(0, "attributes") {
            return groups.push((
                statement.bytes(1),
                Change::new(statement.span(1), statement.remove_statements(statement.all())),
            ));
        }
        let users = if goes(statement) { &mut freed } else { &mut still_used };
        users.extend(
            statement
                .all()
                .map(|index| statement.bytes(index))
                .filter(|token| token.starts_with(b"#")),
        );
    });
    let orphans =
        groups.into_iter().filter(|(name, _)| freed.contains(name) && !still_used.contains(name));
    orphans.for_each(|(_, change)| draft.change(change));
}
