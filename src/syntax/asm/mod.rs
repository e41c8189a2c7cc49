//! Assembly in the syntax of the GNU assembler, which `llvm-mc` reads and `llc` prints.

mod comments;
mod lexer;
mod operands;

pub(super) use comments::CommentSign;

use super::language::Description;
use super::lexer::Grammar;
use super::{Dialect, HoleKind, Languages, Part, Tokens, lines};
use crate::edit::Span;

pub(super) const DESCRIPTION: Description = Description {
    extensions: &["s", "S"],
    dialect: Dialect::Asm,
    is_source: false,
    // Most tools that read what was assembled are linkers and dumpers.
    assumed_output: Languages::OTHER,
    comment_signs: &[],
    islands: |text, part| part.islands_opened_by(text, b"\"'/#@;!"),
    line_comment: |_, _| None,
    lex_statements,
};

pub(super) const GRAMMAR: Grammar = Grammar {
    after_hole: operands::after_hole,
    with_suffixes: &[HoleKind::Type, HoleKind::Value],
    after_suffix: operands::after_suffix,
    has_values: true,
    needs_line_end: |tokens, index| !tokens.is(index.wrapping_sub(1), ";"),
    ends_statement: |tokens, index| tokens.is(index, ";") && !tokens.is_check(),
    shows_comment: comments::is_shown_at,
    ends_midway: |text| text.last().is_some_and(|byte| joins(*byte) || b"%@".contains(byte)),
    starts_midway: |text| text.first().is_some_and(|byte| joins(*byte)),
};

/// Can `byte` continue a symbol? Not `$`, since it also starts the next hole of a pattern.
fn joins(byte: u8) -> bool {
    lexer::is_symbol_byte(byte) && byte != b'$'
}

/// A statement ends with its line, or at a `;` that starts no comment. A block comment can carry
/// it on to a later line.
fn lex_statements(part: &Part, wanted: Span, floor: usize, tokens: &mut Tokens) -> usize {
    let text = tokens.text;
    let mut start = wanted.start;
    while let Some(island) = part.island_across(text, start) {
        start = lines::start(text, island.start);
    }
    start = start.max(floor).max(part.span.start);
    loop {
        let (end, first) = (part.end_of_line(text, start), tokens.len());
        tokens.abandon_brackets();
        tokens.lex(Span::new(start, end), part.mode());
        for index in first..tokens.len() {
            if index == first || tokens.is(index - 1, ";") {
                tokens.mark_statement(index);
            }
        }
        if end >= wanted.end.min(part.span.end) {
            return end;
        }
        start = end;
    }
}
