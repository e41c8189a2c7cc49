//! Finds the comments that open like a directive, and that neither lit nor FileCheck reads.
//!
//! This is the one pass over a test's comments that all lints share. Nearly every comment is a
//! directive of the same name as the one before it, and costs one comparison.

use memchr::memchr2_iter;

use crate::edit::Span;
use crate::syntax::filecheck::{CheckKind, LineRole, colon_length, is_prefix_byte, split_suffix};
use crate::syntax::{Test, lines};

#[derive(Clone, Copy, Debug)]
pub struct Stray {
    pub line: Span,
    /// The comment's first word, which is in capitals or has a colon after it.
    pub word: Span,
    pub has_colon: bool,
}

impl Stray {
    /// The prefix and kind that the comment would have as a directive.
    pub fn prefix<'t>(&self, text: &'t [u8]) -> (&'t [u8], CheckKind) {
        split_suffix(&text[self.word])
    }

    /// What follows the word on its line.
    pub fn rest(&self) -> Span {
        Span::new(self.word.end, self.line.end)
    }
}

/// The strays within `window`, which must be whole lines.
pub(in crate::syntax) fn within(test: &Test, window: Span) -> Vec<Stray> {
    let text = test.text;
    let mut scan = Scan { test, last_read: Opening::new(b":"), seen: 0, strays: Vec::new() };
    match test.kind.description().comment_signs {
        // Any sign may start a comment here, and a directive needs none.
        [] => {
            for line in lines::within(text, window) {
                let signs = text[line].iter().take_while(|byte| b" \t;#/@!*".contains(byte));
                scan.comment(line.start + signs.count());
            }
        }
        signs @ ([first, .., last] | [first @ last]) => {
            let hits = memchr2_iter(first.as_bytes()[0], last.as_bytes()[0], &text[window]);
            for at in hits.map(|at| window.start + at) {
                let is_here =
                    |sign: &&&str| sign.bytes().eq(text[at..].iter().copied().take(sign.len()));
                if let Some(sign) = signs.iter().find(is_here) {
                    scan.comment(at + sign.len());
                }
            }
        }
    }
    scan.strays
}

struct Scan<'t> {
    test: &'t Test<'t>,
    /// The name and colon of the last directive that FileCheck reads.
    last_read: Opening<'t>,
    /// The end of the last line that was judged as a whole.
    seen: usize,
    strays: Vec<Stray>,
}

impl Scan<'_> {
    #[inline]
    fn comment(&mut self, start: usize) {
        let start = lines::skip_blanks(self.test.text, start);
        if !self.last_read.opens(&self.test.text[start..]) && start >= self.seen {
            self.word(start);
        }
    }

    fn word(&mut self, start: usize) {
        let (test, rest) = (self.test, &self.test.text[start..]);
        let (word, rest) = rest.split_at(rest.iter().take_while(|b| is_prefix_byte(**b)).count());
        let has_colon = colon_length(rest).is_some();
        if word.is_empty() || rest.starts_with(b"::") || !(has_colon || is_in_capitals(word)) {
            return;
        }
        if has_colon && test.prefixes().get(split_suffix(word).0).is_some() {
            self.last_read = Opening::new(&test.text[start..=start + word.len()]);
            return;
        }
        let line = lines::at(test.text, start);
        self.seen = line.end;
        let is_switched_off = memchr::memmem::find(&test.text[line], b"COM:").is_some();
        if !is_switched_off && matches!(test.role_of(line), LineRole::Other) {
            let word = Span::new(start, start + word.len());
            self.strays.push(Stray { line, word, has_colon });
        }
    }
}

/// A prefix that is compared with many texts. Its first 16 bytes are compared as one integer, which
/// saves a call to `memcmp`.
struct Opening<'t> {
    head: u128,
    mask: u128,
    tail: &'t [u8],
}

impl<'t> Opening<'t> {
    const HEAD: usize = size_of::<u128>();

    /// `bytes` are not empty.
    fn new(bytes: &'t [u8]) -> Self {
        let (head, tail) = bytes.split_at(bytes.len().min(Self::HEAD));
        Self {
            head: head.iter().rev().fold(0, |number, byte| number << 8 | u128::from(*byte)),
            mask: u128::MAX >> (8 * (Self::HEAD - head.len())),
            tail,
        }
    }

    /// Does `text` start with these bytes? Always false if `text` is shorter than `HEAD`.
    #[inline]
    fn opens(&self, text: &[u8]) -> bool {
        text.split_first_chunk().is_some_and(|(head, rest)| {
            u128::from_le_bytes(*head) & self.mask == self.head
                && (self.tail.is_empty() || rest.starts_with(self.tail))
        })
    }
}

/// True for `X86`, and also for `thumb-NEXT`, where only the suffix is in capitals.
fn is_in_capitals(word: &[u8]) -> bool {
    let capitals = word.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    capitals > 1 || (capitals == 1 && !word.iter().any(u8::is_ascii_lowercase))
}
