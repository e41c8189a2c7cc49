//! Directives whose prefix no RUN line enables.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::intent;
use super::spelling::Speller;
use crate::rule::{Draft, Native};
use crate::syntax::filecheck::{CheckKind, split_suffix};
use crate::syntax::{Stray, Test};

pub const RULE: Native = Native { needles: &[], run };

fn run(draft: &mut Draft) {
    let test = draft.test;
    if test.prefixes().names().next().is_none() {
        return;
    }
    for (name, strays) in dead_directives(test) {
        for stray in strays {
            let (message, help) = with_bad_suffix(test, stray).unwrap_or_else(|| {
                let message = format!("no RUN line enables the prefix `{}`", name.as_bstr());
                (message, "add it to a `--check-prefixes`, or delete its lines".to_owned())
            });
            draft.leave(stray.word, message, help);
        }
    }
}

/// The message and the advice where the supposed prefix ends in a suffix, as in `CHECK-NEXT-COUNT-2`
/// and `CHECK-COUNT`. To enable that prefix would only hide the mistake.
fn with_bad_suffix(test: &Test, stray: &Stray) -> Option<(String, String)> {
    let (word, (name, kind)) = (test.text[stray.word].as_bstr(), stray.prefix(test.text));
    let (mut stem, first) = split_suffix(name);
    let (fault, help) = if first != CheckKind::Plain {
        let first = name[stem.len()..].as_bstr();
        while split_suffix(stem).1 != CheckKind::Plain {
            stem = split_suffix(stem).0;
        }
        let (stem, last) = (stem.as_bstr(), word[name.len()..].as_bstr());
        ("a directive has one suffix at most", format!("write `{stem}{first}` or `{stem}{last}`"))
    } else if let Some(stem) = name.strip_suffix(b"-COUNT").filter(|_| kind == CheckKind::Plain) {
        (
            "`-COUNT` needs a number",
            format!("write `{}-COUNT-2`, or another number", stem.as_bstr()),
        )
    } else {
        return None;
    };
    Some((format!("FileCheck does not read `{word}`: {fault}"), help))
}

/// By prefix, the directives that FileCheck is sure never to read, and that were meant to be read.
pub(super) fn dead_directives<'t>(test: &'t Test) -> BTreeMap<&'t [u8], Vec<&'t Stray>> {
    let mut by_name: BTreeMap<&[u8], Vec<&Stray>> = BTreeMap::new();
    for stray in test.strays().iter().filter(|stray| stray.has_colon) {
        by_name.entry(stray.prefix(test.text).0).or_default().push(stray);
    }
    let speller = Speller::new(test.prefixes());
    by_name.retain(|name, strays| {
        let is_slip = |word| speller.meant_directive(word).is_some();
        is_prefix(test, name, strays)
            && !intent::is_switched_off(test, name)
            && !test.text[strays[0].word].to_str().is_ok_and(is_slip)
    });
    if by_name.is_empty() || !intent::shows_all_prefixes(test) {
        return BTreeMap::new();
    }
    let parked = intent::parked_prefixes(test);
    by_name.retain(|name, _| {
        parked.binary_search(name).is_err() && !test.surroundings.enables_prefix(name)
    });
    by_name
}

/// Is `name` a prefix, and not the label of a comment?
fn is_prefix(test: &Test, name: &[u8], strays: &[&Stray]) -> bool {
    let pattern = |stray: &Stray| test.text[stray.rest()][1..].trim_ascii();
    let has_suffix = |stray: &&Stray| stray.prefix(test.text).1 != CheckKind::Plain;
    // Lines such as `XUN: llc %s` hold commands.
    let is_code = |stray: &&Stray| {
        intent::reads_as_code(pattern(stray)) && !intent::reads_as_command(pattern(stray))
    };
    let is_pattern_among_checks = |stray: &&Stray| {
        !pattern(stray).is_empty()
            && !intent::reads_as_prose(pattern(stray))
            && intent::is_among_checks(test, stray)
    };
    let is_in_capitals = !name.iter().any(u8::is_ascii_lowercase);
    name.first().is_some_and(u8::is_ascii_alphabetic)
        && (name == b"CHECK"
            || name.starts_with(b"CHECK-")
            || strays.iter().any(has_suffix)
            || (is_in_capitals && strays.iter().any(is_code))
            || (is_in_capitals && strays.iter().any(is_pattern_among_checks)))
}
