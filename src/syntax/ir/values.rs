//! Reads IR values: names, constants, constant expressions and metadata.

use super::opcodes::is_constant_opcode;
use super::types::is_primitive;
use crate::syntax::{Kind, Tokens};

impl Tokens<'_> {
    /// The index behind the value that starts at `index`.
    pub fn after_value(&self, index: usize) -> Option<usize> {
        let next = index + 1;
        match (self.kind(index)?, self.bytes(index)) {
            (Kind::Wild, _) if self.is_optional_attribute(index) => None,
            (Kind::Metadata, _) => Some(self.after_pair(next, "(").unwrap_or(next)),
            (Kind::Local | Kind::Global | Kind::Number | Kind::String | Kind::Wild, _) => {
                Some(next)
            }
            (Kind::Open, b"[" | b"{" | b"<") => Some(self.step(index)),
            (Kind::Punctuation, b"!") => Some(self.step(next).min(self.len())),
            (
                Kind::Word,
                b"null" | b"undef" | b"poison" | b"true" | b"false" | b"none" | b"zeroinitializer",
            ) => Some(next),
            (Kind::Word, b"dso_local_equivalent" | b"no_cfi") => self.get(next).map(|_| next + 1),
            // A register in MIR, or an integer in hexadecimal.
            (Kind::Word, [b'$', ..] | [b'u' | b's', b'0', b'x', ..]) => Some(next),
            // A CHECK pattern can stop at the opcode, or hide the operands.
            (Kind::Word, word)
                if is_constant_opcode(word)
                    && matches!(self.kind(next), None | Some(Kind::Wild)) =>
            {
                Some(next)
            }
            (Kind::Word, _) => self.constant_expression_operands(index).map(|open| self.step(open)),
            _ => None,
        }
    }

    /// The parenthesis of the constant expression whose opcode is at `index`.
    pub fn constant_expression_operands(&self, index: usize) -> Option<usize> {
        let mut at = Some(index + 1).filter(|_| is_constant_opcode(self.bytes(index)))?;
        while self.kind(at) == Some(Kind::Word) && !is_primitive(self.bytes(at)) && at < index + 6 {
            at = if self.is(at, "inrange") { self.step(at + 1) } else { at + 1 };
        }
        self.is(at, "(").then_some(at)
    }
}
