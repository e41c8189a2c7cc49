//! C++ and its kin as a language: C, Objective-C, OpenCL, CUDA and HLSL.

use crate::syntax::language::{Description, Island};
use crate::syntax::lexer::{Grammar, Lexer, is_identifier_byte};
use crate::syntax::{Dialect, HoleKind, Kind, Languages, Part, Passage};

pub(in crate::syntax) const DESCRIPTION: Description = Description {
    extensions: &[
        "cpp", "c", "cc", "cxx", "cppm", "h", "hh", "hpp", "hxx", "cu", "hip", "cl", "clcpp",
        "hlsl", "m", "mm", "inc", "def",
    ],
    dialect: Dialect::Cpp,
    is_source: true,
    assumed_output: Languages::OTHER,
    comment_signs: &["//", "/*"],
    islands,
    line_comment: |_, _| None,
    lex_statements: |part, _, _, tokens| super::lex_statements(part, tokens),
};

pub(in crate::syntax) const GRAMMAR: Grammar = Grammar {
    after_hole,
    with_suffixes: &[HoleKind::Type],
    after_suffix: |tokens, _, index| {
        tokens.is_any(index, &["*", "&", "&&", "const"]).then_some(index + 1)
    },
    has_values: false,
    needs_line_end: |_, _| false,
    ends_statement: |tokens, index| {
        let starts = tokens.get(index).is_some_and(|token| token.starts_statement);
        tokens.is(index, ";") || (starts && tokens.is(index.wrapping_sub(1), "}"))
    },
    shows_comment: |_, _| false,
    ends_midway: |text| text.last().is_some_and(|byte| is_identifier_byte(*byte)),
    starts_midway: |text| text.first().is_some_and(|byte| is_identifier_byte(*byte)),
};

fn after_hole(tokens: &Passage, kind: HoleKind, index: usize) -> Option<usize> {
    match kind {
        HoleKind::Token | HoleKind::Value => Some(index + 1),
        HoleKind::Type => super::after_type_name(tokens, index),
        HoleKind::Global | HoleKind::Local => tokens.after_one(Kind::Word, index),
        HoleKind::Int => tokens.after_integer(index),
        // A test in C checks the attributes of the IR that it becomes.
        HoleKind::Attribute => tokens.after_attribute(index),
    }
}

/// Lexes the whole part, since only the token before a quote tells `R"(` and `1'000` from an
/// ordinary literal.
fn islands(text: &[u8], part: &Part) -> Vec<Island> {
    let is_island = |(kind, span): &Island| {
        matches!(kind, Kind::String | Kind::Comment) && text[span.start] != b'\\'
    };
    Lexer::new(text, part.span, part.mode()).filter(is_island).collect()
}
