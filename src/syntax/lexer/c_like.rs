//! The tokens of C++ and TableGen.

use super::{Lexer, Mode};
use crate::syntax::{Kind, lines};

/// `>>` is missing because it also closes two template brackets.
const CPP_OPERATORS: [&[u8; 2]; 18] = [
    b"::", b"->", b"==", b"!=", b"<=", b">=", b"&&", b"||", b"++", b"--", b"+=", b"-=", b"*=",
    b"/=", b"|=", b"&=", b"^=", b"<<",
];
const MAX_RAW_DELIMITER: usize = 16;

fn is_identifier_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl Lexer<'_> {
    pub(super) fn cpp_token(&mut self) -> Kind {
        match [self.peek(0), self.peek(1)] {
            [b'/', b'/'] if self.has_comments() => self.spliced_line_comment(),
            [b'/', b'*'] if self.has_comments() => self.take_through(2, b"*/", Kind::Comment),
            // A macro's line splice separates tokens as a comment does.
            [b'\\', b'\r' | b'\n'] => self.take(1, Kind::Comment),
            [quote @ (b'"' | b'\''), _] => self.quoted(quote),
            [b'0'..=b'9', _] | [b'.', b'0'..=b'9'] => self.cpp_number(),
            [first, _] if is_identifier_byte(first) || first == b'$' => self.cpp_word(),
            pair if CPP_OPERATORS.contains(&&pair) => self.take(2, Kind::Punctuation),
            _ => self.bracket_or_punctuation(),
        }
    }

    pub(super) fn tablegen_token(&mut self) -> Kind {
        let kind = match [self.peek(0), self.peek(1)] {
            [b'/', b'/'] if self.has_comments() => return self.take_line(Kind::Comment),
            [b'/', b'*'] if self.has_comments() => return self.nested_comment(),
            [b'[', b'{'] if self.has_comments() => {
                return self.take_through(2, b"}]", Kind::String);
            }
            [b'"', _] => return self.quoted(b'"'),
            [b'<', _] => return self.take(1, Kind::Open),
            [b'>', _] => return self.take(1, Kind::Close),
            [b'$', next] if is_identifier_byte(next) => Kind::Local,
            [b'0'..=b'9', _] | [b'-', b'0'..=b'9'] => Kind::Number,
            [b'!', next] | [next, _] if is_identifier_byte(next) => Kind::Word,
            _ => return self.bracket_or_punctuation(),
        };
        self.at += 1;
        self.take_while(is_identifier_byte);
        kind
    }

    fn has_comments(&self) -> bool {
        matches!(self.mode, Mode::Code(_))
    }

    fn bracket_or_punctuation(&mut self) -> Kind {
        self.wild_token().unwrap_or_else(|| match self.peek(0) {
            b'(' | b'[' | b'{' => self.take(1, Kind::Open),
            b')' | b']' | b'}' => self.take(1, Kind::Close),
            _ => self.take(1, Kind::Punctuation),
        })
    }

    fn spliced_line_comment(&mut self) -> Kind {
        self.take_line(Kind::Comment);
        while self.text[..self.at].ends_with(b"\\") && !self.rest().is_empty() {
            self.at = lines::next(self.text, self.at);
            self.take_line(Kind::Comment);
        }
        Kind::Comment
    }

    fn nested_comment(&mut self) -> Kind {
        let mut depth = 0;
        while !self.rest().is_empty() {
            match [self.peek(0), self.peek(1)] {
                [b'/', b'*'] => (self.at, depth) = (self.at + 2, depth + 1),
                [b'*', b'/'] if depth == 1 => return self.take(2, Kind::Comment),
                [b'*', b'/'] => (self.at, depth) = (self.at + 2, depth - 1),
                _ => self.at += 1,
            }
        }
        Kind::Comment
    }

    /// A string or character literal. One that is never closed ends with its line.
    fn quoted(&mut self, quote: u8) -> Kind {
        self.at += 1;
        loop {
            match self.rest() {
                [b'\\', b'\r', b'\n', ..] => self.at += 3,
                [b'\\', _, ..] => self.at += 2,
                [] | [b'\n', ..] | [b'\r', b'\n', ..] => return Kind::String,
                [byte, ..] if *byte == quote => return self.take(1, Kind::String),
                _ => self.at += 1,
            }
        }
    }

    fn cpp_number(&mut self) -> Kind {
        loop {
            match [self.peek(0), self.peek(1)] {
                [b'e' | b'E' | b'p' | b'P', b'+' | b'-'] => self.at += 2,
                [b'\'', digit] if digit.is_ascii_alphanumeric() => self.at += 2,
                [byte, _] if is_identifier_byte(byte) || byte == b'.' => self.at += 1,
                _ => return Kind::Number,
            }
        }
    }

    fn cpp_word(&mut self) -> Kind {
        let start = self.at;
        self.take_while(|byte| is_identifier_byte(byte) || byte == b'$');
        let is_raw_prefix =
            matches!(&self.text[start..self.at], b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
        let open = self.rest().iter().take(MAX_RAW_DELIMITER + 2).position(|byte| *byte == b'(');
        match open {
            Some(open) if is_raw_prefix && self.peek(0) == b'"' => {
                let closing = [b")", &self.rest()[1..open], b"\""].concat();
                self.take_through(open + 1, &closing, Kind::String)
            }
            _ => Kind::Word,
        }
    }
}
