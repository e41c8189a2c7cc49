//! Gives a test that uses lit's `%T` a folder of its own, and creates it.

use bstr::ByteSlice;

use crate::edit::{Change, Edit, Span};
use crate::rule::{Draft, Native};
use crate::syntax::Test;
use crate::syntax::lit::{Directive, Keyword};

/// Each spelling of the folder, with the same spelling of `%t`.
const SPELLINGS: [(&str, &str); 7] = [
    ("%T", "%t"),
    ("%/T", "%/t"),
    ("%:T", "%:t"),
    ("%{T:real}", "%{t:real}"),
    ("%{/T:real}", "%{/t:real}"),
    ("%{T:regex_replacement}", "%{t:regex_replacement}"),
    ("%{/T:regex_replacement}", "%{/t:regex_replacement}"),
];

/// With these a test names a `%t` file from within the old folder, where it lies.
const BASE_NAMES: [&str; 2] = ["%basename_t", "%{t:stem}"];

pub const RULE: Native = Native { needles: &["%T", "%/T", "%:T", "%{T:", "%{/T:"], run };

fn run(draft: &mut Draft) {
    let (test, script) = (draft.test, draft.test.script());
    let in_lit_lines = |word: &str| bodies(test).any(|body| test.text[body].contains_str(word));
    let sites: Vec<_> = bodies(test).flat_map(|body| uses(test.text, body)).collect();
    let Some(&(first, _)) = sites.first() else { return };
    if BASE_NAMES.into_iter().any(in_lit_lines) {
        let message = "`%T` is gone, and this test counts on `%t` lying in it";
        return draft.leave(first, message, "create `%t.dir`, and put the test's files there");
    }
    let mut suffix = ".dir".to_owned();
    while in_lit_lines(&format!("t{suffix}")) {
        suffix.insert_str(0, ".own");
    }
    // A DEFINE can stand after RUN lines, but none before it can use it.
    let mut runs = script.lines.iter().map(|line| &script.directives[line.directive]);
    let user = runs.find(|run| run.span().end > first.start);
    let creation = user.map(|run| run_first(test.text, run, &format!("mkdir -p %t{suffix}")));
    let renamed =
        sites.iter().map(|(span, new)| Edit::replace(*span, format!("{new}{suffix}").into_bytes()));
    draft.change(Change::new(first, creation.into_iter().chain(renamed)));
}

/// The text in which lit substitutes.
fn bodies<'t>(test: &'t Test) -> impl Iterator<Item = Span> + 't {
    let expanded = test.script().directives.iter().filter(|directive| {
        matches!(directive.keyword, Keyword::Run | Keyword::Define | Keyword::Redefine)
    });
    expanded.flat_map(|directive| &directive.pieces).map(|piece| piece.body)
}

fn uses(text: &[u8], body: Span) -> impl Iterator<Item = (Span, &'static str)> {
    let line = &text[body];
    line.find_iter("%").filter_map(move |at| {
        let is_escaped = line[..at].iter().rev().take_while(|byte| **byte == b'%').count() % 2 == 1;
        let (old, new) = SPELLINGS.iter().find(|(old, _)| line[at..].starts_with_str(old))?;
        (!is_escaped).then(|| (Span::new(body.start + at, body.start + at + old.len()), *new))
    })
}

/// Runs `command` before `run`: on a line of its own, where the comment sign can be repeated.
fn run_first(text: &[u8], run: &Directive, command: &str) -> Edit {
    let on_same_line =
        || Edit::insert(run.pieces[0].body.start, format!("{command} && ").into_bytes());
    run.insert_above(text, &format!("RUN: {command}")).unwrap_or_else(on_same_line)
}
