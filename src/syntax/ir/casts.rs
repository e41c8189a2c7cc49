//! Pointer types, and the casts between them that change no address.

use std::ops::Range;

use super::Operand;
use crate::syntax::{Kind, Tokens};

impl<'t> Tokens<'t> {
    /// Is the type in `range` a pointer, typed or opaque?
    pub fn is_pointer(&self, range: &Range<usize>) -> bool {
        self.is(range.end - 1, "*")
            || (self.is(range.start, "ptr") && self.after_base_type(range.start) == Some(range.end))
    }

    /// For a typed pointer, the type that it points to.
    pub fn pointee(&self, pointer: &Range<usize>) -> Option<Range<usize>> {
        let star = Some(pointer.end - 1).filter(|&star| self.is(star, "*"))?;
        let keyword = self.partner(star.checked_sub(1)?).and_then(|open| open.checked_sub(1));
        Some(
            pointer.start..keyword.filter(|&keyword| self.is(keyword, "addrspace")).unwrap_or(star),
        )
    }

    /// The number in a pointer type's `addrspace`.
    pub fn address_space(&self, pointer: &Range<usize>) -> &'t [u8] {
        let end = pointer.end - usize::from(self.is(pointer.end - 1, "*"));
        let keyword =
            end.checked_sub(4).filter(|&at| at > pointer.start && self.is(at, "addrspace"));
        keyword.map_or(b"0", |at| self.bytes(at + 2))
    }

    /// The pointer operand of the `bitcast`, `addrspacecast` or `getelementptr` at `opcode`, if the
    /// result has the same address. `operands` are the tokens after the opcode's flags.
    pub fn unmoved_pointer(&self, opcode: usize, operands: Range<usize>) -> Option<Operand> {
        let pointer = match self.bytes(opcode) {
            b"bitcast" | b"addrspacecast" => {
                let to = self.outermost(operands.clone()).find(|&index| self.is(index, "to"))?;
                let source = self.operand(operands.start..to)?;
                let target = to + 1..self.after_type(to + 1)?;
                return (self.is_pointer(&source.ty) || self.is_pointer(&target)).then_some(source);
            }
            b"getelementptr" => {
                let mut arguments = self.split(operands, ",");
                arguments.retain(|argument| self.kind(argument.start) != Some(Kind::Metadata));
                let is_zero = |index: &&Range<usize>| {
                    index.len() == 2 && self.is_any(index.start + 1, &["0", "false"])
                };
                let indices = arguments.iter().rev().take_while(is_zero).count();
                // A wildcard can hide the element type, with its comma.
                let base = arguments.len().checked_sub(indices + 1).filter(|&base| base <= 1)?;
                self.operand(arguments[base].clone())?
            }
            _ => return None,
        };
        let is_whole = self.after_value(pointer.value.start) == Some(pointer.value.end);
        (is_whole
            && (self.is_pointer(&pointer.ty) || self.kind(pointer.ty.start) == Some(Kind::Wild)))
        .then_some(pointer)
    }
}
