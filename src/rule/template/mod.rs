//! Templates, and the smallest edits that turn a match into one.

mod writer;

use std::borrow::Cow;
use std::sync::Arc;

use bstr::ByteSlice;
use writer::Writer;

use crate::edit::{Edit, Span, apart, splice, within};
use crate::rule::error::Fault;
use crate::rule::pattern::{Chunk, Match, Node, Pattern, chunks, slot_of};
use crate::rule::pattern::{Table, Tables};
use crate::syntax::{Dialect, Passage, lex_pattern, wildcard};

#[derive(Debug)]
pub(in crate::rule) struct Template {
    parts: Vec<Part>,
    /// The blanks behind the last part, which only a regex's template writes.
    trailing: String,
}

#[derive(Debug)]
struct Part {
    gap: String,
    content: Content,
    /// The item of the pattern that this part keeps in place.
    keeps: Option<usize>,
}

#[derive(Debug)]
enum Content {
    Literal(Vec<u8>),
    Hole(usize),
    Lookup(usize, String, Arc<Table>),
}

/// Why a template cannot be filled in.
pub(in crate::rule) struct Stuck(pub String);

impl Template {
    pub fn parse(
        source: &str,
        dialect: Dialect,
        holes: &[String],
        tables: &Tables,
    ) -> Result<Self, Fault> {
        let (mut parts, mut end) = (Vec::new(), 0);
        let mut push = |content, span: Span| {
            let gap = source[end..span.start].chars().filter(|c| c.is_ascii_whitespace()).collect();
            parts.push(Part { gap, content, keeps: None });
            end = span.end;
        };
        for chunk in chunks(source, 0..source.len())? {
            match chunk {
                Chunk::Text(text) => {
                    lex_pattern(source.as_bytes(), Span::new(text.start, text.end), dialect)
                        .for_each(|(_, span)| {
                            push(Content::Literal(source.as_bytes()[span].to_vec()), span)
                        })
                }
                Chunk::Hole(inside) => {
                    let content = match source[inside.clone()].split_once('|') {
                        None => {
                            Content::Hole(slot_of(&source[inside.clone()], holes, inside.start)?)
                        }
                        Some((hole, name)) => {
                            let unknown = || {
                                Fault::at(
                                    inside.end - name.len(),
                                    format!("unknown table `{name}`"),
                                )
                            };
                            let table = tables.get(name).ok_or_else(unknown)?.clone();
                            Content::Lookup(
                                slot_of(hole, holes, inside.start)?,
                                name.to_owned(),
                                table,
                            )
                        }
                    };
                    push(content, Span::new(inside.start - 2, inside.end + 1));
                }
            }
        }
        Ok(Self { parts, trailing: source[end..].to_owned() })
    }

    /// Finds the longest run of parts that the pattern has in the same order. Holes weigh most,
    /// and the first copy of one is the one that stays.
    pub fn aligned_to(mut self, pattern: &Pattern) -> Self {
        let weight = |part: &Part, item: usize| match (&part.content, &pattern.items[item].node) {
            (Content::Literal(ours), Node::Literal(_, theirs)) if ours == theirs => 1,
            (Content::Hole(slot), Node::Hole(hole)) if *slot == hole.slot => 4,
            _ => 0,
        };
        let (rows, columns) = (self.parts.len(), pattern.items.len());
        let mut best = vec![vec![0u32; columns + 1]; rows + 1];
        for (row, column) in
            (0..rows).rev().flat_map(|row| (0..columns).rev().map(move |column| (row, column)))
        {
            let together = weight(&self.parts[row], column) + best[row + 1][column + 1];
            best[row][column] = together.max(best[row + 1][column]).max(best[row][column + 1]);
        }
        let (mut row, mut column) = (0, 0);
        while row < rows && column < columns {
            let weight = weight(&self.parts[row], column);
            if weight > 0 && best[row][column] == weight + best[row + 1][column + 1] {
                self.parts[row].keeps = Some(column);
                (row, column) = (row + 1, column + 1);
            } else if best[row][column] == best[row][column + 1] {
                column += 1;
            } else {
                row += 1;
            }
        }
        self
    }

    pub fn keeps(&self, item: usize) -> bool {
        self.parts.iter().any(|part| part.keeps == Some(item))
    }

    /// How many of the pattern's leading items it starts with.
    pub fn kept_head(&self) -> usize {
        self.parts.iter().enumerate().take_while(|(index, part)| part.keeps == Some(*index)).count()
    }

    /// The literals that it adds to a match.
    pub fn additions(&self) -> impl Iterator<Item = &[u8]> {
        self.parts.iter().filter(|part| part.keeps.is_none()).filter_map(|part| {
            match &part.content {
                Content::Literal(bytes) => Some(bytes.as_slice()),
                _ => None,
            }
        })
    }

    /// The items of the pattern that it keeps right behind something new.
    pub fn items_behind_additions(&self) -> impl Iterator<Item = usize> {
        self.parts
            .array_windows()
            .filter_map(|[new, kept]| kept.keeps.filter(|_| new.keeps.is_none()))
    }

    /// The whole text, with `value` giving what each slot holds.
    pub fn fill<'v>(
        &self,
        value: impl Fn(usize) -> Option<Cow<'v, [u8]>>,
    ) -> Result<Vec<u8>, Stuck> {
        let mut text = Vec::new();
        for part in &self.parts {
            text.extend_from_slice(part.gap.as_bytes());
            text.extend_from_slice(&part.fill(&value)?);
        }
        text.extend_from_slice(self.trailing.as_bytes());
        Ok(text)
    }

    /// The edits for `found`. `inner` holds those for the matches within its holes, in order.
    pub fn edits(
        &self,
        pattern: &Pattern,
        passage: &Passage,
        found: &Match,
        inner: &[Edit],
    ) -> Result<Vec<Edit>, Stuck> {
        let mut writer = Writer::new(passage, found);
        let mut written: Vec<usize> = Vec::new();
        let mut next_item = 0;
        for (index, part) in self.parts.iter().enumerate() {
            let kept = part.keeps.map(|item| (item, found.items[item].clone()));
            match kept {
                Some((_, None))
                    if writer.next == found.tokens.start
                        && index < self.kept_head()
                        && found.items[0].is_none() => {}
                Some((_, None)) => break,
                Some((_, Some(tokens))) if tokens.is_empty() => writer.skip(&part.gap),
                Some((item, Some(tokens))) => {
                    let was_spaced = [next_item, item].map(|item| pattern.items[item].is_spaced);
                    writer.keep(tokens.clone(), &part.gap, was_spaced);
                    writer.edits.extend(within(inner, passage.span_of(tokens)).iter().cloned());
                    next_item = item + 1;
                }
                None if found.items.last() == Some(&None)
                    && part.is_cut_off(found, writer.next) =>
                {
                    break;
                }
                None => {
                    let copy = |slot: usize| {
                        let span = found.holes[slot]?;
                        let text = copy_of(passage, span, within(inner, span).iter());
                        Some(
                            if written.contains(&slot) {
                                wildcard::as_uses(&text).into_owned()
                            } else {
                                text
                            }
                            .into(),
                        )
                    };
                    writer.write(&part.gap, &part.fill(&copy)?);
                }
            }
            if let Content::Hole(slot) = part.content {
                written.push(slot);
            }
        }
        writer.finish(pattern.items.get(next_item).is_some_and(|item| item.is_spaced));
        Ok(writer.edits)
    }
}

impl Part {
    fn fill<'p, 'v: 'p>(
        &'p self,
        value: &impl Fn(usize) -> Option<Cow<'v, [u8]>>,
    ) -> Result<Cow<'p, [u8]>, Stuck> {
        let value = |slot| {
            value(slot).ok_or_else(|| {
                Stuck("the CHECK line leaves out a part that the rewrite needs".into())
            })
        };
        match &self.content {
            Content::Literal(bytes) => Ok(bytes.into()),
            Content::Hole(slot) => value(*slot),
            Content::Lookup(slot, name, table) => {
                let key = value(*slot)?;
                let missing =
                    || Stuck(format!("table `{name}` has no entry for `{}`", key.as_bstr()));
                Ok(table.get(&key).ok_or_else(missing)?.as_bytes().into())
            }
        }
    }

    /// Does it belong behind the place where a fragment breaks off?
    fn is_cut_off(&self, found: &Match, next_token: usize) -> bool {
        next_token == found.tokens.end
            || matches!(self.content, Content::Hole(slot) if found.holes[slot].is_none())
    }
}

/// The text of a hole after its own edits, on one line if comments or directives lie within it.
fn copy_of<'e>(passage: &Passage, span: Span, edits: impl Iterator<Item = &'e Edit>) -> Vec<u8> {
    let tokens = passage.index_at(span.start) + 1..passage.index_at(span.end.saturating_sub(1)) + 1;
    let gaps = tokens
        .filter(|&index| passage.is_interrupted_at(index))
        .map(|index| passage.gap_before(index));
    let joined = gaps.map(|gap| Edit::replace(gap, b" "));
    splice(passage.text, span, &apart(joined.chain(edits.cloned())))
}
