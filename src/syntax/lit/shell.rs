//! Cuts a RUN line into words and operators, and remembers where in the file each word stands.

use compact_str::CompactString;
use smallvec::SmallVec;

use crate::edit::Span;

/// A RUN line after joining and substitution, with the file offset of every byte.
#[derive(Clone, Debug, Default)]
pub(super) struct Traced {
    pub bytes: Vec<u8>,
    pub offsets: Vec<usize>,
}

impl Traced {
    pub fn push_source(&mut self, text: &[u8], span: Span) {
        self.bytes.extend_from_slice(&text[span]);
        self.offsets.extend(span.range());
    }

    pub fn push_traced(&mut self, other: &Traced, range: std::ops::Range<usize>) {
        self.bytes.extend_from_slice(&other.bytes[range.clone()]);
        self.offsets.extend_from_slice(&other.offsets[range]);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// Without quotes and escapes.
    pub text: CompactString,
    /// As it is spelled in the file. For a word that is not whole, its first byte.
    pub span: Span,
    /// False when continuations or substitutions piece it together, so that no edit can replace it.
    pub is_whole: bool,
}

impl Word {
    /// Does it come from `lit.cfg`, and so stand for any words at all? lit's own stand for paths.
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

/// The items of `line`, and whether all its quotes are closed.
pub(super) fn split(line: &Traced) -> (Vec<Item>, bool) {
    let bytes = line.bytes.as_slice();
    let (mut items, mut at, mut is_closed) = (Vec::with_capacity(16), 0, true);
    while at < bytes.len() {
        let (length, item) = match &bytes[at..] {
            [blank, ..] if blank.is_ascii_whitespace() => (1, None),
            [b'|', b'|', ..] | [b'&', b'&', ..] => (2, Some(Item::Separator)),
            [b'|', ..] => (1, Some(Item::Pipe)),
            rest @ ([b'<' | b'>', ..] | [b'&' | b'0'..=b'9', b'>', ..]) => {
                let length =
                    1 + rest[1..].iter().take(2).take_while(|byte| b">&".contains(byte)).count();
                (length, Some(Item::Redirect(CompactString::from_utf8_lossy(&rest[..length]))))
            }
            [b';' | b'&', ..] => (1, Some(Item::Separator)),
            rest => {
                let (text, length, closed) = unquote(rest);
                is_closed &= closed;
                (length, Some(Item::Word(word(&text, &line.offsets[at..at + length]))))
            }
        };
        items.extend(item);
        at += length;
    }
    (items, is_closed)
}

fn word(text: &[u8], offsets: &[usize]) -> Word {
    let is_whole = offsets.windows(2).all(|pair| pair[0] + 1 == pair[1]);
    let length = if is_whole { offsets.len() } else { 1 };
    let text = CompactString::from(String::from_utf8_lossy(text));
    Word { text, span: Span::new(offsets[0], offsets[0] + length), is_whole }
}

/// The first word of `bytes`, its length with quotes, and whether they are closed.
fn unquote(bytes: &[u8]) -> (SmallVec<[u8; 64]>, usize, bool) {
    let is_plain = |byte: &&u8| {
        !matches!(byte, b'|' | b'&' | b';' | b'<' | b'>' | b'"' | b'\'' | b'\\' | ..=b' ')
    };
    let mut at = bytes.iter().take_while(is_plain).count();
    let (mut text, mut quote) = (SmallVec::from_slice(&bytes[..at]), None);
    while let Some(&byte) = bytes.get(at) {
        match (quote, byte, bytes.get(at + 1)) {
            (None, b'|' | b'&' | b';' | b'<' | b'>', _) => break,
            (None, _, _) if byte.is_ascii_whitespace() => break,
            (None, b'"' | b'\'', _) => quote = Some(byte),
            (Some(open), _, _) if open == byte => quote = None,
            (None, b'\\', Some(&next)) | (Some(b'"'), b'\\', Some(&next @ (b'"' | b'\\'))) => {
                text.push(next);
                at += 1;
            }
            _ => text.push(byte),
        }
        at += 1;
    }
    (text, at, quote.is_none())
}
