//! One `[[rewrite]]`: what it looks for, and what it does with a site.

use bstr::ByteSlice;

use super::renamed::Renamed;
use crate::edit::{Change, Choice, Edit, Severity, Span, splice};
use crate::rule::Draft;
use crate::rule::condition::Site;
use crate::rule::condition::{Guards, Reason};
use crate::rule::error::Fault;
use crate::rule::load::Compiler;
use crate::rule::model::{self, Placed, Text};
use crate::rule::pattern::{LazyRegex, Pattern};
use crate::rule::template::{Stuck, Template};
use crate::syntax::{Needles, Scope};

#[derive(Debug)]
pub(in crate::rule) struct Rewrite {
    /// Its place among the rule's rewrites, from 0.
    pub number: usize,
    pub finder: Finder,
    pub scope: Scope,
    pub needles: Needles,
    pub guards: Guards,
    /// A later release than the rule's own.
    pub since: Option<u32>,
    pub takes_fragments: bool,
    pub needs_named_file: bool,
    pub renamed: Option<Renamed>,
    action: Action,
    reason: Reason,
}

#[derive(Debug)]
pub(in crate::rule) enum Finder {
    Pattern(Box<Pattern>),
    /// With the number of the group behind each slot.
    Regex(LazyRegex, Vec<usize>),
}

#[derive(Debug)]
enum Action {
    Replace(Template),
    Choose(Vec<(Template, Guards)>),
    DeleteLine,
    Report,
}

impl Rewrite {
    pub fn compile(
        keys: &Placed<model::Rewrite>,
        number: usize,
        mut scope: Scope,
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        let offset = keys.offset();
        let (finder, holes, needles) = match (&keys.pattern, &keys.regex) {
            (Some(text), None) => {
                let pattern = compiler.pattern(text)?;
                scope.joins_statements = pattern.spans_statements();
                let (holes, needles) = (pattern.holes.clone(), pattern.needles());
                (Finder::Pattern(Box::new(pattern)), holes, needles)
            }
            (None, Some(text)) => {
                let regex = compiler.lazy_regex(text)?;
                let ((holes, groups), needles) = (regex.groups().unzip(), regex.needles());
                (Finder::Regex(regex, groups), holes, needles)
            }
            _ => return Err(Fault::at(offset, "a rewrite needs either `match` or `regex`")),
        };
        let template = |text: &Text| match &finder {
            Finder::Pattern(pattern) => Ok(compiler.template(text, &holes)?.aligned_to(pattern)),
            Finder::Regex(..) => compiler.regex_template(text, &holes),
        };
        let choice = |keys: &model::Choice| {
            Ok((
                template(&keys.with)?,
                Guards::compile(&keys.when, &keys.unless, &holes, compiler)?,
            ))
        };
        let action = match (&keys.with, keys.choose.as_slice(), keys.delete_line) {
            (None, [], false) => Action::Report,
            (None, [], true) => Action::DeleteLine,
            (Some(with), [], false) => Action::Replace(template(with)?),
            (None, choices, false) => {
                Action::Choose(choices.iter().map(choice).collect::<Result<_, Fault>>()?)
            }
            _ => {
                return Err(Fault::at(
                    offset,
                    "a rewrite takes only one of `with`, `choose` and `delete_line`",
                ));
            }
        };
        let guards = Guards::compile(&keys.when, &keys.unless, &holes, compiler)?;
        let reason = Reason::compile(&keys.because, &keys.todo, &holes, compiler)?;
        let renamed = match (&action, &finder) {
            (Action::Replace(template), Finder::Pattern(pattern)) => Renamed::by(template, pattern),
            _ => None,
        };
        let needles = match (&keys.literals, &renamed) {
            (Some(literals), _) => Needles::new(literals),
            (None, Some(renamed)) => Needles::union([&needles, &renamed.needles()]),
            (None, None) => Needles::rarest(std::iter::once(needles).chain(guards.needles())),
        };
        let (since, takes_fragments) = (keys.since, keys.fragments.unwrap_or(true));
        Ok(Self {
            number,
            needs_named_file: false,
            finder,
            scope,
            needles,
            guards,
            since,
            takes_fragments,
            renamed,
            action,
            reason,
        })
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
            Action::DeleteLine | Action::Report => (None, &[][..]),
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
        let edits = match &self.action {
            Action::Replace(template) => edits_by(template),
            Action::DeleteLine => {
                let (passage, tokens) =
                    site.tokens.as_ref().filter(|(passage, _)| !passage.is_negative())?;
                return Some(passage.remove_statements(tokens.clone()).into_vec());
            }
            Action::Report => {
                self.reason.report(Severity::Left, site, None, Vec::new(), draft);
                return None;
            }
            Action::Choose(choices) => edits_by(self.choose(choices, site, &edits_by, draft)?),
        };
        edits
            .inspect_err(|Stuck(why)| draft.leave(site.span, why.as_str(), "change it by hand"))
            .ok()
    }

    /// The one template that the context asks for. Otherwise the site is reported with its candidates.
    fn choose<'c>(
        &self,
        choices: &'c [(Template, Guards)],
        site: &Site,
        edits_by: &impl Fn(&Template) -> Result<Vec<Edit>, Stuck>,
        draft: &mut Draft,
    ) -> Option<&'c Template> {
        let answers: Vec<_> = choices.iter().map(|(_, guards)| guards.hold(site, draft)).collect();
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
