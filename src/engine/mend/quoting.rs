//! Keeps the quotes of RUN lines valid: around the pattern of an `--implicit-check-not`, and within
//! the script of a `bash -c`.

use bstr::ByteSlice;
use itertools::Itertools;

use super::Mender;
use crate::edit::{Edit, Span, splice, within};
use crate::syntax::lit::quote_in_place;

pub(super) fn requote(mender: &mut Mender) {
    quote_implicit_checks(mender);
    alternate_quotes(mender);
}

/// Inside a single-quoted `bash -c` script, new text has to use double quotes.
fn alternate_quotes(mender: &mut Mender) {
    let (text, lines) = (mender.test.text, &mender.test.script().lines);
    let scripts: Vec<Span> =
        lines.iter().flat_map(|line| &line.quoted_scripts).copied().sorted().collect();
    if scripts.is_empty() {
        return;
    }
    let clashing_quote = |edit: &Edit| {
        let script =
            scripts.get(scripts.partition_point(|script| script.end <= edit.span.start))?;
        let quote = text[script.start];
        (script.start < edit.span.start && edit.text.contains(&quote)).then_some(quote)
    };
    mender.withdraw(|_, change| {
        let has_no_way = |edit: &Edit| clashing_quote(edit).is_some() && edit.text.contains(&b'"');
        change
            .edits
            .iter()
            .any(has_no_way)
            .then(|| "the quotes that this needs would end the script around it".to_owned())
    });
    for edit in mender.proposal.changes.iter_mut().flat_map(|change| &mut change.edits) {
        if clashing_quote(edit).is_some() {
            edit.text = edit.text.replace("'", "\"").into();
        }
    }
}

fn quote_implicit_checks(mender: &mut Mender) {
    let (test, text) = (mender.test, mender.test.text);
    if test.prefixes().implicit_checks().next().is_none() {
        return;
    }
    let edits = mender.ordered_edits();
    let mut requoted = Vec::new();
    for check in test.prefixes().implicit_checks() {
        let inside = within(&edits, check.pattern);
        let needs_quotes = |edit: &&Edit| {
            *quote_in_place(text, check.pattern, &edit.text.to_str_lossy())
                != *edit.text.to_str_lossy()
        };
        if inside.iter().filter(|edit| !edit.text.is_empty()).any(needs_quotes) {
            let pattern = splice(text, check.pattern, inside.iter().copied());
            let quoted = quote_in_place(text, check.pattern, &pattern.to_str_lossy()).into_owned();
            requoted.push(Edit::replace(check.pattern, quoted.into_bytes()));
        }
    }
    mender.supersede(requoted);
}
