//! What starts a comment. Every target takes `//`, `/* */` and a `#` that starts a statement.
//! Most have one more sign, as `llvm-mc --as-lex` shows.

use itertools::Itertools;

use crate::syntax::{Kind, Passage, Target, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::syntax) enum CommentSign {
    Byte(u8),
    /// The target has no comment sign of its own.
    Common,
    /// The test names no target, or several with different signs.
    Unknown,
}

impl CommentSign {
    /// The sign for a test that is assembled for each of `triples`.
    pub fn of<'t>(triples: impl Iterator<Item = &'t str>) -> Self {
        triples.map(Self::of_triple).all_equal_value().unwrap_or(Self::Unknown)
    }

    fn of_triple(triple: &str) -> Self {
        let is_mach_o = ["darwin", "macos", "ios", "tvos", "watchos", "xros", "driverkit", "macho"]
            .iter()
            .any(|system| triple.split('-').skip(1).any(|part| part.starts_with(system)))
            || (triple.ends_with("-apple") || triple.ends_with("-apple-"));
        match Target::of_triple(triple).name() {
            None => Self::Unknown,
            Some("AArch64") if is_mach_o => Self::Byte(b';'),
            Some("AArch64" | "Hexagon" | "NVPTX") => Self::Common,
            Some("AMDGPU" | "ARC" | "AVR" | "M68k" | "MSP430" | "SPIRV") => Self::Byte(b';'),
            Some("ARM") => Self::Byte(b'@'),
            Some("Lanai" | "SPARC") => Self::Byte(b'!'),
            Some(_) => Self::Byte(b'#'),
        }
    }

    /// Does the `#`, `@`, `;` or `!` at `offset` start a comment?
    pub(super) fn starts_comment(self, text: &[u8], offset: usize) -> bool {
        let (sign, rest) = (text[offset], &text[offset + 1..]);
        let indent = lines::skip_blanks_back(text, offset);
        let starts_line = indent <= lines::content(text).start || text[indent - 1] == b'\n';
        if sign == b'#' && starts_line {
            // In a `.S` file, the body of a `#define` is assembly too.
            return !rest.starts_with(b"define ");
        }
        let is_set_apart =
            || rest.first().is_none_or(|&next| next.is_ascii_whitespace() || next == sign);
        match self {
            Self::Byte(own) if own == sign => true,
            Self::Unknown if starts_line => true,
            Self::Unknown if b"#@".contains(&sign) && is_set_apart() => true,
            _ => sign == b'#' && !starts_line && b";:".contains(&text[indent - 1]),
        }
    }
}

/// Does a comment of the checked output start at token `index`? A pattern may serve several
/// targets, so spacing decides: printers put blanks around a comment sign, as in
/// `ret # encoding: [0xc3]`, but never around the `#` of an operand.
pub(super) fn is_shown_at(check: &Passage, index: usize) -> bool {
    check.kind(index) == Some(Kind::Punctuation)
        && check.is_any(index, &["#", "##", "@", ";", "!", "//"])
        && !check.is_glued(index)
        && (!check.is_glued(index + 1) || check.is_any(index, &[";", "//"]))
}
