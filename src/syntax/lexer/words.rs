//! The tokens that several languages share: names, strings, brackets, and FileCheck's wildcards.
//!
//! `is_part` tells the bytes of a name in the language at hand.

use super::{Kind, Lexer, wildcard};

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

/// Can `byte` be part of a name in IR?
pub fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

/// The length of the name that `text` starts with.
pub fn name_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| is_name_byte(**byte)).count()
}

/// Can `byte` be part of a name in C?
pub(in crate::syntax) fn is_identifier_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl Lexer<'_> {
    /// `%x`, `@"x y"` or `%[[X]].addr`. A sigil without a name is punctuation.
    #[inline(always)]
    pub fn name_with_sigil(&mut self, kind: Kind, is_part: impl Fn(u8) -> bool + Copy) -> Kind {
        self.at += 1;
        let name = self.at;
        if self.peek(0) == b'"' {
            self.quoted(b'"');
            return kind;
        }
        self.advance_while(is_part);
        while let Some(wildcard) = self.wildcard() {
            let here = &self.rest()[..wildcard.length];
            let ends_name =
                self.at > name && wildcard.is_loose() && !self.text[..self.at].ends_with(b".");
            // `%struct.a{{.*}}*` and `@f{{.*}}(` are one name; `@f{{.*}} i32` is a name and a gap.
            let goes_on = b"*(.".contains(&self.peek(wildcard.length));
            if wildcard::is_anchor(here) || (ends_name && !goes_on) {
                break;
            }
            self.at += wildcard.length;
            // After `%{{.*}}`, a letter starts the next token more often than it goes on with the
            // name.
            if !(wildcard.is_loose() && self.peek(0).is_ascii_alphabetic()) {
                self.advance_while(is_part);
            }
        }
        if self.at > name { kind } else { Kind::Punctuation }
    }

    /// Extends the word or number just read over a wildcard that continues it, as in `r{{[0-9]}}`.
    pub fn with_wildcards(&mut self, kind: Kind, is_part: fn(u8) -> bool) -> Kind {
        match self.wildcard() {
            Some(wildcard) if !wildcard.is_loose() => self.wild_token(is_part).unwrap_or(kind),
            _ => kind,
        }
    }

    /// Takes a wildcard together with the name characters after it, as in `[[X]].addr`. A loose one
    /// such as `{{.*}}` continues only with `.` or `_`.
    pub fn wild_token(&mut self, is_part: fn(u8) -> bool) -> Option<Kind> {
        let mut wildcard = self.wildcard()?;
        loop {
            self.at += wildcard.length;
            if wildcard.is_loose() && !b"._".contains(&self.peek(0)) {
                return Some(Kind::Wild);
            }
            self.advance_while(is_part);
            match self.wildcard() {
                Some(next) if !next.is_loose() => wildcard = next,
                _ => return Some(Kind::Wild),
            }
        }
    }

    #[inline]
    pub fn bracket_or_punctuation(&mut self, is_part: fn(u8) -> bool) -> Kind {
        self.wild_token(is_part).unwrap_or_else(|| match self.peek(0) {
            b'(' | b'[' | b'{' => self.take(1, Kind::Open),
            b')' | b']' | b'}' => self.take(1, Kind::Close),
            _ => self.take(1, Kind::Punctuation),
        })
    }

    /// A string or character literal with the escapes of C. One that is never closed ends with its
    /// line.
    pub fn quoted(&mut self, quote: u8) -> Kind {
        self.at += 1;
        loop {
            match self.rest() {
                [b'\\', b'\r', b'\n', ..] => self.at += 3,
                [b'\\', _, ..] => self.at += 2,
                [] | [b'\n', ..] | [b'\r', b'\n', ..] => return Kind::String,
                [byte, ..] if *byte == quote => return self.take(1, Kind::String),
                _ => self.at += self.wildcard().map_or(1, |wildcard| wildcard.length),
            }
        }
    }

    /// Goes on with the `+3` of `1.0e+3`, in the number that starts at `start`. `0x1e+3` is a sum.
    pub fn take_exponent(&mut self, start: usize) {
        let number = &self.text[start..self.at];
        let is_hex = number.iter().take(3).any(|byte| b"xX".contains(byte));
        let letters = if is_hex { b"pP" } else { b"eE" };
        if number.last().is_some_and(|last| letters.contains(last))
            && matches!(self.rest(), [b'+' | b'-', b'0'..=b'9', ..])
        {
            self.at += 1;
            self.advance_while(|byte| byte.is_ascii_digit());
        }
    }
}
