//! Follows a pointer back through casts to where it comes from, in code and in CHECK lines.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::syntax::{Needles, Passage, Scope, Test, wildcard};

#[derive(Clone, Debug)]
pub enum Definition {
    /// With its address space.
    Alloca(Vec<u8>),
    /// Gives the address of this value.
    Cast(Vec<u8>),
}

/// The allocas and casts of each function, and those that CHECK lines show.
#[derive(Default)]
pub struct Definitions {
    /// By where the function starts, and name.
    in_code: HashMap<(usize, Vec<u8>), Definition>,
    /// By name, in the order of the file.
    in_checks: HashMap<Vec<u8>, Vec<(usize, Option<Definition>)>>,
}

impl Definitions {
    pub fn of<'t>(test: &'t Test<'t>) -> Self {
        static OPCODES: LazyLock<Needles> =
            LazyLock::new(|| Needles::new(["alloca", "bitcast", "addrspacecast", "getelementptr"]));
        static ASSIGNMENT: LazyLock<Needles> = LazyLock::new(|| Needles::new([" = "]));
        let mut definitions = Self::default();
        test.read(Scope::IR_CODE, &OPCODES, |statement| {
            let function = test.symbols().function_at(statement.span(0).start);
            if let Some((function, definition)) = function.zip(definition(statement)) {
                definitions
                    .in_code
                    .insert((function.header.start, statement.bytes(0).to_vec()), definition);
            }
        });
        test.read(Scope::IR_CHECKS, &ASSIGNMENT, |check| {
            if check.is(1, "=") && !check.is_negative() {
                let same_name = definitions
                    .in_checks
                    .entry(wildcard::as_uses(check.bytes(0)).into_owned())
                    .or_default();
                same_name.push((check.span(0).start, definition(check)));
            }
        });
        definitions
    }

    /// What `value`, as it is used in `passage`, is a cast of, and how that is defined.
    pub fn origin<'d>(
        &'d self,
        test: &Test,
        passage: &Passage,
        mut value: &'d [u8],
    ) -> (&'d [u8], Option<&'d Definition>) {
        /// Casts in unreachable code can go round in a circle.
        const MAX_CASTS: usize = 1000;
        let offset = passage.span(0).start;
        let function = test.symbols().function_near(offset).map(|function| function.header.start);
        for _ in 0..MAX_CASTS {
            let in_code = || self.in_code.get(&(function?, value.to_vec()));
            let shown = self.in_checks.get(value).filter(|_| passage.is_check());
            let shown =
                shown.and_then(|all| all[..all.partition_point(|(at, _)| *at < offset)].last());
            match shown.map_or_else(in_code, |(_, definition)| definition.as_ref()) {
                Some(Definition::Cast(source)) => value = source,
                other => return (value, other),
            }
        }
        (value, None)
    }
}

fn definition(statement: &Passage) -> Option<Definition> {
    let (opcode, operands) = statement.instruction()?;
    if statement.is(opcode, "alloca") {
        let space = statement
            .outermost(operands)
            .find(|&index| statement.is(index, "addrspace") && statement.is(index - 1, ","));
        return Some(Definition::Alloca(
            space.map_or(&b"0"[..], |index| statement.bytes(index + 2)).to_vec(),
        ));
    }
    let source =
        statement.unmoved_pointer(opcode, operands).filter(|source| source.value.len() == 1)?;
    Some(Definition::Cast(wildcard::as_uses(statement.bytes(source.value.start)).into_owned()))
}
