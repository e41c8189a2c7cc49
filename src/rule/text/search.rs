//! Runs patterns over a passage. At each token, the first rewrite that takes the site wins.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Rewrite, checks};
use crate::edit::{Change, Edit};
use crate::rule::Draft;
use crate::rule::condition::Decision;
use crate::rule::pattern::{Attempt, Fit, Match, Matcher, Pattern};
use crate::rule::template::{Stuck, Template};
use crate::syntax::{ByteSet, MAX_NESTING, Passage, Region, wildcard};

/// A limit on the bytes that templates write. One that copies a hole doubles the text at each level
/// of nesting.
const MAX_COPIED: usize = 1 << 29;

struct Search<'s, 't> {
    rewrites: SmallVec<[(&'s Rewrite, &'s Pattern); 4]>,
    /// The bytes with which a match of any of them can begin.
    first_bytes: ByteSet,
    passage: &'s Passage<'t>,
    draft: &'s mut Draft<'t>,
    /// How many more bytes templates may write.
    budget: usize,
    /// Some pattern failed only at the end of a directive, so the CHECK line may stop short of a
    /// site.
    met_end: bool,
}

pub(super) fn run<'r, 't>(
    rewrites: impl Iterator<Item = &'r Rewrite> + Clone,
    passage: &Passage<'t>,
    draft: &mut Draft<'t>,
) {
    let is_repeating = draft.is_repeating;
    let admitted = rewrites.filter(move |rewrite| {
        rewrite.scope.admits(passage.region, passage.languages)
            && (rewrite.repeats || !is_repeating)
    });
    run_all(admitted.clone(), passage, draft);
    // The strings in a CHECK line mirror those in the code.
    let for_strings = admitted.filter(|rewrite| rewrite.scope.reads(Region::String));
    if passage.is_check() && for_strings.clone().next().is_some() {
        passage.strings().for_each(|string| run_all(for_strings.clone(), &string, draft));
    }
}

fn run_all<'r, 't>(
    rewrites: impl Iterator<Item = &'r Rewrite>,
    passage: &Passage<'t>,
    draft: &mut Draft<'t>,
) {
    let (mut with_patterns, mut first_bytes) = (SmallVec::new(), ByteSet::default());
    let all = rewrites.filter_map(|rewrite| Some((rewrite, rewrite.pattern()?)));
    // A CHECK line can hide a literal in a regex, and then has to be reported.
    for (rewrite, pattern) in all.filter(|(_, one)| passage.is_check() || one.may_be_in(passage)) {
        with_patterns.push((rewrite, pattern));
        first_bytes = first_bytes | *pattern.openings().first_bytes();
    }
    let rewrites = with_patterns;
    let findings = draft.proposal.findings.len();
    let mut search =
        Search { rewrites, first_bytes, passage, draft, budget: MAX_COPIED, met_end: false };
    let mut changes = search.within(passage.all(), 0);
    let Search { rewrites, draft, met_end, .. } = search;
    // Most CHECK lines have no regex with a word in it, and none that could hide anything.
    let regexes = || {
        wildcard::within(passage.text, passage.span_of(passage.all()))
            .filter_map(|(_, found)| found.regex)
    };
    let has_regex =
        passage.is_check() && regexes().any(|regex| !matches!(regex, b"%.*" | b"[0-9]+"));
    if passage.is_check() {
        let rest = changes.last().map_or(0, |last| passage.index_at(last.at.end));
        if has_regex {
            changes.extend(checks::rewrite_regexes(&rewrites, passage, &changes, draft));
        }
        let mut all = rewrites.iter().copied();
        let is_reported = findings < draft.proposal.findings.len()
            || (changes.is_empty()
                && all.clone().any(|(rewrite, pattern)| {
                    checks::report_hidden(rewrite, pattern, passage, draft)
                }));
        if !is_reported && (met_end || has_regex) {
            all.any(|(rewrite, pattern)| {
                checks::report_stopping_short(rewrite, pattern, passage, rest, draft)
            });
        }
    }
    changes.into_iter().for_each(|change| draft.change(change));
}

impl Search<'_, '_> {
    fn within(&mut self, mut range: Range<usize>, depth: usize) -> Vec<Change> {
        let (passage, whole) = (self.passage, range.clone());
        // Each matcher is created when its pattern is first tried.
        let mut matchers: SmallVec<[Option<Box<Matcher>>; 8]> = SmallVec::new();
        let mut changes = Vec::new();
        let first_bytes = self.first_bytes;
        // A CHECK line may start in the middle of a match, so its first token is always tried.
        let may_start = |&at: &usize| {
            at == 0 || passage.get(at).is_some_and(|token| first_bytes.has(token.first))
        };
        while let Some(start) =
            range.find(may_start).filter(|_| self.draft.test.refusal().is_none())
        {
            for index in 0..self.rewrites.len() {
                let (rewrite, pattern) = self.rewrites[index];
                if !self.may_start_at(pattern, start) {
                    continue;
                }
                matchers.resize_with(self.rewrites.len(), || None);
                let matcher = matchers[index]
                    .get_or_insert_with(|| Box::new(Matcher::new(pattern, passage, whole.clone())));
                let found =
                    self.attempts(rewrite, pattern, start).find_map(|attempt| matcher.run(attempt));
                self.met_end |= matcher.met_end;
                if matcher.is_exhausted() {
                    let why = "a pattern backtracks too much here; give its holes narrower kinds";
                    self.give_up(start, why);
                }
                if let Some(found) = &found
                    && self.handle(rewrite, pattern, found, depth, &mut changes)
                {
                    range.start = found.tokens.end;
                    break;
                }
            }
        }
        changes
    }

    #[inline]
    fn may_start_at(&self, pattern: &Pattern, token: usize) -> bool {
        (pattern.may_start_at(self.passage, token) && pattern.may_go_on_after(self.passage, token))
            || (token == 0 && self.passage.is_check() && pattern.optional_head() > 0)
    }

    fn attempts(
        &self,
        rewrite: &Rewrite,
        pattern: &Pattern,
        start: usize,
    ) -> impl Iterator<Item = Attempt> + use<> {
        let may_be_fragment = self.passage.is_check() && rewrite.takes_fragments;
        let fits = if may_be_fragment { &[Fit::Whole, Fit::Fragment][..] } else { &[Fit::Whole] };
        let head = match start == 0 && may_be_fragment && self.passage.starts_midway() {
            true => rewrite
                .templates()
                .map(Template::kept_head)
                .fold(pattern.optional_head(), usize::min),
            false => 0,
        };
        (0..=head).flat_map(move |first_item| {
            fits.iter().map(move |&fit| Attempt { start, fit, first_item, pin: None })
        })
    }

    /// Returns whether the rewrite took the site, by changing or by reporting it.
    fn handle(
        &mut self,
        rewrite: &Rewrite,
        pattern: &Pattern,
        found: &Match,
        depth: usize,
        changes: &mut Vec<Change>,
    ) -> bool {
        let passage = self.passage;
        let site = rewrite.site(self.draft.test, passage, found);
        let decision = rewrite.guards.judge(rewrite.section, &site, self.draft);
        if decision == Decision::PassOver {
            return false;
        } else if depth > MAX_NESTING {
            self.give_up(
                found.tokens.start,
                &format!("matches are nested over {MAX_NESTING} deep"),
            );
            return true;
        }
        self.draft.claim(site.span, rewrite.section, false);
        let open_holes = pattern.items.iter().zip(&found.items).filter(|(item, _)| item.is_open());
        let open_holes = open_holes
            .filter_map(|(_, tokens)| tokens.clone())
            .filter(|tokens| *tokens != found.tokens);
        let inner: Vec<Change> =
            open_holes.flat_map(|tokens| self.within(tokens, depth + 1)).collect();
        let inner_edits: Vec<Edit> =
            inner.iter().flat_map(|change| change.edits.iter().cloned()).collect();
        let edits_by = |template: &Template| {
            let edits = template.edits(pattern, &site, (passage, found), &inner_edits)?;
            match passage.is_check() && checks::rests_on_regex(pattern, passage, found, &edits) {
                true => Err(Stuck(
                    "a regex here may stand for more than the one hole that it fills".to_owned(),
                )),
                false => Ok(edits),
            }
        };
        match (decision == Decision::Go).then(|| rewrite.act(&site, edits_by, self.draft)).flatten()
        {
            Some(edits) => {
                self.budget =
                    self.budget.saturating_sub(edits.iter().map(|edit| edit.text.len()).sum());
                if self.budget == 0 {
                    self.give_up(
                        found.tokens.start,
                        "nested matches make the text grow without bound",
                    );
                } else {
                    let is_free = |change: &Change| {
                        !edits.iter().any(|edit| {
                            edit.span.start < change.at.end && change.at.start < edit.span.end
                        })
                    };
                    let kept: Vec<Change> = inner
                        .into_iter()
                        .filter(|one| rewrite.keeps_match() && is_free(one))
                        .collect();
                    changes.push(Change::new(site.span, edits));
                    changes.extend(kept);
                }
            }
            None => changes.extend(inner),
        }
        true
    }

    fn give_up(&self, token: usize, why: &str) {
        self.draft.test.refuse(self.passage.span(token).start, why.to_owned());
    }
}
