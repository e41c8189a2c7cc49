//! Where the ops of MLIR start. Each op has a syntax of its own, so the layout of the lines
//! decides.
//!
//! A statement is one of these: an op up to its first region, a block's label, the definition of an
//! alias, or a region's `}` with the rest of its op.

use super::holes::behind_quote;
use super::lexer::is_op_name;
use crate::edit::Span;
use crate::syntax::{Kind, Part, Passage, Tokens, lines};

/// `mlir-opt -split-input-file` cuts a file here, and tests of errors leave brackets open before
/// it.
const SEPARATOR: &[u8] = b"// -----";
/// Words that continue many ops, and never start one.
const CONTINUATIONS: &[&str] = &["to", "into", "from", "attributes", "else"];

/// Lexes all of `part`, since a region is a pair of brackets. Returns where it ends.
pub(super) fn lex_all(part: &Part, tokens: &mut Tokens) -> usize {
    let text = tokens.text;
    let separators = memchr::memmem::find_iter(&text[part.span], SEPARATOR);
    let ends = separators.map(|at| lines::next(text, part.span.start + at).min(part.span.end));
    let mut start = part.span.start;
    for end in ends.chain([part.span.end]) {
        let first = tokens.len();
        tokens.abandon_brackets();
        tokens.lex(Span::new(start, end), part.mode());
        mark_statements(tokens, first);
        start = end;
    }
    part.span.end
}

fn mark_statements(tokens: &mut Tokens, first: usize) {
    let text = tokens.text;
    // The first token of the statement so far, and how far its line is indented.
    let (mut current, mut current_indent) = (first, 0);
    for index in first..tokens.len() {
        if index > first && !text[tokens.gap_before(index)].contains(&b'\n') {
            // `scf.yield }` closes a region too.
            if tokens.is(index, "}") && tokens.partner(index).is_some_and(|open| open < current) {
                tokens.mark_statement(index);
                current = index;
            }
            continue;
        }
        let start = tokens.span(index).start;
        let indent = start - lines::skip_blanks_back(text, start);
        let is_deeper = indent > current_indent && tokens.kind(current) != Some(Kind::Label);
        if index == first || starts_statement(tokens, index, current, is_deeper) {
            tokens.mark_statement(index);
            (current, current_indent) = (index, indent);
        }
    }
}

/// Does token `index`, the first of its line, start a statement? `is_deeper` says that the line is
/// indented further than the statement at `current`.
fn starts_statement(tokens: &Tokens, index: usize, current: usize, is_deeper: bool) -> bool {
    if tokens.is(index, "}") {
        return tokens.partner(index).is_none_or(|open| open < current);
    }
    let in_region = tokens.parent(index).is_none_or(|open| tokens.is(open, "{"));
    if !in_region || tokens.is_any(index - 1, &[",", "=", "->"]) {
        return false;
    }
    let name = behind_quote(tokens, index);
    match tokens.kind(name) {
        Some(Kind::Local) => names_results(tokens, index),
        Some(Kind::Label) => tokens.is(tokens.after_pair(index + 1, "(").unwrap_or(index + 1), ":"),
        Some(Kind::Metadata) => tokens.parent(index).is_none() && tokens.is(index + 1, "="),
        Some(Kind::String) => tokens.is(index + 1, "("),
        Some(Kind::Word) => {
            let next = if name > index { name + 2 } else { name + 1 };
            let is_key = tokens.is_any(next, &["=", ","]);
            // `return` and `module` have no dialect prefix, but neither has the `ins(...)` within
            // an op. So the layout decides.
            let is_placed_like_op = || {
                let goes_on = tokens.is(next, "(") || tokens.is_any(name, CONTINUATIONS);
                !goes_on && (!is_deeper || tokens.is_any(index - 1, &["{", "}"]))
            };
            !is_key && (is_op_name(tokens.bytes(name)) || is_placed_like_op())
        }
        _ => false,
    }
}

/// `%a =`, `%a, %b =` or `%a:2 =`, and then the name of an op.
fn names_results(tokens: &Tokens, mut index: usize) -> bool {
    loop {
        index += if tokens.is(index + 1, ":") { 2 } else { 0 };
        if !tokens.is(index + 1, ",") {
            break;
        }
        index += 2;
    }
    tokens.is(index + 1, "=")
        && matches!(tokens.kind(behind_quote(tokens, index + 2)), Some(Kind::Word | Kind::String))
}

/// Is token `index` a `{` with ops behind it, or one that ends a CHECK pattern?
pub(super) fn opens_region(passage: &Passage, index: usize) -> bool {
    passage.is(index, "{") && passage.get(index + 1).is_none_or(|next| next.starts_statement)
}
