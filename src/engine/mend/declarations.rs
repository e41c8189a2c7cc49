//! When a renaming gives two declarations the same name, one is deleted, and so is its CHECK line.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::Mender;
use crate::edit::{Edit, Span, splice, within};
use crate::syntax::{Needles, Passage, Scope, Tokens, is_name_byte, name_length};

struct Declaration<'t> {
    old_name: &'t [u8],
    span: Span,
}

pub(super) fn merge(mender: &mut Mender) {
    static DECLARE: LazyLock<Needles> = LazyLock::new(|| Needles::new(["declare"]));
    let (test, text) = (mender.test, mender.test.text);
    if !mender.all_edits().any(|edit| global_at(text, edit).is_some()) {
        return;
    }
    let edits = mender.ordered_edits();
    let after_edits = |span: Span| splice(text, span, within(&edits, span).iter().copied());
    let signature = |span: Span| {
        let new_text = after_edits(span);
        let new = Tokens::of_ir(&new_text);
        (0..new.len())
            .find(|&index| new.bytes(index).starts_with(b"@"))
            .map(|name| new.signature(name))
    };
    // The first declaration of each new name, per module and per CHECK prefix.
    let mut first: HashMap<(Vec<u8>, usize, &[u8]), Declaration> = HashMap::default();
    let (mut deletions, mut clashing) = (Vec::new(), HashSet::default());
    test.read(Scope::IR, &DECLARE, |statement: &Passage| {
        let Some(name) = statement
            .function_name()
            .filter(|_| statement.is(0, "declare") && !statement.is_negative())
        else {
            return;
        };
        let span = statement.span_of(statement.all());
        if edits
            .get(edits.partition_point(|edit| edit.span.end <= span.start))
            .is_some_and(|edit| edit.span.start <= span.start)
        {
            return;
        }
        let this = Declaration { old_name: statement.bytes(name), span };
        let prefix = statement.checks.first().map_or(&[][..], |check| &text[check.name]);
        let key = (after_edits(statement.span(name)), test.part_at(span.start).span.start, prefix);
        match first.get(&key) {
            None => drop(first.insert(key, this)),
            Some(earlier) if earlier.old_name == this.old_name => {}
            Some(earlier) if statement.is_check() || signature(earlier.span) == signature(span) => {
                deletions.extend(statement.remove_declaration())
            }
            Some(earlier) => drop(clashing.insert(if this.old_name == key.0 {
                earlier.old_name
            } else {
                this.old_name
            })),
        }
    });
    mender.supersede(deletions);
    mender.withdraw(|_, change| {
        let renames_clashing =
            |edit: &Edit| global_at(text, edit).is_some_and(|name| clashing.contains(name));
        change
            .edits
            .iter()
            .any(renames_clashing)
            .then(|| "the new name is already declared, with another type".to_owned())
    });
}

/// The `@name` in which, or right after which, `edit` starts.
fn global_at<'t>(text: &'t [u8], edit: &Edit) -> Option<&'t [u8]> {
    let at = edit.span.start;
    let before = text[..at].iter().rev().take_while(|byte| is_name_byte(**byte));
    let sigil = if text.get(at) == Some(&b'@') { at } else { at.checked_sub(1 + before.count())? };
    (text[sigil] == b'@').then(|| &text[sigil..=sigil + name_length(&text[sigil + 1..])])
}
