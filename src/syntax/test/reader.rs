//! Finds the passages of a test that hold a literal, and lexes only those.

use crate::edit::Span;
use crate::syntax::filecheck::{Check, CheckKind, LineRole};
use crate::syntax::lexer::Mode;
use crate::syntax::{
    Languages, Locator, MAX_NESTING, Needles, Part, Passage, Place, Region, Scope, Test, Tokens,
    lines,
};

impl<'t> Test<'t> {
    /// False if no part and no prefix is in a language that `scope` wants.
    pub fn may_hold(&self, scope: Scope) -> bool {
        let in_source = |part: &Part| {
            let language = part.language.map_or(Languages::NONE, Languages::only);
            [Region::Code, Region::Comment, Region::String]
                .into_iter()
                .any(|region| scope.may_admit(region, language))
        };
        scope.may_admit(Region::Run, Languages::ALL)
            || self.parts().iter().any(in_source)
            || (scope.may_admit(Region::Check, Languages::ALL)
                && scope.may_admit(Region::Check, self.prefixes().languages()))
            || self.wants_unread(scope)
    }

    /// Visits each passage in `scope` that holds one of `needles`, in the order of the file.
    pub fn read(&'t self, scope: Scope, needles: &Needles, visit: impl FnMut(&Passage<'t>)) {
        self.read_within(lines::content(self.text), scope, needles, visit);
    }

    pub fn read_within(
        &'t self,
        window: Span,
        scope: Scope,
        needles: &Needles,
        visit: impl FnMut(&Passage<'t>),
    ) {
        let next_hit = |from: usize| {
            needles.find(self.text, Span::new(from.clamp(window.start, window.end), window.end))
        };
        self.read_hits(scope, |from| next_hit(from).map(|hit| hit.start), visit);
    }

    /// Visits the passage at `offset`, if it is in `scope`.
    pub fn read_at<R>(
        &'t self,
        offset: usize,
        scope: Scope,
        visit: impl FnOnce(&Passage<'t>) -> R,
    ) -> Option<R> {
        let (mut visit, mut result) = (Some(visit), None);
        self.read_hits(
            scope,
            |from| (from <= offset).then_some(offset),
            |passage| {
                result = visit.take().map(|visit| visit(passage));
            },
        );
        result
    }

    /// Visits the passages at the offsets that `next_hit` gives. It is called with an offset, and
    /// returns the first hit at or after that.
    pub fn read_hits(
        &'t self,
        scope: Scope,
        mut next_hit: impl FnMut(usize) -> Option<usize>,
        mut visit: impl FnMut(&Passage<'t>),
    ) {
        let mut locator = Locator::new(self);
        let mut passage = Passage {
            tokens: Tokens::new(self.text),
            region: Region::Code,
            languages: Languages::NONE,
            dialect: scope.dialect,
            checks: Vec::new(),
        };
        // Comments and CHECK lines can lie within a statement, so progress is tracked for each
        // region.
        let mut read_up_to = [0; 5];
        let mut from = 0;
        while let Some(hit) = next_hit(from).filter(|hit| *hit < self.text.len()) {
            let place = locator.place(hit);
            from = place.span.end.max(hit + 1);
            let done = &mut read_up_to[place.region as usize];
            if hit < *done || !self.admits(scope, &place) {
                continue;
            }
            (passage.region, passage.languages) = (place.region, place.languages);
            passage.tokens.clear();
            passage.checks.clear();
            *done = self.lex_passage(place, locator.line(), *done, scope, &mut passage);
            match passage.too_deep_at() {
                Some(offset) => {
                    return self
                        .refuse(offset, format!("brackets are nested over {MAX_NESTING} deep"));
                }
                None if passage.is_empty() => {}
                None => visit(&passage),
            }
        }
    }

    /// Returns where the passage ends. It starts no earlier than `floor`.
    fn lex_passage(
        &'t self,
        place: Place<'t>,
        line: Span,
        floor: usize,
        scope: Scope,
        passage: &mut Passage<'t>,
    ) -> usize {
        match (place.region, place.check) {
            (_, Some(check)) => return self.lex_checks(check, line, scope, passage),
            (Region::Code, _) => {
                return self.part_at(place.span.start).lex_code(
                    line,
                    floor,
                    scope,
                    &mut passage.tokens,
                );
            }
            // A comment may be a CHECK line that was switched off, so it is lexed with wildcards.
            (Region::Comment, _) => passage.tokens.lex(place.span, Mode::Pattern(scope.dialect)),
            _ => passage.tokens.lex(place.span, Mode::Plain(scope.dialect)),
        }
        place.span.end
    }

    fn lex_checks(
        &'t self,
        hit: Check<'t>,
        hit_line: Span,
        scope: Scope,
        passage: &mut Passage<'t>,
    ) -> usize {
        let text = self.text;
        let continues = |check: &Check| {
            check.kind == CheckKind::Same
                || (scope.joins_statements && check.kind == CheckKind::Next)
        };
        let sibling = |line: Option<Span>| match self.role_of(line?) {
            LineRole::Check(check)
                if text[check.name] == text[hit.name] && check.kind != CheckKind::Not =>
            {
                Some((check, line?))
            }
            _ => None,
        };
        let (mut check, mut line) = (hit, hit_line);
        while let Some(above) =
            continues(&check).then(|| sibling(lines::above(text, line))).flatten()
        {
            (check, line) = above;
        }
        loop {
            let first = passage.len();
            if check.kind == CheckKind::Next {
                passage.tokens.abandon_brackets();
            }
            let mode = if check.is_literal {
                Mode::Plain(scope.dialect)
            } else {
                Mode::Pattern(scope.dialect)
            };
            passage.tokens.lex(check.pattern, mode);
            if first > 0 {
                passage.tokens.mark_directive(first);
            }
            if check.kind == CheckKind::Next {
                passage.tokens.mark_statement(first);
            }
            passage.checks.push(check);
            let below =
                (check.kind != CheckKind::Not).then(|| sibling(lines::below(text, line))).flatten();
            match below.filter(|(below, _)| continues(below)) {
                Some(below) => (check, line) = below,
                None => return check.pattern.end,
            }
        }
    }
}
