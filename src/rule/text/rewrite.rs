//! One `[[rewrite]]`: what it looks for, and what it does with a site.

use bstr::ByteSlice;

use super::checks::Renamed;
use super::effects::Effects;
use crate::edit::{Change, Choice, Edit, Severity, Span, splice};
use crate::rule::Draft;
use crate::rule::condition::{Guards, Reason};
use crate::rule::error::Fault;
use crate::rule::load::Compiler;
use crate::rule::model::{self, Placed, Section, Text};
use crate::rule::pattern::{Holes, LazyRegex, Match, Pattern};
use crate::rule::site::Site;
use crate::rule::template::{Stuck, Template};
use crate::syntax::{Needles, Passage, Scope, Test};

#[derive(Debug)]
pub(in crate::rule) struct Rewrite {
    pub section: Section,
    /// Its pattern or regex, as written.
    pub source: String,
    pub finder: Finder,
    pub scope: Scope,
    pub needles: Needles,
    pub guards: Guards,
    /// Set if the rewrite needs a later release than its rule does.
    pub since: Option<u32>,
    pub takes_fragments: bool,
    pub needs_named_file: bool,
    pub repeats: bool,
    pub(super) renamed: Option<Renamed>,
    pub(super) effects: Effects,
    /// How many holes a site has, with those that conditions bind.
    pub slots: usize,
    /// The rewrite's findings count only in a file that the rule changes.
    only_if_changed: bool,
    action: Action,
    reason: Reason,
}

#[derive(Debug)]
pub(in crate::rule) enum Finder {
    Pattern(Box<Pattern>),
    /// The regex, and the number of the group that fills each slot.
    Regex(LazyRegex, Vec<usize>),
}

#[derive(Debug)]
enum Action {
    Replace(Template),
    Choose(Vec<(Template, Guards)>),
    DeleteLine,
    /// The match itself is not replaced. Only the `Effects` apply.
    Keep,
    Report,
}

impl Rewrite {
    pub fn compile(
        keys: &Placed<model::Rewrite>,
        section: Section,
        mut scope: Scope,
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        let (source, finder, mut holes) = match (&keys.pattern, &keys.regex) {
            (Some(text), None) => {
                let pattern = compiler.pattern(text)?;
                scope.joins_statements = pattern.spans_statements();
                let holes = Holes::of_pattern(&pattern);
                (text, Finder::Pattern(Box::new(pattern)), holes)
            }
            (None, Some(text)) => {
                let regex = compiler.lazy_regex(text)?;
                let (names, groups) = regex.groups().unzip();
                (text, Finder::Regex(regex, groups), Holes::of_words(names))
            }
            _ => return Err(Fault::at(keys.offset(), "a rewrite needs either `match` or `regex`")),
        };
        let guards = Guards::compile(&keys.when, &keys.unless, &mut holes, compiler)?;
        let action = Action::compile(keys, &finder, &mut holes, compiler)?;
        let effects = Effects::compile(keys, scope, &holes, compiler)?;
        let action = if matches!(action, Action::Report) && !effects.are_none() {
            Action::Keep
        } else {
            action
        };
        let renamed = match (&action, &finder) {
            (Action::Replace(template), Finder::Pattern(pattern)) => Renamed::by(template, pattern),
            _ => None,
        };
        let own = || match &finder {
            Finder::Pattern(pattern) => pattern.needles().clone(),
            Finder::Regex(regex, _) => regex.needles(),
        };
        let needles = match (&keys.literals, &renamed) {
            (Some(literals), _) => Needles::new(literals),
            (None, Some(renamed)) => Needles::union([&own(), &renamed.needles()]),
            (None, None) => Needles::rarest(std::iter::once(own()).chain(guards.needles())),
        };
        Ok(Self {
            section,
            source: source.to_string(),
            since: keys.since,
            takes_fragments: keys.fragments.unwrap_or(true),
            needs_named_file: false,
            repeats: keys.repeat,
            only_if_changed: keys.only_if_changed,
            reason: Reason::compile(&keys.because, &keys.todo, &holes, compiler)?,
            slots: holes.needed(),
            finder,
            scope,
            needles,
            guards,
            renamed,
            effects,
            action,
        })
    }

    pub fn site<'s>(&self, test: &'s Test, passage: &'s Passage, found: &Match) -> Site<'s> {
        let span = passage.span_of(found.tokens.clone());
        Site::new(test, span, self.scope, &found.holes, self.slots)
            .among(passage, found.tokens.clone())
    }

    /// The `with` template, if the rewrite does nothing else.
    pub(super) fn plain_template(&self) -> Option<&Template> {
        match &self.action {
            Action::Replace(template) if self.effects.are_none() => Some(template),
            _ => None,
        }
    }

    /// Does the rewrite change its match only through effects such as `set`?
    pub(super) fn keeps_match(&self) -> bool {
        matches!(self.action, Action::Keep)
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        match &self.finder {
            Finder::Pattern(pattern) => Some(pattern),
            Finder::Regex(..) => None,
        }
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let (one, several) = match &self.action {
            Action::Replace(template) => (Some(template), &[][..]),
            Action::Choose(choices) => (None, &choices[..]),
            Action::DeleteLine | Action::Keep | Action::Report => (None, &[][..]),
        };
        one.into_iter().chain(several.iter().map(|(template, _)| template))
    }

    /// The edits for a site that has passed the guards; none if it was reported instead.
    pub fn act(
        &self,
        site: &Site,
        edits_by: impl Fn(&Template) -> Result<Vec<Edit>, Stuck>,
        draft: &mut Draft,
    ) -> Option<Vec<Edit>> {
        let edits_by = |template: &Template| match self.effects.keeps_print_order {
            true => self.effects.in_print_order(template, site),
            false => edits_by(template),
        };
        let edits = match &self.action {
            Action::Replace(template) => edits_by(template),
            Action::DeleteLine => {
                let (passage, tokens) =
                    site.tokens.as_ref().filter(|(passage, _)| !passage.is_negative())?;
                Ok(passage.remove_statements(tokens.clone()).into_vec())
            }
            Action::Keep => Ok(Vec::new()),
            Action::Report => {
                self.reason.report(Severity::Left, site, None, Vec::new(), draft);
                if self.only_if_changed {
                    draft.findings_if_changed.extend(draft.proposal.findings.pop());
                }
                return None;
            }
            Action::Choose(choices) => edits_by(self.choose(choices, site, &edits_by, draft)?),
        };
        let edits = edits.and_then(|mut edits| {
            if !self.effects.are_none() {
                self.effects.add_to(self.section, &mut edits, site, draft)?;
            }
            Ok(edits)
        });
        edits
            .inspect_err(|Stuck(why)| draft.leave(site.span, why.as_str(), "change it by hand"))
            .ok()
    }

    /// The one template whose conditions hold. Otherwise the site is reported with its candidates.
    fn choose<'c>(
        &self,
        choices: &'c [(Template, Guards)],
        site: &Site,
        edits_by: &impl Fn(&Template) -> Result<Vec<Edit>, Stuck>,
        draft: &mut Draft,
    ) -> Option<&'c Template> {
        let answers: Vec<_> =
            choices.iter().map(|(_, guards)| guards.hold(site, &mut draft.answers)).collect();
        let possible: Vec<usize> =
            (0..choices.len()).filter(|&index| answers[index] != Some(false)).collect();
        if let [only] = possible[..]
            && answers[only].is_some()
        {
            return Some(&choices[only].0);
        }
        let text = draft.test.text;
        let candidates =
            choices.iter().filter_map(|(template, _)| edits_by(template).ok()).map(|edits| {
                let window = edits.iter().fold(site.span, |all, edit| {
                    Span::new(all.start.min(edit.span.start), all.end.max(edit.span.end))
                });
                let words: Vec<_> = splice(text, window, &edits)
                    .fields_with(char::is_whitespace)
                    .map(|word| word.to_str_lossy().into_owned())
                    .collect();
                Choice { label: words.join(" "), change: Change::new(site.span, edits) }
            });
        let why = if possible.is_empty() {
            "nothing here tells which replacement is meant"
        } else {
            "several replacements fit here"
        };
        self.reason.report(Severity::Left, site, Some(why), candidates.collect(), draft);
        None
    }
}

impl Action {
    fn compile(
        keys: &Placed<model::Rewrite>,
        finder: &Finder,
        holes: &mut Holes,
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        let template = |text: &Text, holes: &Holes| match finder {
            Finder::Pattern(pattern) => Ok(compiler.template(text, holes)?.aligned_to(pattern)),
            Finder::Regex(..) => compiler.regex_template(text, holes),
        };
        let misuse = match (&keys.with, keys.choose.as_slice(), keys.delete_line) {
            (None, [], _) if keys.print_order => "`print_order` goes with `with` or `choose`",
            (None, [], false) => return Ok(Self::Report),
            _ if keys.only_if_changed => "`only_if_changed` is for a rewrite that only reports",
            (None, [], true) => return Ok(Self::DeleteLine),
            (Some(with), [], false) => return template(with, holes).map(Self::Replace),
            (None, choices, false) => {
                let each = choices.iter().map(|choice| {
                    let guards = Guards::compile(&choice.when, &choice.unless, holes, compiler)?;
                    Ok((template(&choice.with, holes)?, guards))
                });
                return each.collect::<Result<_, Fault>>().map(Self::Choose);
            }
            _ => "a rewrite takes only one of `with`, `choose` and `delete_line`",
        };
        Err(Fault::at(keys.offset(), misuse))
    }
}
