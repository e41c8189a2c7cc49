//! Cuts a file into parts of one language each: split-file's parts, and the IR embedded in MIR.

use std::cell::OnceCell;
use std::path::Path;

use bstr::ByteSlice;
use memchr::{memchr2, memrchr2};

use crate::edit::Span;
use crate::syntax::ir::statement;
use crate::syntax::lexer::{Lexer, Mode};
use crate::syntax::{FileKind, Kind, Language, Scope, Test, Tokens, lines};

#[derive(Debug)]
pub struct Part {
    pub span: Span,
    /// None where the text is in no language that rules read.
    pub language: Option<Language>,
    islands: OnceCell<Vec<(Kind, Span)>>,
}

impl Part {
    fn new(span: Span, language: Option<Language>) -> Self {
        Self { span, language, islands: OnceCell::new() }
    }

    /// Lexes the statement on `line`, which starts no earlier than `floor`, and returns its end.
    pub(super) fn lex_code(
        &self,
        line: Span,
        floor: usize,
        scope: Scope,
        tokens: &mut Tokens,
    ) -> usize {
        match self.language {
            Some(Language::Ir | Language::Mir) if scope.joins_statements => {
                let mut at = self.span.start;
                while at < self.span.end {
                    at = statement::lex(self, at, tokens);
                }
            }
            Some(Language::Ir | Language::Mir) => {
                return statement::lex(
                    self,
                    statement::start(tokens.text, self, line, floor),
                    tokens,
                );
            }
            Some(language) => crate::syntax::cpp::lex_statements(self.span, language, tokens),
            None => {}
        }
        self.span.end
    }

    /// The strings, and the comments that a look at one line would not reveal.
    pub(in crate::syntax) fn islands(&self, text: &[u8]) -> &[(Kind, Span)] {
        self.islands.get_or_init(|| match self.language {
            None => Vec::new(),
            Some(language @ (Language::Ir | Language::Mir)) => {
                ir_islands(text, self.span, language)
            }
            Some(language) => Lexer::new(text, self.span, Mode::Code(language))
                .filter(|(kind, span)| {
                    matches!(kind, Kind::String | Kind::Comment) && text[span.start] != b'\\'
                })
                .collect(),
        })
    }
}

/// Visits only quotes and slashes, which are rare, and never lexes a whole line.
fn ir_islands(text: &[u8], part: Span, language: Language) -> Vec<(Kind, Span)> {
    let mut islands = Vec::new();
    let mut from = part.start;
    while let Some(found) =
        memchr2(b'"', b'/', &text[from.min(part.end)..part.end]).map(|at| from + at)
    {
        let passed = &text[from..found];
        let line = &passed[memrchr2(b'\n', b';', passed).unwrap_or(0)..];
        if line.starts_with(b";") || (language == Language::Mir && line.contains(&b'#')) {
            from = lines::next(text, found);
        } else if let Some((kind, span)) =
            Lexer::new(text, Span::new(found, part.end), Mode::Code(language)).next()
        {
            islands.extend((kind != Kind::Punctuation).then_some((kind, span)));
            from = span.end;
        }
    }
    islands
}

pub(in crate::syntax) fn of(test: &Test) -> Vec<Part> {
    let text = test.text;
    let mut parts = Vec::new();
    let (mut start, mut kind) = (lines::content(text).start, test.kind);
    for (marker, name) in split_file_markers(test) {
        push_file(text, Span::new(start, marker.start), kind, &mut parts);
        start = lines::next(text, marker.end);
        parts.push(Part::new(Span::new(marker.start, start), None));
        // `gen` holds the shell script that generates the other parts.
        let inherits = name.extension().is_none() && name != Path::new("gen");
        kind = FileKind::of(name).unwrap_or(if inherits { test.kind } else { FileKind::Other });
    }
    push_file(text, Span::new(start, text.len()), kind, &mut parts);
    parts
}

fn split_file_markers<'t>(test: &Test<'t>) -> Vec<(Span, &'t Path)> {
    let text = test.text;
    if !test.runs("split-file") {
        return Vec::new();
    }
    let marker = |line: Span| {
        let bytes = &text[line];
        let name = bytes.strip_prefix(b"//").or(bytes.get(1..))?.strip_prefix(b"--- ")?;
        Some((line, Path::new(name.trim_ascii().to_str().unwrap_or_default())))
    };
    lines::within(text, lines::content(text)).filter_map(marker).collect()
}

fn push_file(text: &[u8], span: Span, kind: FileKind, parts: &mut Vec<Part>) {
    match (kind == FileKind::Mir).then(|| embedded_ir(text, span)).flatten() {
        Some(ir) => parts.extend([
            Part::new(Span::new(span.start, ir.start), Some(Language::Mir)),
            Part::new(ir, Some(Language::Ir)),
            Part::new(Span::new(ir.end, span.end), Some(Language::Mir)),
        ]),
        None => parts.push(Part::new(span, kind.language())),
    }
}

/// The indented block behind `--- |`, when that is the first document.
fn embedded_ir(text: &[u8], file: Span) -> Option<Span> {
    let mut rest = lines::within(text, file);
    let opening = rest.find(|line| text[*line].starts_with(b"---"))?;
    if !text[opening][3..].trim_ascii().starts_with(b"|") {
        return None;
    }
    let closing =
        rest.find(|line| text[*line].first().is_some_and(|byte| !byte.is_ascii_whitespace()));
    Some(Span::new(
        lines::next(text, opening.end).min(file.end),
        closing.map_or(file.end, |line| line.start),
    ))
}
