//! Token patterns with holes.

mod matcher;
mod name;
mod parse;
mod program;
mod regexes;
mod table;

use std::ops::Range;

pub(super) use matcher::{Attempt, Fit, Match, Matcher};
pub(super) use name::Name;
pub(super) use parse::{Chunk, chunks, slot_of};
pub(super) use regexes::{LazyRegex, regex};
pub(super) use table::{Table, Tables};

use super::error::Fault;
use crate::syntax::{Dialect, Kind, Needles, Passage, Tokens};

#[derive(Debug)]
pub(super) struct Pattern {
    pub items: Vec<Item>,
    /// The name of each slot: holes, and named groups of their regexes. Empty for a hole without one.
    pub holes: Vec<String>,
    program: program::Program,
    /// The first token of every match starts with one of these.
    openings: Needles,
}

#[derive(Debug)]
pub(super) struct Item {
    pub node: Node,
    /// A blank stands before it.
    pub is_spaced: bool,
    /// A line end stands before it, so it may start another statement.
    starts_line: bool,
}

#[derive(Debug)]
pub(super) enum Node {
    Literal(Kind, Vec<u8>),
    Hole(Hole),
}

#[derive(Debug)]
pub(super) struct Hole {
    pub slot: usize,
    shape: Shape,
    filter: Option<Filter>,
    /// At least the start, and at most the end.
    repeat: Range<usize>,
}

#[derive(Clone, Debug)]
struct Filter {
    name: Name,
    /// The number and the slot of each named group.
    groups: Vec<(usize, usize)>,
}

#[derive(Debug)]
enum Shape {
    One(Atom),
    Type,
    Any,
    Argument,
    Alternatives(Vec<Vec<Item>>),
    /// What an earlier hole holds.
    SameAs(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Atom {
    Token,
    Value,
    Global,
    Local,
    Int,
    Attribute,
}

impl Pattern {
    pub fn parse(source: &str, dialect: Dialect, tables: &Tables) -> Result<Self, Fault> {
        let (items, holes) = parse::items(source, dialect, tables)?;
        if items.iter().all(Item::can_be_empty) {
            return Err(Fault::at(
                0,
                "the pattern can match nothing at all; give it a token that must be there",
            ));
        }
        let program = program::compile(&items, dialect)?;
        Ok(Self {
            openings: Needles::new(openings(&items).unwrap_or_default()),
            items,
            holes,
            program,
        })
    }

    /// Every match holds one of these.
    pub fn needles(&self) -> Needles {
        required_literals(&self.items)
    }

    pub fn spans_statements(&self) -> bool {
        self.items.iter().skip(1).any(|item| item.starts_line)
    }

    /// The words that every match spells out.
    pub fn words(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.items.iter().enumerate().filter_map(|(index, item)| Some((index, item.word()?)))
    }

    /// How many leading items a CHECK pattern may leave out.
    pub fn optional_head(&self) -> usize {
        let is_optional =
            |item: &&Item| item.says_little() && !matches!(item.node, Node::Literal(Kind::Open, _));
        if self.words().next().is_some() {
            self.items.iter().take_while(is_optional).count()
        } else {
            0
        }
    }

    /// The index of the last bracket that the pattern opens and does not close.
    pub fn last_open_bracket(&self) -> Option<usize> {
        let mut open = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            match item.node {
                Node::Literal(Kind::Open, _) => open.push(index),
                Node::Literal(Kind::Close, _) => drop(open.pop()),
                _ => {}
            }
        }
        open.pop()
    }

    /// Is there a match within `range`?
    pub fn is_in(&self, passage: &Passage, range: Range<usize>) -> bool {
        let mut matcher = Matcher::new(self, passage, range.clone());
        range.into_iter().any(|start| matcher.run(Attempt::whole(start)).is_some())
    }

    /// Is there a match whose item `item`, or whose end for one past the last, lies at token `at`?
    pub fn is_pinned(&self, passage: &Passage, item: usize, at: usize) -> bool {
        /// How many tokens or pairs of brackets back a pattern with holes is looked for.
        const LOOK_BEHIND: usize = 64;
        let is_fixed = self.items[..item].iter().all(|item| matches!(item.node, Node::Literal(..)));
        let back = |&index: &usize| {
            let previous = index.checked_sub(1)?;
            Some(
                passage
                    .partner(previous)
                    .filter(|open| *open < previous && !is_fixed)
                    .unwrap_or(previous),
            )
        };
        let starts = || {
            std::iter::successors(Some(at), back)
                .take(1 + if is_fixed { item } else { LOOK_BEHIND })
        };
        let end = if item == self.items.len() { at } else { passage.len() };
        let mut matcher = None;
        starts().filter(|&start| self.may_start_at(passage, start)).any(|start| {
            let matcher = matcher.get_or_insert_with(|| {
                Matcher::new(self, passage, starts().last().unwrap_or(at)..end)
            });
            matcher.run(Attempt { pin: Some((item, at)), ..Attempt::whole(start) }).is_some()
        })
    }

    /// Tells most tokens at which no match starts, without setting up a matcher.
    #[inline]
    pub fn may_start_at(&self, tokens: &Tokens, index: usize) -> bool {
        self.openings.may_start(tokens.bytes(index))
    }
}

impl Item {
    fn word(&self) -> Option<&[u8]> {
        match &self.node {
            Node::Literal(Kind::Open | Kind::Close | Kind::Punctuation, _) | Node::Hole(_) => None,
            Node::Literal(_, bytes) => Some(bytes),
        }
    }

    fn can_be_empty(&self) -> bool {
        matches!(&self.node, Node::Hole(hole) if hole.repeat.start == 0 || hole.shape.can_be_empty())
    }

    /// Would nearly any text that fits the rest of the pattern fit this item too?
    fn says_little(&self) -> bool {
        match &self.node {
            Node::Literal(kind, bytes) => {
                matches!(kind, Kind::Open | Kind::Close) || bytes == b"," || bytes == b"="
            }
            Node::Hole(hole) => {
                let is_broad = !matches!(
                    hole.shape,
                    Shape::One(Atom::Int) | Shape::Alternatives(_) | Shape::SameAs(_)
                );
                self.can_be_empty() || (is_broad && hole.filter.is_none())
            }
        }
    }

    /// Can it hold text that the pattern does not spell, in which there may be more matches?
    pub fn is_open(&self) -> bool {
        matches!(&self.node, Node::Hole(hole) if match &hole.shape {
            Shape::Alternatives(alternatives) => alternatives.iter().flatten().any(Item::is_open),
            Shape::One(Atom::Token) => hole.filter.is_none(),
            _ => true,
        })
    }
}

impl Shape {
    fn can_be_empty(&self) -> bool {
        match self {
            Self::Any => true,
            Self::Alternatives(alternatives) => {
                alternatives.iter().any(|items| items.iter().all(Item::can_be_empty))
            }
            _ => false,
        }
    }
}

/// CHECK lines often name an intrinsic without its `@`.
pub(super) fn as_checked(literal: &[u8]) -> &[u8] {
    if literal.starts_with(b"@llvm.") { &literal[1..] } else { literal }
}

fn openings(items: &[Item]) -> Option<Vec<Vec<u8>>> {
    let first = items.first().filter(|first| !first.can_be_empty())?;
    match &first.node {
        Node::Literal(_, bytes) => Some(vec![bytes.clone(), as_checked(bytes).to_vec()]),
        Node::Hole(Hole { shape: Shape::Alternatives(alternatives), .. }) => alternatives
            .iter()
            .map(|items| openings(items))
            .collect::<Option<Vec<_>>>()
            .map(|sets| sets.concat()),
        Node::Hole(Hole { shape: Shape::One(Atom::Token), filter, .. }) => {
            Some(filter.as_ref()?.name.openings().literals().to_vec()).filter(|all| !all.is_empty())
        }
        Node::Hole(_) => None,
    }
}

fn required_literals(items: &[Item]) -> Needles {
    Needles::rarest(items.iter().map(|item| match &item.node {
        Node::Literal(_, bytes) => Needles::new([as_checked(bytes)]),
        Node::Hole(hole) if hole.repeat.start == 0 => Needles::default(),
        Node::Hole(Hole { shape: Shape::Alternatives(alternatives), .. }) => Needles::union(
            &alternatives.iter().map(|items| required_literals(items)).collect::<Vec<_>>(),
        ),
        Node::Hole(hole) => Needles::union(hole.filter.iter().map(|filter| filter.name.openings())),
    }))
}
