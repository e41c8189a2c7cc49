//! LLVM rejects an empty attribute group, so a group that a rule empties is deleted along with its
//! uses.

use std::sync::LazyLock;

use bstr::ByteSlice;
use foldhash::HashSet;

use super::Mender;
use crate::edit::{Edit, Span, splice, within};
use crate::syntax::filecheck::CheckKind;
use crate::syntax::{Languages, Needles, Scope, Test, lines};

pub(super) fn drop_emptied(mender: &mut Mender) {
    let (test, emptied) = (mender.test, emptied(mender));
    if emptied.is_empty() {
        return;
    }
    // LLVM renumbers the groups when it prints them, so deleting one can break the check of any
    // other.
    if checks_show_groups(test) {
        mender.withdraw(|_, change| {
            let group = emptied.partition_point(|(group, _)| group.end <= change.at.start);
            emptied.get(group).filter(|(group, _)| group.contains(change.at.start)).map(|_| {
                "the change would empty this attribute group, and CHECK lines show the groups"
                    .into()
            })
        });
        return;
    }
    static GROUPS: LazyLock<Needles> = LazyLock::new(|| Needles::new(["#"]));
    let module = |offset: usize| test.part_at(offset).span.start;
    let names: HashSet<_> =
        emptied.iter().map(|(group, name)| (module(group.start), *name)).collect();
    let mut edits: Vec<Edit> = Vec::new();
    test.read(Scope::IR_CODE, &GROUPS, |statement| {
        let module = module(statement.span(0).start);
        for at in statement.all().filter(|&at| names.contains(&(module, statement.bytes(at)))) {
            edits.extend(match statement.is(0, "attributes") {
                true => statement.remove_statements(statement.all()),
                false => statement.remove(at..at + 1),
            });
        }
    });
    mender.supersede(edits);
}

/// Each group that the edits leave as `{ }`, with its name.
fn emptied<'t>(mender: &Mender<'_, 't>) -> Vec<(Span, &'t [u8])> {
    let (test, text) = (mender.test, mender.test.text);
    let ends_group = |edit: &&Edit| {
        edit.text.trim_ascii().is_empty()
            && text[lines::skip_blanks(text, edit.span.end)..].trim_ascii_start().starts_with(b"}")
    };
    let ends: Vec<usize> =
        mender.all_edits().filter(ends_group).map(|edit| edit.span.start).collect();
    let edits = if ends.is_empty() { Vec::new() } else { mender.ordered_edits() };
    let group_at = |offset| {
        test.read_at(offset, Scope::IR_CODE, |group| {
            let end = group.after_pair(3, "{").filter(|_| group.is(0, "attributes"))?;
            let inside = group.span_of(3..end);
            let left = splice(text, inside, within(&edits, inside).iter().copied());
            let is_empty = left.fields().flatten().eq(b"{}");
            is_empty.then(|| (group.span_of(group.all()), group.bytes(1)))
        })?
    };
    let mut emptied: Vec<_> = ends.into_iter().filter_map(group_at).collect();
    emptied.sort();
    emptied.dedup();
    emptied
}

fn checks_show_groups(test: &Test) -> bool {
    test.checks().filter(|check| check.kind != CheckKind::Not).any(|check| {
        let pattern = &test.text[check.pattern];
        let names_group = |at: usize| {
            matches!(pattern[at + 1..], [b'0'..=b'9', ..] | [b'[', b'[', ..] | [b'{', b'{', ..])
        };
        check.languages.meets(Languages::IR)
            && (pattern.starts_with(b"attributes") || pattern.find_iter("#").any(names_group))
    })
}
