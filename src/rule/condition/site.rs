//! What a condition is asked about, and the functions and commands that belong to it.

use std::ops::Range;

use super::{Answer, unanimous};
use crate::edit::Span;
use crate::rule::pattern::Match;
use crate::syntax::ir::{Function, bare_name};
use crate::syntax::lit::Command;
use crate::syntax::{Passage, Region, Scope, Test};

/// What a rewrite matched: tokens, or a command of a RUN line.
pub(in crate::rule) struct Site<'s> {
    pub span: Span,
    pub holes: &'s [Option<&'s [u8]>],
    pub tokens: Option<(&'s Passage<'s>, Range<usize>)>,
    pub command: Option<&'s Command>,
    /// Where questions about the whole file look.
    pub scope: Scope,
}

impl<'s> Site<'s> {
    pub fn of_match(
        passage: &'s Passage,
        scope: Scope,
        found: &Match,
        holes: &'s [Option<&'s [u8]>],
    ) -> Self {
        let span = passage.span_of(found.tokens.clone());
        Self { span, holes, tokens: Some((passage, found.tokens.clone())), command: None, scope }
    }

    /// The functions that a hole can name, or the one around the site. A CHECK line can give a
    /// name in part or not at all.
    pub(super) fn functions<'t>(&self, test: &'t Test, slot: Option<usize>) -> Vec<&'t Function> {
        let symbols = test.symbols();
        let Some(slot) = slot else {
            return symbols.function_at(self.span.start).into_iter().collect();
        };
        let name = bare_name(self.holes[slot].unwrap_or_default());
        let passage = self.tokens.as_ref().map(|(passage, _)| *passage);
        let mut functions: Vec<_> = symbols.named(name).collect();
        if functions.is_empty() && passage.is_some_and(Passage::is_check) {
            let known = &name[..memchr::memchr2(b'{', b'[', name).unwrap_or(name.len())];
            let is_partial = known.len() < name.len()
                || self
                    .tokens
                    .as_ref()
                    .is_some_and(|(passage, range)| passage.breaks_off_at(range.end));
            functions
                .extend(is_partial.then(|| symbols.starting_with(known)).into_iter().flatten());
        } else if passage.is_some_and(|passage| passage.region == Region::Code)
            && functions.len() > 1
        {
            let part = test.part_at(self.span.start).span;
            functions.retain(|function| part.contains(function.name.start));
        }
        functions
    }

    pub(super) fn for_functions<'t>(
        &self,
        test: &'t Test,
        slot: Option<usize>,
        ask: impl FnMut(&'t Function) -> bool,
    ) -> Answer {
        unanimous(self.functions(test, slot).into_iter().map(ask))
    }

    /// Asks the site's command, or all those whose output its CHECK line reads.
    pub(super) fn for_commands(&self, test: &Test, ask: impl Fn(&Command) -> bool) -> Answer {
        match (self.command, self.tokens.as_ref().and_then(|(passage, _)| passage.checks.first())) {
            (Some(command), _) => Some(ask(command)),
            (None, Some(check)) => unanimous(test.printers(check).map(ask)),
            (None, None) => Some(test.script().commands().any(ask)),
        }
    }
}
