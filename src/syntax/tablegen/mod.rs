//! TableGen, whose statements and holes are read like those of C++.

mod lexer;

use super::language::Description;
use super::lexer::Grammar;
use super::{Dialect, HoleKind, Kind, cpp};

pub(super) const DESCRIPTION: Description =
    Description { extensions: &["td"], dialect: Dialect::TableGen, ..cpp::DESCRIPTION };

pub(super) const GRAMMAR: Grammar = Grammar {
    after_hole: |tokens, kind, index| match kind {
        HoleKind::Local => tokens.after_one(Kind::Local, index),
        _ => (cpp::GRAMMAR.after_hole)(tokens, kind, index),
    },
    ..cpp::GRAMMAR
};
