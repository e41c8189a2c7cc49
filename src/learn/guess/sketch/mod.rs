//! Turns a window of old tokens, and what became of it, into a pattern and a template.

mod template;

use std::ops::Range;

use bstr::ByteSlice;
use compact_str::CompactString;

use super::chunks::{self, is_overload, tokens};
use super::{Content, Function, Gap, Name, Part, Shape};
use crate::learn::evidence::align::Difference;
use crate::syntax::{Kind, Passage};

/// What stands between a pair of brackets becomes a hole if it has this many tokens, with the
/// brackets.
const LONGEST_SPELLED_PAIR: usize = 4;

/// Which parts of an edit and its context become holes.
#[derive(Clone, Copy, Default)]
pub struct Style<'s> {
    /// Removed types and values become holes too.
    pub is_loose: bool,
    /// Every word but the landmark becomes a hole.
    pub has_loose_words: bool,
    /// New text that equals what a hole holds is written from that hole.
    pub sees_copies: bool,
    /// The old tokens that are copied, with their shapes.
    pub sources: &'s [(Range<usize>, Shape)],
    /// A number that replaces another is computed from it.
    pub function: Option<Function>,
    /// A token that keeps its name and changes the signs or quotes around it, as `%eax` to `$eax`
    /// does.
    pub respelled: Option<usize>,
    /// The unchanged tokens between the start of the window and its last edit become `any` holes.
    pub is_broad: bool,
    /// The token that the window was grown to.
    pub landmark: Option<usize>,
    /// How many bytes of the landmark are spelled, if not all.
    pub stem: Option<usize>,
}

/// A pattern and a template for one edit.
#[derive(Default)]
pub struct Sketch {
    pub pattern: Vec<Part>,
    pub template: Vec<Part>,
    /// What some holes held. Each is spelled out unless another edit shows that it varies.
    pub doubtful: Vec<(Name, CompactString)>,
    /// The words that are removed and added. Variants of one change have the same.
    pub kin: String,
    /// It removes only types, numbers or punctuation, so it could match in any test.
    pub is_common: bool,
}

pub struct Sketcher<'s> {
    old: &'s Passage<'s>,
    style: Style<'s>,
    /// Each hole's tokens, and whether they are removed.
    holes: Vec<(Name, Range<usize>, bool)>,
    /// The first token of each part of the pattern.
    starts: Vec<usize>,
    /// The part of the template that `start_line` is for.
    line_start: Option<usize>,
    /// Where the last edit starts.
    last_edit: usize,
    /// The hole for the name of the respelled token.
    respelled: Option<Name>,
    sketch: Sketch,
}

impl<'s> Sketcher<'s> {
    /// Makes the pattern for the tokens in `window`, of which the `differences` are changed.
    pub fn new(
        old: &'s Passage,
        window: Range<usize>,
        differences: &[Difference],
        style: Style<'s>,
    ) -> Self {
        let mut this = Self {
            old,
            style,
            holes: Vec::new(),
            starts: Vec::new(),
            line_start: None,
            last_edit: differences.last().map_or(0, |last| last.old.start),
            respelled: None,
            sketch: Sketch::default(),
        };
        let mut at = window.start;
        for difference in differences {
            this.read(at..difference.old.start, false);
            this.read(difference.old.clone(), true);
            at = difference.old.end;
        }
        this.read(at..window.end, false);
        this
    }

    fn read(&mut self, mut range: Range<usize>, is_removed: bool) {
        while !range.is_empty() {
            let (at, old) = (range.start, self.old);
            let sources =
                self.style.sources.iter().filter(|(source, _)| range.contains(&source.start));
            let source = sources.min_by_key(|(source, _)| source.start);
            let free = at..source.map_or(range.end, |(source, _)| source.start);
            let variable = || chunks::variable(old, free.clone());
            range.start = match source
                .filter(|(source, _)| source.start == at && source.end <= range.end)
            {
                Some((source, shape)) => {
                    self.hole(source.clone(), shape.clone(), is_removed, false)
                }
                None if self.style.landmark == Some(at) || free.is_empty() => {
                    self.text(at, is_removed)
                }
                None if !is_removed => self.keep(free),
                None if self.style.respelled == Some(at) => self.respell(at),
                None if self.is_computed(&range) => self.hole(at..at + 1, Shape::Int, true, true),
                None => match variable() {
                    Some((end, shape))
                        if self.style.is_loose || self.twin(at..end, true).is_some() =>
                    {
                        self.hole(at..end, shape, true, true)
                    }
                    _ => self.text(at, true),
                },
            };
        }
    }

    fn is_computed(&self, removed: &Range<usize>) -> bool {
        self.style.function.is_some()
            && removed.len() == 1
            && number(self.old, removed.start).is_some()
    }

    /// Adds a part for the first of the unchanged tokens in `range`, and returns where that part
    /// ends.
    fn keep(&mut self, range: Range<usize>) -> usize {
        let (at, old) = (range.start, self.old);
        if let Some(end) = self.broad_end(range.clone()) {
            return self.hole(at..end, Shape::Any, false, false);
        }
        let variable = chunks::variable(old, range.clone());
        let holds_landmark = |end| self.style.landmark.is_some_and(|one| (at..end).contains(&one));
        let argument = self.argument_end(range.clone()).filter(|end| !holds_landmark(*end));
        let pair =
            old.partner(at).filter(|close| (at + LONGEST_SPELLED_PAIR..range.end).contains(close));
        match (variable.filter(|(end, _)| !holds_landmark(*end)), argument, pair) {
            (Some((end, shape)), argument, _) if argument.is_none_or(|whole| whole == end) => {
                let is_doubtful = shape == Shape::Type;
                self.hole(at..end, shape, false, is_doubtful)
            }
            (_, Some(end), _) if end > at + 1 => self.hole(at..end, Shape::Argument, false, false),
            (.., Some(close)) if !holds_landmark(close) => {
                self.text(at, false);
                self.hole(at + 1..close, Shape::Any, false, false)
            }
            _ if self.style.has_loose_words && old.kind(at) == Some(Kind::Word) => {
                self.hole(at..at + 1, Shape::Token, false, true)
            }
            _ => self.text(at, false),
        }
    }

    /// Where an `any` hole that starts `range` would end, if the style wants one. Punctuation at
    /// either end stays outside it, to anchor it.
    fn broad_end(&self, range: Range<usize>) -> Option<usize> {
        let old = self.old;
        let is_sign =
            |at: usize| old.kind(at) == Some(Kind::Punctuation) && !old.is_any(at, &["*", "\""]);
        let is_inner = self.sketch.pattern.last().is_some_and(|last| last.text().is_some())
            && range.end <= self.last_edit;
        (self.style.is_broad && is_inner && !is_sign(range.start)).then_some(())?;
        let is_whole = |at: &usize| {
            old.kind(*at) != Some(Kind::Close)
                && old.step(*at) <= range.end
                && self.style.landmark != Some(*at)
        };
        let items = old.outermost(range.clone()).take_while(is_whole);
        items.filter(|at| !is_sign(*at)).last().map(|at| old.step(at))
    }

    fn respell(&mut self, at: usize) -> usize {
        let spelled = self.old.bytes(at).to_str_lossy();
        let [sigil, _, end] = around_name(&spelled);
        let name = Name::next(Shape::Quoted.word(), &self.sketch.pattern);
        self.respelled = Some(name);
        self.sketch.kin += sigil;
        if sigil == "\"" {
            self.push(at, Content::Hole(name, Shape::Quoted));
        } else {
            let parts = glued(
                gap_before(self.old, at),
                [sigil, end],
                Content::Hole(name, Shape::InName(None)),
            );
            self.starts.extend(parts.iter().map(|_| at));
            self.sketch.pattern.extend(parts);
        }
        at + 1
    }

    /// If `range` starts an item of a list, such as an argument of a call, where that item ends.
    fn argument_end(&self, range: Range<usize>) -> Option<usize> {
        let old = self.old;
        let is_listed = old.parent(range.start).is_none_or(|open| old.is(open, "("));
        let follows_sign = !self.starts.is_empty() && old.is_any(range.start - 1, &["(", ","]);
        let ends = old.outermost(range.start..range.end + 1);
        let mut ends = ends.filter(|at| old.is(*at, ",") || old.kind(*at) == Some(Kind::Close));
        ends.next().filter(|end| is_listed && follows_sign && *end > range.start)
    }

    fn text(&mut self, at: usize, is_removed: bool) -> usize {
        let text = self.old.bytes(at).to_str_lossy();
        if is_removed {
            self.sketch.kin += &text;
        }
        let stem = self.style.stem.filter(|_| self.style.landmark == Some(at));
        let (stem, rest) =
            stem.and_then(|length| text.split_at_checked(length)).unwrap_or((&text, ""));
        self.push(at, Content::Text(stem.into()));
        if !rest.is_empty() {
            let name = Name::next(Shape::InName(None).word(), &self.sketch.pattern);
            self.sketch.doubtful.extend((!is_overload(rest)).then(|| (name, rest.into())));
            self.starts.push(at);
            self.sketch
                .pattern
                .push(Part { gap: Gap::Glued, content: Content::Hole(name, Shape::InName(None)) });
        }
        at + 1
    }

    /// An earlier hole with the same tokens, if one of the two is removed. Being a repetition may
    /// be the very reason for the removal, so the pattern then demands it.
    fn twin(&self, range: Range<usize>, is_removed: bool) -> Option<Name> {
        let is_twin = |(_, other, was_removed): &&(Name, Range<usize>, bool)| {
            (is_removed || *was_removed)
                && tokens(self.old, other.clone()) == tokens(self.old, range.clone())
        };
        self.holes.iter().rfind(is_twin).filter(|_| self.style.sees_copies).map(|hole| hole.0)
    }

    fn hole(
        &mut self,
        range: Range<usize>,
        shape: Shape,
        is_removed: bool,
        is_doubtful: bool,
    ) -> usize {
        if let Some(name) = self.twin(range.clone(), is_removed) {
            self.sketch.doubtful.retain(|(other, _)| *other != name);
            self.push(range.start, Content::Use(name, None));
            return range.end;
        }
        let name = Name::next(shape.word(), &self.sketch.pattern);
        if is_doubtful {
            self.sketch
                .doubtful
                .push((name, self.old.one_line(range.clone()).to_str_lossy().into()));
        }
        self.push(range.start, Content::Hole(name, shape));
        self.holes.push((name, range.clone(), is_removed));
        range.end
    }

    fn push(&mut self, at: usize, content: Content) {
        self.starts.push(at);
        self.sketch.pattern.push(Part { gap: gap_before(self.old, at), content });
    }
}

/// Splits a token into the signs before its name, the name, and the signs after it: `%`, `x` and
/// `:` for `%x:`.
pub fn around_name(spelled: &str) -> [&str; 3] {
    let is_sign = |c: char| !c.is_alphanumeric() && c != '_';
    let (sigil, rest) = spelled.split_at(spelled.len() - spelled.trim_start_matches(is_sign).len());
    let (name, end) = rest.split_at(rest.trim_end_matches(is_sign).len());
    [sigil, name, end]
}

/// The parts of a single token that is made of `start`, a hole and `end`. Both texts may be empty.
pub fn glued(gap: Gap, [start, end]: [&str; 2], content: Content) -> Vec<Part> {
    let mut parts = vec![
        Part::new(Gap::Glued, start),
        Part { gap: Gap::Glued, content },
        Part::new(Gap::Glued, end),
    ];
    parts.retain(|part| part.text() != Some(""));
    parts[0].gap = gap;
    parts
}

fn gap_before(passage: &Passage, at: usize) -> Gap {
    if passage.gap_before(at).is_empty() { Gap::None } else { Gap::Space }
}

pub fn number(passage: &Passage, at: usize) -> Option<i64> {
    passage.bytes(at).to_str().ok()?.parse().ok()
}
