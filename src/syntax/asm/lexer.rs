//! The tokens of assembly. A label's colon, and the `$` or `#` before an operand, are tokens of
//! their own, so that a symbol is the same token wherever it stands.

use crate::syntax::Kind;
use crate::syntax::lexer::{Lexer, Mode, is_identifier_byte};

pub(super) fn is_symbol_byte(byte: u8) -> bool {
    is_identifier_byte(byte) || byte == b'.' || byte == b'$'
}

impl Lexer<'_> {
    pub(in crate::syntax) fn asm_token(&mut self) -> Kind {
        match [self.peek(0), self.peek(1)] {
            [b'/', b'/'] if self.has_comments() => self.take_line(Kind::Comment),
            [b'/', b'*'] if self.has_comments() => self.take_through(2, b"*/", Kind::Comment),
            [b'#' | b'@' | b';' | b'!', _] if self.starts_asm_comment() => {
                self.take_line(Kind::Comment)
            }
            [b'/', b'/'] | [b'#', b'#'] | [b'<', b'<'] | [b'>', b'>'] | [b'-', b'>'] => {
                self.take(2, Kind::Punctuation)
            }
            [b'"', _] => self.quoted(b'"'),
            [b'\'', b'\\'] if self.peek(3) == b'\'' && self.peek(2) != b'\n' => {
                self.take(4, Kind::Number)
            }
            [b'\'', byte] if self.peek(2) == b'\'' && byte != b'\n' => self.take(3, Kind::Number),
            [b'%', _] => self.name_with_sigil(Kind::Local, is_symbol_byte),
            [b'@', _] => self.name_with_sigil(Kind::Global, is_symbol_byte),
            [b'0'..=b'9', _] | [b'-', b'0'..=b'9'] => self.asm_number(),
            [first, _] if is_symbol_byte(first) && first != b'$' => {
                self.advance_while(is_symbol_byte);
                self.with_wildcards(Kind::Word, is_symbol_byte)
            }
            _ => self.bracket_or_punctuation(is_symbol_byte),
        }
    }

    fn starts_asm_comment(&self) -> bool {
        matches!(self.mode, Mode::Assembly(sign) if sign.starts_comment(self.text, self.at))
    }

    /// Also reads `1f` and `1b`, which refer to the nearest label `1`.
    fn asm_number(&mut self) -> Kind {
        let start = self.at;
        self.at += 1;
        self.advance_while(is_symbol_byte);
        self.take_exponent(start);
        self.with_wildcards(Kind::Number, is_symbol_byte)
    }
}
