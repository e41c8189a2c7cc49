//! Cuts bytes into tokens. It never fails: an unknown byte becomes punctuation.

mod grammar;
mod passage;
mod token;
pub mod wildcard;
mod words;

pub(super) use grammar::Grammar;
pub use grammar::HoleKind;
pub use passage::Passage;
pub use token::{Kind, MAX_NESTING, Tokens};
pub(super) use words::is_identifier_byte;
pub use words::{is_name_byte, name_length};

use super::asm::CommentSign;
use super::{Dialect, Language};
use crate::edit::Span;

/// How a stretch of text is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// Source text, with comments.
    Code(Language),
    /// Assembly source, whose comment sign depends on the target.
    Assembly(CommentSign),
    /// A CHECK pattern, with FileCheck's regexes and variables and no comments.
    Pattern(Dialect),
    /// Text with neither comments nor FileCheck's wildcards.
    Plain(Dialect),
}

/// The tokens of a stretch of text, comments included.
pub(super) struct Lexer<'t> {
    /// The text, cut off at the end of the stretch.
    pub text: &'t [u8],
    pub at: usize,
    pub mode: Mode,
    dialect: Dialect,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t [u8], span: Span, mode: Mode) -> Self {
        let dialect = match mode {
            Mode::Code(language) => language.dialect(),
            Mode::Assembly(_) => Dialect::Asm,
            Mode::Pattern(dialect) | Mode::Plain(dialect) => dialect,
        };
        Self { text: &text[..span.end], at: span.start, mode, dialect }
    }

    pub fn has_comments(&self) -> bool {
        matches!(self.mode, Mode::Code(_) | Mode::Assembly(_))
    }

    pub fn peek(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(0)
    }

    pub fn rest(&self) -> &'t [u8] {
        &self.text[self.at..]
    }

    #[inline(always)]
    pub fn advance_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|byte| wanted(**byte)).count();
    }

    pub fn take(&mut self, length: usize, kind: Kind) -> Kind {
        self.at += length;
        kind
    }

    /// Takes `opening` bytes and then all up to and including `closing`, or the rest if that is
    /// missing.
    pub fn take_through(&mut self, opening: usize, closing: &[u8], kind: Kind) -> Kind {
        self.at += opening;
        let found = memchr::memmem::find(self.rest(), closing);
        self.take(found.map_or(self.rest().len(), |at| at + closing.len()), kind)
    }

    pub fn take_line(&mut self, kind: Kind) -> Kind {
        self.at = super::lines::end(self.text, self.at);
        kind
    }

    /// The FileCheck regex or variable that starts here, where the mode has them.
    #[inline]
    pub fn wildcard(&self) -> Option<wildcard::Wildcard<'t>> {
        (matches!(self.mode, Mode::Pattern(_)) && matches!(self.peek(0), b'{' | b'['))
            .then(|| wildcard::at_start(self.rest()))?
    }
}

impl Iterator for Lexer<'_> {
    type Item = (Kind, Span);

    #[inline(always)]
    fn next(&mut self) -> Option<(Kind, Span)> {
        // Half of all tokens follow one space. Skipping it without a branch saves a misprediction.
        self.at += usize::from(*self.text.get(self.at)? == b' ');
        while self.text.get(self.at)?.is_ascii_whitespace() {
            self.at += 1;
        }
        let start = self.at;
        // A `match` and not a table of functions, so that the IR lexer is inlined here.
        let kind = match self.dialect {
            Dialect::Ir => self.ir_token(),
            Dialect::Asm => self.asm_token(),
            Dialect::Mlir => self.mlir_token(),
            Dialect::Cpp => self.cpp_token(),
            Dialect::TableGen => self.tablegen_token(),
        };
        Some((kind, Span::new(start, self.at)))
    }
}

impl<'t> Tokens<'t> {
    /// All of `text`, read as IR code.
    pub fn of_ir(text: &'t [u8]) -> Self {
        let mut tokens = Self::new(text);
        tokens.lex(Span::new(0, text.len()), Mode::Code(Language::Ir));
        tokens
    }

    /// Appends the tokens of `span` that a rule can match.
    pub(super) fn lex(&mut self, span: Span, mode: Mode) {
        self.reserve();
        for (kind, span) in Lexer::new(self.text, span, mode) {
            let is_anchor = kind == Kind::Wild && wildcard::is_anchor(&self.text[span]);
            if kind != Kind::Comment && !is_anchor {
                self.push(kind, span);
            }
        }
    }
}

/// The tokens of the literal text in a rule's pattern or template.
pub fn lex_pattern(
    text: &[u8],
    span: Span,
    dialect: Dialect,
) -> impl Iterator<Item = (Kind, Span)> {
    Lexer::new(text, span, Mode::Plain(dialect))
}
