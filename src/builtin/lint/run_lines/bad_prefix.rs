//! Prefixes on FileCheck's command line that it rejects, or reads differently than intended.

use crate::edit::Edit;
use crate::rule::{CommandEdit, Draft, Native};
use crate::syntax::filecheck::{CheckKind, prefix_flags, split_suffix};
use crate::syntax::lit::Flag;

pub const RULE: Native = Native { needles: &[], run };

fn run(draft: &mut Draft) {
    let commands = draft.test.script().commands();
    for command in commands.filter(|command| command.tool() == "FileCheck" && !command.must_fail())
    {
        for flag in prefix_flags(command) {
            let names = flag.value().unwrap_or_default();
            if flag.name == "check-prefix" && names.contains(',') {
                make_plural(flag, draft);
            }
            for name in names.split(',') {
                let (stem, kind) = split_suffix(name.as_bytes());
                // In `CHECK-EMPTY` or `JUMP-TO-LABEL`, the last word more likely describes the case.
                let is_a_word = kind == CheckKind::Empty || stem.contains(&b'-');
                if kind != CheckKind::Plain && (!is_a_word || draft.test.prefixes().has_name(stem))
                {
                    let suffix = &name[stem.len()..];
                    let message = format!(
                        "`{name}` ends in `{suffix}`, so FileCheck reads `{name}:` as a plain check"
                    );
                    draft.leave(flag.word.span, message, "give the prefix another name");
                }
            }
        }
    }
}

fn make_plural<'t>(flag: Flag<'t>, draft: &mut Draft<'t>) {
    let reason = "before LLVM 23, only `--check-prefixes` takes a list";
    match flag.name_span(draft.test.text) {
        Some(name) => draft.edit_command(CommandEdit {
            edited: vec![(flag.word, Edit::insert(name.end, b"es"))],
            reason: Some(reason.into()),
            ..CommandEdit::default()
        }),
        None => draft.leave(flag.word.span, reason, "write `--check-prefixes`"),
    }
}
