//! Compiles a pattern into ops for the matcher.

use std::sync::Arc;

use super::{Filter, Hole, Item, Keys, Node, Shape};
use crate::rule::error::Fault;
use crate::syntax::{Dialect, HoleKind};

const MAX_OPS: usize = 20_000;

#[derive(Debug)]
pub(super) enum Op {
    Literal(Vec<u8>),
    One(HoleKind),
    /// More of a hole of this kind, such as the `*` of a type.
    Suffix(HoleKind),
    /// A table's key that is this many tokens long.
    Key(Arc<Keys>, usize),
    Known(usize),
    /// One token or one pair of brackets, within the statement.
    Balanced {
        takes_comma: bool,
    },
    /// Succeeds only where `Balanced` would fail.
    NoMore {
        takes_comma: bool,
    },
    SameAs(usize),
    /// Continues at the first op, and backtracks to the second if that fails.
    Fork(usize, usize),
    Jump(usize),
    Open(usize),
    Close(usize),
    /// Records the start of the text that the slot's `Filter` will test.
    Mark(usize),
    Filter(usize, Filter),
    /// The next token may start a statement.
    NewLine,
    /// Marks the start of the item with this index. After the last item, it marks the end.
    Boundary(usize),
}

#[derive(Debug)]
pub(super) struct Program {
    dialect: Dialect,
    pub ops: Vec<Op>,
    /// The op of each `Boundary`.
    pub boundaries: Vec<usize>,
    /// From this item on, a CHECK pattern may break off.
    pub optional_tail: usize,
    /// Without back-references, a state that failed once always fails.
    pub is_memoizable: bool,
    /// No named hole is filled inside a loop, so a search may skip rounds that another has made.
    pub has_plain_loops: bool,
}

/// `is_named` tells the slots whose holes have a name.
pub(super) fn compile(
    items: &[Item],
    dialect: Dialect,
    is_named: impl Fn(usize) -> bool,
) -> Result<Program, Fault> {
    let mut program = Program {
        dialect,
        ops: Vec::new(),
        boundaries: Vec::new(),
        optional_tail: 0,
        is_memoizable: true,
        has_plain_loops: true,
    };
    for (index, item) in items.iter().enumerate() {
        program.boundaries.push(program.ops.len());
        program.ops.push(Op::Boundary(index));
        program.item(item, index + 1 == items.len())?;
    }
    program.boundaries.push(program.ops.len());
    program.ops.push(Op::Boundary(items.len()));
    program.is_memoizable = !program.ops.iter().any(|op| matches!(op, Op::SameAs(_)));
    let fills = |op: &Op| match op {
        Op::Open(slot) => is_named(*slot),
        Op::Filter(_, filter) => !filter.groups.is_empty(),
        _ => false,
    };
    program.has_plain_loops = program.ops.iter().enumerate().all(|(index, op)| match op {
        Op::Jump(to) if *to < index => !program.ops[*to..index].iter().any(fills),
        _ => true,
    });

    // Only a pattern with a distinctive word may match in part. Otherwise `i32 ${a}, ${b}` would
    // match every CHECK line that ends in `i32 0`.
    let names_operation = |word: &[u8]| {
        !matches!(dialect, Dialect::Ir | Dialect::Mlir) || !crate::syntax::ir::is_primitive(word)
    };
    let is_distinctive = items.iter().any(|item| match &item.node {
        Node::Hole(hole) => {
            !item.says_little()
                && !matches!(hole.shape, Shape::One(HoleKind::Int) | Shape::SameAs(_))
        }
        Node::Literal(..) => item.word().is_some_and(names_operation),
    });
    let optional =
        items.iter().rev().take_while(|item| is_distinctive && item.says_little()).count();
    program.optional_tail = items.len() - optional;
    Ok(program)
}

impl Program {
    fn item(&mut self, item: &Item, is_last: bool) -> Result<(), Fault> {
        if self.ops.len() > MAX_OPS {
            return Err(Fault::at(0, "the pattern is too large"));
        }
        self.ops.extend(item.starts_line.then_some(Op::NewLine));
        match &item.node {
            Node::Literal(_, bytes) => self.ops.push(Op::Literal(bytes.clone())),
            Node::Hole(hole) => self.hole(hole, is_last)?,
        }
        Ok(())
    }

    fn hole(&mut self, hole: &Hole, is_last: bool) -> Result<(), Fault> {
        // The regex tests each repetition on its own, but the slot holds them all.
        let once = |program: &mut Self| {
            let Some(filter) = &hole.filter else { return program.shape(&hole.shape, is_last) };
            program.ops.push(Op::Mark(hole.slot));
            program.shape(&hole.shape, is_last)?;
            program.ops.push(Op::Filter(hole.slot, filter.clone()));
            Ok(())
        };
        self.ops.push(Op::Open(hole.slot));
        for _ in 0..hole.repeat.start {
            once(self)?;
        }
        if hole.repeat.end > hole.repeat.start {
            let fork = self.placeholder();
            once(self)?;
            self.ops.extend((hole.repeat.end == usize::MAX).then_some(Op::Jump(fork)));
            self.ops[fork] = Op::Fork(fork + 1, self.ops.len());
        }
        self.ops.push(Op::Close(hole.slot));
        Ok(())
    }

    fn shape(&mut self, shape: &Shape, is_last: bool) -> Result<(), Fault> {
        let here = self.ops.len();
        match shape {
            Shape::One(kind) if !self.dialect.has_suffixes(*kind) => self.ops.push(Op::One(*kind)),
            Shape::Known(slot) => self.ops.push(Op::Known(*slot)),
            Shape::Keys(keys) => {
                let longest_first: Vec<usize> = keys.lengths.iter().rev().copied().collect();
                self.one_of(&longest_first, |program, length| {
                    program.ops.push(Op::Key(keys.clone(), *length));
                    Ok(())
                })?
            }
            Shape::SameAs(slot) => self.ops.push(Op::SameAs(*slot)),
            Shape::One(kind) => {
                self.ops.extend([
                    Op::One(*kind),
                    Op::Fork(here + 2, here + 4),
                    Op::Suffix(*kind),
                    Op::Jump(here + 1),
                ]);
            }
            Shape::Any => {
                self.ops.extend([
                    Op::Fork(here + 3, here + 1),
                    Op::Balanced { takes_comma: true },
                    Op::Jump(here),
                ]);
                // `any` is lazy and would match nothing at the end of a pattern, so there it has to
                // take all.
                self.ops.extend(is_last.then_some(Op::NoMore { takes_comma: true }));
            }
            Shape::Argument => {
                let takes_comma = false;
                self.ops.extend([Op::Balanced { takes_comma }, Op::Fork(here + 2, here)]);
                self.ops.extend(is_last.then_some(Op::NoMore { takes_comma }));
            }
            Shape::Alternatives(alternatives) => self.one_of(alternatives, |program, items| {
                let mut all = items.iter().enumerate();
                all.try_for_each(|(index, item)| {
                    program.item(item, is_last && index + 1 == items.len())
                })
            })?,
        }
        Ok(())
    }

    fn one_of<T>(
        &mut self,
        alternatives: &[T],
        compile: impl Fn(&mut Self, &T) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut exits = Vec::new();
        for (index, alternative) in alternatives.iter().enumerate() {
            let fork = (index + 1 < alternatives.len()).then(|| self.placeholder());
            compile(self, alternative)?;
            if let Some(fork) = fork {
                exits.push(self.placeholder());
                self.ops[fork] = Op::Fork(fork + 1, self.ops.len());
            }
        }
        for exit in exits {
            self.ops[exit] = Op::Jump(self.ops.len());
        }
        Ok(())
    }

    /// An op that is filled in once its target is known.
    fn placeholder(&mut self) -> usize {
        self.ops.push(Op::Jump(0));
        self.ops.len() - 1
    }
}
