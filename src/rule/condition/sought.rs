//! A pattern in a condition: where it is looked for, and the holes that it binds.

use foldhash::HashMap;
use std::ops::Range;

use smallvec::SmallVec;

use super::Answer;
use super::answers::{Answers, Known, Subject};
use crate::edit::Span;
use crate::rule::pattern::{Attempt, Holes, Matcher, Memo, Pattern};
use crate::rule::site::Site;
use crate::syntax::{Passage, Scope, lex_pattern, wildcard};

/// In a passage with fewer tokens, a search that starts afresh at each site costs less than a memo.
const LONG_PASSAGE: usize = 128;

#[derive(Debug)]
pub(in crate::rule) struct Sought {
    pub pattern: Pattern,
    /// For each hole that the pattern binds, its slot in the pattern and its slot in the rewrite.
    binds: Vec<(usize, usize)>,
}

/// The offsets at which each token stands.
pub(super) type Occurrences = HashMap<Vec<u8>, Vec<usize>>;

impl Sought {
    /// Without `holes`, the pattern binds nothing.
    pub fn new(pattern: Pattern, mut holes: Option<&mut Holes>) -> Self {
        let named = pattern.holes.iter().enumerate();
        let binds = named
            .filter_map(|(own, name)| {
                Some((own, holes.as_mut()?.bind(name, pattern.parts.contains(&own))?))
            })
            .collect();
        Self { pattern, binds }
    }

    pub fn is_in(&self, site: &Site, passage: &Passage, range: Range<usize>) -> bool {
        let starts = range.clone().filter(|&start| self.pattern.may_start_at(passage, start));
        self.search(site, passage, range, starts.map(Attempt::whole))
    }

    /// Is there a match of exactly these tokens?
    pub fn fills(&self, site: &Site, passage: &Passage, tokens: Range<usize>) -> bool {
        let pin = Some((self.pattern.items.len(), tokens.end));
        let attempt = Attempt { pin, ..Attempt::whole(tokens.start) };
        self.pattern.may_start_at(passage, tokens.start)
            && self.search(site, passage, tokens, [attempt])
    }

    /// Is there a match whose item `item` starts at token `at`? If `item` is the number of items,
    /// the match must end there.
    pub fn is_pinned(&self, site: &Site, passage: &Passage, item: usize, at: usize) -> bool {
        let starts = || self.pattern.starts_for(passage, item, at);
        let end = if item == self.pattern.items.len() { at } else { passage.len() };
        let attempts =
            starts().map(|start| Attempt { pin: Some((item, at)), ..Attempt::whole(start) });
        starts().last().is_some_and(|first| self.search(site, passage, first..end, attempts))
    }

    /// Is there a match that starts at token `at`? The sites of a long passage share their work.
    pub fn starts_at(
        &self,
        site: &Site,
        passage: &Passage,
        at: usize,
        answers: &mut Answers,
    ) -> bool {
        if passage.len() < LONG_PASSAGE || !self.pattern.may_start_at(passage, at) {
            return self.is_pinned(site, passage, 0, at);
        }
        let onward = answers.onward(self, passage);
        let mut required = self.pattern.required_known_slots().filter_map(|slot| site.held(slot));
        if site.test.refusal().is_some() || required.any(|text| onward.lacks(text, passage, at)) {
            return false;
        }
        let mut own = Memo::default();
        let shared = self.pattern.can_share_memo().then(|| onward.memos.of(self.known(site)));
        let (range, memo) = match shared.flatten() {
            Some(memo) => (passage.all(), memo),
            None => (at..passage.len(), &mut own),
        };
        let (is_found, steps) = self.search_with(site, passage, range, [Attempt::whole(at)], memo);
        match onward.spare_steps.checked_sub(steps) {
            Some(left) => onward.spare_steps = left,
            None => give_up(site),
        }
        is_found
    }

    /// The text of each hole that the pattern refers to with `${=name}`.
    fn known(&self, site: &Site) -> Known {
        self.pattern.known_slots().map(|slot| site.held(slot).map(<[u8]>::to_vec)).collect()
    }

    /// Is there a match in a passage of `scope` within `window`?
    pub fn is_within(
        &self,
        site: &Site,
        window: Span,
        scope: Scope,
        answers: &mut Answers,
    ) -> bool {
        let mut is_found = false;
        let look =
            |passage: &Passage| is_found = is_found || self.is_in(site, passage, passage.all());
        match self
            .pattern
            .known_slots()
            .find_map(|slot| site.held(slot).filter(|text| !text.is_empty()))
        {
            None => site.test.read_within(window, scope, self.pattern.needles(), look),
            // Each site asks about another text, so only the passages that hold it are read.
            Some(text) => {
                let all = answers.occurrences(self, || self.occurrences(site, scope));
                let offsets = offsets_of(text, scope, all);
                let next = |from: usize| {
                    let passed = offsets.partition_point(|offset| *offset < from.max(window.start));
                    offsets.get(passed).copied().filter(|offset| *offset < window.end)
                };
                site.test.read_hits(scope, next, look);
            }
        }
        is_found
    }

    fn occurrences(&self, site: &Site, scope: Scope) -> Occurrences {
        let mut all = Occurrences::default();
        site.test.read(scope, self.pattern.needles(), |passage| {
            for index in passage.all() {
                let token = wildcard::as_uses(passage.bytes(index)).into_owned();
                all.entry(token).or_default().push(passage.span(index).start);
            }
        });
        all
    }

    /// Computes an answer once for `subject`, and binds the same holes at each site that asks
    /// again.
    pub(super) fn once_for(
        &self,
        subject: Subject,
        site: &Site,
        answers: &mut Answers,
        work_out: impl FnOnce(&mut Answers) -> Answer,
    ) -> Answer {
        let key = (std::ptr::from_ref(self).addr(), subject, self.known(site));
        if let Some((answer, bound)) = answers.of_patterns.get(&key) {
            bound.iter().for_each(|(slot, span)| site.bind(*slot, *span));
            return *answer;
        }
        let answer = work_out(answers);
        let bound = self.binds.iter().filter(|_| answer == Some(true));
        let bound = bound.map(|(_, slot)| (*slot, site.span_of(*slot))).collect();
        answers.of_patterns.insert(key, (answer, bound));
        answer
    }

    fn search(
        &self,
        site: &Site,
        passage: &Passage,
        range: Range<usize>,
        attempts: impl IntoIterator<Item = Attempt>,
    ) -> bool {
        self.search_with(site, passage, range, attempts, &mut Memo::default()).0
    }

    /// Whether there is a match, and how many steps it took to tell.
    fn search_with(
        &self,
        site: &Site,
        passage: &Passage,
        range: Range<usize>,
        attempts: impl IntoIterator<Item = Attempt>,
        memo: &mut Memo,
    ) -> (bool, usize) {
        let known: SmallVec<[_; 4]> = match self.pattern.known_slots().max() {
            Some(last) => (0..=last).map(|slot| site.held(slot)).collect(),
            None => SmallVec::new(),
        };
        let mut matcher = Matcher::new(&self.pattern, passage, range);
        let budget = matcher.budget;
        matcher.known = &known;
        matcher.only_asks = self.binds.iter().all(|(_, slot)| *slot >= site.slots());
        std::mem::swap(&mut matcher.memo, memo);
        let found = attempts.into_iter().find_map(|attempt| matcher.run(attempt));
        std::mem::swap(&mut matcher.memo, memo);
        if matcher.is_exhausted() {
            give_up(site);
        }
        if let Some(found) = &found {
            self.binds.iter().for_each(|(own, slot)| site.bind(*slot, found.holes[*own]));
        }
        (found.is_some(), budget - matcher.budget)
    }
}

fn give_up(site: &Site) {
    let why = "a condition's pattern backtracks too much here; give its holes narrower kinds";
    site.test.refuse(site.span.start, why.to_owned());
}

/// Where the rarest token of `text` occurs.
fn offsets_of<'o>(text: &[u8], scope: Scope, all: &'o Occurrences) -> &'o [usize] {
    let of = |token: &[u8]| all.get(token).map_or(&[][..], Vec::as_slice);
    if wildcard::is_in(text) {
        return of(&wildcard::as_uses(text));
    }
    let tokens = lex_pattern(text, Span::new(0, text.len()), scope.dialect);
    tokens.map(|(_, span)| of(&text[span])).min_by_key(|offsets| offsets.len()).unwrap_or_default()
}
