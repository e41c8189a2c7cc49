//! The tokens of TableGen.

use crate::syntax::lexer::{Lexer, is_identifier_byte};
use crate::syntax::{Kind, is_name_byte};

impl Lexer<'_> {
    pub(in crate::syntax) fn tablegen_token(&mut self) -> Kind {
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
            _ => return self.bracket_or_punctuation(is_name_byte),
        };
        self.at += 1;
        self.advance_while(is_identifier_byte);
        kind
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
}
