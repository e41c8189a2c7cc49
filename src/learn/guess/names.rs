//! Describes a change within a name, a string or a FileCheck regex.

use std::ops::Range;

use bstr::ByteSlice;

use super::chunks::is_overload;
use super::edits::Sides;
use super::offers::Offers;
use super::parts::tidy;
use super::sketch::{Sketch, glued};
use super::{Content, Function, Gap, Name, Part, Shape};
use crate::edit::Span;
use crate::learn::evidence::align::{self, Difference};
use crate::learn::evidence::atoms;
use crate::syntax::{Kind, Region};

const DIGITS: &str = r"\d+";
const WORD: &str = r"\w+";
/// The contexts to try in a regex: how many atoms it spells to the left and to the right of the
/// edit.
const CONTEXTS: [(usize, usize); 11] =
    [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (2, 2), (4, 0), (0, 4), (4, 4)];
/// The best length for a regex: a shorter one matches by chance, and a longer one is hard to read.
const FAIR_LENGTH: usize = 10;
const SHORTEST: usize = 3;
const MAX_EDITS: usize = 6;
const MAX_LENGTH: usize = 400;

/// A text and its atoms.
struct Atoms<'a> {
    text: &'a str,
    ranges: Vec<Range<usize>>,
}

impl<'a> Atoms<'a> {
    fn of(text: &'a [u8]) -> Option<Self> {
        Some(Self { text: text.to_str().ok()?, ranges: atoms::ranges(text).collect() })
    }

    fn list(&self) -> Vec<&'a str> {
        self.ranges.iter().map(|range| &self.text[range.clone()]).collect()
    }

    fn bytes(&self, atoms: Range<usize>) -> Range<usize> {
        let start = self.ranges.get(atoms.start).map_or(self.text.len(), |first| first.start);
        start..self.ranges[atoms].last().map_or(start, |last| last.end)
    }

    fn slice(&self, atoms: Range<usize>) -> &'a str {
        &self.text[self.bytes(atoms)]
    }
}

/// `share` is how much of the change of its row lies in `difference`.
pub fn offer(
    sides: &Sides,
    difference: &Difference,
    share: f32,
    offers: &mut Offers,
) -> Option<()> {
    let span = sides.old.span_of(difference.old.clone());
    let (old, new) =
        (Atoms::of(&sides.old.text[span])?, Atoms::of(sides.new.bytes_of(difference.new.clone()))?);
    let is_one_line = !old.text.contains('\n') && !new.text.contains('\n');
    (is_one_line && !new.text.is_empty() && (1..=MAX_LENGTH).contains(&old.text.len()))
        .then_some(())?;
    let edits = align::differences(&old.list(), &new.list());
    let middle = align::middle(&old.list(), &new.list());
    let kind = sides.old.kind(difference.old.start)?;
    if difference.old.len() == 1 && !matches!(kind, Kind::Wild | Kind::String | Kind::Number) {
        offers.about(span, share);
        for (sketch, oddness) in whole_names(&old, &new, &middle) {
            offers.add_tokens(sketch, oddness);
        }
    }
    let changed: usize = edits.iter().map(|edit| edit.old.len()).sum();
    (changed < old.ranges.len()).then_some(())?;
    let mut parts = vec![(middle, share)];
    if (2..=MAX_EDITS).contains(&edits.len()) {
        parts.extend(edits.iter().map(|edit| (edit.clone(), share / edits.len() as f32)));
    }
    for (edit, share) in parts {
        let bytes = old.bytes(edit.old.clone());
        offers.about(Span::new(span.start + bytes.start, span.start + bytes.end), share);
        // Context must not reach into another edit.
        let floor = edits.iter().map(|other| other.old.end).rfind(|end| *end < edit.old.start);
        let ceiling = edits.iter().map(|other| other.old.start).find(|start| *start > edit.old.end);
        for (left, right) in CONTEXTS {
            let left = left.min(edit.old.start - floor.unwrap_or(0));
            let right = right.min(ceiling.unwrap_or(old.ranges.len()) - edit.old.end);
            let around = |range: &Range<usize>| range.start.saturating_sub(left)..range.end + right;
            let bytes = old.bytes(around(&edit.old));
            let window = Span::new(span.start + bytes.start, span.start + bytes.end);
            let with =
                new.slice(around(&edit.new).start..around(&edit.new).end.min(new.ranges.len()));
            let token = sides.old.index_at(window.start);
            let is_in_string = sides.old.kind(token) == Some(Kind::String)
                && sides.old.span(token).start < window.start;
            let region = (is_in_string && matches!(sides.old.region, Region::Code | Region::Check))
                .then_some(Region::String);
            for (sketch, oddness) in regexes(sides.old.text, window, &old.text[bytes], with) {
                offers.add_regex(sketch, region, oddness);
            }
        }
    }
    Some(())
}

/// Patterns for the whole token, with holes for its pieces.
fn whole_names(old: &Atoms, new: &Atoms, middle: &Difference) -> Vec<(Sketch, f32)> {
    let mut found = Vec::new();
    let (removed, added) = (old.bytes(middle.old.clone()), new.bytes(middle.new.clone()));
    let kin = format!("{}\n{}", &old.text[removed.clone()], &new.text[added]);
    let sigil = old.text.len() - old.text.trim_start_matches(|c| !is_word(c)).len();

    let rest = old.text[removed.end..].trim_start_matches(|c| !is_word(c));
    // Atoms ignore blanks, so within quotes the shared start or end may still differ in them.
    if let Some((start, new_start)) = old.text.strip_suffix(rest).zip(new.text.strip_suffix(rest))
        && !start.is_empty()
        && !rest.is_empty()
    {
        let classes = [is_telling(start).then_some(None), class_of(rest).map(Some)];
        for (class, oddness) in classes.into_iter().zip([0.03, 0.05]) {
            let around =
                |class| around_hole([start, ""], [new_start, ""], (rest, class), None, &kin);
            found.extend(class.map(|class| (around(class), oddness)));
        }
    }
    let head =
        old.text.get(sigil..removed.start).unwrap_or_default().trim_end_matches(|c| !is_word(c));
    let end = sigil + head.len();
    if let Some(new_end) = new.text.strip_prefix(&old.text[..end])
        && !head.is_empty()
        && is_telling(&old.text[end..])
    {
        let [old_ends, new_ends] = [&old.text[end..], new_end].map(|end| [&old.text[..sigil], end]);
        found.push((around_hole(old_ends, new_ends, (head, None), None, &kin), 0.06));
    }
    for (function, changed) in
        [(Function::Lower, old.text.to_lowercase()), (Function::Upper, old.text.to_uppercase())]
    {
        // The first piece of `V_ADD_F32` may be all that tells it from other names.
        let first_piece = old.text.find(['_', '.']).map(|at| at + 1).filter(|at| *at > sigil);
        for (at, oddness) in [(Some(sigil), 0.07), (first_piece, 0.06)] {
            let Some(at) = at.filter(|_| changed == new.text && old.text.is_ascii()) else {
                continue;
            };
            let (ends, name) =
                ([&old.text[..at], &new.text[..at]].map(|start| [start, ""]), &old.text[at..]);
            let class = if at > sigil { Some(None) } else { class_of(name).map(Some) };
            let around =
                |class| around_hole(ends[0], ends[1], (name, class), Some(function), "case");
            found.extend(class.filter(|_| !name.is_empty()).map(|class| (around(class), oddness)));
        }
    }
    for (class, oddness) in [(DIGITS, 0.06), (WORD, 0.07)] {
        let sketch = with_holes(old.text, new.text, class);
        let keeps_some = sketch.template.iter().any(|part| part.text().is_none());
        found.extend(keeps_some.then_some((Sketch { kin: kin.clone(), ..sketch }, oddness)));
    }
    found
}

/// A sketch with one hole, which has the two texts of `old` around it in the pattern, and those of
/// `new` in the template. `held` is what the hole matched, and `class` the regex for it.
fn around_hole(
    old: [&str; 2],
    new: [&str; 2],
    (held, class): (&str, Option<&'static str>),
    function: Option<Function>,
    kin: &str,
) -> Sketch {
    let shape = Shape::InName(class);
    let name = Name(shape.word(), 0);
    Sketch {
        pattern: glued(Gap::None, old, Content::Hole(name, shape)),
        template: glued(Gap::None, new, Content::Use(name, function)),
        doubtful: Vec::from_iter(
            (!old[0].starts_with("@llvm.") || !is_overload(held)).then(|| (name, held.into())),
        ),
        kin: kin.to_owned(),
        is_common: false,
    }
}

/// A sketch from `old` to `new` in which every run of `class` is a hole. With digits, `v4i8`
/// becomes `v${n1}i${n2}`.
pub fn with_holes(old: &str, new: &str, class: &'static str) -> Sketch {
    let fits = |c: char| if class == DIGITS { c.is_ascii_digit() } else { is_word(c) };
    let runs = |text: &str| -> Vec<String> {
        let chars: Vec<char> = text.chars().collect();
        chars.chunk_by(|one, next| fits(*one) == fits(*next)).map(String::from_iter).collect()
    };
    let (mut sketch, shape) = (Sketch::default(), Shape::InName(Some(class)));
    for run in runs(old) {
        let name = Name::next(shape.word(), &sketch.pattern);
        let content = match run.starts_with(fits) {
            true => Content::Hole(name, shape.clone()),
            false => Content::Text(run.as_str().into()),
        };
        sketch.doubtful.extend(run.starts_with(fits).then(|| (name, run.into())));
        sketch.pattern.push(Part { gap: Gap::Glued, content });
    }
    let mut next = 0;
    for run in runs(new) {
        let count = sketch.doubtful.len();
        let source = (next..count).chain(0..next).find(|at| sketch.doubtful[*at].1 == run);
        next = source.map_or(next, |at| at + 1);
        let content = source
            .map_or(Content::Text(run.into()), |at| Content::Use(sketch.doubtful[at].0, None));
        sketch.template.push(Part { gap: Gap::Glued, content });
    }
    [&mut sketch.pattern, &mut sketch.template].into_iter().for_each(tidy);
    sketch
}

/// Regexes that replace `old`, which lies in `text` at `window`, with `new`.
pub fn regexes(text: &[u8], window: Span, old: &str, new: &str) -> Vec<(Sketch, f32)> {
    let is_word_at = |at: usize| text.get(at).is_some_and(|byte| is_word(char::from(*byte)));
    let starts_word = old.starts_with(is_word) && !is_word_at(window.start.wrapping_sub(1));
    let ends_word = old.ends_with(is_word) && !is_word_at(window.end);
    if !is_telling(old) || old.len() < SHORTEST || old == new {
        return Vec::new();
    }
    let spelled = Sketch {
        pattern: vec![Part::new(Gap::None, old)],
        template: Vec::from_iter((!new.is_empty()).then(|| Part::new(Gap::None, new))),
        ..Sketch::default()
    };
    let has_digits = old.contains(|c: char| c.is_ascii_digit());
    let sketches = std::iter::once(spelled).chain(has_digits.then(|| with_holes(old, new, DIGITS)));
    let middle = align::middle(old.as_bytes(), new.as_bytes());
    // Numbers and signs beside an edit are mostly there by chance.
    let context =
        old.as_bytes()[..middle.old.start].iter().chain(&old.as_bytes()[middle.old.end..]);
    let accidents =
        context.filter(|byte| byte.is_ascii_digit() || br"{}[]\+*".contains(byte)).count();
    let oddness = 0.12
        + 0.005 * FAIR_LENGTH.abs_diff(old.len()).min(12) as f32
        + 0.04 * accidents.min(4) as f32;
    let kin = format!(
        "{}\n{}",
        old.as_bytes()[middle.old].as_bstr(),
        new.as_bytes()[middle.new].as_bstr()
    );
    let edge = Part { gap: Gap::Glued, content: Content::Edge };
    let finish = |mut sketch: Sketch| {
        sketch.pattern.splice(..0, starts_word.then(|| edge.clone()));
        sketch.pattern.extend(ends_word.then(|| edge.clone()));
        (Sketch { kin: kin.clone(), ..sketch }, oddness)
    };
    sketches.map(finish).collect()
}

/// The narrowest of the usual classes of names that `name` is in.
fn class_of(name: &str) -> Option<&'static str> {
    name.chars().all(is_word).then_some(())?;
    Some(match name.chars().next()? {
        _ if name.chars().all(|c| c.is_ascii_digit()) => DIGITS,
        'a'..='z' => r"[a-z]\w*",
        'A'..='Z' if !name.contains(|c: char| c.is_ascii_lowercase()) => "[A-Z][A-Z0-9_]*",
        'A'..='Z' => r"[A-Z]\w*",
        _ => WORD,
    })
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Is it distinctive enough to anchor a pattern?
fn is_telling(text: &str) -> bool {
    text.contains(char::is_alphabetic) && text.matches(char::is_alphanumeric).count() >= 2
}
