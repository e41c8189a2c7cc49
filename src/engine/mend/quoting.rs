//! The pattern of an `--implicit-check-not` is also a word for the shell.

use bstr::ByteSlice;

use super::Mender;
use crate::edit::{Edit, splice, within};
use crate::syntax::lit::quote_in_place;

pub(super) fn requote(mender: &mut Mender) {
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
