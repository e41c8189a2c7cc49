//! What the holes of a pattern take in assembly.

use crate::syntax::{HoleKind, Kind, Passage};

pub(super) fn after_hole(tokens: &Passage, kind: HoleKind, index: usize) -> Option<usize> {
    match kind {
        HoleKind::Token => Some(behind_sigil(tokens, index) + 1),
        HoleKind::Value => after_term(tokens, index),
        HoleKind::Global => {
            tokens.after_one(Kind::Word, index).or_else(|| tokens.after_one(Kind::Global, index))
        }
        HoleKind::Local if tokens.is(index, "$") => {
            Some(behind_sigil(tokens, index) + 1).filter(|end| *end > index + 1)
        }
        HoleKind::Local => tokens.after_one(Kind::Local, index),
        HoleKind::Int => tokens.after_integer(index),
        // WebAssembly has the types of IR, and the comments of other targets quote it.
        HoleKind::Type => tokens.after_base_type(index),
        HoleKind::Attribute => tokens.after_attribute(index),
    }
}

/// An operand continues with all that touches it, and across an operator with blanks, as in
/// `a + 4`.
pub(super) fn after_suffix(tokens: &Passage, kind: HoleKind, index: usize) -> Option<usize> {
    if kind == HoleKind::Type {
        return tokens.after_type_suffix(index);
    }
    let previous = index.checked_sub(1)?;
    let is_operator = |at| tokens.is_any(at, &["+", "-", "*", "/", "|", "&", "^", "<<", ">>"]);
    let is_spaced_operator =
        |at| is_operator(at) && !tokens.is_glued(at) && !tokens.is_glued(at + 1);
    // Intel's syntax has `dword ptr [rax]`.
    let is_size = |at| tokens.is_any(at, &["ptr", "PTR"]);
    let goes_on = tokens.is_glued(index)
        || [previous, index].into_iter().any(|at| is_spaced_operator(at) || is_size(at));
    goes_on.then(|| after_term(tokens, index))?
}

/// The name or number behind the `$` or `#` at `index`; without one, `index` itself.
fn behind_sigil(tokens: &Passage, index: usize) -> usize {
    let has_sigil = tokens.is_any(index, &["$", "#"])
        && tokens.is_glued(index + 1)
        && matches!(tokens.kind(index + 1), Some(Kind::Word | Kind::Number | Kind::Wild));
    index + usize::from(has_sigil)
}

/// The index after one term: a name, a number or a pair of brackets, with any signs directly before
/// it.
fn after_term(tokens: &Passage, mut index: usize) -> Option<usize> {
    let ends_operand = |at| {
        tokens.is_any(at, &[",", ";", "="])
            || tokens.kind(at).is_none_or(|kind| kind == Kind::Close)
            || tokens.shows_comment_at(at)
    };
    if ends_operand(index) {
        return None;
    }
    // Three signs are enough for `#:lower16:` and `*$-`. The limit keeps a long run of signs from
    // taking quadratic time.
    for _ in 0..3 {
        let is_sign = tokens.kind(index) == Some(Kind::Punctuation) && tokens.is_glued(index + 1);
        index += usize::from(is_sign && !ends_operand(index + 1));
    }
    let is_unclosed = tokens.kind(index) == Some(Kind::Open) && tokens.partner(index).is_none();
    (!is_unclosed || tokens.is_check()).then(|| tokens.step(index))
}
