//! Lines of a text that may have CRLF ends, a byte-order mark, or no final newline.

use super::nearby;
use crate::edit::Span;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// All of `text` but its byte-order mark.
pub fn content(text: &[u8]) -> Span {
    let start = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    Span::new(start, text.len())
}

/// Where the line that holds `offset` starts.
#[inline]
pub fn start(text: &[u8], offset: usize) -> usize {
    nearby::last(b'\n', &text[..offset])
        .map_or_else(|| content(text).start.min(offset), |at| at + 1)
}

/// Where the line that holds `offset` ends, before its CR or LF.
#[inline]
pub fn end(text: &[u8], offset: usize) -> usize {
    let end = line_feed(text, offset).unwrap_or(text.len());
    end - usize::from(end > offset && text[end - 1] == b'\r')
}

/// Where the line after the one that holds `offset` starts.
#[inline]
pub fn next(text: &[u8], offset: usize) -> usize {
    line_feed(text, offset).map_or(text.len(), |at| at + 1)
}

#[inline]
fn line_feed(text: &[u8], from: usize) -> Option<usize> {
    nearby::first(b'\n', text, Span::new(from, text.len()))
}

/// The line that holds `offset`, without its line end.
pub fn at(text: &[u8], offset: usize) -> Span {
    Span::new(start(text, offset), end(text, offset))
}

/// The line above `line`.
pub fn above(text: &[u8], line: Span) -> Option<Span> {
    let newline = nearby::last(b'\n', &text[..line.start])?;
    Some(at(text, start(text, newline)))
}

/// The line below `line`.
pub fn below(text: &[u8], line: Span) -> Option<Span> {
    let start = next(text, line.end);
    (start < text.len()).then(|| Span::new(start, end(text, start)))
}

/// The lines that start within `window`, without their line ends.
pub fn within(text: &[u8], window: Span) -> impl Iterator<Item = Span> {
    let first = Span::new(window.start, end(text, window.start));
    std::iter::successors(Some(first), move |&line| below(text, line))
        .take_while(move |line| line.start < window.end)
}

/// The lines that `span` touches, with the last one's line end.
pub fn whole(text: &[u8], span: Span) -> Span {
    Span::new(start(text, span.start), next(text, span.end.saturating_sub(1).max(span.start)))
}

/// The line end that a line inserted beside `offset` should take.
pub fn ending(text: &[u8], offset: usize) -> &'static [u8] {
    match line_feed(text, offset).or_else(|| nearby::last(b'\n', text)) {
        Some(at) if text[..at].ends_with(b"\r") => b"\r\n",
        _ => b"\n",
    }
}

/// `span` without the blanks at its ends.
pub fn trim(text: &[u8], span: Span) -> Span {
    let start = span.end - text[span].trim_ascii_start().len();
    Span::new(start, start + text[span].trim_ascii().len())
}

/// The first offset from `offset` on that holds no space or tab.
pub fn skip_blanks(text: &[u8], offset: usize) -> usize {
    offset + text[offset..].iter().take_while(|byte| is_blank(**byte)).count()
}

/// Where the spaces and tabs that end at `offset` start.
pub fn skip_blanks_back(text: &[u8], offset: usize) -> usize {
    offset - text[..offset].iter().rev().take_while(|byte| is_blank(**byte)).count()
}

pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// `new`, with the line ends that `text` has at `offset`.
pub fn with_endings_as_at(text: &[u8], offset: usize, new: Vec<u8>) -> Vec<u8> {
    use bstr::ByteSlice;
    if new.contains(&b'\n') {
        new.replace("\r\n", "\n").replace("\n", ending(text, offset))
    } else {
        new
    }
}

/// Where each line starts.
pub fn starts(text: &[u8]) -> Vec<usize> {
    std::iter::once(0).chain(memchr::memchr_iter(b'\n', text).map(|at| at + 1)).collect()
}

/// The index of the line that holds `offset`, given the [`starts`] of all.
pub fn index(starts: &[usize], offset: usize) -> usize {
    starts.partition_point(|start| *start <= offset) - 1
}
