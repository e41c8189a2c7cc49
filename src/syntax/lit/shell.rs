//! Cuts a RUN line into words and operators, and remembers where in the file each word stands.

use std::borrow::Cow;
use std::sync::LazyLock;

use bstr::ByteSlice;
use compact_str::CompactString;

use crate::edit::Span;
use crate::syntax::ByteSet;

/// A RUN line after joining and substitution, with the file offset of every byte.
#[derive(Clone, Debug, Default)]
pub(super) struct Traced {
    pub bytes: Vec<u8>,
    pub offsets: Vec<u32>,
}

impl Traced {
    /// Holds a usual RUN line without growing.
    pub fn with_room() -> Self {
        Self { bytes: Vec::with_capacity(256), offsets: Vec::with_capacity(256) }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.offsets.clear();
    }

    pub fn push_source(&mut self, text: &[u8], span: Span) {
        self.bytes.extend_from_slice(&text[span]);
        self.offsets.extend(span.start as u32..span.end as u32);
    }

    pub fn push_traced(&mut self, other: &Traced, range: std::ops::Range<usize>) {
        self.bytes.extend_from_slice(&other.bytes[range.clone()]);
        self.offsets.extend_from_slice(&other.offsets[range]);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// The word without quotes and escapes.
    pub text: CompactString,
    /// Where the word is spelled in the file. Unless `is_whole`, only its first byte.
    pub span: Span,
    /// False when continuations or substitutions piece it together, so that no edit can replace it.
    pub is_whole: bool,
}

impl Word {
    /// Is the word a substitution from `lit.cfg`, which could expand to anything? lit's own, such
    /// as `%s` and `%t`, are only paths.
    pub fn is_unknown_substitution(&self) -> bool {
        let Some(name) = self.text.strip_prefix('%') else { return false };
        let name = name.trim_start_matches(['/', ':']);
        let letters = name.bytes().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let is_temporary = name.starts_with('t') && !name.starts_with("target");
        !(is_temporary || matches!(&name[..letters], "s" | "S" | "T" | "p"))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Item {
    Word(Word),
    Pipe,
    /// `;`, `&`, `&&` or `||`.
    Separator,
    /// Such as `<`, `2>` or `2>&`; its target is the next word.
    Redirect(CompactString),
}

pub(super) struct Items<'l> {
    line: &'l Traced,
    at: usize,
    /// Where the last item starts.
    start: usize,
    /// How many subshells are open.
    depth: usize,
    /// The last item can be followed by a command.
    awaits_command: bool,
    /// An item read so far has a quote that is never closed.
    pub has_unclosed_quote: bool,
}

impl<'l> Items<'l> {
    pub fn new(line: &'l Traced) -> Self {
        Self { line, at: 0, start: 0, depth: 0, awaits_command: true, has_unclosed_quote: false }
    }

    /// Where the file spells the last item.
    pub fn last_span(&self) -> Span {
        let offsets = &self.line.offsets;
        Span::new(offsets[self.start] as usize, offsets[self.at - 1] as usize + 1)
    }

    /// What lies between the quotes of the last item, if no escape has to be undone there.
    pub fn last_unquoted(&self) -> Option<Traced> {
        let [open @ (b'"' | b'\''), inside @ .., close] = &self.line.bytes[self.start..self.at]
        else {
            return None;
        };
        let mut text = Traced::default();
        text.push_traced(self.line, self.start + 1..self.at - 1);
        (open == close && !inside.contains(open)).then_some(text)
    }
}

impl Iterator for Items<'_> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let rest = self.line.bytes[self.at..].trim_ascii_start();
        let start = self.line.bytes.len() - rest.len();
        let (length, item) = match rest {
            [] => return None,
            // The commands of a subshell count as the line's own.
            [sign @ (b'(' | b')'), ..] if self.is_subshell_sign(*sign) => {
                self.depth = if *sign == b'(' { self.depth + 1 } else { self.depth - 1 };
                self.at = start + 1;
                return self.next();
            }
            [b'|', b'|', ..] | [b'&', b'&', ..] => (2, Item::Separator),
            [b'|', ..] => (1, Item::Pipe),
            [b'<' | b'>', ..] | [b'&' | b'0'..=b'9', b'>', ..] => {
                let length =
                    1 + rest[1..].iter().take(2).take_while(|byte| b">&".contains(byte)).count();
                (length, Item::Redirect(CompactString::from_utf8_lossy(&rest[..length])))
            }
            [b';' | b'&', ..] => (1, Item::Separator),
            _ => {
                let (text, length, is_closed) = unquote(rest, self.depth > 0);
                self.has_unclosed_quote |= !is_closed;
                (length, Item::Word(word(&text, &self.line.offsets[start..start + length])))
            }
        };
        (self.start, self.at) = (start, start + length);
        self.awaits_command = match &item {
            Item::Word(word) => self.awaits_command && super::command::is_wrapper(&word.text),
            other => !matches!(other, Item::Redirect(_)),
        };
        Some(item)
    }
}

impl Items<'_> {
    fn is_subshell_sign(&self, sign: u8) -> bool {
        const MAX_DEPTH: usize = 16;
        if sign == b'(' { self.awaits_command && self.depth < MAX_DEPTH } else { self.depth > 0 }
    }
}

fn word(text: &[u8], offsets: &[u32]) -> Word {
    let is_whole =
        offsets.array_windows().fold(true, |all, [this, next]| all & (this + 1 == *next));
    let (start, length) = (offsets[0] as usize, if is_whole { offsets.len() } else { 1 });
    let text = CompactString::from(text.to_str_lossy());
    Word { text, span: Span::new(start, start + length), is_whole }
}

/// The first word of `bytes`, its length with quotes, and whether they are closed.
fn unquote(bytes: &[u8], is_in_subshell: bool) -> (Cow<'_, [u8]>, usize, bool) {
    static PLAIN: LazyLock<ByteSet> =
        LazyLock::new(|| (b'!'..=u8::MAX).filter(|byte| !br#"|&;<>)"'\"#.contains(byte)).collect());
    let plain = &*PLAIN;
    let mut at = bytes.iter().take_while(|byte| plain.has(**byte)).count();
    let (mut text, mut quote) = (Cow::Borrowed(&bytes[..at]), None);
    while let Some(&byte) = bytes.get(at) {
        match (quote, byte, bytes.get(at + 1)) {
            (None, b'|' | b'&' | b';' | b'<' | b'>', _) => break,
            (None, b')', _) if is_in_subshell => break,
            (None, _, _) if byte.is_ascii_whitespace() => break,
            (None, b'"' | b'\'', _) => quote = Some(byte),
            (Some(open), _, _) if open == byte => quote = None,
            (None, b'\\', Some(&next)) | (Some(b'"'), b'\\', Some(&next @ (b'"' | b'\\'))) => {
                text.to_mut().push(next);
                at += 1;
            }
            _ => text.to_mut().push(byte),
        }
        at += 1;
    }
    (text, at, quote.is_none())
}
