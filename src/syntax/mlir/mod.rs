//! MLIR, with ops in their custom and their generic form.

mod diagnostics;
mod holes;
mod lexer;
mod statement;

pub use diagnostics::expected_diagnostics;
pub use lexer::op_names;

use super::language::Description;
use super::lexer::Grammar;
use super::{Dialect, HoleKind, Languages};

pub(super) const DESCRIPTION: Description = Description {
    extensions: &["mlir"],
    dialect: Dialect::Mlir,
    is_source: false,
    assumed_output: Languages::MLIR,
    comment_signs: &["//"],
    islands: |text, part| part.islands_opened_by(text, b"\"/"),
    line_comment: |_, _| None,
    lex_statements: |part, _, _, tokens| statement::lex_all(part, tokens),
};

pub(super) const GRAMMAR: Grammar = Grammar {
    after_hole: holes::after_hole,
    with_suffixes: &[HoleKind::Attribute],
    after_suffix: |tokens, _, index| holes::after_type_of_literal(tokens, index),
    has_values: true,
    needs_line_end: |tokens, index| {
        !tokens.is(index, "}") && !tokens.is(index.wrapping_sub(1), "{")
    },
    ends_statement: statement::opens_region,
    shows_comment: |tokens, index| tokens.is(index, "//"),
    ends_midway: |text| match text {
        [.., before, b'x'] if lexer::ends_dimension(*before) => false,
        [.., last] => joins(*last) || b"%@#!^".contains(last),
        [] => false,
    },
    starts_midway: |text| text.first().is_some_and(|&first| joins(first) && first != b'x'),
};

/// Can `byte` continue a word? Not `$`, since it also starts the next hole of a pattern.
fn joins(byte: u8) -> bool {
    lexer::is_word_byte(byte) && byte != b'$'
}
