//! Reads the text of a pattern: tokens, and holes written `${name:kind/regex/*}`.

use std::ops::Range;

use super::chunks::{group_end, pattern_chunks, regex_end};
use super::{Chunk, Context, Filter, Hole, Holes, Item, LazyRegex, Node, Shape, glued};
use crate::edit::Span;
use crate::rule::error::Fault;
use crate::syntax::{HoleKind, Kind, lex_pattern};

const KINDS: &str = "type, value, global, local, int, attribute, any, argument";
/// How often a pattern may expand named patterns, which can use each other even in a cycle.
const MAX_EXPANSIONS: usize = 200;

/// The items, the name of each slot, and the slots that hold part of a token.
type Parsed = (Vec<Item>, Vec<String>, Vec<usize>);

/// `known` has the holes that `${=name}` can refer to.
pub(super) fn items(source: &str, context: &Context, known: &Holes) -> Result<Parsed, Fault> {
    let mut parser =
        Parser { source, context, known, holes: Vec::new(), groups: Vec::new(), expansions: 0 };
    Ok((parser.sequence(0..source.len(), false)?, parser.holes, parser.groups))
}

pub(super) enum Unit {
    Token(Kind),
    /// Holds the range between `${` and `}`.
    Hole(Range<usize>),
    /// `${$}`.
    Dollar,
}

pub(super) struct Parser<'p> {
    pub source: &'p str,
    pub context: &'p Context,
    known: &'p Holes,
    pub holes: Vec<String>,
    /// The slots that hold part of a token.
    groups: Vec<usize>,
    expansions: usize,
}

impl<'p> Parser<'p> {
    fn sequence(&mut self, range: Range<usize>, is_in_group: bool) -> Result<Vec<Item>, Fault> {
        let (source, mut items, mut end) = (self.source, Vec::new(), range.start);
        let units = self.units(range, is_in_group)?;
        for run in glued::runs(source, &units, self.context.dialect) {
            let node = match run {
                [(span, Unit::Token(kind))] => {
                    Node::Literal(*kind, source.as_bytes()[*span].to_vec())
                }
                [(_, Unit::Dollar)] => Node::Literal(Kind::Punctuation, b"$".to_vec()),
                [(_, Unit::Hole(inside))] => Node::Hole(self.hole(inside.clone())?),
                _ => Node::Hole(self.glued(run)?),
            };
            let gap = &source[end..run[0].0.start];
            let (is_spaced, starts_line) = (gap.contains(char::is_whitespace), gap.contains('\n'));
            items.push(Item { node, is_spaced, starts_line });
            end = run[run.len() - 1].0.end;
        }
        Ok(items)
    }

    fn units(&self, range: Range<usize>, is_in_group: bool) -> Result<Vec<(Span, Unit)>, Fault> {
        let (source, mut units) = (self.source.as_bytes(), Vec::new());
        for chunk in pattern_chunks(self.source, range)? {
            let text = match chunk {
                Chunk::Text(text) => Span::new(text.start, text.end),
                Chunk::Hole(inside) => {
                    let span = Span::new(inside.start - 2, inside.end + 1);
                    let is_dollar = source[inside.clone()] == *b"$";
                    units.push((span, if is_dollar { Unit::Dollar } else { Unit::Hole(inside) }));
                    continue;
                }
            };
            for (kind, span) in lex_pattern(source, text, self.context.dialect) {
                let bytes = &source[span];
                if kind == Kind::String && !bytes[1..].ends_with(b"\"") && bytes.contains(&b'"') {
                    let advice = "a string is one token; match it whole, as in `${s:/\"a.*\"/}`";
                    return Err(Fault::at(span.start, advice));
                } else if !(is_in_group && bytes == b"\\") {
                    units.push((span, Unit::Token(kind)));
                }
            }
        }
        Ok(units)
    }

    pub fn new_slot(&mut self, name: &str) -> usize {
        self.holes.push(if name == "_" { String::new() } else { name.to_owned() });
        self.holes.len() - 1
    }

    fn hole(&mut self, inside: Range<usize>) -> Result<Hole, Fault> {
        let source = self.source;
        if let Some(name) = source[inside.clone()].strip_prefix('=') {
            let shape = Shape::Known(self.known.slot(name, inside.start + 1)?);
            return Ok(Hole { slot: self.new_slot(""), shape, filter: None, repeat: 1..1 });
        }
        let word_end = |from: usize| {
            let word =
                source[from..inside.end].find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            word.map_or(inside.end, |length| from + length)
        };
        let name = &source[inside.start..word_end(inside.start)];
        let mut at = inside.start + name.len();
        let (mut shape, mut filter) = (Shape::One(HoleKind::Token), None);
        let earlier = self.holes.iter().position(|hole| hole == name && !name.is_empty());
        let slot = self.new_slot(if earlier.is_some() { "" } else { name });

        if source[at..].starts_with(':') {
            at += 1;
            if source[at..].starts_with('(') {
                (shape, at) = self.alternatives(at + 1)?;
            } else if !source[at..].starts_with('/') {
                shape = self.kind(&source[at..word_end(at)], at)?;
                at = word_end(at);
            }
            if source[at..].starts_with('/') {
                let end = regex_end(source.as_bytes(), at + 1).unwrap_or(inside.end);
                filter =
                    Some(self.filter(&source[at + 1..end]).map_err(|fault| fault.after(at + 1))?);
                at = end + 1;
            }
        }
        let repeat = repeat(&source[at.min(inside.end)..inside.end]).ok_or_else(|| {
            Fault::at(at, "expected `:kind`, `:/regex/` or `:(a | b)`, and then `?`, `*`, `+`, `{N}` or the closing `}`")
        })?;
        let misuse = match earlier {
            Some(earlier) if self.groups.contains(&earlier) => {
                "this hole holds part of a token, so no whole token can repeat it"
            }
            Some(earlier) => {
                return Ok(Hole { slot, shape: Shape::SameAs(earlier), filter, repeat });
            }
            None if repeat.end == usize::MAX && shape.can_be_empty() => {
                "what is repeated can be empty, so this could backtrack without bound"
            }
            None => return Ok(Hole { slot, shape, filter, repeat }),
        };
        Err(Fault::at(inside.start, misuse))
    }

    fn kind(&mut self, name: &str, offset: usize) -> Result<Shape, Fault> {
        let context = self.context;
        Ok(match name {
            "type" => Shape::One(HoleKind::Type),
            "value" if !context.dialect.has_values() => Shape::Argument,
            "value" => Shape::One(HoleKind::Value),
            "global" => Shape::One(HoleKind::Global),
            "local" => Shape::One(HoleKind::Local),
            "int" => Shape::One(HoleKind::Int),
            "attribute" => Shape::One(HoleKind::Attribute),
            "any" => Shape::Any,
            "argument" => Shape::Argument,
            _ => {
                let shape = match (context.tables.get(name), context.patterns.get(name)) {
                    (Some(table), _) => match table.keys_in(context.dialect) {
                        Some(keys) => Ok(Shape::Keys(keys)),
                        None => self.keys_with_holes(&table.keys),
                    },
                    (None, Some(source)) => self.named_pattern(source),
                    (None, None) => {
                        let message = format!(
                            "unknown kind `{name}`; expected a table's name or one of {KINDS}"
                        );
                        return Err(Fault::at(offset, message));
                    }
                };
                shape.map_err(|fault| match fault.message.starts_with("in `") {
                    true => Fault::at(offset, fault.message),
                    false => Fault::at(offset, format!("in `{name}`: {}", fault.message)),
                })?
            }
        })
    }

    fn keys_with_holes(&mut self, keys: &'p [String]) -> Result<Shape, Fault> {
        let each =
            keys.iter().map(|key| self.within(key, |parser| parser.sequence(0..key.len(), false)));
        each.collect::<Result<_, _>>().map(Shape::Alternatives)
    }

    fn named_pattern(&mut self, source: &'p str) -> Result<Shape, Fault> {
        self.within(source, |parser| Ok(parser.alternatives(0)?.0))
    }

    /// Reads another text, whose holes join those of this pattern.
    fn within<T>(
        &mut self,
        source: &'p str,
        read: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.expansions += usize::from(source.contains("${"));
        if self.expansions > MAX_EXPANSIONS {
            return Err(Fault::at(0, "named patterns go round in a circle, or are too many"));
        }
        let own = std::mem::replace(&mut self.source, source);
        let result = read(self);
        self.source = own;
        result
    }

    /// The alternatives that start at `at`, and the offset behind their `)`.
    fn alternatives(&mut self, mut at: usize) -> Result<(Shape, usize), Fault> {
        let mut alternatives = Vec::new();
        loop {
            let end = group_end(self.source.as_bytes(), at, b"|)", 0)
                .ok_or_else(|| Fault::at(at, "this `(` is never closed"))?;
            alternatives.push(self.sequence(at..end, true)?);
            at = end + 1;
            if self.source[end..].starts_with(')') {
                return Ok((Shape::Alternatives(alternatives), at));
            }
        }
    }

    pub fn filter(&mut self, regex: &str) -> Result<Filter, Fault> {
        let name = self.context.name(regex)?;
        let named = name.regex().into_iter().flat_map(LazyRegex::named_groups);
        let groups: Vec<_> = named.map(|(number, group)| (number, self.new_slot(&group))).collect();
        self.groups.extend(groups.iter().map(|(_, slot)| slot));
        Ok(Filter { name, groups, tables: Vec::new() })
    }
}

fn repeat(sign: &str) -> Option<Range<usize>> {
    Some(match sign {
        "" => 1..1,
        "?" => 0..1,
        "*" => 0..usize::MAX,
        "+" => 1..usize::MAX,
        _ => {
            let count: u8 = sign.strip_prefix('{')?.strip_suffix('}')?.parse().ok()?;
            count.into()..count.into()
        }
    })
}
