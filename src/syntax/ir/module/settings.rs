//! The `target triple` and `target datalayout` of a test's modules.

use std::sync::LazyLock;

use crate::edit::Span;
use crate::syntax::{Needles, Scope, Test};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Triple,
    DataLayout,
}

/// Each setting with the span between its quotes. Empty settings are left out.
pub(in crate::syntax) fn of<'t>(test: &'t Test<'t>) -> Vec<(Setting, Span)> {
    static KEYS: LazyLock<Needles> = LazyLock::new(|| Needles::new(["triple", "datalayout"]));
    let mut settings = Vec::new();
    test.read(Scope::IR_CODE, &KEYS, |statement| {
        let setting = match [statement.bytes(0), statement.bytes(1), statement.bytes(3)] {
            [b"target", b"triple", [b'"', _, .., b'"']] => Setting::Triple,
            [b"target", b"datalayout", [b'"', _, .., b'"']] => Setting::DataLayout,
            _ => return,
        };
        let quoted = statement.span(3);
        settings.push((setting, Span::new(quoted.start + 1, quoted.end - 1)));
    });
    settings
}
