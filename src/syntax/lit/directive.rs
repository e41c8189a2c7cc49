//! Finds lit's keywords as lit does: anywhere on a line, joined across trailing backslashes.

use std::sync::LazyLock;

use smallvec::{SmallVec, smallvec};

use crate::edit::{Edit, Span};
use crate::syntax::{Needles, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Run,
    Redefine,
    Define,
    Xfail,
    Requires,
    Unsupported,
    AllowRetries,
    End,
}

pub const KEYWORDS: [(&str, Keyword); 8] = [
    ("RUN:", Keyword::Run),
    ("REDEFINE:", Keyword::Redefine),
    ("DEFINE:", Keyword::Define),
    ("XFAIL:", Keyword::Xfail),
    ("REQUIRES:", Keyword::Requires),
    ("UNSUPPORTED:", Keyword::Unsupported),
    ("ALLOW_RETRIES:", Keyword::AllowRetries),
    ("END.", Keyword::End),
];

impl Keyword {
    /// False if `edit` cannot create a keyword. Every keyword has two capitals in a row.
    pub(in crate::syntax) fn may_be_written_by(text: &[u8], edit: &Edit) -> bool {
        let around = [text[..edit.span.start].last(), text.get(edit.span.end)];
        let has_capitals =
            edit.text.array_windows().any(|pair: &[u8; 2]| pair.iter().all(u8::is_ascii_uppercase));
        has_capitals || around.into_iter().flatten().any(u8::is_ascii_uppercase)
    }

    /// The keyword that `text` ends in.
    pub fn ending(text: &[u8]) -> Option<Self> {
        // The last letter rules out most keywords, which is quicker than comparing them whole.
        let [.., letter, _] = text else { return None };
        let is_here = |name: &[u8]| name[name.len() - 2] == *letter && text.ends_with(name);
        KEYWORDS.into_iter().find(|(name, _)| is_here(name.as_bytes())).map(|(_, keyword)| keyword)
    }
}

/// One line of a directive.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub line: Span,
    pub keyword: Span,
    /// What follows the keyword, without blanks around it and without a trailing backslash.
    pub body: Span,
    /// The offset of the trailing backslash.
    pub backslash: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Directive {
    pub keyword: Keyword,
    /// Never empty.
    pub pieces: SmallVec<[Piece; 1]>,
}

impl Directive {
    /// From the first keyword to the end of the last line.
    pub fn span(&self) -> Span {
        self.pieces[0].keyword.through(self.last().line)
    }

    pub fn last(&self) -> Piece {
        self.pieces[self.pieces.len() - 1]
    }
}

pub(super) fn scan(text: &[u8]) -> Vec<Directive> {
    static NEEDLES: LazyLock<Needles> =
        LazyLock::new(|| Needles::new(KEYWORDS.map(|(name, _)| name)));
    let mut directives: Vec<Directive> = Vec::new();
    // For each keyword, the directive that a trailing backslash has left open. Lines with other
    // keywords may come before its continuation.
    let mut open = [None; KEYWORDS.len()];
    let mut from = 0;
    while let Some(found) = NEEDLES.find(text, Span::new(from, text.len())) {
        let piece = piece_at(text, found);
        from = piece.line.end;
        match Keyword::ending(&text[found]) {
            Some(Keyword::End) if piece.body.is_empty() => break,
            Some(Keyword::End) | None => {}
            Some(keyword) => {
                let index = open[keyword as usize].unwrap_or(directives.len());
                open[keyword as usize] = piece.backslash.map(|_| index);
                match directives.get_mut(index) {
                    Some(directive) => directive.pieces.push(piece),
                    None => directives.push(Directive { keyword, pieces: smallvec![piece] }),
                }
            }
        }
    }
    directives
}

fn piece_at(text: &[u8], keyword: Span) -> Piece {
    let line = lines::at(text, keyword.start);
    let rest = lines::trim(text, Span::new(keyword.end, line.end));
    let backslash = text[rest].ends_with(b"\\").then(|| rest.end - 1);
    let body = lines::trim(text, Span::new(rest.start, backslash.unwrap_or(rest.end)));
    Piece { line, keyword, body, backslash }
}
