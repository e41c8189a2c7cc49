//! What the holes of a pattern take in MLIR. In a CHECK pattern a wildcard can be any of them.

use crate::syntax::{HoleKind, Kind, Passage, Tokens};

pub(super) fn after_hole(tokens: &Passage, kind: HoleKind, index: usize) -> Option<usize> {
    match kind {
        HoleKind::Token => Some(after_op_name(tokens, index).unwrap_or(index + 1)),
        HoleKind::Type => after_type(tokens, index),
        HoleKind::Value => after_value(tokens, index),
        HoleKind::Global => after_symbol(tokens, index),
        HoleKind::Local => tokens.after_one(Kind::Local, index),
        HoleKind::Int => tokens.after_integer(index),
        HoleKind::Attribute => after_attribute(tokens, index),
    }
}

/// If a quoted op name such as `"arith.addi"` starts at `index`, the index of the name. Otherwise
/// `index`.
pub(super) fn behind_quote(tokens: &Tokens, index: usize) -> usize {
    index + usize::from(after_op_name(tokens, index).is_some())
}

/// The index behind `"dialect.op"`.
fn after_op_name(tokens: &Tokens, index: usize) -> Option<usize> {
    let is_quote = |at| tokens.kind(at) == Some(Kind::Punctuation) && tokens.is(at, "\"");
    (is_quote(index) && is_quote(index + 2)).then_some(index + 3)
}

/// `%x`, or `%x#1` for one of several results.
fn after_value(tokens: &Tokens, index: usize) -> Option<usize> {
    let next = tokens.after_one(Kind::Local, index)?;
    Some(next + usize::from(tokens.is_glued(next) && tokens.bytes(next).starts_with(b"#")))
}

/// `@f`, or `@module::@f`.
fn after_symbol(tokens: &Tokens, index: usize) -> Option<usize> {
    let mut end = tokens.after_one(Kind::Global, index)?;
    while tokens.is(end, "::") && tokens.kind(end + 1) == Some(Kind::Global) {
        end += 2;
    }
    Some(end)
}

/// The index behind the name at `index`, and behind its parameters if it has some.
fn after_parameters(tokens: &Tokens, index: usize) -> usize {
    if tokens.is(index + 1, "<") { tokens.step(index + 1) } else { index + 1 }
}

fn after_type(tokens: &Tokens, index: usize) -> Option<usize> {
    let Some(arrow) = tokens.after_pair(index, "(") else { return after_plain_type(tokens, index) };
    let results = tokens.is(arrow, "->").then_some(arrow + 1)?;
    tokens.after_pair(results, "(").or_else(|| after_plain_type(tokens, results))
}

/// Any type but that of a function.
fn after_plain_type(tokens: &Tokens, index: usize) -> Option<usize> {
    let is_named = match (tokens.kind(index)?, tokens.bytes(index)) {
        (Kind::Wild, _) | (Kind::Metadata, [b'!', ..]) => true,
        (Kind::Word, b"tensor" | b"memref" | b"vector" | b"complex" | b"tuple") => {
            tokens.is(index + 1, "<") || tokens.kind(index + 1) == Some(Kind::Wild)
        }
        (Kind::Word, word) => return is_scalar(word).then_some(index + 1),
        _ => false,
    };
    is_named.then(|| after_parameters(tokens, index))
}

fn is_scalar(word: &[u8]) -> bool {
    let is_width = |digits: &[u8]| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    match word {
        b"index" | b"none" | b"bf16" | b"tf32" => true,
        // The small floats name the widths of their parts, as `f8E4M3FN` does.
        [b'f', b'0'..=b'9', b'E', b'0'..=b'9', b'M', ..] => true,
        [b'i' | b'f', width @ ..] | [b's' | b'u', b'i', width @ ..] => is_width(width),
        _ => false,
    }
}

/// The value of an attribute, before any `: type`.
fn after_attribute(tokens: &Tokens, index: usize) -> Option<usize> {
    let next = index + 1;
    match (tokens.kind(index)?, tokens.bytes(index)) {
        (Kind::Number | Kind::String, _) | (Kind::Word, b"true" | b"false" | b"unit") => Some(next),
        (Kind::Global, _) => after_symbol(tokens, index),
        (Kind::Metadata, _) => Some(after_parameters(tokens, index)),
        (Kind::Open, b"[" | b"{") => Some(tokens.step(index)),
        (Kind::Punctuation, _) => after_op_name(tokens, index),
        (Kind::Word, b"loc") => tokens.after_pair(next, "("),
        (Kind::Word, b"distinct") => tokens.after_pair(tokens.after_pair(next, "[")?, "<"),
        (Kind::Word, _) if tokens.is(next, "<") => Some(tokens.step(next)),
        _ => after_type(tokens, index),
    }
}

/// The index behind the `: i32` of `1 : i32`.
pub(super) fn after_type_of_literal(tokens: &Tokens, index: usize) -> Option<usize> {
    let value = index.checked_sub(1).filter(|_| tokens.is(index, ":"))?;
    let name = tokens.partner(value).map_or(value, |open| open.saturating_sub(1));
    let is_typed = matches!(tokens.kind(value)?, Kind::Number | Kind::String | Kind::Wild)
        || tokens.is_any(name, &["dense", "sparse", "dense_resource"])
        || tokens.bytes(name).starts_with(b"#");
    is_typed.then(|| after_plain_type(tokens, index + 1))?
}
