//! Constant casts between pointers, and constant `getelementptr`s that add nothing, which LLVM
//! folds away.

use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::edit::{Edit, Span, splice};
use crate::syntax::{Kind, Passage, Test, Tokens, wildcard};

pub(super) struct Fold {
    pub whole: Range<usize>,
    /// The operand that remains after folding.
    pub kept: Range<usize>,
}

impl Fold {
    /// Deletes all that stands before the operand.
    pub fn opening(&self, passage: &Passage) -> SmallVec<[Edit; 1]> {
        let mut edits = passage.replace(self.whole.start..self.kept.start, b"");
        // Blanks on both sides of a regex that now stands for nothing would never match.
        if passage.kind(self.kept.start) == Some(Kind::Wild)
            && self.kept.len() == 2
            && !passage.is_interrupted_at(self.kept.start + 1)
        {
            edits.push(Edit::delete(passage.gap_before(self.kept.start + 1)));
        }
        if let Some(last) = edits
            .iter_mut()
            .rfind(|edit| edit.span.end <= passage.span(self.kept.start).start)
            .filter(|_| !passage.is_interrupted_at(self.kept.start))
        {
            last.span.end = passage.span(self.kept.start).start;
        }
        edits
    }

    /// Deletes all that stands behind the operand.
    pub fn closing(&self, passage: &Passage) -> SmallVec<[Edit; 1]> {
        let mut edits = passage.replace(self.kept.end..self.whole.end, b"");
        if !passage.is_interrupted_at(self.kept.end) {
            edits[0].span = Span::new(passage.gap_before(self.kept.end).start, edits[0].span.end);
        }
        edits
    }
}

/// The fold of the constant expression that ends at `close`.
pub(super) fn fold(passage: &Passage, close: usize) -> Option<Fold> {
    let open = passage.partner(close)?;
    let opcode = open.checked_sub(1 + usize::from(passage.is(open.wrapping_sub(1), "inbounds")))?;
    if !passage.is(opcode, "bitcast") && !passage.is(opcode, "getelementptr") {
        return None;
    }
    let (whole, operands) = (opcode..close + 1, passage.inside(open));
    // Without a typed pointer in it, the expression was written for opaque pointers on purpose.
    if !operands
        .clone()
        .any(|index| passage.is(index, "*") || passage.kind(index) == Some(Kind::Wild))
    {
        return None;
    }
    let Some(operand) = passage
        .unmoved_pointer(opcode, operands.clone())
        .filter(|operand| !operand.value.is_empty())
    else {
        return hidden_operand(passage, opcode, operands).map(|kept| Fold { whole, kept });
    };
    // In an alias, a constant expression has no type before it, but the global that remains needs
    // one.
    let is_aliasee = passage.is(opcode.wrapping_sub(1), ",")
        && passage.parent(opcode).is_none()
        && passage.outermost(0..opcode).any(|index| passage.is_any(index, &["alias", "ifunc"]));
    let folds_to_name = !matches!(passage.kind(operand.value.start), Some(Kind::Word))
        || fold(passage, operand.value.end - 1).is_some();
    let kept = if is_aliasee && folds_to_name { operand.tokens() } else { operand.value };
    Some(Fold { whole, kept })
}

/// In `{{.*}} @g to i8*)` and `getelementptr {{.*}} @g, i32 0)`, a regex hides the opening
/// parenthesis.
pub(super) fn fold_behind_regex(test: &Test, passage: &Passage, close: usize) -> Option<Fold> {
    if !passage.is_check() || passage.partner(close).is_some() {
        return None;
    }
    let global = (1..close).rfind(|&index| passage.kind(index) == Some(Kind::Global))?;
    let regex = (global.saturating_sub(2)..global)
        .find(|&index| wildcard::spans_tokens(passage.bytes(index)))?;
    let is_named =
        |&start: &usize| passage.is_any(start, &["bitcast", "getelementptr", "inbounds"]);
    let start = (0..regex).rev().take_while(is_named).last().unwrap_or(regex);
    let is_zero = |index: Range<usize>| index.len() == 2 && passage.is(index.start + 1, "0");
    let folds = match passage.bytes(global + 1) {
        // An `addrspacecast` looks the same from here, and stays.
        b"to" => {
            passage.after_type(global + 2) == Some(close)
                && passage.is(close - 1, "*")
                && !test.mentions("addrspace")
        }
        b"," => {
            passage.is(start, "getelementptr")
                && passage.split(global + 2..close, ",").into_iter().all(is_zero)
        }
        _ => false,
    };
    folds.then_some(Fold { whole: start..close + 1, kept: regex..global + 1 })
}

/// In `bitcast ({{.*}} to i8*)`, the regex stands for both the type and the value of the operand.
fn hidden_operand(
    passage: &Passage,
    opcode: usize,
    operands: Range<usize>,
) -> Option<Range<usize>> {
    let regex =
        Some(operands.start).filter(|&at| passage.is(at, "{{.*}}") || passage.is(at, "{{.+}}"))?;
    let is_cast = passage.is(opcode, "bitcast")
        && passage.is(regex + 1, "to")
        && passage.is(operands.end - 1, "*");
    is_cast.then_some(regex..regex + 1)
}

/// MIR quotes a constant in a memory operand, but takes a global only without quotes and type.
/// `edits` run from the end of `passage` backwards.
pub(super) fn unquote_globals(passage: &Passage, edits: &mut Vec<Edit>) {
    for (open, close) in passage.all().filter(|&at| passage.is(at, "`")).tuples() {
        let quoted = passage.span_of(open..close + 1);
        let inside = edits.partition_point(|edit| edit.span.start >= quoted.end)
            ..edits.partition_point(|edit| edit.span.start > quoted.start);
        let new = splice(passage.text, quoted, edits[inside.clone()].iter().rev());
        let value = Tokens::of_ir(&new);
        let global = value
            .after_type(1)
            .filter(|&at| value.kind(at) == Some(Kind::Global) && at + 2 == value.len());
        if let Some(global) = global.filter(|_| !inside.is_empty()) {
            edits.splice(inside, [Edit::replace(quoted, value.bytes(global).to_vec())]);
        }
    }
}
