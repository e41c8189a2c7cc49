//! Gathers a template's new text, and puts it between the tokens that stay.

use std::ops::Range;

use smallvec::SmallVec;

use crate::edit::{Edit, Span};
use crate::rule::pattern::Match;
use crate::syntax::{Passage, Region, lines};

pub(in crate::rule) struct Writer<'w> {
    passage: &'w Passage<'w>,
    found: &'w Match,
    /// The first token that is neither kept nor replaced yet.
    pub next: usize,
    text: SmallVec<[u8; 32]>,
    /// The template's gap before `text`.
    lead: &'w str,
    /// The gap before an empty hole that has just been passed over.
    skipped: Option<&'w str>,
    pub edits: Vec<Edit>,
}

impl<'w> Writer<'w> {
    pub fn new(passage: &'w Passage<'w>, found: &'w Match) -> Self {
        Self {
            passage,
            found,
            next: found.tokens.start,
            text: SmallVec::new(),
            lead: "",
            skipped: None,
            edits: Vec::new(),
        }
    }

    pub fn write(&mut self, gap: &'w str, text: &[u8]) {
        if text.is_empty() {
            return self.skip(gap);
        }
        let gap = self.gap_before(gap, text);
        if self.text.is_empty() {
            self.lead = gap;
        } else {
            self.text.extend(self.with_line_ends(gap));
        }
        self.text.extend_from_slice(text);
    }

    /// Passes over an empty hole.
    pub fn skip(&mut self, gap: &'w str) {
        self.skipped.get_or_insert(gap);
    }

    /// The two gaps around an empty hole become one, or none beside a bracket or comma.
    fn gap_before(&mut self, gap: &'w str, next: &[u8]) -> &'w str {
        let previous =
            self.text.last().or_else(|| self.passage.bytes(self.next.wrapping_sub(1)).last());
        match self.skipped.take() {
            Some("") if previous.is_some_and(|byte| b"([<".contains(byte)) => "",
            Some(skipped) if gap.is_empty() && !b"*,)]>".contains(&next[0]) => skipped,
            _ => gap,
        }
    }

    pub fn keep(&mut self, tokens: Range<usize>, gap: &'w str, was_spaced: [bool; 2]) {
        let gap = self.gap_before(gap, self.passage.bytes(tokens.start));
        self.flush(tokens.start, Some(gap), was_spaced);
        self.next = tokens.end;
    }

    pub fn finish(&mut self, was_spaced: bool) {
        self.flush(self.found.tokens.end, None, [was_spaced, false]);
    }

    /// Replaces the tokens up to `end` with the gathered text. The source's spacing stays, unless
    /// the template's spacing differs from the pattern's. `was_spaced` is the pattern's on each
    /// side.
    fn flush(&mut self, end: usize, trail: Option<&str>, was_spaced: [bool; 2]) {
        let (passage, removed) = (self.passage, self.next..end);
        let (text, lead) = (std::mem::take(&mut self.text), std::mem::take(&mut self.lead));
        let body = text.as_slice();
        let lead = Some(lead).filter(|_| removed.start > self.found.tokens.start);
        let gaps = [passage.gap_before(removed.start), passage.gap_before(end)];

        if body.is_empty() {
            if !removed.is_empty() {
                self.edits.extend(passage.remove(removed));
            }
        } else if removed.is_empty() {
            let is_spaced = !gaps[0].is_empty();
            let hugs_left = lead == Some("") || trail.is_none();
            let lead = lead.filter(|_| hugs_left || !is_spaced).unwrap_or_default();
            let trail = trail.filter(|_| !hugs_left || !is_spaced).unwrap_or_default();
            let text = [&self.with_line_ends(lead), body, &self.with_line_ends(trail)].concat();
            self.edits
                .push(Edit::insert(if hugs_left { gaps[0].start } else { gaps[0].end }, text));
        } else {
            // A CHECK line that names an intrinsic without its `@` goes on doing so.
            let lacks_sigil =
                passage.is_check() && passage.bytes(removed.start).starts_with(b"llvm.");
            let body = body.strip_prefix(b"@").filter(|_| lacks_sigil).unwrap_or(body);
            let mut edits = passage.replace(removed, body.to_vec());
            let last = edits.len() - 1;
            let glues = |left, right| passage.dialect.run_together(left, right);
            let source = passage.text;
            match lead.filter(|lead| lead.is_empty() == was_spaced[0]) {
                Some("") if is_inline(source, gaps[0]) => edits[0].span.start = gaps[0].start,
                Some(lead) if gaps[0].is_empty() => {
                    edits[0].text = [&self.with_line_ends(lead), body].concat().into()
                }
                _ if glues(&source[..edits[0].span.start], body) => {
                    edits[0].text = [b" ", body].concat().into()
                }
                _ => {}
            }
            match trail.filter(|trail| trail.is_empty() == was_spaced[1]) {
                Some("") if is_inline(source, gaps[1]) => edits[last].span.end = gaps[1].end,
                Some(trail) if gaps[1].is_empty() => {
                    edits[last].text.to_mut().extend(self.with_line_ends(trail))
                }
                _ if glues(body, &source[edits[last].span.end..]) => {
                    edits[last].text.to_mut().push(b' ')
                }
                _ => {}
            }
            self.edits.extend(edits);
        }
    }

    /// Expands a line end in `gap`. The new line copies the indentation of the match's line, or
    /// becomes a `-NEXT` directive in a CHECK line.
    fn with_line_ends(&self, gap: &str) -> Vec<u8> {
        let Some((_, indent)) = gap.rsplit_once('\n') else { return gap.into() };
        let (text, start) = (self.passage.text, self.passage.span(self.found.tokens.start).start);
        let line = lines::start(text, start);
        let opening = match self.passage.checks.first() {
            Some(check) if check.is_implicit() || self.passage.is_negative() => return b" ".into(),
            Some(check) => {
                [&text[lines::start(text, check.name.start)..check.name.end], b"-NEXT: "].concat()
            }
            None if self.passage.region == Region::Code => {
                text[line..lines::skip_blanks(text, line)].to_vec()
            }
            None => text[line..self.passage.span(0).start.max(line)].to_vec(),
        };
        [lines::ending(text, start), &opening, indent.as_bytes()].concat()
    }
}

fn is_inline(text: &[u8], gap: Span) -> bool {
    text[gap].iter().copied().all(lines::is_blank)
}
