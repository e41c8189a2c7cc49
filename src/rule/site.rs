//! What a rewrite has matched, with what its holes hold.

use std::cell::RefCell;
use std::ops::Range;

use smallvec::SmallVec;

use crate::edit::Span;
use crate::syntax::filecheck::Check;
use crate::syntax::ir::Module;
use crate::syntax::lit::Command;
use crate::syntax::{Passage, Region, Scope, Test};

/// Tokens, the match of a regex, or a word of a RUN line.
pub(super) struct Site<'s> {
    pub test: &'s Test<'s>,
    pub span: Span,
    pub tokens: Option<(&'s Passage<'s>, Range<usize>)>,
    pub command: Option<&'s Command>,
    /// Where questions about the whole file look.
    pub scope: Scope,
    /// The text of the first slots, for holes that are not a span of the file, such as a flag's
    /// unquoted value.
    pub words: &'s [Option<&'s [u8]>],
    /// The span of each hole, by slot. Conditions fill in the later ones.
    holes: RefCell<SmallVec<[Option<Span>; 4]>>,
}

impl<'s> Site<'s> {
    /// The site has room for `slots` holes, of which `holes` are the first.
    pub fn new(
        test: &'s Test,
        span: Span,
        scope: Scope,
        holes: &[Option<Span>],
        slots: usize,
    ) -> Self {
        let mut holes = SmallVec::from_slice(holes);
        holes.resize(slots, None);
        Self { test, span, tokens: None, command: None, scope, words: &[], holes: holes.into() }
    }

    pub fn among(mut self, passage: &'s Passage, tokens: Range<usize>) -> Self {
        self.tokens = Some((passage, tokens));
        self
    }

    /// None for a hole that a CHECK line leaves out, or that no condition has bound.
    pub fn held(&self, slot: usize) -> Option<&'s [u8]> {
        self.words.get(slot).copied().unwrap_or_else(|| Some(&self.test.text[self.span_of(slot)?]))
    }

    pub fn span_of(&self, slot: usize) -> Option<Span> {
        *self.holes.borrow().get(slot)?
    }

    pub fn slots(&self) -> usize {
        self.holes.borrow().len()
    }

    /// Does nothing for a slot that the site has no room for, since nothing refers to it.
    pub fn bind(&self, slot: usize, span: Option<Span>) {
        if let Some(hole) = self.holes.borrow_mut().get_mut(slot) {
            *hole = span;
        }
    }

    pub fn passage(&self) -> Option<&'s Passage<'s>> {
        self.tokens.as_ref().map(|(passage, _)| *passage)
    }

    pub fn region(&self) -> Region {
        match (self.passage(), self.command) {
            (Some(passage), _) => passage.region,
            (None, Some(_)) => Region::Run,
            (None, None) => self.test.region_at(self.span.start),
        }
    }

    /// The FileCheck directive that the site lies in.
    pub fn check(&self) -> Option<&'s Check<'s>> {
        let checks = &self.passage()?.checks;
        checks[..checks.partition_point(|check| check.pattern.start <= self.span.start)].last()
    }

    pub fn module(&self) -> Module<'s> {
        Module::at(self.test, self.span.start, self.passage().is_some_and(Passage::is_check))
    }

    /// Reads the passage that `span` lies in: the site's own, or one in which a condition bound a
    /// hole.
    pub fn read_around<R>(&self, span: Span, read: impl FnOnce(&Passage) -> R) -> Option<R> {
        let holds = |passage: &&Passage| {
            let all = passage.span_of(passage.all());
            all.start <= span.start && span.end <= all.end
        };
        match self.passage().filter(holds) {
            Some(passage) => Some(read(passage)),
            None => {
                let scope = self.scope.with_regions(&[Region::Code, Region::Check]);
                self.test.read_at(
                    span.start.saturating_sub(usize::from(span.is_empty())),
                    scope,
                    read,
                )
            }
        }
    }
}
