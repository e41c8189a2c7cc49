//! The tokens of C++.

use crate::syntax::lexer::{Lexer, is_identifier_byte};
use crate::syntax::{Kind, is_name_byte, lines};

/// `>>` is missing because it also closes two template brackets.
const CPP_OPERATORS: [&[u8; 2]; 18] = [
    b"::", b"->", b"==", b"!=", b"<=", b">=", b"&&", b"||", b"++", b"--", b"+=", b"-=", b"*=",
    b"/=", b"|=", b"&=", b"^=", b"<<",
];
const MAX_RAW_DELIMITER: usize = 16;

impl Lexer<'_> {
    pub(in crate::syntax) fn cpp_token(&mut self) -> Kind {
        match [self.peek(0), self.peek(1)] {
            [b'/', b'/'] if self.has_comments() => self.spliced_line_comment(),
            [b'/', b'*'] if self.has_comments() => self.take_through(2, b"*/", Kind::Comment),
            // A macro's line splice separates tokens as a comment does.
            [b'\\', b'\r' | b'\n'] => self.take(1, Kind::Comment),
            [quote @ (b'"' | b'\''), _] => self.quoted(quote),
            [b'0'..=b'9', _] | [b'.', b'0'..=b'9'] => self.cpp_number(),
            [first, _] if is_identifier_byte(first) || first == b'$' => self.cpp_word(),
            pair if CPP_OPERATORS.contains(&&pair) => self.take(2, Kind::Punctuation),
            _ => self.bracket_or_punctuation(is_name_byte),
        }
    }

    fn spliced_line_comment(&mut self) -> Kind {
        self.take_line(Kind::Comment);
        while self.text[..self.at].ends_with(b"\\") && !self.rest().is_empty() {
            self.at = lines::next(self.text, self.at);
            self.take_line(Kind::Comment);
        }
        Kind::Comment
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
        self.advance_while(|byte| is_identifier_byte(byte) || byte == b'$');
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
