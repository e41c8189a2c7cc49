//! Cuts the text of a pattern or template at its holes.

use std::ops::Range;

use crate::rule::error::Fault;

const MAX_GROUP_DEPTH: usize = 32;

pub(in crate::rule) enum Chunk {
    Text(Range<usize>),
    /// What stands between `${` and `}`.
    Hole(Range<usize>),
}

/// Cuts a pattern, whose holes can contain regexes and other holes.
pub(super) fn pattern_chunks(source: &str, range: Range<usize>) -> Result<Vec<Chunk>, Fault> {
    chunks(source, range, |source, at| hole_end(source, at, 0))
}

pub(in crate::rule) fn template_chunks(source: &str) -> Result<Vec<Chunk>, Fault> {
    chunks(source, 0..source.len(), |source, at| Some(at + memchr::memchr(b'}', &source[at..])?))
}

/// `$${` is a literal `${`.
fn chunks(
    source: &str,
    range: Range<usize>,
    end_of_hole: fn(&[u8], usize) -> Option<usize>,
) -> Result<Vec<Chunk>, Fault> {
    let (mut chunks, mut at) = (Vec::new(), range.start);
    while let Some(dollar) = source[at..range.end].find("${").map(|found| at + found) {
        if source[at..dollar].ends_with('$') {
            chunks.extend([Chunk::Text(at..dollar), Chunk::Text(dollar + 1..dollar + 2)]);
            at = dollar + 2;
            continue;
        }
        let close = end_of_hole(&source.as_bytes()[..range.end], dollar + 2);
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
pub(super) fn group_end(source: &[u8], mut at: usize, stops: &[u8], depth: usize) -> Option<usize> {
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

pub(super) fn regex_end(source: &[u8], mut at: usize) -> Option<usize> {
    while *source.get(at)? != b'/' {
        at += 1 + usize::from(source[at] == b'\\');
    }
    Some(at)
}
