//! The tokens of IR, which also serve MIR and output in no known language.

use super::description::starts_yaml_comment;
use crate::syntax::lexer::{Lexer, Mode};
use crate::syntax::{Kind, Language, is_name_byte, lines, name_length};

impl Lexer<'_> {
    #[inline(always)]
    pub(in crate::syntax) fn ir_token(&mut self) -> Kind {
        let in_code = self.has_comments();
        let in_mir = self.mode == Mode::Code(Language::Mir);
        match self.peek(0) {
            b'%' => self.ir_name(Kind::Local),
            b'@' => self.ir_name(Kind::Global),
            b'!' if self.peek(1) != b'"' => self.ir_name(Kind::Metadata),
            b'#' if in_mir && starts_yaml_comment(self.text, self.at) => {
                self.take_line(Kind::Comment)
            }
            b'#' | b'^' => self.ir_name(Kind::Word),
            b';' if in_code => self.take_line(Kind::Comment),
            b'/' if in_code && self.peek(1) == b'*' => self.take_through(2, b"*/", Kind::Comment),
            b'"' => self.ir_string(),
            b'c' if self.peek(1) == b'"' => {
                self.at += 1;
                self.ir_string()
            }
            b'{' | b'[' => self.bracket_or_punctuation(is_name_byte),
            b'(' | b'<' => self.take(1, Kind::Open),
            b')' | b']' | b'}' | b'>' => self.take(1, Kind::Close),
            b'0'..=b'9' => self.ir_number(),
            b'-' if self.peek(1).is_ascii_digit() => self.ir_number(),
            b'-' => self.signed_float().unwrap_or_else(|| self.ir_word()),
            b'+' => self.signed_float().unwrap_or_else(|| self.take(1, Kind::Punctuation)),
            byte if is_name_byte(byte) => self.ir_word(),
            _ => self.take(1, Kind::Punctuation),
        }
    }

    #[inline(always)]
    fn ir_name(&mut self, kind: Kind) -> Kind {
        if self.peek(1) != b'"' {
            return self.name_with_sigil(kind, is_name_byte);
        }
        self.at += 1;
        self.ir_string();
        kind
    }

    /// IR has no `\"` escape, so a string ends at the next quote. Only in IR code can it span
    /// lines.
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
        self.advance_while(is_name_byte);
        if self.peek(0) == b'+' && b"eEpP".contains(&self.text[self.at - 1]) {
            self.at += 1;
            self.advance_while(|byte| byte.is_ascii_digit());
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
        self.advance_while(is_name_byte);
        // LLVM ends an integer type at its last digit, so `i32addrspace(1)*` is valid.
        if let Some([b'i', b'0'..=b'9', ..]) = self.text[start..self.at].strip_suffix(b"addrspace")
        {
            self.at -= "addrspace".len();
        }
        // Since LLVM 23, `f0x...` spells the bits of a float.
        let is_float = matches!(&self.text[start..self.at], [b'f', b'0', b'x', bits @ ..]
            if bits.iter().all(u8::is_ascii_hexdigit) && self.peek(0) != b':');
        self.finish_word(start, if is_float { Kind::Number } else { Kind::Word })
    }

    #[inline(always)]
    fn finish_word(&mut self, start: usize, kind: Kind) -> Kind {
        match self.peek(0) {
            b':' if kind == Kind::Word => self.take(1, Kind::Label),
            b'{' | b'[' => match &self.text[start..self.at] {
                b"i" => self.wild_token(is_name_byte).unwrap_or(kind),
                _ => self.with_wildcards(kind, is_name_byte),
            },
            _ => kind,
        }
    }

    /// `+inf`, `-qnan`, `-nan(0x1)` and `+1.5`, which LLVM reads since release 23.
    fn signed_float(&mut self) -> Option<Kind> {
        let (rest, is_glued) = (&self.rest()[1..], self.text[..self.at].last().copied());
        let name = &rest[..name_length(rest)];
        let payload = match name {
            _ if is_glued.is_some_and(is_name_byte) => return None,
            [b'0'..=b'9', ..] => return name.contains(&b'.').then(|| self.ir_number()),
            b"inf" | b"qnan" => 0,
            b"nan" | b"snan" => {
                let inside = rest[name.len()..].strip_prefix(b"(")?;
                let digits = name_length(inside);
                (inside.get(digits) == Some(&b')')).then_some(digits + 2)?
            }
            _ => return None,
        };
        Some(self.take(1 + name.len() + payload, Kind::Number))
    }
}
