//! Reads the text of a pattern: tokens, and holes written `${name:kind/regex/*}`.

use std::ops::Range;

use super::{Atom, Filter, Hole, Item, LazyRegex, Name, Node, Shape};
use crate::edit::Span;
use crate::rule::error::Fault;
use crate::rule::pattern::Tables;
use crate::syntax::{Dialect, Kind, is_name_byte, lex_pattern};

const MAX_GROUP_DEPTH: usize = 32;
const KINDS: &str = "type, value, global, local, int, attribute, any, argument";

/// The text of a pattern or template, cut at its holes.
pub(in crate::rule) enum Chunk {
    Text(Range<usize>),
    /// What stands between `${` and `}`.
    Hole(Range<usize>),
}

/// `$${` is a literal `${`.
pub(in crate::rule) fn chunks(source: &str, range: Range<usize>) -> Result<Vec<Chunk>, Fault> {
    let (mut chunks, mut at) = (Vec::new(), range.start);
    while let Some(dollar) = source[at..range.end].find("${").map(|found| at + found) {
        if source[at..dollar].ends_with('$') {
            chunks.extend([Chunk::Text(at..dollar), Chunk::Text(dollar + 1..dollar + 2)]);
            at = dollar + 2;
            continue;
        }
        let close = hole_end(&source.as_bytes()[..range.end], dollar + 2, 0);
        let close = close.ok_or_else(|| Fault::at(dollar, "this `${` is never closed"))?;
        chunks.extend([Chunk::Text(at..dollar), Chunk::Hole(dollar + 2..close)]);
        at = close + 1;
    }
    chunks.push(Chunk::Text(at..range.end));
    Ok(chunks)
}

/// The `}` of the hole whose name starts at `at`.
fn hole_end(source: &[u8], mut at: usize, depth: usize) -> Option<usize> {
    loop {
        at = match source.get(at)? {
            b'}' => return Some(at),
            b'(' => group_end(source, at + 1, b")", depth + 1)?,
            b'/' => regex_end(source, at + 1)?,
            b'{' => at + source[at..].iter().position(|byte| *byte == b'}')?,
            _ => at,
        } + 1;
    }
}

/// The first of `stops` that lies in no inner parenthesis or hole.
fn group_end(source: &[u8], mut at: usize, stops: &[u8], depth: usize) -> Option<usize> {
    (depth < MAX_GROUP_DEPTH).then_some(())?;
    loop {
        at = match source.get(at..)? {
            [stop, ..] if stops.contains(stop) => return Some(at),
            [b'\\', ..] => at + 1,
            [b'$', b'{', ..] => hole_end(source, at + 2, depth)?,
            [b'(', ..] => group_end(source, at + 1, b")", depth + 1)?,
            _ => at,
        } + 1;
    }
}

fn regex_end(source: &[u8], mut at: usize) -> Option<usize> {
    while *source.get(at)? != b'/' {
        at += 1 + usize::from(source[at] == b'\\');
    }
    Some(at)
}

/// The slot of the hole `name`, which is written at `offset`.
pub(in crate::rule) fn slot_of(
    name: &str,
    holes: &[String],
    offset: usize,
) -> Result<usize, Fault> {
    holes.iter().position(|hole| hole == name && !name.is_empty()).ok_or_else(|| {
        let known: Vec<_> =
            holes.iter().filter(|hole| !hole.is_empty()).map(|hole| format!("`{hole}`")).collect();
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        Fault::at(offset, format!("unknown hole `{name}`; the pattern has {known}"))
    })
}

pub(super) fn items(
    source: &str,
    dialect: Dialect,
    tables: &Tables,
) -> Result<(Vec<Item>, Vec<String>), Fault> {
    let mut parser = Parser { source, dialect, tables, holes: Vec::new() };
    Ok((parser.sequence(0..source.len(), false)?, parser.holes))
}

struct Parser<'p> {
    source: &'p str,
    dialect: Dialect,
    tables: &'p Tables,
    holes: Vec<String>,
}

impl Parser<'_> {
    fn sequence(&mut self, range: Range<usize>, is_in_group: bool) -> Result<Vec<Item>, Fault> {
        let (source, mut items) = (self.source, Vec::new());
        let mut end = range.start;
        let mut push = |node, span: Span| {
            let gap = &source[end..span.start];
            items.push(Item {
                node,
                is_spaced: gap.contains(char::is_whitespace),
                starts_line: gap.contains('\n'),
            });
            end = span.end;
        };
        for chunk in chunks(source, range)? {
            match chunk {
                Chunk::Text(text) => {
                    for (kind, span) in lex_pattern(
                        source.as_bytes(),
                        Span::new(text.start, text.end),
                        self.dialect,
                    ) {
                        let bytes = &source.as_bytes()[span];
                        if kind == Kind::String
                            && !bytes[1..].ends_with(b"\"")
                            && bytes.contains(&b'"')
                        {
                            return Err(Fault::at(
                                span.start,
                                "a string is one token; match it whole, as in `${s:/\"a.*\"/}`",
                            ));
                        } else if !(is_in_group && bytes == b"\\") {
                            push(Node::Literal(kind, bytes.to_vec()), span);
                        }
                    }
                }
                Chunk::Hole(inside) => {
                    let span = Span::new(inside.start - 2, inside.end + 1);
                    self.refuse_glued(span)?;
                    push(Node::Hole(self.hole(inside)?), span);
                }
            }
        }
        Ok(items)
    }

    /// A hole holds whole tokens, so `@${name}` would never match.
    fn refuse_glued(&self, hole: Span) -> Result<(), Fault> {
        let bytes = self.source.as_bytes();
        let joins = |byte: &u8| match self.dialect {
            Dialect::Ir => is_name_byte(*byte) && *byte != b'$',
            _ => byte.is_ascii_alphanumeric() || *byte == b'_',
        };
        let is_sigil = |byte: &u8| self.dialect == Dialect::Ir && b"%@#".contains(byte);
        if bytes[..hole.start].last().is_some_and(|byte| joins(byte) || is_sigil(byte))
            || bytes.get(hole.end).is_some_and(joins)
        {
            let advice =
                "a hole cannot be part of a token; use a regex, as in `${f:/@old_(?<rest>.*)/}`";
            return Err(Fault::at(hole.start, advice));
        }
        Ok(())
    }

    fn hole(&mut self, inside: Range<usize>) -> Result<Hole, Fault> {
        let source = self.source;
        let word_end = |from: usize| {
            let word =
                source[from..inside.end].find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            word.map_or(inside.end, |length| from + length)
        };
        let name = &source[inside.start..word_end(inside.start)];
        let mut at = inside.start + name.len();
        let (mut shape, mut filter) = (Shape::One(Atom::Token), None);
        let earlier = self.holes.iter().position(|hole| hole == name && !name.is_empty());
        let slot = self.holes.len();
        self.holes.push(if earlier.is_some() || name == "_" {
            String::new()
        } else {
            name.to_owned()
        });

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
                filter = Some(self.filter(at + 1..end)?);
                at = end + 1;
            }
        }
        let repeat = repeat(&source[at.min(inside.end)..inside.end]).ok_or_else(|| {
            Fault::at(at, "expected `:kind`, `:/regex/` or `:(a | b)`, and then `?`, `*`, `+`, `{N}` or the closing `}`")
        })?;
        if let Some(earlier) = earlier {
            shape = Shape::SameAs(earlier);
        } else if repeat.end == usize::MAX && shape.can_be_empty() {
            return Err(Fault::at(
                inside.start,
                "what is repeated can be empty, so this could backtrack without bound",
            ));
        }
        Ok(Hole { slot, shape, filter, repeat })
    }

    fn kind(&mut self, name: &str, offset: usize) -> Result<Shape, Fault> {
        Ok(match name {
            "type" => Shape::Type,
            "value" if self.dialect != Dialect::Ir => Shape::Argument,
            "value" => Shape::One(Atom::Value),
            "global" => Shape::One(Atom::Global),
            "local" => Shape::One(Atom::Local),
            "int" => Shape::One(Atom::Int),
            "attribute" => Shape::One(Atom::Attribute),
            "any" => Shape::Any,
            "argument" => Shape::Argument,
            _ => {
                let unknown = || {
                    Fault::at(
                        offset,
                        format!("unknown kind `{name}`; expected a table's name or one of {KINDS}"),
                    )
                };
                let keys = self.tables.get(name).ok_or_else(unknown)?.keys.iter();
                let keys = keys.map(|key| Ok(items(key, self.dialect, &Tables::new())?.0));
                Shape::Alternatives(keys.collect::<Result<_, Fault>>()?)
            }
        })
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

    fn filter(&mut self, range: Range<usize>) -> Result<Filter, Fault> {
        let name =
            Name::new(&self.source[range.clone()]).map_err(|fault| fault.after(range.start))?;
        let mut groups = Vec::new();
        for (number, group) in name.regex().into_iter().flat_map(LazyRegex::named_groups) {
            groups.push((number, self.holes.len()));
            self.holes.push(group);
        }
        Ok(Filter { name, groups })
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
