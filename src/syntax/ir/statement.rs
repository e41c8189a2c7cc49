//! Where an IR statement starts and ends.
//!
//! The first tokens of a line decide whether it starts a statement. So a statement is found without
//! reading the file from the top, and a bracket left open by invalid IR spoils one statement only.

use super::{is_constant_opcode, is_opcode};
use crate::edit::Span;
use crate::syntax::lexer::{Lexer, Mode};
use crate::syntax::{Kind, Language, Part, Tokens, lines, name_length};

#[derive(PartialEq, Eq)]
enum Line {
    /// Blank, or only a comment.
    Empty,
    Starts,
    Continues,
    /// A lone `}`, which ends a function unless a bracket is open.
    Brace,
}

/// Appends the tokens of the statements that touch the lines of `wanted`, and returns their end.
pub(super) fn lex_all(part: &Part, wanted: Span, floor: usize, tokens: &mut Tokens) -> usize {
    let mut end = lex(part, start(tokens.text, part, wanted, floor), tokens);
    while end < wanted.end.min(part.span.end) {
        end = lex(part, end, tokens);
    }
    end
}

/// Where the statement that holds `line` starts, no earlier than `floor`.
fn start(text: &[u8], part: &Part, mut line: Span, floor: usize) -> usize {
    let floor = floor.max(part.span.start);
    loop {
        let island = part.island_across(text, line.start);
        if island.is_none()
            && matches!(classify(text, part, line.start), Line::Starts | Line::Brace)
        {
            return line.start.max(floor);
        }
        match lines::above(text, line) {
            Some(above) if line.start > floor => line = above,
            _ => return floor,
        }
    }
}

/// Appends the tokens of the statement at `start`, and returns where the next one starts.
fn lex(part: &Part, start: usize, tokens: &mut Tokens) -> usize {
    let (text, first) = (tokens.text, tokens.len());
    tokens.abandon_brackets();
    let mut end = start;
    loop {
        let line_start = end;
        end = part.end_of_line(text, end);
        tokens.lex(Span::new(line_start, end), part.mode());
        let next = loop {
            match (end < part.span.end).then(|| classify(text, part, end)) {
                Some(Line::Empty) => end = lines::next(text, end),
                next => break next,
            }
        };
        if !(next == Some(Line::Continues)
            || (next == Some(Line::Brace) && tokens.has_open_bracket()))
        {
            break;
        }
    }
    tokens.mark_statement(first);
    end
}

fn classify(text: &[u8], part: &Part, line_start: usize) -> Line {
    let first = lines::skip_blanks(text, line_start);
    if text.get(first).is_none_or(|byte| b";\r\n".contains(byte)) || first >= part.span.end {
        return Line::Empty;
    } else if part.language != Some(Language::Ir) {
        return Line::Starts;
    }
    // Most lines are `%name = ...`.
    let name_end = first + 1 + name_length(&text[first + 1..]);
    if text[first] == b'%' && text[name_end..].starts_with(b" = ") {
        return Line::Starts;
    }
    let mut lexer = Lexer::new(text, Span::new(first, part.span.end), Mode::Code(Language::Ir));
    let mut end = first;
    let mut next_on_line = || {
        let at = lines::skip_blanks(text, end);
        text.get(at).filter(|byte| !b";\r\n".contains(byte))?;
        let (kind, span) = lexer.next()?;
        end = span.end;
        Some((kind, &text[span]))
    };
    let mut token = next_on_line();
    if let Some((Kind::Label, _)) = token {
        // A label that is not followed by an instruction is a field of a metadata node.
        token = next_on_line();
    }
    let starts = match token {
        None => true,
        Some((Kind::Close, b"}")) => {
            return if next_on_line().is_none() { Line::Brace } else { Line::Continues };
        }
        Some((Kind::Word, word)) if word.starts_with(b"#dbg_") => true,
        // `target("name")` is a type.
        Some((Kind::Word, b"target")) => next_on_line().is_none_or(|(_, next)| next != b"("),
        Some((Kind::Word, word)) if starts_statement(word) && !is_constant_opcode(word) => true,
        Some((Kind::Word, word)) if starts_statement(word) => {
            // An opcode with a `(` after its flags is a constant expression, which continues the
            // line above.
            let mut rest = std::iter::from_fn(next_on_line).take(4);
            let operand =
                rest.find(|(kind, word)| *kind != Kind::Word || super::types::is_primitive(word));
            operand.is_none_or(|(_, bytes)| bytes != b"(")
        }
        Some(_) => matches!(next_on_line(), Some((_, b"=" | b":"))),
    };
    if starts { Line::Starts } else { Line::Continues }
}

#[rustfmt::skip]
fn starts_statement(word: &[u8]) -> bool {
    is_opcode(word) || matches!(word,
        b"define" | b"declare" | b"attributes" | b"source_filename" | b"module"
        | b"uselistorder" | b"uselistorder_bb" | b"tail" | b"musttail" | b"notail")
}
