//! Variables that only a negative check defines, and that so never get a value.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;

use crate::edit::Span;
use crate::rule::{Draft, Native};
use crate::syntax::filecheck::CheckKind;
use crate::syntax::{Test, wildcard};

pub const RULE: Native = Native { needles: &[], run };

fn run(draft: &mut Draft) {
    let (test, text) = (draft.test, draft.test.text);
    let negatives = test.negative_checks().into_iter().filter(|check| !check.is_literal);
    let mut defined: HashSet<&[u8]> =
        negatives.flat_map(|check| wildcard::definitions(&text[check.pattern])).collect();
    if defined.is_empty() {
        return;
    }
    let mut uses: HashMap<&[u8], Span> = HashMap::new();
    for check in test.checks().filter(|check| !check.is_literal) {
        let mut on_this_line = HashSet::new();
        for (span, found) in wildcard::within(text, check.pattern) {
            let Some(name) = found.variable.filter(|name| defined.contains(name)) else { continue };
            if found.defines && check.kind != CheckKind::Not {
                defined.remove(name);
            } else if found.defines {
                on_this_line.insert(name);
            } else if !on_this_line.contains(name) {
                uses.entry(name).or_insert(span);
            }
        }
    }
    let given = given_on_command_line(test);
    let mut uses = Vec::from_iter(uses);
    uses.retain(|(name, _)| defined.contains(name) && !given.contains(name));
    uses.sort_by_key(|(_, span)| *span);
    for (name, span) in uses {
        let message =
            format!("only a negative check defines `{}`, which sets nothing", name.as_bstr());
        draft.leave(span, message, "define it in a check that has to match, or repeat its regex");
    }
}

/// The `NAME` of each `-DNAME=VALUE` and `-D#NAME=VALUE`.
fn given_on_command_line<'t>(test: &'t Test) -> HashSet<&'t [u8]> {
    let words = test.script().commands().flat_map(|command| command.arguments());
    let names = words.filter_map(|word| Some(word.text.split_once('=')?.0));
    let names = names.filter_map(|name| name.trim_start_matches("-D").rsplit(['#', ',']).next());
    names.map(str::as_bytes).collect()
}
