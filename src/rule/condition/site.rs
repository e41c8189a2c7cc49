//! What a condition is asked about, and the functions and commands that belong to it.

use std::ops::Range;

use crate::edit::Span;
use crate::rule::pattern::Match;
use crate::syntax::filecheck::Check;
use crate::syntax::ir::{Function, Symbols, bare_name};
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

    /// The functions that a hole can name, or the one around the site.
    pub(super) fn functions(&self, test: &Test, slot: Option<usize>) -> Functions {
        let Some(slot) = slot else {
            return Functions::At(
                test.symbols().function_at(self.span.start).map(|one| one.header.start),
            );
        };
        let name = bare_name(self.holes[slot].unwrap_or_default());
        let mut named = test.symbols().named(name);
        let known = &name[..memchr::memchr2(b'{', b'[', name).unwrap_or(name.len())];
        match (&self.tokens, named.next(), named.next()) {
            // A CHECK line can give a name in part or not at all.
            (Some((passage, tokens)), None, _)
                if passage.is_check()
                    && (known.len() < name.len() || passage.breaks_off_at(tokens.end)) =>
            {
                Functions::StartingWith(known.to_vec())
            }
            (Some((passage, _)), _, Some(_)) if passage.region == Region::Code => {
                Functions::Named(name.to_vec(), test.part_at(self.span.start).span)
            }
            _ => Functions::Named(name.to_vec(), Span::new(0, test.text.len())),
        }
    }

    /// The directive whose output the site is matched against.
    pub(super) fn check(&self) -> Option<&Check<'s>> {
        self.tokens.as_ref().and_then(|(passage, _)| passage.checks.first())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Functions {
    /// The one whose header starts here.
    At(Option<usize>),
    /// Those with this name, within a stretch of the file.
    Named(Vec<u8>, Span),
    StartingWith(Vec<u8>),
}

impl Functions {
    pub fn among<'t>(&self, symbols: &'t Symbols) -> Vec<&'t Function> {
        match self {
            Self::At(header) => Vec::from_iter(header.and_then(|at| symbols.function_at(at))),
            Self::Named(name, within) => symbols.named_within(name, *within).collect(),
            Self::StartingWith(start) => symbols.starting_with(start).collect(),
        }
    }
}
