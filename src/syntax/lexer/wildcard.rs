//! FileCheck's `{{regex}}`, `[[VARIABLE:regex]]`, `[[VARIABLE]]` and `[[#expression]]`.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::edit::{Edit, Span, splice};

/// A longer wildcard is not recognised, so that a line of unclosed `{{` takes linear time.
const MAX_LENGTH: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wildcard<'t> {
    pub length: usize,
    /// The variable that the wildcard defines or uses, without `#`.
    pub variable: Option<&'t [u8]>,
    pub defines: bool,
    pub is_numeric: bool,
    pub regex: Option<&'t [u8]>,
}

impl Wildcard<'_> {
    /// Can the wildcard match more than a part of one token? `{{.*}}` can, and `{{[0-9]+}}` cannot.
    pub fn is_loose(&self) -> bool {
        self.regex.is_some_and(|regex| {
            let opening = regex.iter().find(|byte| **byte != b'(').copied().unwrap_or(0);
            self.spans_tokens()
                || !(opening.is_ascii_alphanumeric() || b"[_".contains(&opening))
                || [" ", "[^", ":space:", ":blank:"].iter().any(|sign| regex.contains_str(sign))
        })
    }

    /// Can the wildcard match any run of tokens, as `{{.*}}` can?
    pub fn spans_tokens(&self) -> bool {
        self.regex.is_some_and(|regex| {
            regex.starts_with(b".*") || regex.starts_with(b".+") || regex.starts_with(b"(.*")
        })
    }
}

/// The wildcard that `text` starts with.
pub fn at_start(text: &[u8]) -> Option<Wildcard<'_>> {
    let text = &text[..text.len().min(MAX_LENGTH)];
    match text {
        [b'{', b'{', rest @ ..] => {
            let regex = &rest[..rest.array_windows().position(|pair| pair == b"}}")?];
            let length = regex.len() + 4;
            Some(Wildcard {
                length,
                variable: None,
                defines: false,
                is_numeric: false,
                regex: Some(regex),
            })
        }
        [b'[', b'[', first, ..] if first.is_ascii_alphabetic() || b"_$#@".contains(first) => {
            variable(&text[2..2 + variable_length(&text[2..])?])
        }
        _ => None,
    }
}

/// Every wildcard within `span`, with its place.
pub fn within(text: &[u8], span: Span) -> impl Iterator<Item = (Span, Wildcard<'_>)> {
    let mut at = span.start;
    std::iter::from_fn(move || {
        loop {
            let start = at + memchr::memchr2(b'{', b'[', &text[at..span.end])?;
            let found = at_start(&text[start..span.end]);
            at = start + found.map_or(1, |wildcard| wildcard.length);
            if let Some(wildcard) = found {
                return Some((Span::new(start, at), wildcard));
            }
        }
    })
}

pub fn is_in(text: &[u8]) -> bool {
    within(text, Span::new(0, text.len())).next().is_some()
}

/// Is `token` one wildcard that can stand for any run of tokens?
pub fn spans_tokens(token: &[u8]) -> bool {
    at_start(token).is_some_and(|found| found.length == token.len() && found.spans_tokens())
}

pub(super) fn is_anchor(token: &[u8]) -> bool {
    token == b"{{^}}" || token == b"{{$}}"
}

/// The length up to the first `]]` that is not part of a character class.
fn variable_length(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0usize);
    loop {
        match text.get(at..)? {
            [b']', b']', ..] if depth == 0 => return Some(at),
            [b'\\', ..] => at += 1,
            [b'[', ..] => depth += 1,
            [b']', ..] => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
}

fn variable(inside: &[u8]) -> Option<Wildcard<'_>> {
    let is_numeric = matches!(inside[0], b'#' | b'@');
    let (head, regex) = match inside.iter().position(|byte| *byte == b':') {
        Some(colon) => (&inside[..colon], Some(&inside[colon + 1..])),
        None => (inside, None),
    };
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$@".contains(byte);
    let name = if is_numeric {
        let after_format = head.rsplit(|byte| b"#,".contains(byte)).next()?.trim_ascii_start();
        &after_format[..after_format.iter().take_while(|byte| is_name(byte)).count()]
    } else {
        head.iter().all(is_name).then_some(head)?
    };
    Some(Wildcard {
        length: inside.len() + 4,
        variable: Some(name).filter(|name| !name.is_empty()),
        defines: regex.is_some(),
        is_numeric,
        regex: regex.filter(|_| !is_numeric),
    })
}

/// The variables that `text` defines.
pub fn definitions(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    within(text, Span::new(0, text.len()))
        .filter(|(_, found)| found.defines)
        .filter_map(|(_, found)| found.variable)
}

/// `text` with each definition of a variable turned into a use of it.
pub fn as_uses(text: &[u8]) -> Cow<'_, [u8]> {
    let whole = Span::new(0, text.len());
    let as_use = |(span, found): (Span, Wildcard)| {
        let opening: &[u8] = if found.is_numeric { b"[[#" } else { b"[[" };
        Some(Edit::replace(
            span,
            [opening, found.variable.filter(|_| found.defines)?, b"]]"].concat(),
        ))
    };
    let edits: Vec<Edit> = within(text, whole).filter_map(as_use).collect();
    if edits.is_empty() { text.into() } else { splice(text, whole, &edits).into() }
}
