//! Reads operands, and the instructions, calls and signatures that list them.

use std::ops::Range;

use foldhash::HashMap;

use super::Call;
use super::opcodes::is_opcode;
use crate::syntax::{Kind, Tokens};

/// `type attributes value`. A declaration's parameter and a fragment have an empty value.
#[derive(Clone, Debug)]
pub struct Operand {
    pub ty: Range<usize>,
    pub attributes: Range<usize>,
    pub value: Range<usize>,
}

impl Operand {
    pub fn tokens(&self) -> Range<usize> {
        self.ty.start..self.value.end
    }
}

impl<'t> Tokens<'t> {
    /// `range` as an operand, if it starts with a type.
    pub fn operand(&self, range: Range<usize>) -> Option<Operand> {
        let type_end = self.after_type(range.start).filter(|end| *end <= range.end)?;
        let value = self.after_attributes(type_end).min(range.end);
        Some(Operand {
            ty: range.start..type_end,
            attributes: type_end..value,
            value: value..range.end,
        })
    }

    /// Maps the first token of each value in `range` to the type that is spelled before the value.
    pub fn types_of_values(&self, range: Range<usize>) -> HashMap<usize, Range<usize>> {
        let mut types = HashMap::default();
        for start in range {
            let Some(ty) = self.after_type(start).map(|end| start..end) else { continue };
            let value = self.after_attributes(ty.end);
            let Some(end) = self.after_value(value).filter(|&end| !self.is(end, "(")) else {
                continue;
            };
            // Both operands of `add i32 %a, %b` have the one type.
            let is_last =
                |end: usize| end == self.len() || self.kind(end + 1) == Some(Kind::Metadata);
            if self.is(1, "=")
                && self.is(end, ",")
                && self.after_value(end + 1).is_some_and(is_last)
            {
                types.entry(end + 1).or_insert(ty.clone());
            }
            types.entry(value).or_insert(ty);
        }
        types
    }

    /// The type that is spelled before the value at token `index`.
    pub fn type_before(&self, index: usize) -> Option<Range<usize>> {
        /// How many tokens or bracket pairs to look back: enough for a type, its attributes and
        /// another value.
        const REACH: usize = 32;
        let start = self.siblings_before(index).take(REACH).last()?;
        let types = self.outermost(start..index).map(|at| self.types_of_values(at..at + 1));
        types.filter_map(|mut types| types.remove(&index)).next()
    }

    /// The tokens that start with `start`, after an optional `@`. CHECK patterns often leave the
    /// `@` out.
    pub fn names_starting(&self, start: &'static str) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&index| {
            let name = self.bytes(index);
            name.strip_prefix(b"@").unwrap_or(name).starts_with(start.as_bytes())
        })
    }

    /// For a statement `%name = opcode ...`, the index of the opcode and the tokens behind its
    /// flags.
    pub fn instruction(&self) -> Option<(usize, Range<usize>)> {
        let opcode = Some(2).filter(|_| self.is(1, "="))?;
        let is_flag = |&index: &usize| self.is_any(index, &["inbounds", "nuw", "nusw"]);
        Some((opcode, opcode + 1 + (opcode + 1..).take_while(is_flag).count()..self.len()))
    }

    /// The operands of the nearest constant expression or instruction around `index`, if its opcode
    /// is wanted.
    pub fn operands_around(
        &self,
        index: usize,
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> Option<Range<usize>> {
        /// More tokens than an analysis prints before an instruction that it quotes.
        const PREAMBLE: usize = 32;
        /// More flags than any opcode has.
        const FLAGS: usize = 6;
        /// More tokens than the metadata behind an instruction has.
        const ATTACHMENTS: usize = 48;
        let of_constant = |open: usize| {
            let opcode = (open.saturating_sub(FLAGS)..open)
                .rfind(|&at| self.constant_expression_operands(at) == Some(open))?;
            Some((opcode, self.inside(open)))
        };
        if let Some((opcode, operands)) =
            self.ancestors(index).filter(|&open| self.is(open, "(")).find_map(of_constant)
        {
            return is_wanted(self.bytes(opcode)).then_some(operands);
        }
        let statement = self.statement_at(index);
        let opcode = self
            .outermost(statement.start..index)
            .take(PREAMBLE)
            .find(|&at| is_opcode(self.bytes(at)));
        let opcode = opcode.filter(|&at| is_wanted(self.bytes(at)))?;
        let tail =
            self.siblings_before(statement.end).take(ATTACHMENTS).take_while(|&at| at > opcode);
        let attachment =
            tail.filter(|&at| self.is(at, ",") && self.kind(at + 1) == Some(Kind::Metadata)).last();
        Some(opcode + 1..attachment.unwrap_or(statement.end))
    }

    /// The result and parameter types of the function whose name is at `name`, without blanks.
    pub fn signature(&self, name: usize) -> Vec<u8> {
        let result = self.call_at(name).and_then(Call::result_type);
        let parameters = self
            .arguments(name + 1)
            .into_iter()
            .map(|one| self.operand(one.clone()).map_or(one, |operand| operand.ty));
        let spelled =
            |ty: Range<usize>| ty.flat_map(|index| self.bytes(index)).copied().chain([b',']);
        result.into_iter().chain(parameters).flat_map(spelled).collect()
    }
}
