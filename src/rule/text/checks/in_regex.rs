//! Rewrites the tokens in a FileCheck regex where they are plainly literal, as in `{{fadd|fsub}}`.

use std::ops::Range;

use smallvec::SmallVec;

use super::near_miss::accepts_new_form;
use crate::edit::{Change, Edit, Span, splice};
use crate::rule::Draft;
use crate::rule::pattern::{Attempt, Match, Matcher, Pattern};
use crate::rule::site::Site;
use crate::rule::text::{Rewrite, attributes};
use crate::syntax::ir::attribute_order;
use crate::syntax::{Kind, Passage, is_name_byte, wildcard};

const SPECIAL: &[u8] = br"\.^$|()[]{}*+?";

/// A stretch of a regex that matches just its own text.
struct Literal {
    span: Span,
    /// The text without escapes.
    text: Vec<u8>,
    /// Whether a token is sure to start at the stretch's start, and to end at its end.
    is_apart: [bool; 2],
}

/// The changes inside the regexes of `check`, except for regexes that a change in `taken` covers.
pub fn rewrite_regexes(
    rewrites: &[(&Rewrite, &Pattern)],
    check: &Passage,
    taken: &[Change],
    draft: &mut Draft,
) -> Vec<Change> {
    let (text, mut changes) = (check.text, Vec::new());
    for token in check.all().filter(|&at| check.kind(at) == Some(Kind::Wild)) {
        let last_before = taken
            [..taken.partition_point(|change| change.at.start <= check.span(token).start)]
            .last();
        if last_before.is_some_and(|change| change.at.contains(check.span(token).start)) {
            continue;
        }
        for (whole, found) in wildcard::within(text, check.span(token)) {
            let Some(regex) = found.regex.filter(|regex| regex.iter().any(u8::is_ascii_alphabetic))
            else {
                continue;
            };
            let regex = Span::new(whole.end - 2 - regex.len(), whole.end - 2);
            for literal in literals(text, regex, whole) {
                changes.extend(literal.rewritten(rewrites, check, token, draft).map(Change::from));
            }
        }
    }
    changes
}

impl Literal {
    fn rewritten(
        &self,
        rewrites: &[(&Rewrite, &Pattern)],
        check: &Passage,
        token: usize,
        draft: &mut Draft,
    ) -> Option<Edit> {
        let tokens = Passage::plain(&self.text, check.dialect);
        let is_open =
            |side: usize, is_at_edge: bool| usize::from(is_at_edge && !self.is_apart[side]);
        let word_at = |byte: Option<&u8>| {
            byte.is_some_and(|byte| is_name_byte(*byte) || b"%@!#".contains(byte))
        };
        let whole = is_open(0, word_at(self.text.first()))
            ..tokens.len().checked_sub(is_open(1, word_at(self.text.last())))?;
        let (mut rest, mut edits) = (whole.clone(), Vec::new());
        while let Some(start) = rest.next() {
            let fitting =
                rewrites.iter().filter(|(_, pattern)| pattern.may_start_at(&tokens, start));
            for (rewrite, pattern) in fitting {
                let Some(found) =
                    Matcher::new(pattern, &tokens, whole.clone()).run(Attempt::whole(start))
                else {
                    continue;
                };
                let words: SmallVec<[_; 4]> = found
                    .holes
                    .iter()
                    .map(|span| span.map(|span| &self.text[span.range()]))
                    .collect();
                let mut site =
                    rewrite.site(draft.test, check, &Match::somewhere(pattern, token..token + 1));
                site.words = &words;
                let holds = rewrite.guards.hold(&site, &mut draft.answers);
                if holds != Some(false) {
                    (holds.is_some() && !rewrite.guards.look_beside()).then_some(())?;
                    edits.extend(edits_for(rewrite, &site, &tokens, found.tokens.clone())?);
                    rest.start = found.tokens.end;
                    break;
                }
            }
        }
        edits.sort_by_key(|edit| edit.span);
        let is_apart = edits.is_sorted_by(|earlier, later| earlier.span.end <= later.span.start);
        let new = is_apart.then(|| splice(&self.text, Span::new(0, self.text.len()), &edits))?;
        // FileCheck takes no empty alternative, and ends a regex at the first `}}`.
        let fits = !new.trim_ascii().is_empty() && !new.ends_with(b"}") && !new.contains(&b'\n');
        let escaped = new
            .iter()
            .flat_map(|byte| SPECIAL.contains(byte).then_some(b'\\').into_iter().chain([*byte]));
        (fits && new != self.text).then(|| Edit::replace(self.span, escaped.collect::<Vec<_>>()))
    }
}

/// The edits for the match `found` among the `tokens` of a literal stretch. None if the regex must
/// not change.
fn edits_for(
    rewrite: &Rewrite,
    site: &Site,
    tokens: &Passage,
    found: Range<usize>,
) -> Option<Vec<Edit>> {
    let (template, (check, regex)) = (rewrite.plain_template()?, site.tokens.as_ref()?);
    let new = template.fill(site).ok().filter(|_| !accepts_new_form(template, check))?;
    if !rewrite.effects.keeps_print_order {
        return Some(vec![Edit::replace(tokens.span_of(found), new)]);
    }
    // An attribute cannot move out of its regex.
    let order = attribute_order(Passage::plain(&new, check.dialect).bytes(0));
    let stays = check.attributes(regex.end).all(|later| attribute_order(later.name) > order);
    attributes::place(tokens, found.start, &[found], &new).ok().filter(|_| stays)
}

/// The literal stretches of `regex`, which lies in the wildcard at `whole`.
fn literals(text: &[u8], regex: Span, whole: Span) -> Vec<Literal> {
    let (source, mut all, mut at) = (&text[regex], Vec::new(), 0);
    let ends_token =
        |byte: Option<&u8>| byte.is_none_or(|byte| !is_name_byte(*byte) && !b"%@!#".contains(byte));
    let outside = [ends_token(text[..whole.start].last()), ends_token(text.get(whole.end))];
    while at < source.len() {
        let (start, mut plain) = (at, Vec::new());
        while let Some((byte, length)) = plain_byte(&source[at..]) {
            plain.push(byte);
            at += length;
        }
        if plain.is_empty() {
            at += special_length(&source[at..]);
        } else {
            let is_apart = [
                is_apart(source[..start].iter().rev(), *b"()", outside[0]),
                is_apart(source[at..].iter(), *b")(", outside[1]),
            ];
            all.push(Literal {
                span: Span::new(regex.start + start, regex.start + at),
                text: plain,
                is_apart,
            });
        }
    }
    all
}

/// If `regex` starts with a literal byte that is not repeated: that byte, and the length of its
/// spelling.
fn plain_byte(regex: &[u8]) -> Option<(u8, usize)> {
    let (byte, length) = match regex {
        [b'\\', byte, ..] if byte.is_ascii_punctuation() => (*byte, 2),
        [byte, ..] if !SPECIAL.contains(byte) => (*byte, 1),
        _ => return None,
    };
    regex.get(length).is_none_or(|next| !b"*+?{".contains(next)).then_some((byte, length))
}

/// The length of the class, count, escape or other byte that `regex` starts with.
fn special_length(regex: &[u8]) -> usize {
    let mut depth = 0;
    let mut closes = |(at, byte): &(usize, &u8)| {
        let is_member = *at == 1 || (*at == 2 && regex[1] == b'^');
        depth += i32::from(**byte == b'[' && (*at == 0 || regex.get(at + 1) == Some(&b':')));
        depth -= i32::from(**byte == b']' && !is_member);
        depth == 0
    };
    match regex[0] {
        b'[' => regex.iter().enumerate().find(&mut closes).map_or(regex.len(), |(at, _)| at + 1),
        b'{' => memchr::memchr(b'}', regex).map_or(regex.len(), |at| at + 1),
        b'\\' => regex.len().min(2),
        _ => 1,
    }
}

/// Is a literal stretch sure to end a token on this side? It is if, reading `outwards`, the next
/// thing is a blank, `.*`, or the regex's edge while `outside` is true. `leaves` and `enters` are
/// the two parentheses, as met in that direction.
fn is_apart<'r>(
    mut outwards: impl Iterator<Item = &'r u8>,
    [leaves, enters]: [u8; 2],
    outside: bool,
) -> bool {
    // The nesting depth within the other alternatives, while those are being skipped.
    let mut skipped: Option<usize> = None;
    let mut previous = 0;
    while let Some(&byte) = outwards.next() {
        match (skipped, byte) {
            (Some(depth), _) if byte == leaves => skipped = depth.checked_sub(1),
            (Some(depth), _) => skipped = Some(depth + usize::from(byte == enters)),
            (None, b'|') => skipped = Some(0),
            (None, b'?') if previous == b')' => {}
            (None, _) if byte == leaves => {}
            (None, b' ' | b'^' | b'$') => return true,
            (None, b'.') => return leaves == b')' && matches!(outwards.next(), Some(b'*' | b'+')),
            (None, b'*' | b'+') => return leaves == b'(' && outwards.next() == Some(&b'.'),
            (None, _) => return false,
        }
        previous = byte;
    }
    outside
}
