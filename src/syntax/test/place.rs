//! Tells which layer of a test an offset lies in.

use crate::edit::Span;
use crate::syntax::filecheck::{Check, LineRole};
use crate::syntax::language::Island;
use crate::syntax::{Kind, Language, Languages, Part, Region, Test, lines};

#[derive(Clone, Copy, Debug)]
pub struct Place<'t> {
    pub region: Region,
    /// Empty for a directive's own name, and for text that rules do not read.
    pub languages: Languages,
    /// The comment, string or pattern; for code, from the offset to where code stops on its line.
    pub span: Span,
    pub check: Option<Check<'t>>,
}

/// Remembers the line last asked about, so that many questions about a long line stay cheap.
pub struct Locator<'t> {
    test: &'t Test<'t>,
    line: Span,
    role: LineRole<'t>,
    /// Where the line's comment starts, once that has been asked.
    comment: Option<usize>,
}

impl<'t> Locator<'t> {
    pub fn new(test: &'t Test<'t>) -> Self {
        Self { test, line: Span::default(), role: LineRole::Other, comment: None }
    }

    /// The line that was last asked about.
    pub fn line(&self) -> Span {
        self.line
    }

    pub fn place(&mut self, offset: usize) -> Place<'t> {
        if !self.line.contains(offset) {
            self.line = lines::at(self.test.text, offset);
            (self.role, self.comment) = (self.test.role_of(self.line), None);
        }
        let unread =
            |span| Place { region: Region::Comment, languages: Languages::NONE, span, check: None };
        let (directive_start, body) = match self.role {
            LineRole::Check(check) => (check.name.start, check.pattern),
            LineRole::Lit(body) => (self.line.start, body),
            LineRole::Other => (self.line.end, Span::at(self.line.end)),
        };
        match self.role {
            LineRole::Check(check) if offset >= body.start => Self::in_check(check),
            LineRole::Lit(_) if offset >= body.start => self.in_run_line(offset, body),
            LineRole::Check(_) | LineRole::Lit(_) if offset >= directive_start => {
                unread(Span::new(directive_start, body.start))
            }
            _ => {
                let part = self.test.part_at(offset);
                let Some(language) = part.language.filter(|_| part.span.start <= offset) else {
                    return unread(Span::new(offset, directive_start));
                };
                let (region, mut span) = self.in_source(offset, part, language);
                if directive_start < self.line.end {
                    span.end = span.end.min(directive_start);
                }
                Place { region, languages: Languages::only(language), span, check: None }
            }
        }
    }

    fn in_check(check: Check<'t>) -> Place<'t> {
        Place {
            region: Region::Check,
            languages: check.languages,
            span: check.pattern,
            check: Some(check),
        }
    }

    fn in_run_line(&self, offset: usize, body: Span) -> Place<'t> {
        let end = match self.test.prefixes().implicit_check_from(offset) {
            Some(check) if check.pattern.start <= offset => return Self::in_check(check),
            Some(check) => check.pattern.start.min(body.end),
            None => body.end,
        };
        let before = self.test.prefixes().implicit_check_before(offset);
        let start = before.map_or(body.start, |check| check.pattern.end.max(body.start));
        Place {
            region: Region::Run,
            languages: Languages::ALL,
            span: Span::new(start, end),
            check: None,
        }
    }

    fn in_source(&mut self, offset: usize, part: &Part, language: Language) -> (Region, Span) {
        let text = self.test.text;
        let islands = part.islands(text);
        let next = islands.get(islands.partition_point(|(_, span)| span.end <= offset));
        let mut code_end = self.line.end;
        match next {
            Some(&(Kind::Comment, span)) if span.start <= offset => {
                // Line by line, since a block comment can hold CHECK lines.
                let start = behind_sign(text, span).max(self.line.start);
                return (Region::Comment, Span::new(start, span.end.min(self.line.end).max(start)));
            }
            // A string's opening quote is code, so that a pattern can match the string whole.
            Some(&(Kind::String, span)) if span.start < offset => {
                return (
                    Region::String,
                    Span::new(span.start + 1, (span.end - 1).max(span.start + 1)),
                );
            }
            Some(&(kind, span)) => {
                code_end = code_end.min(span.start + usize::from(kind == Kind::String))
            }
            None => {}
        }
        let line = self.line;
        let comment =
            *self.comment.get_or_insert_with(|| comment_start(text, line, islands, language));
        if offset < comment {
            return (Region::Code, Span::new(offset, code_end.min(comment)));
        }
        (Region::Comment, Span::new(behind_sign(text, Span::new(comment, line.end)), line.end))
    }
}

/// Where the comment that ends `line` starts, or `usize::MAX`. Its sign can only come after the
/// line's last string or block comment.
fn comment_start(text: &[u8], line: Span, islands: &[Island], language: Language) -> usize {
    let started = islands.partition_point(|(_, span)| span.start < line.end);
    let from =
        islands[..started].last().map_or(0, |(_, span)| span.end).clamp(line.start, line.end);
    (language.description().line_comment)(text, Span::new(from, line.end)).unwrap_or(usize::MAX)
}

/// Where the words of the comment at `span` start.
fn behind_sign(text: &[u8], span: Span) -> usize {
    let signs = match &text[span] {
        [b'/', _, ..] => 2,
        comment => comment.iter().take_while(|b| **b == comment[0] || b";#".contains(b)).count(),
    };
    span.start + signs
}
