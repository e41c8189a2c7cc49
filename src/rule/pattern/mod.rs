//! Token patterns with holes.

mod chunks;
mod context;
mod glued;
mod matcher;
mod memo;
mod name;
mod parse;
mod program;
mod regexes;
mod table;
mod taking;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub(super) use chunks::{Chunk, template_chunks};
pub(super) use context::{Context, Holes};
pub(super) use matcher::{Attempt, Fit, Match, Matcher, NOWHERE};
pub(super) use memo::Memo;
pub(super) use name::Name;
pub(super) use regexes::{LazyRegex, regex};
use table::Keys;
pub(super) use table::Table;

use super::error::Fault;
use crate::syntax::{HoleKind, Kind, Needles, Passage};

#[derive(Debug)]
pub(super) struct Pattern {
    pub items: Vec<Item>,
    /// The name of each slot: holes, and named groups of their regexes. Empty for a hole without
    /// one.
    pub holes: Vec<String>,
    /// The slots that hold part of a token.
    pub parts: Vec<usize>,
    program: program::Program,
    needles: OnceLock<Needles>,
    openings: OnceLock<Needles>,
    /// Like `openings`, for the second token.
    seconds: OnceLock<Needles>,
}

#[derive(Debug)]
pub(super) struct Item {
    pub node: Node,
    /// A blank stands before the item.
    pub is_spaced: bool,
    /// A line end stands before the item, so it may start another statement.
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
    /// How often the hole repeats: from `start` to `end` times, both included.
    repeat: Range<usize>,
}

#[derive(Clone, Debug)]
struct Filter {
    name: Name,
    /// The number and the slot of each named group.
    groups: Vec<(usize, usize)>,
    /// The groups that must hold a key of a table, by their numbers.
    tables: Vec<(usize, Arc<Table>)>,
}

#[derive(Debug)]
enum Shape {
    One(HoleKind),
    Keys(Arc<Keys>),
    Any,
    Argument,
    Alternatives(Vec<Vec<Item>>),
    /// Matches what an earlier hole holds.
    SameAs(usize),
    /// In a condition, matches what this slot of the rewrite holds.
    Known(usize),
}

impl Pattern {
    pub fn parse(source: &str, context: &Context, known: &Holes) -> Result<Self, Fault> {
        let (items, holes, parts) = parse::items(source, context, known)?;
        if items.iter().all(Item::can_be_empty) {
            return Err(Fault::at(
                0,
                "the pattern can match nothing at all; give it a token that must be there",
            ));
        }
        let program = program::compile(&items, context.dialect, |slot| !holes[slot].is_empty())?;
        Ok(Self {
            needles: OnceLock::new(),
            openings: OnceLock::new(),
            seconds: OnceLock::new(),
            items,
            holes,
            parts,
            program,
        })
    }

    /// Every match holds one of these.
    pub fn needles(&self) -> &Needles {
        self.needles.get_or_init(|| required_literals(&self.items))
    }

    /// A quick test for the pattern's literals. It saves trying a pattern that can start anywhere,
    /// such as `${t:type}*`, at every token.
    pub fn may_be_in(&self, passage: &Passage) -> bool {
        !self.openings().literals().is_empty()
            || self.needles().find(passage.text, passage.span_of(passage.all())).is_some()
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

    /// Can searches from different starts share a memo? Not if a hole of varying length has a
    /// regex, since its result depends on where the hole began.
    pub fn can_share_memo(&self) -> bool {
        let ops = &self.program.ops;
        let is_short = |at: usize| matches!(ops.get(at + 2), Some(program::Op::Filter(..)));
        (0..ops.len()).all(|at| !matches!(ops[at], program::Op::Mark(_)) || is_short(at))
    }

    /// The slots of the rewrite that the pattern refers to with `${=name}`.
    pub fn known_slots(&self) -> impl Iterator<Item = usize> {
        self.program.ops.iter().filter_map(|op| match op {
            program::Op::Known(slot) => Some(*slot),
            _ => None,
        })
    }

    /// The [`Self::known_slots`] that are not optional.
    pub fn required_known_slots(&self) -> impl Iterator<Item = usize> {
        self.items.iter().filter_map(|item| match &item.node {
            Node::Hole(Hole { shape: Shape::Known(slot), repeat, .. }) if repeat.start > 0 => {
                Some(*slot)
            }
            _ => None,
        })
    }

    /// The tokens at which a match may start, nearest first, if its item `item` is to start at
    /// token `at`. If `item` is the number of items, the match is to end there.
    pub fn starts_for(
        &self,
        passage: &Passage,
        item: usize,
        at: usize,
    ) -> impl Iterator<Item = usize> {
        /// How many tokens or pairs of brackets back a pattern with holes is looked for.
        const LOOK_BEHIND: usize = 64;
        let is_fixed = self.items[..item].iter().all(|item| matches!(item.node, Node::Literal(..)));
        let back = move |&index: &usize| {
            let previous = index.checked_sub(1)?;
            Some(
                passage
                    .partner(previous)
                    .filter(|open| *open < previous && !is_fixed)
                    .unwrap_or(previous),
            )
        };
        let starts = std::iter::successors(Some(at), back)
            .take(1 + if is_fixed { item } else { LOOK_BEHIND });
        starts.filter(move |&start| self.may_start_at(passage, start))
    }

    /// Rules out most tokens as the start of a match, without setting up a matcher.
    #[inline]
    pub fn may_start_at(&self, passage: &Passage, index: usize) -> bool {
        let openings = self.openings();
        passage.get(index).is_none_or(|token| openings.first_bytes().has(token.first))
            && openings.may_start(passage.glued_bytes(index))
    }

    /// False if the token after `start` already differs from the pattern, as the `4` of `<4 x` does
    /// from the pattern `<i32`.
    #[inline]
    pub fn may_go_on_after(&self, passage: &Passage, start: usize) -> bool {
        let seconds = self.seconds.get_or_init(|| match &self.items[..] {
            [Item { node: Node::Literal(..), .. }, rest @ ..] => {
                Needles::new(openings(rest).unwrap_or_default())
            }
            _ => Needles::default(),
        });
        passage.get(start + 1).is_none_or(|token| token.starts_directive)
            || seconds.may_start(passage.glued_bytes(start + 1))
    }

    /// The first token of every match starts with one of these.
    #[inline]
    pub fn openings(&self) -> &Needles {
        self.openings.get_or_init(|| Needles::new(openings(&self.items).unwrap_or_default()))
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
    pub fn says_little(&self) -> bool {
        match &self.node {
            Node::Literal(kind, bytes) => {
                matches!(kind, Kind::Open | Kind::Close) || bytes == b"," || bytes == b"="
            }
            Node::Hole(hole) => {
                let is_broad = !matches!(
                    hole.shape,
                    Shape::One(HoleKind::Int)
                        | Shape::Alternatives(_)
                        | Shape::Keys(_)
                        | Shape::SameAs(_)
                        | Shape::Known(_)
                );
                self.can_be_empty() || (is_broad && hole.filter.is_none())
            }
        }
    }

    /// Is the item a hole of the kind `any`?
    pub fn takes_any(&self) -> bool {
        matches!(&self.node, Node::Hole(Hole { shape: Shape::Any, .. }))
    }

    /// Does the item take a varying number of operands or attributes?
    pub fn stretches(&self) -> bool {
        self.takes_any() || matches!(&self.node, Node::Hole(hole) if hole.repeat.end > 1)
    }

    /// Can the item hold text that the pattern does not spell out, and so contain further matches?
    pub fn is_open(&self) -> bool {
        matches!(&self.node, Node::Hole(hole) if match &hole.shape {
                    Shape::Alternatives(alternatives) => alternatives.iter().flatten().any(Item::is_open),
                    Shape::One(HoleKind::Token) => hole.filter.is_none(),
        Shape::Keys(_) => false,
                    _ => true,
                })
    }
}

impl Filter {
    fn needles(&self) -> Needles {
        let keys = self.tables.iter().map(|(_, table)| {
            table::needles_for(table.keys.iter().map(String::as_bytes).collect())
        });
        let openings = Needles::union([self.name.openings()]);
        let within =
            self.name.regex().filter(|_| openings.literals().iter().all(|one| one.len() < 3));
        Needles::rarest([openings].into_iter().chain(within.map(LazyRegex::needles)).chain(keys))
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

/// Strips the `@` from an intrinsic's name, since CHECK lines often leave it out.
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
        Node::Hole(Hole { shape: Shape::One(HoleKind::Token), filter, .. }) => {
            Some(filter.as_ref()?.name.openings().literals().to_vec()).filter(|all| !all.is_empty())
        }
        Node::Hole(Hole { shape: Shape::Keys(keys), .. }) => {
            Some(keys.openings.literals().to_vec()).filter(|all| !all.is_empty())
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
        Node::Hole(Hole { shape: Shape::Keys(keys), .. }) => Needles::union([&keys.needles]),
        Node::Hole(hole) => hole.filter.as_ref().map(Filter::needles).unwrap_or_default(),
    }))
}
