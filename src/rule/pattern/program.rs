//! Compiles a pattern into steps for the matcher.

use super::{Atom, Filter, Hole, Item, Node, Shape};
use crate::rule::error::Fault;
use crate::syntax::Dialect;

const MAX_STEPS: usize = 20_000;

#[derive(Debug)]
pub(super) enum Step {
    Literal(Vec<u8>),
    One(Atom),
    BaseType,
    TypeSuffix,
    /// One token or one pair of brackets, within the statement.
    Balanced {
        takes_comma: bool,
    },
    /// Holds where `Balanced` could not go on.
    NoMore {
        takes_comma: bool,
    },
    SameAs(usize),
    /// Goes on at the first, and at the second if that fails.
    Fork(usize, usize),
    Jump(usize),
    Open(usize),
    Close(usize),
    /// Where the text starts that the slot's `Filter` judges.
    Mark(usize),
    Filter(usize, Filter),
    /// The next token may start a statement.
    NewLine,
    /// Where an item of the pattern starts, or with their count, where the last ends.
    Boundary(usize),
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub steps: Vec<Step>,
    /// The step of each `Boundary`.
    pub boundaries: Vec<usize>,
    /// From this item on, a CHECK pattern may break off.
    pub optional_tail: usize,
    /// Without back-references, a state that failed once always fails.
    pub is_memoizable: bool,
}

pub(super) fn compile(items: &[Item], dialect: Dialect) -> Result<Program, Fault> {
    let mut program = Program::default();
    for (index, item) in items.iter().enumerate() {
        program.boundaries.push(program.steps.len());
        program.steps.push(Step::Boundary(index));
        program.item(item, index + 1 == items.len())?;
    }
    program.boundaries.push(program.steps.len());
    program.steps.push(Step::Boundary(items.len()));
    program.is_memoizable = !program.steps.iter().any(|step| matches!(step, Step::SameAs(_)));

    // `i32 ${a}, ${b}` must not take every line that ends in `i32 0` for a fragment of itself.
    let names_operation =
        |word: &[u8]| dialect != Dialect::Ir || !crate::syntax::ir::is_primitive(word);
    let is_distinctive = items.iter().any(|item| match &item.node {
        Node::Hole(hole) => {
            !item.says_little() && !matches!(hole.shape, Shape::One(Atom::Int) | Shape::SameAs(_))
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
        if self.steps.len() > MAX_STEPS {
            return Err(Fault::at(0, "the pattern is too large"));
        }
        self.steps.extend(item.starts_line.then_some(Step::NewLine));
        match &item.node {
            Node::Literal(_, bytes) => self.steps.push(Step::Literal(bytes.clone())),
            Node::Hole(hole) => self.hole(hole, is_last)?,
        }
        Ok(())
    }

    fn hole(&mut self, hole: &Hole, is_last: bool) -> Result<(), Fault> {
        // A regex judges each repetition, and the slot then takes them all.
        let once = |program: &mut Self| {
            let Some(filter) = &hole.filter else { return program.shape(&hole.shape, is_last) };
            program.steps.push(Step::Mark(hole.slot));
            program.shape(&hole.shape, is_last)?;
            program.steps.push(Step::Filter(hole.slot, filter.clone()));
            Ok(())
        };
        self.steps.push(Step::Open(hole.slot));
        for _ in 0..hole.repeat.start {
            once(self)?;
        }
        if hole.repeat.end > hole.repeat.start {
            let fork = self.placeholder();
            once(self)?;
            self.steps.extend((hole.repeat.end == usize::MAX).then_some(Step::Jump(fork)));
            self.steps[fork] = Step::Fork(fork + 1, self.steps.len());
        }
        self.steps.push(Step::Close(hole.slot));
        Ok(())
    }

    fn shape(&mut self, shape: &Shape, is_last: bool) -> Result<(), Fault> {
        let here = self.steps.len();
        match shape {
            Shape::One(atom) => self.steps.push(Step::One(*atom)),
            Shape::SameAs(slot) => self.steps.push(Step::SameAs(*slot)),
            Shape::Type => {
                self.steps.extend([
                    Step::BaseType,
                    Step::Fork(here + 2, here + 4),
                    Step::TypeSuffix,
                    Step::Jump(here + 1),
                ]);
            }
            Shape::Any => {
                self.steps.extend([
                    Step::Fork(here + 3, here + 1),
                    Step::Balanced { takes_comma: true },
                    Step::Jump(here),
                ]);
                // With nothing behind it, the least that it could take would be nothing.
                self.steps.extend(is_last.then_some(Step::NoMore { takes_comma: true }));
            }
            Shape::Argument => {
                let takes_comma = false;
                self.steps.extend([Step::Balanced { takes_comma }, Step::Fork(here + 2, here)]);
                self.steps.extend(is_last.then_some(Step::NoMore { takes_comma }));
            }
            Shape::Alternatives(alternatives) => self.alternatives(alternatives, is_last)?,
        }
        Ok(())
    }

    fn alternatives(&mut self, alternatives: &[Vec<Item>], is_last: bool) -> Result<(), Fault> {
        let mut exits = Vec::new();
        for (index, items) in alternatives.iter().enumerate() {
            let fork = (index + 1 < alternatives.len()).then(|| self.placeholder());
            for (index, item) in items.iter().enumerate() {
                self.item(item, is_last && index + 1 == items.len())?;
            }
            if let Some(fork) = fork {
                exits.push(self.placeholder());
                self.steps[fork] = Step::Fork(fork + 1, self.steps.len());
            }
        }
        for exit in exits {
            self.steps[exit] = Step::Jump(self.steps.len());
        }
        Ok(())
    }

    /// A step that is filled in once its target is known.
    fn placeholder(&mut self) -> usize {
        self.steps.push(Step::Jump(0));
        self.steps.len() - 1
    }
}
