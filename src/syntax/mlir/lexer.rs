//! The tokens of MLIR.
//!
//! A shape is cut at each `x`, so that the `f32` of `4x4xf32` is a token. The quotes around an op's
//! name are tokens too, so that `arith.addi` is the same word in both forms of the op.

use crate::edit::Span;
use crate::syntax::lexer::{Lexer, Mode, is_identifier_byte};
use crate::syntax::{Kind, is_name_byte};

pub(super) fn is_word_byte(byte: u8) -> bool {
    is_identifier_byte(byte) || byte == b'.' || byte == b'$'
}

/// Can `byte` end a dimension, so that an `x` after it is a separator as in `4x4`? A `}` counts
/// since it ends a regex, or a hole of a pattern.
pub(super) fn ends_dimension(byte: u8) -> bool {
    byte.is_ascii_digit() || b"?*]}".contains(&byte)
}

/// Does `name` have a dialect's prefix, as `arith.addi` has?
pub(super) fn is_op_name(name: &[u8]) -> bool {
    name.first().is_some_and(u8::is_ascii_alphabetic) && name.contains(&b'.')
}

/// The words within `span` that could name an op, be it code or prose.
pub fn op_names(text: &[u8], span: Span) -> impl Iterator<Item = Span> {
    let is_part = |byte: &u8| is_word_byte(*byte) || b"%@#!^".contains(byte);
    let mut end = span.start;
    text[span].chunk_by(move |a, b| is_part(a) == is_part(b)).filter_map(move |word| {
        end += word.len();
        // Drop the full stop of a sentence that ends in the name.
        let name = word.strip_suffix(b".").unwrap_or(word);
        is_op_name(name).then(|| Span::new(end - word.len(), end - word.len() + name.len()))
    })
}

impl Lexer<'_> {
    pub(in crate::syntax) fn mlir_token(&mut self) -> Kind {
        let previous = self.text[..self.at].last().copied().unwrap_or(b' ');
        match [self.peek(0), self.peek(1)] {
            [b'/', b'/'] if self.has_comments() => self.take_line(Kind::Comment),
            [b'/', b'/'] | [b'-', b'>'] | [b':', b':'] => self.take(2, Kind::Punctuation),
            // `<=` and `>=` in the constraints of an integer set are not brackets.
            [b'<' | b'>', b'='] if previous == b' ' => self.take(2, Kind::Punctuation),
            [b'"', _] if self.quotes_op_name() => self.take(1, Kind::Punctuation),
            [b'"', _] => self.quoted(b'"'),
            [b'%', _] => self.name_with_sigil(Kind::Local, is_name_byte),
            [b'^', _] => self.name_with_sigil(Kind::Label, is_name_byte),
            [b'@', _] => self.name_with_sigil(Kind::Global, is_word_byte),
            [b'#' | b'!', next] if next != b'"' => {
                self.name_with_sigil(Kind::Metadata, is_word_byte)
            }
            [b'<', _] => self.take(1, Kind::Open),
            [b'>', _] => self.take(1, Kind::Close),
            [b'x', _] if ends_dimension(previous) => self.take(1, Kind::Punctuation),
            [b'0'..=b'9', _] | [b'-', b'0'..=b'9'] => self.mlir_number(),
            [first, _] if is_word_byte(first) => {
                self.advance_while(is_word_byte);
                self.with_wildcards(Kind::Word, is_word_byte)
            }
            _ => match self.wildcard() {
                Some(size) if self.peek(size.length) == b'x' => self.take(size.length, Kind::Wild),
                _ => self.bracket_or_punctuation(is_word_byte),
            },
        }
    }

    /// Is the quote here the first or the last of `"dialect.op"`?
    fn quotes_op_name(&self) -> bool {
        let (before, after) = (&self.text[..self.at], &self.rest()[1..]);
        let behind = after.iter().take_while(|byte| is_word_byte(**byte)).count();
        let start = before.len() - before.iter().rev().take_while(|b| is_word_byte(**b)).count();
        // A rule's pattern is lexed from one hole to the next, and may say `"acme.${name}"`.
        let meets_hole = matches!(self.mode, Mode::Plain(_))
            && (behind == after.len() || before[..start].ends_with(b"}"));
        meets_hole
            || (is_op_name(&after[..behind]) && after.get(behind) == Some(&b'"'))
            || (is_op_name(&before[start..]) && before[..start].ends_with(b"\""))
    }

    fn mlir_number(&mut self) -> Kind {
        let (start, before) = (self.at, &self.text[..self.at]);
        self.at += usize::from(self.peek(0) == b'-');
        // In `tensor<0xf32>`, `0x` is a size of zero and not the start of a hexadecimal number.
        let shapes: [&[u8]; 4] = [b"x", b"tensor<", b"memref<", b"vector<"];
        if self.rest().starts_with(b"0x") && !shapes.iter().any(|shape| before.ends_with(shape)) {
            self.at += 2;
            self.advance_while(|byte| byte.is_ascii_hexdigit());
            return self.with_wildcards(Kind::Number, |byte| byte.is_ascii_hexdigit());
        }
        self.advance_while(|byte| byte.is_ascii_digit());
        if self.peek(0) == b'.' {
            self.advance_while(|byte| byte.is_ascii_digit() || b".eE".contains(&byte));
            self.take_exponent(start);
        }
        self.with_wildcards(Kind::Number, |byte| byte.is_ascii_digit())
    }
}
