//! Takes the prefixes that no directive uses off FileCheck's command line.

use crate::rule::{CommandEdit, Draft, Native};
use crate::syntax::filecheck::{enabled_by, prefix_flags, unused_prefixes};
use crate::syntax::lit::Command;

pub const RULE: Native = Native { needles: &["FileCheck"], run };

fn run(draft: &mut Draft) {
    for (command, unused) in unused_prefixes(draft.test) {
        if unused.len() < enabled_by(command).len() {
            remove(command, &unused, draft);
        } else if let Some(word) =
            prefix_flags(command).next().map(|flag| flag.word).or(command.tool_word())
        {
            draft.leave(
                word.span,
                message(&unused),
                "write its CHECK lines, or drop FileCheck here",
            );
        }
    }
}

fn message(unused: &[&str]) -> String {
    format!("no directive has the prefix `{}`", unused.join("` or `"))
}

fn remove<'t>(command: &'t Command, unused: &[&str], draft: &mut Draft<'t>) {
    let mut edit = CommandEdit { reason: Some(message(unused).into()), ..CommandEdit::default() };
    for flag in prefix_flags(command) {
        let Some(word) = flag.value_word() else { continue };
        let listed = flag.value().unwrap_or_default().split(',');
        let (gone, kept): (Vec<&str>, Vec<&str>) = listed.partition(|name| unused.contains(name));
        if kept.is_empty() {
            edit.removed.extend(flag.words_with_value());
        } else if !gone.is_empty() {
            let Some(shorter) = flag.set_value(draft.test.text, &kept.join(",")) else {
                return draft.leave(word.span, message(&gone), "remove it by hand");
            };
            edit.edited.push((word, shorter));
        }
    }
    draft.edit_command(edit);
}
