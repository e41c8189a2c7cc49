//! Records the places where a rule's literal occurs outside the regions and languages that the rule
//! reads.

use crate::edit::Span;
use crate::syntax::filecheck::CheckKind;
use crate::syntax::{Languages, Place, Region, Scope, Test};

/// A stretch of a line that holds a literal of a rule, and that the rule does not read.
#[derive(Clone, Copy, Debug)]
pub struct Unread {
    /// The comment, string or pattern. In code, the span starts at the literal that was found.
    pub span: Span,
    pub region: Region,
    pub languages: Languages,
    /// The rule reads this region, though only in other languages.
    pub is_region_read: bool,
    /// For a CHECK line, the index of a command that feeds it output in an unknown language.
    pub unknown_printer: Option<usize>,
}

#[derive(Default)]
pub(super) struct Log {
    /// See [`Test::watch_unread`].
    keeps_all: bool,
    has_read_negative: bool,
    places: Vec<Unread>,
    scopes: Vec<Scope>,
}

impl Test<'_> {
    /// Starts to record the places that readers skip. Without `keeps_all`, only these are recorded:
    /// comments, which may be disabled checks, checks of unknown tools, and code that a tool will
    /// print.
    pub fn watch_unread(&self, keeps_all: bool) {
        let mut log = self.unread.borrow_mut();
        (log.keeps_all, log.has_read_negative) = (keeps_all, false);
        log.places.clear();
        log.scopes.clear();
    }

    /// What no reader has read since `watch_unread`, in the order of the file.
    pub fn take_unread(&self) -> Vec<Unread> {
        let Log { places, scopes, .. } = &mut *self.unread.borrow_mut();
        let mut places = std::mem::take(places);
        places.retain(|one| !scopes.iter().any(|scope| scope.admits(one.region, one.languages)));
        places.iter_mut().for_each(|one| {
            one.is_region_read = scopes.iter().any(|scope| scope.reads(one.region))
        });
        places.sort_by_key(|one| one.span);
        places.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        places
    }

    /// Has a reader been given a negative check since `watch_unread`?
    pub fn has_read_negative(&self) -> bool {
        self.unread.borrow().has_read_negative
    }

    /// Is `place` in `scope`? If not, it may be recorded as unread.
    pub fn admits(&self, scope: Scope, place: &Place) -> bool {
        let mut log = self.unread.borrow_mut();
        if log.scopes.last() != Some(&scope) && !log.scopes.contains(&scope) {
            log.scopes.push(scope);
        }
        let Place { region, languages, span, check } = *place;
        if scope.admits(region, languages) {
            log.has_read_negative |= check.is_some_and(|check| check.kind == CheckKind::Not);
            return true;
        }
        let unknown_printer = check.and_then(|check| check.prefix.unknown_printer);
        // A rule that changes only CHECK lines also predicts how LLVM will print this code.
        let is_printed = || {
            region == Region::Code
                && !scope.reads(region)
                && scope.admits(Region::Check, languages)
                && self.prefixes().languages().meets(languages)
                && !self.is_generated()
        };
        if log.keeps_all || region == Region::Comment || unknown_printer.is_some() || is_printed() {
            log.places.push(Unread {
                span,
                region,
                languages,
                is_region_read: false,
                unknown_printer,
            });
        }
        false
    }

    /// Is a search needed just to record unread places, even if nothing is in `scope`?
    pub(super) fn wants_unread(&self, scope: Scope) -> bool {
        self.unread.borrow().keeps_all
            || (scope.may_admit(Region::Check, Languages::IR)
                && self.prefixes().has_unknown_printer())
    }
}
