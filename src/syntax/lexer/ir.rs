//! The tokens of IR, which also serve MIR, assembly and the CHECK patterns for all three.

use super::{Lexer, Mode, wildcard};
use crate::syntax::{Kind, Language, lines};

const NAME_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        let ascii = byte as u8;
        table[byte] =
            ascii.is_ascii_alphanumeric() || matches!(ascii, b'_' | b'.' | b'$' | b'-' | 0x80..);
        byte += 1;
    }
    table
};

pub fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

/// How many bytes of a name `text` starts with.
pub fn name_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| is_name_byte(**byte)).count()
}

impl Lexer<'_> {
    #[inline(always)]
    pub(super) fn ir_token(&mut self) -> Kind {
        let in_code = matches!(self.mode, Mode::Code(_));
        match self.peek(0) {
            b'%' => self.name_with_sigil(Kind::Local),
            b'@' => self.name_with_sigil(Kind::Global),
            b'!' if self.peek(1) != b'"' => self.name_with_sigil(Kind::Metadata),
            b'#' if self.starts_yaml_comment() => self.take_line(Kind::Comment),
            b'#' | b'^' => self.name_with_sigil(Kind::Word),
            b';' if in_code => self.take_line(Kind::Comment),
            b'/' if in_code && self.peek(1) == b'*' => self.take_through(2, b"*/", Kind::Comment),
            b'"' => self.ir_string(),
            b'c' if self.peek(1) == b'"' => {
                self.at += 1;
                self.ir_string()
            }
            b'{' | b'[' => self.wild_token().unwrap_or_else(|| self.take(1, Kind::Open)),
            b'(' | b'<' => self.take(1, Kind::Open),
            b')' | b']' | b'}' | b'>' => self.take(1, Kind::Close),
            b'0'..=b'9' => self.ir_number(),
            b'-' if self.peek(1).is_ascii_digit() => self.ir_number(),
            byte if is_name_byte(byte) => self.ir_word(),
            _ => self.take(1, Kind::Punctuation),
        }
    }

    fn starts_yaml_comment(&self) -> bool {
        self.mode == Mode::Code(Language::Mir)
            && self.text[..self.at].last().is_none_or(|byte| !byte.is_ascii_graphic())
    }

    #[inline(always)]
    fn name_with_sigil(&mut self, kind: Kind) -> Kind {
        self.at += 1;
        let name = self.at;
        if self.peek(0) == b'"' {
            self.ir_string();
            return kind;
        }
        self.take_while(is_name_byte);
        while let Some(wildcard) = self.wildcard() {
            let here = &self.rest()[..wildcard.length];
            let ends_name =
                self.at > name && wildcard.is_loose() && !self.text[..self.at].ends_with(b".");
            if wildcard::is_anchor(here) || (ends_name && !self.continues_name(wildcard.length)) {
                break;
            }
            self.at += wildcard.length;
            // After `%{{.*}}`, a letter starts the next token more often than it goes on with the name.
            if !(wildcard.is_loose() && self.peek(0).is_ascii_alphabetic()) {
                self.take_while(is_name_byte);
            }
        }
        if self.at > name { kind } else { Kind::Punctuation }
    }

    /// `%struct.a{{.*}}*` and `@f{{.*}}(` are one name; `@f{{.*}} i32` is a name and a gap.
    fn continues_name(&self, wildcard_length: usize) -> bool {
        b"*(.".contains(&self.peek(wildcard_length))
    }

    /// A string has no escape for a quote. Only in IR code can it pass a line end.
    fn ir_string(&mut self) -> Kind {
        self.at += 1;
        if let Mode::Code(language) = self.mode {
            let close = match language {
                Language::Ir => memchr::memchr(b'"', self.rest()),
                _ => memchr::memchr2(b'"', b'\n', self.rest()).filter(|at| self.peek(*at) == b'"'),
            };
            self.at = close.map_or_else(|| lines::end(self.text, self.at), |at| self.at + at + 1);
            return Kind::String;
        }
        while !self.rest().is_empty() && self.peek(0) != b'"' {
            self.at += self.wildcard().map_or(1, |wildcard| wildcard.length);
        }
        self.take(self.rest().len().min(1), Kind::String)
    }

    fn ir_number(&mut self) -> Kind {
        let start = self.at;
        self.at += 1;
        self.take_while(is_name_byte);
        if self.peek(0) == b'+' && matches!(self.text[self.at - 1], b'e' | b'E') {
            self.at += 1;
            self.take_while(|byte| byte.is_ascii_digit());
        }
        // `<4x i32>` is valid, and its `x` is a word of its own.
        if let [b'1'..=b'9', digits @ .., b'x'] = &self.text[start..self.at]
            && digits.iter().all(u8::is_ascii_digit)
        {
            self.at -= 1;
        }
        self.finish_word(start, Kind::Number)
    }

    #[inline(always)]
    fn ir_word(&mut self) -> Kind {
        let start = self.at;
        self.take_while(is_name_byte);
        // LLVM ends an integer type at its last digit, so `i32addrspace(1)*` is valid.
        if let Some([b'i', b'0'..=b'9', ..]) = self.text[start..self.at].strip_suffix(b"addrspace")
        {
            self.at -= "addrspace".len();
        }
        self.finish_word(start, Kind::Word)
    }

    #[inline(always)]
    fn finish_word(&mut self, start: usize, kind: Kind) -> Kind {
        match self.peek(0) {
            b':' if kind == Kind::Word => self.take(1, Kind::Label),
            b'{' | b'[' => match self.wildcard() {
                Some(wildcard) if !wildcard.is_loose() || &self.text[start..self.at] == b"i" => {
                    self.wild_token().unwrap_or(kind)
                }
                _ => kind,
            },
            _ => kind,
        }
    }

    /// A wildcard and, unless it is loose, what is glued to it.
    pub(super) fn wild_token(&mut self) -> Option<Kind> {
        let mut wildcard = self.wildcard()?;
        loop {
            self.at += wildcard.length;
            if wildcard.is_loose() && !b"._".contains(&self.peek(0)) {
                return Some(Kind::Wild);
            }
            self.take_while(is_name_byte);
            match self.wildcard() {
                Some(next) if !next.is_loose() => wildcard = next,
                _ => return Some(Kind::Wild),
            }
        }
    }
}
