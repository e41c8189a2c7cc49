//! Would a CHECK pattern match this line? The answer is FileCheck's, but that a variable may hold anything.

use std::borrow::Cow;
use std::cell::OnceCell;

use bstr::ByteSlice;
use regex::bytes::{Regex, RegexBuilder};
use smallvec::SmallVec;

use crate::edit::Span;
use crate::syntax::{lines, wildcard};

pub struct Expectation<'p> {
    pattern: Cow<'p, [u8]>,
    /// What lies around the wildcards. There is one more of these than of those.
    literals: SmallVec<[Span; 6]>,
    /// None if no wildcard is narrower than "anything".
    regex: OnceCell<Option<Regex>>,
}

/// `text` with one space for each run of blanks, as FileCheck reads both patterns and input.
pub fn with_single_blanks(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\t') && !text.array_windows().any(|pair| pair == b"  ") {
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

    /// Every line that it matches holds this.
    pub fn longest_literal(&self) -> &[u8] {
        let longest = self.literals.iter().max_by_key(|span| span.len());
        &self.pattern[longest.copied().unwrap_or_default().range()]
    }

    /// Does it match a line of `text`?
    pub fn is_met_in(&self, text: &[u8]) -> bool {
        let is_met = |line: Span| {
            let line = with_single_blanks(&text[line]);
            self.has_its_literals(&line) && self.regex().is_none_or(|regex| regex.is_match(&line))
        };
        // A word is free of blanks, which the text may have in runs.
        let word = self.longest_literal().fields().max_by_key(|word| word.len());
        let (finder, mut from) = (memchr::memmem::Finder::new(word.unwrap_or_default()), 0);
        while let Some(at) = finder.find(&text[from..]).filter(|_| from < text.len()) {
            let line = lines::at(text, from + at);
            if is_met(line) {
                return true;
            }
            from = lines::next(text, line.end);
        }
        false
    }

    fn has_its_literals(&self, mut line: &[u8]) -> bool {
        self.literals.iter().all(|literal| {
            let next = wildcard::at_start(&self.pattern[literal.end..]).and_then(|next| next.regex);
            let sigil = next
                .filter(|regex| is_broad(regex))
                .map(|regex| regex[0])
                .filter(|sign| b"%@".contains(sign));
            let ends = line.find_iter(&self.pattern[literal.range()]).map(|at| at + literal.len());
            let end = ends
                .into_iter()
                .find(|&end| sigil.is_none_or(|sigil| line.get(end) == Some(&sigil)));
            end.map(|end| line = &line[end..]).is_some()
        })
    }

    fn regex(&self) -> Option<&Regex> {
        let regexes = || {
            self.literals.array_windows().map(|[before, after]| {
                let found = wildcard::at_start(&self.pattern[before.end..after.start]);
                found.and_then(|found| found.regex).filter(|regex| !is_broad(regex))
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

/// `.*`, `%.+`, `[^,]+` and the like, which spare compiling a regex.
fn is_broad(regex: &[u8]) -> bool {
    let repeated = regex.trim_start_with(|c| "%@".contains(c));
    matches!(repeated, [b'.', b'*' | b'+'] | [b'[', b'^', _, b']', b'*' | b'+'])
}
