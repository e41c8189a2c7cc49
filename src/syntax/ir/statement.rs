//! Where an IR statement starts and ends.
//!
//! A line's first tokens decide whether it starts one. So a statement is found without reading
//! the file from the top, and a bracket left open by invalid IR spoils one statement only.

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

/// Where the statement that holds `line` starts, no earlier than `floor`.
pub(in crate::syntax) fn start(text: &[u8], part: &Part, mut line: Span, floor: usize) -> usize {
    let floor = floor.max(part.span.start);
    loop {
        let island = island_across(text, part, line.start);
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
pub(in crate::syntax) fn lex(part: &Part, start: usize, tokens: &mut Tokens) -> usize {
    let (text, first) = (tokens.text, tokens.len());
    let language = part.language.unwrap_or(Language::Ir);
    tokens.abandon_brackets();
    let mut end = start;
    loop {
        let line_start = end;
        end = lines::next(text, end);
        while let Some(island) = island_across(text, part, end) {
            end = lines::next(text, island.end);
        }
        end = end.min(part.span.end);
        tokens.lex(Span::new(line_start, end), Mode::Code(language));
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

/// The string or block comment that runs across the line start at `offset`.
fn island_across(text: &[u8], part: &Part, offset: usize) -> Option<Span> {
    let islands = part.islands(text);
    let (_, island) = islands.get(islands.partition_point(|(_, span)| span.end <= offset))?;
    (island.start < offset).then_some(*island)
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
        Some((Kind::Word, word)) if word.starts_with(b"#dbg_") || word == b"call" => true,
        Some((Kind::Word, word)) if starts_statement(word) => {
            // With a parenthesis behind its flags, an opcode starts a constant expression.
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
        b"define" | b"declare" | b"attributes" | b"target" | b"source_filename" | b"module"
        | b"uselistorder" | b"uselistorder_bb" | b"tail" | b"musttail" | b"notail")
}

#[rustfmt::skip]
pub(super) fn is_opcode(word: &[u8]) -> bool {
    matches!(word,
        b"ret" | b"br" | b"switch" | b"indirectbr" | b"invoke"
        | b"callbr" | b"resume" | b"catchswitch" | b"catchret" | b"cleanupret" | b"unreachable" | b"store"
        | b"fence" | b"call" | b"alloca" | b"load" | b"cmpxchg" | b"atomicrmw"
        | b"getelementptr" | b"phi" | b"select" | b"freeze" | b"va_arg" | b"landingpad" | b"catchpad"
        | b"cleanuppad" | b"icmp" | b"fcmp" | b"fneg" | b"add" | b"fadd" | b"sub" | b"fsub" | b"mul"
        | b"fmul" | b"udiv" | b"sdiv" | b"fdiv" | b"urem" | b"srem" | b"frem" | b"shl" | b"lshr" | b"ashr"
        | b"and" | b"or" | b"xor" | b"extractelement" | b"insertelement" | b"shufflevector"
        | b"extractvalue" | b"insertvalue" | b"trunc" | b"zext" | b"sext" | b"fptrunc" | b"fpext"
        | b"fptoui" | b"fptosi" | b"uitofp" | b"sitofp" | b"ptrtoint" | b"inttoptr" | b"bitcast"
        | b"addrspacecast")
}
