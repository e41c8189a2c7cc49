//! Would a CHECK pattern match this line? It answers as FileCheck does, except that a variable may
//! hold anything.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::RangeInclusive;

use bstr::ByteSlice;
use regex::bytes::{Regex, RegexBuilder};
use smallvec::{SmallVec, smallvec};

use crate::edit::Span;
use crate::syntax::{lines, nearby, wildcard};

pub struct Expectation<'p> {
    pattern: Cow<'p, [u8]>,
    /// The literal text before, between and after the wildcards: one more span than there are
    /// wildcards.
    literals: SmallVec<[Span; 6]>,
    /// None if every wildcard is [`Broad`] or a plain variable, so that no regex is needed.
    regex: OnceCell<Option<Regex>>,
}

/// `text` with one space for each run of blanks, as FileCheck reads both patterns and input.
pub fn with_single_blanks(text: &[u8]) -> Cow<'_, [u8]> {
    // Without an early exit, the compiler tests many bytes at once.
    let is_wide = |[this, next]: &[u8; 2]| (*next == b'\t') | (*this == b' ') & (*next == b' ');
    if !text.starts_with(b"\t")
        && !text.array_windows().fold(false, |any, pair| any | is_wide(pair))
    {
        return text.into();
    }
    let mut single: Vec<u8> = text.replace("\t", " ");
    single.dedup_by(|later, earlier| *later == b' ' && *earlier == b' ');
    single.into()
}

impl<'p> Expectation<'p> {
    pub fn new(pattern: &'p [u8], is_literal: bool) -> Self {
        let pattern = with_single_blanks(pattern.trim_ascii());
        let searched = Span::new(0, if is_literal { 0 } else { pattern.len() });
        let (mut literals, mut start) = (SmallVec::new(), 0);
        for (span, _) in wildcard::within(&pattern, searched) {
            literals.push(Span::new(start, span.start));
            start = span.end;
        }
        literals.push(Span::new(start, pattern.len()));
        Self { pattern, literals, regex: OnceCell::new() }
    }

    /// Every line that the pattern matches contains this text.
    pub fn longest_literal(&self) -> &[u8] {
        let longest = self.literals.iter().max_by_key(|span| span.len());
        &self.pattern[longest.copied().unwrap_or_default().range()]
    }

    /// Does the pattern match a line of `text`?
    pub fn is_met_in(&self, text: &[u8]) -> bool {
        let is_met = |line: Span| {
            let line = with_single_blanks(&text[line]);
            self.has_its_literals(&line) && self.regex().is_none_or(|regex| regex.is_match(&line))
        };
        // Search for a single word, since `text` may have several blanks where the pattern has one.
        let word =
            self.longest_literal().split(u8::is_ascii_whitespace).max_by_key(|word| word.len());
        let (word, mut from) = (word.unwrap_or_default(), 0);
        while let Some(at) = nearby::word(word, text, from).filter(|_| from < text.len()) {
            let line = lines::at(text, at);
            if is_met(line) {
                return true;
            }
            from = lines::next(text, line.end);
        }
        false
    }

    /// Matches without a regex: each wildcard matches anything, except that a [`Broad`] one must
    /// start with its sigil and ends at its stop byte.
    fn has_its_literals(&self, line: &[u8]) -> bool {
        // The stretches of the line in which the next literal may start.
        let mut starts: SmallVec<[RangeInclusive<usize>; 4]> = smallvec![0..=line.len()];
        for literal in &self.literals {
            let text = &self.pattern[literal.range()];
            let next = wildcard::at_start(&self.pattern[literal.end..]).and_then(|next| next.regex);
            let Broad { sigil, stop } = next.and_then(Broad::of).unwrap_or_default();
            let mut after = SmallVec::<[RangeInclusive<usize>; 4]>::new();
            for end in starts
                .into_iter()
                .flatten()
                .filter(|&at| text.first().is_none_or(|first| line.get(at) == Some(first)))
                .filter(|&at| line[at..].starts_with(text))
                .map(|at| at + text.len())
            {
                let is_new = after.last().is_none_or(|last| *last.end() < end);
                if is_new && sigil.is_none_or(|sigil| line.get(end) == Some(&sigil)) {
                    let length = stop.and_then(|stop| line[end..].find_byte(stop));
                    after.push(end..=length.map_or(line.len(), |length| end + length));
                }
            }
            starts = after;
        }
        !starts.is_empty()
    }

    fn regex(&self) -> Option<&Regex> {
        let regexes = || {
            self.literals.array_windows().map(|[before, after]| {
                let found = wildcard::at_start(&self.pattern[before.end..after.start]);
                found.and_then(|found| found.regex).filter(|regex| Broad::of(regex).is_none())
            })
        };
        let compile = || {
            let mut source = String::new();
            for (literal, regex) in self.literals.iter().zip(regexes().chain([Some(&b""[..])])) {
                source += &regex::escape(self.pattern[literal.range()].to_str().ok()?);
                source += &format!("(?:{})", regex.unwrap_or(b".*").to_str().ok()?);
            }
            RegexBuilder::new(&source).unicode(false).build().ok()
        };
        self.regex.get_or_init(|| regexes().any(|regex| regex.is_some()).then(compile)?).as_ref()
    }
}

/// `.*`, `%.+`, `[^,]+` and the like, which need no regex to be compiled.
#[derive(Default)]
struct Broad {
    sigil: Option<u8>,
    stop: Option<u8>,
}

impl Broad {
    fn of(regex: &[u8]) -> Option<Self> {
        let sigil = regex.first().copied().filter(|sign| b"%@".contains(sign));
        match regex[usize::from(sigil.is_some())..] {
            [b'.', b'*' | b'+'] => Some(Self { sigil, stop: None }),
            [b'[', b'^', stop, b']', b'*' | b'+'] => Some(Self { sigil, stop: Some(stop) }),
            _ => None,
        }
    }
}
