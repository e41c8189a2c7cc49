//! Runs a rule's rewrites over a test, in one pass.

use std::ops::Range;

use bstr::ByteSlice;
use smallvec::SmallVec;

use super::Draft;
use super::condition::Site;
use super::guard::Verdict;
use super::pattern::{Attempt, Fit, Match, Matcher, Pattern};
use super::rewrite::{Finder, Rewrite};
use super::template::Template;
use crate::edit::{Change, Edit, Span};
use crate::syntax::{MAX_NESTING, Needles, Passage, Scope};

/// The rewrites of one dialect. At each token, the first that takes the site wins.
#[derive(Debug)]
pub(super) struct Pass {
    rewrites: Vec<Rewrite>,
    pub needles: Needles,
    /// Each regex searches for its own.
    pattern_needles: Needles,
    pub needs_named_file: bool,
}

impl Pass {
    pub fn by_dialect(rewrites: Vec<Rewrite>) -> Vec<Pass> {
        let mut groups: Vec<Vec<Rewrite>> = Vec::new();
        for rewrite in rewrites {
            match groups.iter_mut().find(|group| group[0].scope.dialect == rewrite.scope.dialect) {
                Some(group) => group.push(rewrite),
                None => groups.push(vec![rewrite]),
            }
        }
        let pass = |rewrites: Vec<Rewrite>| {
            let needles = Needles::union(rewrites.iter().map(|rewrite| &rewrite.needles));
            let patterns =
                rewrites.iter().filter(|rewrite| matches!(rewrite.finder, Finder::Pattern(_)));
            let pattern_needles = Needles::union(patterns.map(|rewrite| &rewrite.needles));
            Pass { rewrites, needles, pattern_needles, needs_named_file: false }
        };
        groups.into_iter().map(pass).collect()
    }

    /// Without the rewrites that need a release after `release`.
    pub fn up_to(mut self, release: u32) -> Vec<Pass> {
        self.rewrites.retain(|rewrite| rewrite.since <= Some(release));
        Self::by_dialect(self.rewrites)
    }

    pub fn for_named_files(self) -> Self {
        Self { needs_named_file: true, ..self }
    }

    pub fn run(&self, draft: &mut Draft) {
        let test = draft.test;
        let scope = self.patterns().map(|(rewrite, _)| rewrite.scope).reduce(Scope::or);
        if let Some(scope) = scope.filter(|scope| test.may_hold(*scope)) {
            test.read(scope, &self.pattern_needles, |passage| {
                let admitted = self
                    .patterns()
                    .filter(|(rewrite, _)| rewrite.scope.admits(passage.region, passage.languages));
                Search { rewrites: admitted.collect(), passage, draft, budget: MAX_COPIED }.run();
            });
        }
        for rewrite in &self.rewrites {
            if let Finder::Regex(regex, groups) = &rewrite.finder
                && test.may_hold(rewrite.scope)
                && rewrite.guards.may_hold_in(test)
            {
                super::regex_search::run(rewrite, regex, groups, draft);
            }
        }
    }

    fn patterns(&self) -> impl Iterator<Item = (&Rewrite, &Pattern)> {
        self.rewrites.iter().filter_map(|rewrite| match &rewrite.finder {
            Finder::Pattern(pattern) => Some((rewrite, pattern)),
            Finder::Regex(..) => None,
        })
    }
}

/// A template that copies a hole doubles the text at each level of nesting.
const MAX_COPIED: usize = 1 << 29;

struct Search<'s, 't> {
    rewrites: SmallVec<[(&'s Rewrite, &'s Pattern); 4]>,
    passage: &'s Passage<'t>,
    draft: &'s mut Draft<'t>,
    /// How many more bytes templates may write.
    budget: usize,
}

impl<'s> Search<'s, '_> {
    fn run(mut self) {
        let findings = self.draft.proposal.findings.len();
        let changes = self.within(self.passage.all(), 0);
        if self.passage.is_check()
            && changes.is_empty()
            && findings == self.draft.proposal.findings.len()
        {
            self.report_near_miss();
        }
        changes.into_iter().for_each(|change| self.draft.change(change));
    }

    fn within(&mut self, range: Range<usize>, depth: usize) -> Vec<Change> {
        let passage = self.passage;
        let mut matchers: SmallVec<[Option<Matcher>; 2]> =
            self.rewrites.iter().map(|_| None).collect();
        let (mut changes, mut start) = (Vec::new(), range.start);
        while start < range.end && self.draft.test.refusal().is_none() {
            let mut next = start + 1;
            for (index, matcher) in matchers.iter_mut().enumerate() {
                let (rewrite, pattern) = self.rewrites[index];
                if !(pattern.may_start_at(passage, start)
                    || (start == 0 && passage.is_check() && pattern.optional_head() > 0))
                {
                    continue;
                }
                let matcher =
                    matcher.get_or_insert_with(|| Matcher::new(pattern, passage, range.clone()));
                let found =
                    self.attempts(rewrite, pattern, start).find_map(|attempt| matcher.run(attempt));
                if matcher.is_exhausted() {
                    self.give_up(
                        start,
                        "a pattern backtracks too much here; give its holes narrower kinds",
                    );
                }
                if let Some(found) =
                    found.filter(|found| self.settle(rewrite, pattern, found, depth, &mut changes))
                {
                    next = found.tokens.end;
                    break;
                }
            }
            start = next;
        }
        changes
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
    fn settle(
        &mut self,
        rewrite: &Rewrite,
        pattern: &Pattern,
        found: &Match,
        depth: usize,
        changes: &mut Vec<Change>,
    ) -> bool {
        let passage = self.passage;
        let holes = held(passage, &found.holes);
        let site = site_of(passage, rewrite, found, &holes);
        let verdict = rewrite.guards.judge(&site, self.draft);
        if verdict == Verdict::Pass {
            return false;
        } else if depth > MAX_NESTING {
            self.give_up(
                found.tokens.start,
                &format!("matches are nested over {MAX_NESTING} deep"),
            );
            return true;
        }
        let open_holes = pattern.items.iter().zip(&found.items).filter(|(item, _)| item.is_open());
        let open_holes = open_holes
            .filter_map(|(_, tokens)| tokens.clone())
            .filter(|tokens| *tokens != found.tokens);
        let inner: Vec<Change> =
            open_holes.flat_map(|tokens| self.within(tokens, depth + 1)).collect();
        let inner_edits: Vec<Edit> =
            inner.iter().flat_map(|change| change.edits.iter().cloned()).collect();
        let edits_by = |template: &Template| template.edits(pattern, passage, found, &inner_edits);
        match (verdict == Verdict::Go).then(|| rewrite.act(&site, edits_by, self.draft)).flatten() {
            Some(edits) => {
                self.budget =
                    self.budget.saturating_sub(edits.iter().map(|edit| edit.text.len()).sum());
                if self.budget == 0 {
                    self.give_up(
                        found.tokens.start,
                        "nested matches make the text grow without bound",
                    );
                } else {
                    changes.push(Change::new(site.span, edits));
                }
            }
            None => changes.extend(inner),
        }
        true
    }

    fn give_up(&self, token: usize, why: &str) {
        self.draft.test.refuse(self.passage.span(token).start, why.to_owned());
    }

    /// Names a CHECK line that spells what a rewrite takes away, but hides the rest in a regex.
    fn report_near_miss(&mut self) {
        let passage = self.passage;
        let span = passage.span_of(passage.all());
        if !passage.text[span].contains_str("{{") && !passage.text[span].contains_str("[[") {
            return;
        }
        for (rewrite, pattern) in
            self.rewrites.clone().into_iter().filter(|(rewrite, _)| rewrite.takes_fragments)
        {
            let spells_removed_word = |found: &Match| {
                let spelled = pattern.words().filter(|(item, word)| {
                    found.items[*item].clone().is_some_and(|at| passage.bytes_of(at) == *word)
                });
                spelled
                    .into_iter()
                    .any(|(item, _)| rewrite.templates().any(|template| !template.keeps(item)))
            };
            let mut matcher = Matcher::new(pattern, passage, passage.all());
            let is_whole = |matcher: &mut Matcher, start| {
                matcher.run(Attempt { fit: Fit::Fragment, ..Attempt::whole(start) }).is_some()
            };
            let loose = passage.all().find_map(|start| {
                let found = matcher.run(Attempt { fit: Fit::Loose, ..Attempt::whole(start) });
                found.filter(|found| spells_removed_word(found) && !is_whole(&mut matcher, start))
            });
            let hidden = || {
                let nothing = Match {
                    tokens: passage.all(),
                    items: SmallVec::new(),
                    holes: pattern.holes.iter().map(|_| None).collect(),
                };
                rewrite.is_hidden_in(pattern, &passage.text[span]).then_some(nothing)
            };
            let Some(found) = loose.or_else(hidden) else { continue };
            let holes = held(passage, &found.holes);
            let site = site_of(passage, rewrite, &found, &holes);
            if rewrite.guards.hold(&site, self.draft) != Some(false) {
                let message =
                    "this CHECK line concerns the rule, but a regex hides part of what it matches";
                return self.draft.leave(
                    site.span,
                    message,
                    "change it by hand, or spell it out and run again",
                );
            }
        }
    }
}

type Held<'t> = SmallVec<[Option<&'t [u8]>; 8]>;

fn held<'t>(passage: &Passage<'t>, holes: &[Option<Span>]) -> Held<'t> {
    holes.iter().map(|span| span.map(|span| &passage.text[span])).collect()
}

fn site_of<'s>(
    passage: &'s Passage,
    rewrite: &Rewrite,
    found: &Match,
    holes: &'s Held,
) -> Site<'s> {
    let (span, tokens) =
        (passage.span_of(found.tokens.clone()), Some((passage, found.tokens.clone())));
    Site { span, holes, tokens, command: None, scope: rewrite.scope }
}
