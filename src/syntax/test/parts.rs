//! Cuts a file into parts of one language each: split-file's parts, and the IR embedded in MIR.

use std::cell::OnceCell;
use std::path::Path;

use bstr::ByteSlice;

use super::targets;
use crate::edit::Span;
use crate::syntax::asm::CommentSign;
use crate::syntax::language::Island;
use crate::syntax::lexer::{Lexer, Mode};
use crate::syntax::{Kind, Language, Scope, Test, Tokens, lines};

#[derive(Debug)]
pub struct Part {
    pub span: Span,
    /// None where the text is in no language that rules read.
    pub language: Option<Language>,
    comment_sign: CommentSign,
    islands: OnceCell<Vec<Island>>,
}

impl Part {
    fn new(span: Span, language: Option<Language>) -> Self {
        Self { span, language, comment_sign: CommentSign::Unknown, islands: OnceCell::new() }
    }

    /// How its code is lexed.
    pub(in crate::syntax) fn mode(&self) -> Mode {
        match self.language.unwrap_or(Language::Other) {
            Language::Asm => Mode::Assembly(self.comment_sign),
            language => Mode::Code(language),
        }
    }

    /// Lexes the statement on `line`, which starts no earlier than `floor`, and returns its end.
    pub(super) fn lex_code(
        &self,
        line: Span,
        floor: usize,
        scope: Scope,
        tokens: &mut Tokens,
    ) -> usize {
        let (wanted, floor) = if scope.joins_statements { (self.span, 0) } else { (line, floor) };
        let description = self.language.unwrap_or(Language::Other).description();
        (description.lex_statements)(self, wanted, floor, tokens)
    }

    /// The part's strings and comments, in order. In IR and MIR, the comments that end a line are
    /// left out.
    pub(in crate::syntax) fn islands(&self, text: &[u8]) -> &[Island] {
        let description = self.language.unwrap_or(Language::Other).description();
        self.islands.get_or_init(|| (description.islands)(text, self))
    }

    /// All its strings and comments, in a language where each starts with one of `openers`.
    pub(in crate::syntax) fn islands_opened_by(&self, text: &[u8], openers: &[u8]) -> Vec<Island> {
        let mut opens = [false; 256];
        openers.iter().for_each(|byte| opens[usize::from(*byte)] = true);
        let mut lexer = Lexer::new(text, self.span, self.mode());
        let tokens = std::iter::from_fn(|| {
            lexer.advance_while(|byte| !opens[usize::from(byte)]);
            lexer.next()
        });
        tokens.filter(|(kind, _)| matches!(kind, Kind::String | Kind::Comment)).collect()
    }

    /// The string or block comment that runs across the line start at `offset`.
    pub(in crate::syntax) fn island_across(&self, text: &[u8], offset: usize) -> Option<Span> {
        let islands = self.islands(text);
        let (_, island) = islands.get(islands.partition_point(|(_, span)| span.end <= offset))?;
        (island.start < offset).then_some(*island)
    }

    /// Where the next line after `offset` starts that no string or comment runs into.
    pub(in crate::syntax) fn end_of_line(&self, text: &[u8], offset: usize) -> usize {
        let mut end = lines::next(text, offset);
        while let Some(island) = self.island_across(text, end) {
            end = lines::next(text, island.end);
        }
        end.min(self.span.end)
    }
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
        kind = Language::of(name).unwrap_or(if inherits { test.kind } else { Language::Other });
    }
    push_file(text, Span::new(start, text.len()), kind, &mut parts);
    if parts.iter().any(|part| part.language == Some(Language::Asm)) {
        let sign = CommentSign::of(targets::of_assembler(test).into_iter());
        parts.iter_mut().for_each(|part| part.comment_sign = sign);
    }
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

fn push_file(text: &[u8], span: Span, kind: Language, parts: &mut Vec<Part>) {
    match (kind == Language::Mir).then(|| embedded_ir(text, span)).flatten() {
        Some(ir) => parts.extend([
            Part::new(Span::new(span.start, ir.start), Some(Language::Mir)),
            Part::new(ir, Some(Language::Ir)),
            Part::new(Span::new(ir.end, span.end), Some(Language::Mir)),
        ]),
        None => parts.push(Part::new(span, Some(kind).filter(|kind| *kind != Language::Other))),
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
