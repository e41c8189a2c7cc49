//! A function's name with its list of operands: in a call, a declaration or a definition.

use std::ops::Range;

use super::Operand;
use crate::syntax::{Kind, Tokens};

/// In a CHECK pattern the list can break off, and a wildcard can stand for several operands.
#[derive(Clone, Copy)]
pub struct Call<'c, 't> {
    tokens: &'c Tokens<'t>,
    /// The token before the list: a name, or the constraints of inline assembly.
    pub callee: usize,
}

impl<'t> Tokens<'t> {
    /// The call whose callee is token `index`.
    pub fn call_at(&self, index: usize) -> Option<Call<'_, 't>> {
        self.is(index + 1, "(").then_some(Call { tokens: self, callee: index })
    }

    /// The call in whose list token `index` directly lies.
    pub fn call_around(&self, index: usize) -> Option<Call<'_, 't>> {
        self.call_at(self.parent(index)?.checked_sub(1)?)
    }
}

impl<'t> Call<'_, 't> {
    /// The tokens of each item of the list.
    pub fn arguments(self) -> Vec<Range<usize>> {
        self.tokens.arguments(self.callee + 1)
    }

    /// None unless every item starts with a type.
    pub fn operands(self) -> Option<Vec<Operand>> {
        self.arguments().into_iter().map(|argument| self.tokens.operand(argument)).collect()
    }

    /// The type that stands before the callee.
    pub fn result_type(self) -> Option<Range<usize>> {
        let start = (0..self.callee).find(|&at| self.tokens.after_type(at) == Some(self.callee))?;
        Some(start..self.callee)
    }

    /// For inline assembly, the constraint of each operand.
    pub fn constraints(self) -> Option<impl Iterator<Item = &'t [u8]> + use<'t>> {
        let Self { tokens, callee } = self;
        let is_assembly =
            tokens.kind(callee) == Some(Kind::String) && tokens.is(callee.wrapping_sub(1), ",");
        let list = tokens.bytes(callee).strip_prefix(b"\"")?.strip_suffix(b"\"")?;
        is_assembly.then(|| list.split(|byte| *byte == b',').filter(|one| takes_argument(one)))
    }
}

/// Inputs and indirect outputs take an argument each; direct outputs, clobbers and labels take
/// none.
pub fn takes_argument(constraint: &[u8]) -> bool {
    match constraint {
        [b'~' | b'!', ..] => false,
        [b'=', rest @ ..] => rest.starts_with(b"*"),
        _ => true,
    }
}
