//! The source lines that a report shows for a site.

use std::ops::Range;

use bstr::ByteSlice;

use crate::edit::Edit;
use crate::syntax::lines;

/// How much of a long line is kept on each side of a site, and of a long site itself.
pub const MARGIN: usize = 200;

/// Some lines of the file, and stretches of them, each with what would replace it.
#[derive(Debug)]
pub struct Excerpt {
    pub line: usize,
    /// The start of its first line is left out.
    pub is_cut: bool,
    pub text: String,
    pub marks: Vec<(Range<usize>, String)>,
}

impl Excerpt {
    /// The lines that `edits` touch, the first of which is `line`.
    pub fn new(text: &[u8], line: usize, edits: &[Edit]) -> Self {
        let mut excerpt = Self { line, is_cut: false, text: String::new(), marks: Vec::new() };
        let Some(first) = edits.first() else { return excerpt };
        let floor = first.span.start.saturating_sub(MARGIN);
        let mut copied = floor + lines::start(&text[floor..], first.span.start - floor);
        excerpt.is_cut = copied > lines::content(text).start && text[copied - 1] != b'\n';
        if excerpt.is_cut {
            excerpt.text.push_str("...");
        }
        for edit in edits {
            excerpt.push(&text[copied..edit.span.start]);
            let start = excerpt.text.len();
            excerpt.push(&text[edit.span]);
            excerpt.marks.push((start..excerpt.text.len(), printable(&edit.text)));
            copied = edit.span.end;
        }
        let takes_whole_lines =
            |edit: &Edit| text[edit.span].ends_with(b"\n") && edit.text.is_empty();
        if edits.last().is_some_and(takes_whole_lines) {
            return excerpt;
        }
        let end = line_end_near(text, copied);
        excerpt.push(&text[copied..end]);
        if text.get(end).is_some_and(|byte| !b"\r\n".contains(byte)) {
            excerpt.text.push_str("...");
        }
        excerpt
    }

    /// How the lines read after the replacements.
    pub fn result(&self) -> String {
        let mut text = self.text.clone();
        self.marks.iter().rev().for_each(|(span, new)| text.replace_range(span.clone(), new));
        text.trim().to_owned()
    }

    fn push(&mut self, bytes: &[u8]) {
        self.text.push_str(&printable(bytes));
    }
}

/// The end of the line that holds `offset`, but at most `MARGIN` bytes on.
pub fn line_end_near(text: &[u8], offset: usize) -> usize {
    lines::end(&text[..text.len().min(offset + MARGIN)], offset)
}

/// `bytes` with LF line ends, and without control characters that a terminal would act on.
fn printable(bytes: &[u8]) -> String {
    let is_unprintable = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    bytes.to_str_lossy().replace("\r\n", "\n").replace(is_unprintable, "\u{fffd}")
}
