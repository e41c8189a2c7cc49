//! Runs a pattern over tokens. It backtracks, and never tries again what has failed, so a search
//! takes time in proportion to tokens times ops. A budget cuts off the patterns where that does not hold.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::program::Op;
use super::{Atom, Filter, LazyRegex, Pattern, as_checked};
use crate::edit::Span;
use crate::syntax::{Dialect, Kind, Passage, cpp, wildcard};

const UNSET: usize = usize::MAX;
const BASE_BUDGET: usize = 1 << 22;
const BUDGET_PER_TOKEN_AND_OP: usize = 16;

/// How much of the pattern the text has to spell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rule) enum Fit {
    Whole,
    /// A CHECK pattern may break off where the rest of the pattern says little.
    Fragment,
    /// A regex such as `{{.*}}` may also stand for several items.
    Loose,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::rule) struct Attempt {
    pub start: usize,
    pub fit: Fit,
    /// The items before this one are left out.
    pub first_item: usize,
    /// An item, and the token at which it has to start.
    pub pin: Option<(usize, usize)>,
}

impl Attempt {
    pub fn whole(start: usize) -> Self {
        Self { start, fit: Fit::Whole, first_item: 0, pin: None }
    }
}

#[derive(Debug)]
pub(in crate::rule) struct Match {
    pub tokens: Range<usize>,
    /// The tokens of each item of the pattern; none for one that a fragment leaves out.
    pub items: SmallVec<[Option<Range<usize>>; 4]>,
    /// The bytes in each slot; none for one that a fragment leaves out.
    pub holes: SmallVec<[Option<Span>; 2]>,
}

impl Match {
    /// What each slot holds.
    pub fn held<'t>(&self, passage: &Passage<'t>) -> SmallVec<[Option<&'t [u8]>; 4]> {
        self.holes.iter().map(|span| span.map(|span| &passage.text[span])).collect()
    }
}

enum Undo {
    Resume { op: usize, at: usize },
    Restore { register: usize, value: usize },
}

pub(in crate::rule) struct Matcher<'m> {
    pattern: &'m Pattern,
    passage: &'m Passage<'m>,
    range: Range<usize>,
    /// Four for each slot, one for each boundary, and the token that may start a statement.
    registers: SmallVec<[usize; 12]>,
    stack: Vec<Undo>,
    /// A bit for each fit, op and token.
    tried: Vec<u64>,
    tried_now: Vec<usize>,
    budget: usize,
}

impl<'m> Matcher<'m> {
    pub fn new(pattern: &'m Pattern, passage: &'m Passage<'m>, range: Range<usize>) -> Self {
        let registers = smallvec![UNSET; 4 * pattern.holes.len() + pattern.items.len() + 2];
        let budget =
            BASE_BUDGET + BUDGET_PER_TOKEN_AND_OP * range.len() * pattern.program.ops.len();
        Self {
            pattern,
            passage,
            range,
            registers,
            stack: Vec::new(),
            tried: Vec::new(),
            tried_now: Vec::new(),
            budget,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.budget == 0
    }

    pub fn run(&mut self, attempt: Attempt) -> Option<Match> {
        self.registers.fill(UNSET);
        self.stack.clear();
        self.tried_now.clear();
        let new_line = self.registers.len() - 1;
        self.registers[new_line] = attempt.start;
        let mut state = (self.pattern.program.boundaries[attempt.first_item], attempt.start);
        loop {
            self.budget = self.budget.checked_sub(1)?;
            if let Op::Boundary(item) = self.pattern.program.ops[state.0]
                && self.ends_at(item, state.1, attempt)
            {
                return Some(self.accept(attempt, item, state.1));
            }
            state = match self.execute(state.0, state.1, attempt) {
                Some(next) => next,
                None => self.backtrack()?,
            };
        }
    }

    fn ends_at(&self, item: usize, at: usize, attempt: Attempt) -> bool {
        let may_break_off = attempt.fit != Fit::Whole && item >= self.pattern.program.optional_tail;
        let is_complete =
            item == self.pattern.items.len() || (may_break_off && self.passage.breaks_off_at(at));
        is_complete
            && at > attempt.start
            && attempt.pin.is_none_or(|pin| pin.0 != item || pin.1 == at)
    }

    fn backtrack(&mut self) -> Option<(usize, usize)> {
        loop {
            match self.stack.pop()? {
                Undo::Resume { op, at } => return Some((op, at)),
                Undo::Restore { register, value } => self.registers[register] = value,
            }
        }
    }

    fn set(&mut self, register: usize, value: usize) {
        let value = std::mem::replace(&mut self.registers[register], value);
        if !self.stack.is_empty() {
            self.stack.push(Undo::Restore { register, value });
        }
    }

    /// The next op and token, or none if this way fails.
    fn execute(&mut self, index: usize, at: usize, attempt: Attempt) -> Option<(usize, usize)> {
        let pattern = self.pattern;
        match &pattern.program.ops[index] {
            Op::Jump(to) => return Some((*to, at)),
            Op::Fork(first, second) => {
                self.first_try(index, at, attempt.fit)?;
                self.stack.push(Undo::Resume { op: *second, at });
                return Some((*first, at));
            }
            Op::Boundary(item) => self.boundary(index, *item, at, attempt)?,
            Op::Open(slot) => self.set(4 * slot, at),
            Op::Close(slot) => self.set(4 * slot + 1, at),
            Op::Mark(slot) => self.set(4 * slot + 2, at),
            Op::Filter(slot, filter) => {
                let judged = self.passage.bytes_of(self.registers[4 * slot + 2]..at);
                self.budget = self.budget.saturating_sub(judged.len() / 16);
                filter.name.is_match(judged).then(|| self.set(4 * slot + 3, at))?;
            }
            Op::NewLine => self.set(self.registers.len() - 1, at),
            Op::NoMore { takes_comma } => self.balanced(at, *takes_comma).is_none().then_some(())?,
            taking => {
                return Some((
                    index + 1,
                    self.take(taking, at).filter(|end| *end <= self.range.end)?,
                ));
            }
        }
        Some((index + 1, at))
    }

    fn boundary(&mut self, index: usize, item: usize, at: usize, attempt: Attempt) -> Option<()> {
        let pattern = self.pattern;
        let is_astray = attempt.pin.is_some_and(|pin| pin.0 == item && pin.1 != at);
        (item < pattern.items.len() && !is_astray)
            .then(|| self.set(4 * pattern.holes.len() + item, at))?;
        let is_past_first_word = || pattern.words().next().is_some_and(|(first, _)| first < item);
        if attempt.fit == Fit::Loose
            && wildcard::spans_tokens(self.passage.bytes(at))
            && is_past_first_word()
        {
            self.first_try(index, at, attempt.fit)?;
            self.stack.push(Undo::Resume { op: pattern.program.boundaries[item + 1], at });
            self.stack.push(Undo::Resume { op: index, at: at + 1 });
        }
        Some(())
    }

    fn first_try(&mut self, op: usize, at: usize, fit: Fit) -> Option<()> {
        let program = &self.pattern.program;
        // Whether a statement's first token can be taken depends on the way there.
        if !program.is_memoizable
            || self.passage.get(at).is_some_and(|token| token.starts_statement)
        {
            return Some(());
        }
        let bit = ((at - self.range.start) * program.ops.len() + op) * 3 + fit as usize;
        if self.tried.len() <= bit / 64 {
            self.tried.resize(bit / 64 + 1, 0);
        }
        (self.tried[bit / 64] & 1 << (bit % 64) == 0).then(|| {
            self.tried[bit / 64] |= 1 << (bit % 64);
            self.tried_now.push(bit);
        })
    }

    fn can_take(&self, at: usize) -> bool {
        let crosses = self.passage.get(at).is_some_and(|token| token.starts_statement)
            && self.passage.dialect == Dialect::Ir
            && self.registers.last() != Some(&at);
        at < self.range.end && !crosses
    }

    fn take(&mut self, op: &Op, at: usize) -> Option<usize> {
        let (tokens, is_ir) = (self.passage, self.passage.dialect == Dialect::Ir);
        let kind = tokens.kind(at).filter(|_| self.can_take(at));
        let fits = match (op, kind) {
            (Op::SameAs(slot), _) => return self.same_as(*slot, at),
            (_, None) => false,
            (Op::Literal(bytes), _) => {
                tokens.bytes(at) == bytes
                    || (tokens.is_check() && tokens.bytes(at) == as_checked(bytes))
            }
            (Op::Balanced { takes_comma }, _) => return self.balanced(at, *takes_comma),
            (Op::BaseType, _) if is_ir => return tokens.after_base_type(at),
            (Op::BaseType, _) => return cpp::after_type_name(tokens, at),
            (Op::TypeSuffix, _) if is_ir => return tokens.after_type_suffix(at),
            (Op::TypeSuffix, _) => tokens.is_any(at, &["*", "&", "&&", "const"]),
            (Op::One(Atom::Value), _) => return tokens.after_value(at),
            (Op::One(Atom::Attribute), _) => return tokens.after_attribute(at),
            (Op::One(Atom::Token), _) | (_, Some(Kind::Wild)) => true,
            (Op::One(Atom::Int), Some(Kind::Number)) => !tokens.bytes(at).contains(&b'.'),
            (Op::One(Atom::Global), Some(kind)) => {
                kind == if is_ir { Kind::Global } else { Kind::Word }
            }
            (Op::One(Atom::Local), Some(kind)) => {
                kind == if tokens.dialect == Dialect::Cpp { Kind::Word } else { Kind::Local }
            }
            _ => false,
        };
        fits.then_some(at + 1)
    }

    fn balanced(&self, at: usize, takes_comma: bool) -> Option<usize> {
        let tokens = self.passage;
        let token = tokens.get(at).filter(|_| self.can_take(at))?;
        let ends_statement = tokens.dialect != Dialect::Ir
            && (tokens.is(at, ";") || (token.starts_statement && tokens.is(at - 1, "}")));
        let stops =
            ends_statement || token.kind == Kind::Close || (!takes_comma && tokens.is(at, ","));
        // A bracket that nothing closes, such as that of a function's body, is a token like any other.
        let end = if tokens.partner(at).is_some() || tokens.is_check() {
            tokens.step(at)
        } else {
            at + 1
        };
        (!stops && end <= self.range.end).then_some(end)
    }

    /// A use of a FileCheck variable is the same as its definition.
    fn same_as(&mut self, slot: usize, at: usize) -> Option<usize> {
        let earlier = self.registers[4 * slot]..self.registers[4 * slot + 1];
        let length = Some(earlier.len()).filter(|_| earlier.end != UNSET)?;
        self.budget = self.budget.saturating_sub(length);
        let spelling = |index| wildcard::as_uses(self.passage.bytes(index));
        let is_same = earlier
            .zip(at..)
            .all(|(earlier, here)| self.can_take(here) && spelling(earlier) == spelling(here));
        is_same.then_some(at + length)
    }

    fn accept(&mut self, attempt: Attempt, end_item: usize, end: usize) -> Match {
        // What led to a match has not failed, and a later search may need it.
        for bit in self.tried_now.drain(..) {
            self.tried[bit / 64] &= !(1 << (bit % 64));
        }
        let (pattern, registers) = (self.pattern, &self.registers);
        let boundary = |item: usize| {
            if item == end_item { end } else { registers[4 * pattern.holes.len() + item] }
        };
        let item = |item| {
            (attempt.first_item..end_item)
                .contains(&item)
                .then(|| boundary(item)..boundary(item + 1))
        };
        let is_whole = attempt.first_item == 0 && end_item == pattern.items.len();
        let nothing = Some(Span::at(self.passage.span(attempt.start).start)).filter(|_| is_whole);
        let hole = |slot: usize| match registers[4 * slot + 1] {
            UNSET => nothing,
            close => Some(self.passage.span_of(registers[4 * slot]..close)),
        };
        let mut found = Match {
            tokens: attempt.start..end,
            items: (0..pattern.items.len()).map(item).collect(),
            holes: (0..pattern.holes.len()).map(hole).collect(),
        };
        for op in &pattern.program.ops {
            if let Op::Filter(slot, filter) = op
                && registers[4 * slot + 3] != UNSET
            {
                let judged = self.passage.span_of(registers[4 * slot + 2]..registers[4 * slot + 3]);
                filter.fill_groups(self.passage.text, judged, &mut found.holes);
            }
        }
        found
    }
}

impl Filter {
    fn fill_groups(&self, text: &[u8], judged: Span, holes: &mut [Option<Span>]) {
        let regex =
            self.name.regex().filter(|_| !self.groups.is_empty()).and_then(LazyRegex::compiled);
        let Some(captures) = regex.and_then(|regex| regex.captures(&text[judged])) else { return };
        for &(number, slot) in &self.groups {
            let range = captures.get(number).map_or(0..0, |group| group.range());
            holes[slot] = Some(Span::new(judged.start + range.start, judged.start + range.end));
        }
    }
}
