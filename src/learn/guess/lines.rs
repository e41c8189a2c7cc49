//! Describes deleted lines, added lines, and CHECK directives that change their prefix or kind.

use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;

use super::chunks::{is_landmark, is_variable};
use super::edits::Sides;
use super::names::{regexes, with_holes};
use super::offers::Offers;
use super::sketch::{Sketch, Sketcher, Style};
use super::{Action, Condition, Content, Effect, Gap, Key, Name, Part, Shape, Spelling};
use crate::edit::Span;
use crate::learn::evidence::align::Difference;
use crate::learn::evidence::atoms;
use crate::syntax::filecheck::Check;
use crate::syntax::{Kind, Passage, Region};

/// A line with more tokens than this is too long to be a pattern.
const MAX_TOKENS: usize = 32;
/// How many words of a deleted line are tried as the pattern that finds it.
const MAX_MARKS: usize = 3;

/// Offers to delete lines that match all the tokens of this one, one of its words, or a piece of a
/// word.
pub fn offer_deletion(old: &Passage, tokens: Range<usize>, offers: &mut Offers) {
    let mut add = |sketch: Sketch, is_regex, oddness| {
        let kin = sketch.pattern.iter().filter_map(Part::text).next().unwrap_or_default();
        let sketch = Sketch { kin: kin.replace(|c: char| !c.is_alphabetic(), ""), ..sketch };
        offers.add(sketch, is_regex, |_| Effect::DeleteLine, Vec::new(), oddness);
    };
    let is_mark = |at: &usize| is_landmark(old, *at);
    let landmark = tokens.clone().find(is_mark);
    if tokens.len() <= MAX_TOKENS && landmark.is_some() {
        let style = Style { landmark, has_loose_words: true, ..Style::default() };
        add(Sketcher::new(old, tokens.clone(), &[], style).finish(), false, 0.0);
    }
    for at in tokens.clone().filter(is_mark).take(MAX_MARKS) {
        let word = old.bytes(at).to_str_lossy();
        add(
            Sketch { pattern: vec![Part::new(Gap::None, &word)], ..Sketch::default() },
            false,
            0.05,
        );
        if old.kind(at) != Some(Kind::String) && word.contains(|c: char| c.is_ascii_digit()) {
            add(with_holes(&word, "", r"\d+"), false, 0.06);
        }
    }
    let line = old.span_of(tokens);
    let words = atoms::ranges(&old.text[line]).filter(|atom| atom.len() >= 4).take(MAX_MARKS);
    for word in words.map(|atom| Span::new(line.start + atom.start, line.start + atom.end)) {
        for (sketch, oddness) in regexes(old.text, word, &old.text[word].to_str_lossy(), "") {
            add(sketch, true, oddness);
        }
    }
}

/// Tokens that are written as new lines.
pub type Added<'a> = &'a [(&'a Passage<'a>, Range<usize>)];

/// Offers to add the lines in `added` above or below the row of `sides`, and to make the row's own
/// `differences` in the same rewrite.
pub fn offer_addition(
    sides: &Sides,
    differences: &[Difference],
    added: Added,
    is_below: bool,
    offers: &mut Offers,
) {
    let (old, whole) = (sides.old, sides.old_tokens.clone());
    let Some(landmark) = whole.clone().find(|at| is_landmark(old, *at)) else { return };
    let head = whole.start..landmark + 1;
    let windows = [
        Some(whole.clone()).filter(|all| all.len() <= MAX_TOKENS),
        Some(head).filter(|_| differences.is_empty()),
    ];
    for (window, sees_copies) in windows.into_iter().flatten().cartesian_product([true, false]) {
        let style = Style {
            landmark: Some(landmark),
            has_loose_words: true,
            sees_copies,
            ..Style::default()
        };
        let mut sketcher = Sketcher::new(old, window.clone(), differences, style);
        let write_added = |sketcher: &mut Sketcher| {
            for (new, tokens) in added {
                sketcher.write_new(new, tokens.clone(), 0..0, Some(Gap::Line));
            }
        };
        if is_below {
            sketcher.write(sides.new, window.clone(), differences);
            if window != whole {
                sketcher.keep_rest();
            }
            write_added(&mut sketcher);
        } else {
            write_added(&mut sketcher);
            sketcher.start_line();
            sketcher.write(sides.new, window.clone(), differences);
        }
        let sketch = sketcher.finish();
        let guard = differences.is_empty().then(|| is_new(&sketch, is_below, old.region));
        let oddness = 0.02 * f32::from(!sees_copies) + 0.04 * f32::from(window != whole);
        offers.add(sketch, false, Effect::With, Vec::from_iter(guard), oddness);
    }
}

/// Keeps a second run from adding the line again.
fn is_new(sketch: &Sketch, is_below: bool, region: Region) -> Condition {
    let mut lines = sketch.template.chunk_by(|_, next| next.gap != Gap::Line);
    let line = if is_below { lines.next_back() } else { lines.next() }.unwrap_or_default();
    let any =
        |part: &Part| Part { gap: part.gap, content: Content::Hole(Name("_", 0), Shape::Any) };
    let line: Vec<_> =
        line.iter().map(|part| part.text().map_or_else(|| any(part), |_| part.clone())).collect();
    let start = line.iter().position(|part| part.text().is_some()).unwrap_or(0);
    let key = if region == Region::Check { Key::ChecksHave } else { Key::FileHas };
    Condition::new(false, key, Spelling::default().pattern(&line[start..]))
}

/// Offers to give the directive `old`, whose pattern is `tokens`, the prefix or kind of `new`.
pub fn offer_directive(
    passage: &Passage,
    tokens: Range<usize>,
    old: &Check,
    new: (&[u8], &Check),
    offers: &mut Offers,
) {
    let spelled = |text: &[u8], span: Span| text[span].to_str_lossy().into_owned();
    let (name, rename) = (spelled(passage.text, old.name), spelled(new.0, new.1.name));
    offers.about(old.name.through(old.suffix), 1.0);
    if name != rename {
        return offers.add_action(Action::Prefix { name, rename }, "prefix", 0.0);
    } else if old.kind == new.1.kind || tokens.is_empty() {
        return;
    }
    let [from, to] = [spelled(passage.text, old.suffix), spelled(new.0, new.1.suffix)]
        .map(|suffix| suffix.strip_prefix('-').unwrap_or("plain").to_owned());
    let mut add = |sketch: Sketch, is_whole: bool, oddness| {
        let mut conditions = vec![Condition::new(true, Key::Directive, &from)];
        conditions.extend(is_whole.then(|| Condition::new(true, Key::Whole, "")));
        let sketch = Sketch { kin: format!("{from}\n{to}"), ..sketch };
        offers.add(sketch, false, |_| Effect::Directive(to.clone()), conditions, oddness);
    };
    if let Some(at) =
        tokens.clone().find(|at| is_landmark(passage, *at) && !is_variable(passage, *at))
    {
        let pattern = vec![Part::new(Gap::None, &passage.bytes(at).to_str_lossy())];
        add(Sketch { pattern, ..Sketch::default() }, false, 0.05);
    }
    // A name and a few signs, as in the label `main:`.
    let signs = tokens.start + 1..tokens.end;
    if signs.len() <= 2 && !signs.clone().any(|at| is_landmark(passage, at)) {
        let name = Part { gap: Gap::None, content: Content::Hole(Name("name", 0), Shape::Token) };
        let signs = signs.map(|at| Part::new(Gap::None, &passage.bytes(at).to_str_lossy()));
        add(
            Sketch { pattern: std::iter::once(name).chain(signs).collect(), ..Sketch::default() },
            true,
            0.1,
        );
    }
}
