//! IR and MIR as languages.

use memchr::{memchr2, memchr2_iter, memrchr2};

use super::statement;
use crate::edit::Span;
use crate::syntax::language::{Description, Island};
use crate::syntax::lexer::{Grammar, Lexer};
use crate::syntax::{
    Dialect, HoleKind, Kind, Language, Languages, Part, Passage, is_name_byte, lines, nearby,
};

pub(in crate::syntax) const IR: Description = Description {
    extensions: &["ll"],
    dialect: Dialect::Ir,
    is_source: false,
    assumed_output: Languages::IR,
    comment_signs: &[";"],
    islands,
    line_comment: |text, span| nearby::first(b';', text, span),
    lex_statements: statement::lex_all,
};

pub(in crate::syntax) const MIR: Description = Description {
    extensions: &["mir"],
    assumed_output: Languages::MIR.and(Languages::IR),
    comment_signs: &[";", "#"],
    line_comment: |text, span| {
        let mut signs = memchr2_iter(b';', b'#', &text[span]).map(|at| span.start + at);
        signs.find(|&at| text[at] == b';' || starts_yaml_comment(text, at))
    },
    ..IR
};

pub(in crate::syntax) const GRAMMAR: Grammar = Grammar {
    after_hole,
    with_suffixes: &[HoleKind::Type],
    after_suffix: |tokens, _, index| tokens.after_type_suffix(index),
    has_values: true,
    needs_line_end: |_, _| true,
    ends_statement: |_, _| false,
    shows_comment: |_, _| false,
    ends_midway: |text| text.last().is_some_and(|byte| joins(*byte) || b"%@#".contains(byte)),
    starts_midway: |text| text.first().is_some_and(|byte| joins(*byte)),
};

/// Can `byte` continue a name? Not `$`, since it also starts the next hole of a pattern.
fn joins(byte: u8) -> bool {
    is_name_byte(byte) && byte != b'$'
}

fn after_hole(tokens: &Passage, kind: HoleKind, index: usize) -> Option<usize> {
    match kind {
        HoleKind::Token => Some(index + 1),
        HoleKind::Type => tokens.after_base_type(index),
        HoleKind::Value => tokens.after_value(index),
        HoleKind::Global => tokens.after_one(Kind::Global, index),
        HoleKind::Local => tokens.after_one(Kind::Local, index),
        HoleKind::Int => tokens.after_integer(index),
        HoleKind::Attribute => tokens.after_attribute(index),
    }
}

/// In YAML, the `#` at `offset` starts a comment unless it is glued to a word.
pub(super) fn starts_yaml_comment(text: &[u8], offset: usize) -> bool {
    text[..offset].last().is_none_or(|byte| !byte.is_ascii_graphic())
}

/// Visits only quotes and slashes, which are rare, and never lexes a whole line.
fn islands(text: &[u8], part: &Part) -> Vec<Island> {
    let (mut islands, end) = (Vec::new(), part.span.end);
    let mut from = part.span.start;
    while let Some(found) = memchr2(b'"', b'/', &text[from.min(end)..end]).map(|at| from + at) {
        let passed = &text[from..found];
        let line = &passed[memrchr2(b'\n', b';', passed).unwrap_or(0)..];
        let is_mir = part.language == Some(Language::Mir);
        if line.starts_with(b";") || (is_mir && line.contains(&b'#')) {
            from = lines::next(text, found);
        } else if let Some((kind, span)) =
            Lexer::new(text, Span::new(found, end), part.mode()).next()
        {
            islands.extend((kind != Kind::Punctuation).then_some((kind, span)));
            from = span.end;
        }
    }
    islands
}
