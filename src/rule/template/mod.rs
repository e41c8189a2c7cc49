//! What a rewrite writes: text and holes.

mod edits;
mod expression;
mod functions;
mod writer;

use std::borrow::Cow;

pub(super) use expression::Expression;
use expression::Held;

use super::error::Fault;
use super::pattern::{Chunk, Context, Holes, Node, Pattern, template_chunks};
use super::site::Site;
use crate::edit::Span;
use crate::syntax::lex_pattern;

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
    Value(Expression),
}

/// Why a template cannot be filled in.
pub(super) struct Stuck(pub String);

impl Stuck {
    fn left_out() -> Self {
        Self("the CHECK line leaves out a part that the rewrite needs".to_owned())
    }
}

impl Template {
    pub fn parse(source: &str, context: &Context, holes: &Holes) -> Result<Self, Fault> {
        let (mut parts, mut end) = (Vec::new(), 0);
        let mut push = |content, span: Span| {
            let gap = source[end..span.start].chars().filter(|c| c.is_ascii_whitespace()).collect();
            parts.push(Part { gap, content, keeps: None });
            end = span.end;
        };
        for chunk in template_chunks(source)? {
            match chunk {
                Chunk::Text(text) => {
                    let (bytes, text) = (source.as_bytes(), Span::new(text.start, text.end));
                    for (_, span) in lex_pattern(bytes, text, context.dialect) {
                        push(Content::Literal(bytes[span].to_vec()), span);
                    }
                }
                Chunk::Hole(inside) => {
                    let value = Expression::parse(&source[inside.clone()], context, holes);
                    let value = value.map_err(|fault| fault.after(inside.start))?;
                    push(Content::Value(value), Span::new(inside.start - 2, inside.end + 1));
                }
            }
        }
        Ok(Self { parts, trailing: source[end..].to_owned() })
    }

    /// Pairs parts with items of the pattern by a longest common subsequence, so that those tokens
    /// stay in place. Holes weigh most, and of a repeated hole the first copy stays.
    pub fn aligned_to(mut self, pattern: &Pattern) -> Self {
        let weight = |part: &Part, item: usize| match (&part.content, &pattern.items[item].node) {
            (Content::Literal(ours), Node::Literal(_, theirs)) if ours == theirs => 1,
            (Content::Value(Expression::Hole(slot)), Node::Hole(hole)) if *slot == hole.slot => 4,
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

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn keeps(&self, item: usize) -> bool {
        self.parts.iter().any(|part| part.keeps == Some(item))
    }

    /// How many of the pattern's leading items the template starts with.
    pub fn kept_head(&self) -> usize {
        self.parts.iter().enumerate().take_while(|(index, part)| part.keeps == Some(*index)).count()
    }

    /// The literals that the template adds to a match.
    pub fn additions(&self) -> impl Iterator<Item = &[u8]> {
        self.parts.iter().filter(|part| part.keeps.is_none()).filter_map(|part| {
            match &part.content {
                Content::Literal(bytes) => Some(bytes.as_slice()),
                _ => None,
            }
        })
    }

    /// The kept items of the pattern that directly follow new text.
    pub fn items_behind_additions(&self) -> impl Iterator<Item = usize> {
        self.parts
            .array_windows()
            .filter_map(|[new, kept]| kept.keeps.filter(|_| new.keeps.is_none()))
    }

    /// The whole text, for a site whose own tokens need not be kept.
    pub fn fill(&self, site: &Site) -> Result<Vec<u8>, Stuck> {
        self.fill_from(site, &|slot| site.held(slot).map(Cow::Borrowed))
    }

    pub fn text(&self, site: &Site) -> Result<String, Stuck> {
        self.fill(site).map(|text| String::from_utf8_lossy(&text).into_owned())
    }

    /// Like `text`, with `...` for each hole that the site lacks.
    pub fn message(&self, site: &Site) -> Option<String> {
        let text = self.fill_from(site, &|slot| Some(site.held(slot).unwrap_or(b"...").into()));
        Some(String::from_utf8_lossy(&text.ok()?).into_owned())
    }

    pub fn fill_from<'v>(&'v self, site: &Site<'v>, held: Held<'_, 'v>) -> Result<Vec<u8>, Stuck> {
        let mut text = Vec::new();
        for part in &self.parts {
            text.extend_from_slice(part.gap.as_bytes());
            text.extend_from_slice(&part.fill(site, held)?);
        }
        text.extend_from_slice(self.trailing.as_bytes());
        Ok(text)
    }
}

impl Part {
    fn fill<'v>(&'v self, site: &Site<'v>, held: Held<'_, 'v>) -> Result<Cow<'v, [u8]>, Stuck> {
        match &self.content {
            Content::Literal(bytes) => Ok(bytes.into()),
            Content::Value(value) => value.evaluate(site, held),
        }
    }

    /// If this part is a plain `${name}`, the slot of that hole.
    fn hole(&self) -> Option<usize> {
        match self.content {
            Content::Value(Expression::Hole(slot)) => Some(slot),
            _ => None,
        }
    }
}
