//! Runs a pattern over tokens. It backtracks, but never retries a state that has failed, so a
//! search takes time in proportion to tokens times ops. A budget stops the patterns for which that
//! does not hold.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::program::Op;
use super::{Filter, LazyRegex, Memo, Pattern};
use crate::edit::Span;
use crate::syntax::{Passage, wildcard};

pub(super) const UNSET: usize = usize::MAX;
/// The span of a hole in a branch that the match did not take. It holds nothing, and has no place.
pub(in crate::rule) const NOWHERE: Span = Span::new(0, 0);
const BASE_BUDGET: usize = 1 << 22;
const USUAL_UNDOS: usize = 16;
const BUDGET_PER_TOKEN_AND_OP: usize = 16;

/// How much of the pattern the text has to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::rule) enum Fit {
    Whole,
    /// A CHECK line may stop early, if only brackets, commas and broad holes are left to match.
    Fragment,
    /// A regex such as `{{.*}}` may also stand for several items.
    Loose,
    /// A CHECK line may stop anywhere, and a regex such as `{{.*}}` counts as stopping.
    Start,
}

const FITS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(in crate::rule) struct Attempt {
    pub start: usize,
    pub fit: Fit,
    /// The index of the first item to match. Earlier items are left out.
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
    /// A match with only its range of tokens, and nothing in its items or holes.
    pub fn somewhere(pattern: &Pattern, tokens: Range<usize>) -> Self {
        Self { tokens, items: SmallVec::new(), holes: smallvec![None; pattern.holes.len()] }
    }
}

enum Undo {
    Resume {
        op: usize,
        at: usize,
    },
    Restore {
        register: usize,
        value: usize,
    },
    /// Popped once both branches of this fork have failed.
    Leave {
        op: usize,
        at: usize,
    },
}

pub(in crate::rule) struct Matcher<'m> {
    pattern: &'m Pattern,
    pub(super) passage: &'m Passage<'m>,
    pub(super) range: Range<usize>,
    /// What `${=name}` stands for, by the slots of the rewrite.
    pub known: &'m [Option<&'m [u8]>],
    /// The caller only wants to know whether there is a match, so the `Match` need not be accurate.
    pub only_asks: bool,
    pub memo: Memo,
    /// The last item that any attempt has got to, and the token there.
    pub furthest: (usize, usize),
    /// Some attempt failed at the end of a directive's pattern.
    pub met_end: bool,
    /// Token indices: four for each slot (`Open`, `Close`, `Mark`, `Filter`), one for each
    /// boundary, and last the token that may start a statement.
    pub(super) registers: SmallVec<[usize; 12]>,
    stack: Vec<Undo>,
    /// How many more steps the matcher may take.
    pub budget: usize,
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
            known: &[],
            only_asks: false,
            memo: Memo::default(),
            furthest: (0, 0),
            met_end: false,
            budget,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.budget == 0
    }

    pub fn run(&mut self, attempt: Attempt) -> Option<Match> {
        self.registers.fill(UNSET);
        self.stack.clear();
        let new_line = self.registers.len() - 1;
        self.registers[new_line] = attempt.start;
        let mut state = (self.pattern.program.boundaries[attempt.first_item], attempt.start);
        loop {
            self.budget = self.budget.checked_sub(1)?;
            if let Some(end_item) = self.end_item(state.0, state.1, attempt) {
                return Some(self.accept(attempt, end_item, state.1));
            }
            state = match self.execute(state.0, state.1, attempt) {
                Some(next) => next,
                None => {
                    self.met_end |=
                        self.passage.get(state.1).is_none_or(|token| token.starts_directive);
                    self.backtrack()?
                }
            };
        }
    }

    /// If the match can end before op `index` and token `at`, the first item that is not matched.
    #[inline]
    fn end_item(&self, index: usize, at: usize, attempt: Attempt) -> Option<usize> {
        let program = &self.pattern.program;
        match program.ops[index] {
            Op::Boundary(item) if self.ends_at(item, at, attempt) => Some(item),
            Op::Fork(..) if self.only_asks && self.known_exit(index, at, attempt.fit).is_some() => {
                Some(0)
            }
            _ if attempt.fit == Fit::Start && at > attempt.start => {
                let stops = self.passage.breaks_off_at(at)
                    || wildcard::spans_tokens(self.passage.bytes(at));
                stops.then(|| program.boundaries.partition_point(|boundary| *boundary < index))
            }
            _ => None,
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
                Undo::Leave { .. } => {}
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
                let exit = self.known_exit(index, at, attempt.fit);
                let at = exit.filter(|_| pattern.program.has_plain_loops).unwrap_or(at);
                self.stack.reserve(USUAL_UNDOS);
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
                filter.accepts(judged).then(|| self.set(4 * slot + 3, at))?;
            }
            Op::NewLine => self.set(self.registers.len() - 1, at),
            Op::NoMore { takes_comma } => (self.balanced(at, *takes_comma).is_none()
                || self.passage.shows_comment_at(at))
            .then_some(())?,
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
        self.furthest = self.furthest.max((item, at));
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
        // Whether a statement's first token can be taken depends on the path to it, so such a state
        // is not memoized.
        if !program.is_memoizable
            || self.passage.get(at).is_some_and(|token| token.starts_statement)
        {
            return Some(());
        }
        let bit = self.bit(op, at, fit);
        (!self.memo.tried.has(bit)).then(|| {
            self.memo.tried.set(bit, true);
            self.stack.push(Undo::Leave { op, at });
        })
    }

    /// If an earlier match came through this state, the token at which it last passed the fork
    /// `op`.
    #[inline]
    fn known_exit(&self, op: usize, at: usize, fit: Fit) -> Option<usize> {
        self.memo.is_shared.then(|| self.memo.good.get(&self.bit(op, at, fit)).copied())?
    }

    fn bit(&self, op: usize, at: usize, fit: Fit) -> usize {
        ((at - self.range.start) * self.pattern.program.ops.len() + op) * FITS + fit as usize
    }

    fn accept(&mut self, attempt: Attempt, end_item: usize, end: usize) -> Match {
        // The states on the path to a match have not failed, so a later search must be able to try
        // them.
        let mut exits = BTreeMap::new();
        while let Some(undo) = self.stack.pop() {
            if let Undo::Leave { op, at } = undo {
                let bit = self.bit(op, at, attempt.fit);
                self.memo.tried.set(bit, false);
                if self.memo.is_shared {
                    self.memo.good.insert(bit, *exits.entry(op).or_insert(at));
                }
            }
        }
        if self.only_asks {
            return Match::somewhere(self.pattern, attempt.start..end);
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
        let nothing = Some(NOWHERE).filter(|_| is_whole && attempt.fit != Fit::Start);
        let hole = |slot: usize| match registers[4 * slot + 1] {
            UNSET => nothing,
            close => Some(self.passage.span_of(registers[4 * slot]..close)),
        };
        let mut found = Match::somewhere(pattern, attempt.start..end);
        (0..pattern.items.len()).for_each(|index| found.items.push(item(index)));
        found.holes.iter_mut().enumerate().for_each(|(slot, span)| *span = hole(slot));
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
    fn accepts(&self, text: &[u8]) -> bool {
        let group = |number| self.name.regex()?.compiled()?.captures(text)?.get(number);
        self.name.is_match(text)
            && self.tables.iter().all(|(number, table)| {
                group(*number).is_some_and(|key| table.get(key.as_bytes()).is_some())
            })
    }

    fn fill_groups(&self, text: &[u8], judged: Span, holes: &mut [Option<Span>]) {
        let regex =
            self.name.regex().filter(|_| !self.groups.is_empty()).and_then(LazyRegex::compiled);
        let Some(captures) = regex.and_then(|regex| regex.captures(&text[judged])) else { return };
        for &(number, slot) in &self.groups {
            let span = |group: regex::bytes::Match| {
                Span::new(judged.start + group.start(), judged.start + group.end())
            };
            holes[slot] = Some(captures.get(number).map_or(NOWHERE, span));
        }
    }
}
