//! Edits of RUN lines that keep the author's wrapping and stay valid for the shell.

use std::borrow::Cow;

use super::{Directive, Flag, Script};
use crate::edit::{Edit, Span};
use crate::syntax::lines;

/// `word` as it has to be spelled to reach a tool unchanged.
pub fn quote(word: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"%+,-./:=@_".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        word.into()
    } else if !word.contains('\'') {
        format!("'{word}'").into()
    } else {
        format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"")).into()
    }
}

/// `value` as it has to be spelled in the place of `span`, which may stand in quotes.
pub fn quote_in_place<'v>(text: &[u8], span: Span, value: &'v str) -> Cow<'v, str> {
    match text[..span.start]
        .iter()
        .rev()
        .take_while(|byte| **byte != b'\n')
        .find(|byte| b"'\" ".contains(byte))
    {
        Some(&open @ (b'\'' | b'"')) if text.get(span.end) == Some(&open) => {
            let open = char::from(open);
            value.replace(open, &format!("{open}\\{open}{open}")).into()
        }
        _ => quote(value),
    }
}

impl Flag<'_> {
    /// The edit that replaces the flag's value. Only for a flag that has one.
    pub fn set_value(&self, text: &[u8], value: &str) -> Option<Edit> {
        let span = self.value_span(text)?;
        Some(Edit::replace(span, quote_in_place(text, span, value).into_owned().into_bytes()))
    }
}

impl Directive {
    /// Inserts `line` above the directive, with the same comment sign. None if anything but a
    /// comment sign precedes the keyword.
    pub fn insert_above(&self, text: &[u8], line: &str) -> Option<Edit> {
        let start = self.pieces[0].line.start;
        let sign = &text[start..self.pieces[0].keyword.start];
        let written = [sign, line.as_bytes(), lines::ending(text, start)].concat();
        sign.iter().all(|byte| b" \t;#/@!".contains(byte)).then(|| Edit::insert(start, written))
    }

    /// Deletes all its lines.
    pub fn delete(&self, text: &[u8]) -> impl Iterator<Item = Edit> {
        self.pieces.iter().map(|piece| Edit::delete(lines::whole(text, piece.line)))
    }
}

impl Script {
    /// Deletes the words at `spans` with their separating blanks, and any continuation line that
    /// becomes empty. Pass all of a command's deletions in one call, so that adjacent words merge.
    pub fn remove_words(&self, text: &[u8], spans: impl IntoIterator<Item = Span>) -> Vec<Edit> {
        let runs = adjacent_runs(text, spans);
        let mut edits = Vec::new();
        for &run in &runs {
            let Some((directive, index)) = self.piece_at(run.start) else { continue };
            let piece = directive.pieces[index];
            let is_emptied =
                |index: &usize| runs.binary_search(&directive.pieces[*index].body).is_ok();
            if run == piece.body && directive.pieces.len() > 1 {
                edits.push(Edit::delete(lines::whole(text, piece.line)));
                let new_last =
                    || (0..index).rfind(|index| !is_emptied(index)).map(|at| directive.pieces[at]);
                if let Some(last) = piece.backslash.is_none().then(new_last).flatten() {
                    edits.push(Edit::delete(Span::new(last.body.end, last.line.end)));
                }
            } else if run.start == piece.body.start {
                edits.push(Edit::delete(Span::new(run.start, lines::skip_blanks(text, run.end))));
            } else {
                edits.push(Edit::delete(Span::new(
                    lines::skip_blanks_back(text, run.start),
                    run.end,
                )));
            }
        }
        edits
    }
}

/// Sorts `spans`, and merges those that only blanks separate.
fn adjacent_runs(text: &[u8], spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut spans: Vec<Span> = spans.into_iter().collect();
    spans.sort();
    spans.dedup_by(|next, run| {
        let touches = next.start <= lines::skip_blanks(text, run.end);
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
    spans
}
