//! Writes the template for a pattern that has been sketched.

use std::ops::Range;

use bstr::ByteSlice;

use super::{Sketch, Sketcher, around_name, gap_before, glued, number};
use crate::learn::evidence::align::Difference;
use crate::learn::guess::parts::tidy;
use crate::learn::guess::{Content, Gap, Name, Part, Shape};
use crate::syntax::Passage;

impl Sketcher<'_> {
    /// Copies the old tokens in `range` to the template. `gap` replaces the spacing before the
    /// first.
    pub fn write_kept(&mut self, range: Range<usize>, gap: Option<Gap>) {
        let first = self.sketch.template.len();
        let parts = self.starts.iter().zip(&self.sketch.pattern);
        self.sketch
            .template
            .extend(parts.filter(|(at, _)| range.contains(at)).map(|(_, part)| part.kept()));
        if let Some((part, gap)) = self.sketch.template.get_mut(first).zip(gap) {
            part.gap = gap;
        }
    }

    /// Writes the tokens of `new` in `range`, which stand in the place of the old ones in `replaced`.
    pub fn write_new(
        &mut self,
        new: &Passage,
        mut range: Range<usize>,
        replaced: Range<usize>,
        mut gap: Option<Gap>,
    ) {
        self.sketch.kin.push('\n');
        if let Some(name) =
            self.respelled.filter(|_| self.style.respelled == replaced.clone().next())
        {
            let spelled = new.bytes_of(range.clone()).to_str_lossy();
            let [sigil, _, end] = around_name(&spelled);
            self.sketch.kin += sigil;
            let gap = gap.unwrap_or(gap_before(new, range.start));
            return self.sketch.template.extend(glued(gap, [sigil, end], Content::Use(name, None)));
        }
        let computed =
            self.holes.iter().find(|(_, held, _)| *held == replaced && self.is_computed(held));
        let computed = computed
            .map(|hole| hole.0)
            .filter(|_| range.len() == 1 && number(new, range.start).is_some());
        // Among several new numbers, one may equal an old one by chance, so none counts as a copy.
        let has_numbers = range.clone().filter(|at| number(new, *at).is_some()).nth(1).is_some();
        while !range.is_empty() {
            let at = range.start;
            let is_copied = |(_, held, _): &&(Name, Range<usize>, bool)| {
                self.style.sees_copies
                    && !(has_numbers && number(new, at).is_some())
                    && held.len() <= range.len()
                    && held.clone().zip(at..).all(|(old, at)| self.old.bytes(old) == new.bytes(at))
            };
            let copy =
                self.holes.iter().rev().filter(is_copied).max_by_key(|(_, held, _)| held.len());
            let (content, length) = match (computed, copy) {
                (Some(name), _) => (Content::Use(name, self.style.function), 1),
                (None, Some((name, held, _))) => {
                    self.sketch.doubtful.retain(|(other, _)| other != name);
                    (Content::Use(*name, None), held.len())
                }
                (None, None) => {
                    let text = new.bytes(at).to_str_lossy();
                    self.sketch.kin += text.trim_matches(',');
                    (Content::Text(text.into()), 1)
                }
            };
            self.sketch
                .template
                .push(Part { gap: gap.take().unwrap_or(gap_before(new, at)), content });
            range.start += length;
        }
    }

    /// Writes what became of the whole `window`.
    pub fn write(&mut self, new: &Passage, window: Range<usize>, differences: &[Difference]) {
        let (mut at, mut gap) = (window.start, None);
        for difference in differences {
            self.write_kept(at..difference.old.start, gap);
            self.write_new(new, difference.new.clone(), difference.old.clone(), None);
            (at, gap) = (difference.old.end, Some(gap_before(new, difference.new.end)));
        }
        self.write_kept(at..window.end, gap);
    }

    /// What is written next starts a line.
    pub fn start_line(&mut self) {
        self.line_start = Some(self.sketch.template.len());
    }

    /// Lets the pattern take all that is left of the statement, and writes it back.
    pub fn keep_rest(&mut self) {
        let name = Name::next(Shape::Any.word(), &self.sketch.pattern);
        let part = Part { gap: Gap::Space, content: Content::Hole(name, Shape::Any) };
        self.sketch.template.push(part.kept());
        self.sketch.pattern.push(part);
    }

    pub fn finish(mut self) -> Sketch {
        if let Some(part) = self.line_start.and_then(|at| self.sketch.template.get_mut(at)) {
            part.gap = Gap::Line;
        }
        tidy(&mut self.sketch.pattern);
        tidy(&mut self.sketch.template);
        self.sketch
    }
}
