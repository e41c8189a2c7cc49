//! A stretch of one region, lexed as a whole, and the edits that respect what lies between its
//! tokens.

use std::borrow::Cow;
use std::ops::{Deref, Range};

use bstr::ByteSlice;
use smallvec::SmallVec;

use crate::edit::{Edit, Span};
use crate::syntax::filecheck::{Check, CheckKind};
use crate::syntax::lexer::Mode;
use crate::syntax::{Dialect, Kind, Languages, Region, Tokens, lines};

/// An IR statement, a C++ or TableGen file, a comment, a string, or a CHECK pattern with the
/// `CHECK-SAME` lines that continue it.
#[derive(Debug)]
pub struct Passage<'t> {
    pub(in crate::syntax) tokens: Tokens<'t>,
    pub region: Region,
    pub languages: Languages,
    pub dialect: Dialect,
    /// For a CHECK pattern, its directives.
    pub checks: Vec<Check<'t>>,
}

impl<'t> Deref for Passage<'t> {
    type Target = Tokens<'t>;

    fn deref(&self) -> &Tokens<'t> {
        &self.tokens
    }
}

impl<'t> Passage<'t> {
    /// All of `text`, which has no comments and no wildcards.
    pub fn plain(text: &'t [u8], dialect: Dialect) -> Self {
        let mut tokens = Tokens::new(text);
        tokens.lex(Span::new(0, text.len()), Mode::Plain(dialect));
        let (region, languages) = (Region::Code, Languages::NONE);
        Self { tokens, region, languages, dialect, checks: Vec::new() }
    }

    /// What lies between the quotes of each string in a CHECK pattern.
    pub fn strings(&self) -> impl Iterator<Item = Passage<'t>> {
        let quoted = self.all().filter(|&index| self.kind(index) == Some(Kind::String));
        quoted.map(|index| {
            let (span, spelled) = (self.span(index), self.bytes(index));
            let opening = spelled.find_byteset("\"'").map_or(0, |quote| quote + 1);
            let is_closed = spelled.len() > opening && spelled[..opening].last() == spelled.last();
            let mut tokens = Tokens::new(self.text);
            let inside = Span::new(span.start + opening, span.end - usize::from(is_closed));
            tokens.lex(inside, Mode::Pattern(self.dialect));
            Passage { tokens, region: Region::String, checks: Vec::new(), ..*self }
        })
    }

    pub fn all(&self) -> Range<usize> {
        0..self.len()
    }

    pub fn is_check(&self) -> bool {
        self.region == Region::Check
    }

    pub fn is_negative(&self) -> bool {
        self.checks.first().is_some_and(|check| check.kind == CheckKind::Not)
    }

    /// Does the CHECK pattern stop before token `index` without `{{$}}`, so that the output line
    /// may go on?
    pub fn breaks_off_at(&self, index: usize) -> bool {
        let stops = self.get(index).is_none_or(|token| token.starts_directive);
        self.is_check()
            && stops
            && !self.text[self.gap_before(index).start..].trim_ascii_start().starts_with(b"{{$}}")
    }

    /// Does the CHECK pattern lack `{{^}}`, so that the output line may start earlier?
    pub fn starts_midway(&self) -> bool {
        self.checks.first().is_some_and(|check| !self.text[check.pattern].starts_with(b"{{^}}"))
    }

    /// Does a comment or a directive's name lie before token `index`?
    pub fn is_interrupted_at(&self, index: usize) -> bool {
        !self.text[self.gap_before(index)].iter().all(u8::is_ascii_whitespace)
    }

    /// Puts `text` in the place of the tokens in `range`. Comments among them stay.
    pub fn replace(
        &self,
        range: Range<usize>,
        text: impl Into<Cow<'static, [u8]>>,
    ) -> SmallVec<[Edit; 1]> {
        let mut edits = SmallVec::new();
        self.replace_with(range, text.into(), |edit| edits.push(edit));
        edits
    }

    /// Like `replace`, but hands each edit to `make`, in order.
    #[inline]
    pub fn replace_with(
        &self,
        range: Range<usize>,
        mut text: Cow<'static, [u8]>,
        mut make: impl FnMut(Edit),
    ) {
        let mut start = range.start;
        for index in (range.start + 1..range.end).filter(|&index| self.is_interrupted_at(index)) {
            make(Edit::replace(self.span_of(start..index), std::mem::take(&mut text)));
            start = index;
        }
        make(Edit::replace(self.span_of(start..range.end), text));
    }

    /// Deletes the tokens in `range` with the blanks on one side, and their lines if nothing else
    /// is there.
    pub fn remove(&self, range: Range<usize>) -> SmallVec<[Edit; 1]> {
        let text = self.text;
        let mut edits = self.replace(range, b"");
        for Edit { span, .. } in &mut edits {
            let (before, after) =
                (lines::skip_blanks_back(text, span.start), lines::skip_blanks(text, span.end));
            let starts_line = before == lines::content(text).start || text[before - 1] == b'\n';
            let ends_line = text.get(after).is_none_or(|byte| b"\r\n".contains(byte));
            let is_spaced =
                before < span.start || starts_line || b"([{<".contains(&text[before - 1]);
            *span = match (starts_line, ends_line) {
                (true, true) => lines::whole(text, *span),
                (_, false) if is_spaced && (after > span.end || starts_line) => {
                    Span::new(span.start, after)
                }
                _ if ends_line || !crate::syntax::is_name_byte(text[after]) => {
                    Span::new(before, span.end)
                }
                _ => *span,
            };
        }
        edits
    }

    /// Deletes the statements that `range` touches: whole lines of code, or whole directives.
    pub fn remove_statements(&self, range: Range<usize>) -> SmallVec<[Edit; 1]> {
        let range =
            self.statement_at(range.start).start..self.statement_at(range.end.max(1) - 1).end;
        if !self.is_check() {
            return self.remove(range);
        }
        let span = self.span_of(range);
        let touched = self
            .checks
            .iter()
            .filter(|check| check.pattern.start < span.end && span.start < check.pattern.end);
        touched.map(|check| Edit::delete(check.pattern)).collect()
    }

    /// Deletes a declaration with the `; Function Attrs:` line above it, which may be a CHECK line
    /// too.
    pub fn remove_declaration(&self) -> SmallVec<[Edit; 1]> {
        let mut edits = self.remove_statements(self.all());
        let above = lines::above(self.text, lines::at(self.text, self.span(0).start));
        let attributes = above
            .and_then(|line| Some((line, line.start + self.text[line].find("Function Attrs:")?)));
        if let Some((line, start)) = attributes {
            let opening =
                self.text[line.start..start].trim_end_with(|c| c == ';' || c.is_whitespace());
            match self.checks.first() {
                None if opening.is_empty() => {
                    edits.insert(0, Edit::delete(lines::whole(self.text, line)))
                }
                Some(check) if opening.contains_str(&self.text[check.name]) => {
                    edits.insert(0, Edit::delete(Span::new(line.start + opening.len(), line.end)));
                }
                _ => {}
            }
        }
        edits
    }

    /// The tokens in `range` on one line, with a space for each comment or line end among them.
    pub fn one_line(&self, range: Range<usize>) -> Vec<u8> {
        let mut line = Vec::new();
        for index in range.clone() {
            let gap =
                if index == range.start { &[][..] } else { &self.text[self.gap_before(index)] };
            line.extend_from_slice(if gap.contains(&b'\n') { b" " } else { gap });
            line.extend_from_slice(self.bytes(index));
        }
        line
    }
}
