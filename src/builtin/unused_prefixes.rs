//! Takes the prefixes that no directive uses off FileCheck's command line.

use crate::rule::{CommandEdit, Draft, Native};
use crate::syntax::filecheck::{enabled_by, prefix_flags};
use crate::syntax::lit::Command;
use crate::syntax::prefix_use::unused_prefixes;

pub const RULE: Native = Native { needles: &["check-prefix"], run };

fn run(draft: &mut Draft) {
    for (command, unused) in unused_prefixes(draft.test) {
        if unused.len() < enabled_by(command).len() {
            remove(command, &unused, draft);
        } else if let Some(flag) = prefix_flags(command).next() {
            let message = format!("no directive has the prefix `{}`", unused.join("` or `"));
            draft.leave(flag.word.span, message, "write its CHECK lines, or drop FileCheck here");
        }
    }
}

fn remove<'t>(command: &'t Command, unused: &[&str], draft: &mut Draft<'t>) {
    let mut edit = CommandEdit::default();
    for flag in prefix_flags(command) {
        let Some(word) = flag.value_word() else { continue };
        let listed = flag.value().unwrap_or_default().split(',');
        let (gone, kept): (Vec<&str>, Vec<&str>) = listed.partition(|name| unused.contains(name));
        if kept.is_empty() {
            edit.removed.push(flag.word);
            edit.removed.extend(flag.next.filter(|_| flag.attached.is_none()));
        } else if !gone.is_empty() {
            let Some(shorter) = flag.set_value(draft.test.text, &kept.join(",")) else {
                let message = format!("no directive has the prefix `{}`", gone.join("` or `"));
                return draft.leave(word.span, message, "remove it by hand");
            };
            edit.edited.push((word, shorter));
        }
    }
    draft.edit_command(edit);
}
