//! The questions that a rule can ask about a site's surroundings.

mod answers;
mod compile;
mod guard;
mod site;

use std::ops::Range;

pub(super) use answers::Answers;
use answers::Subject;
use globset::GlobMatcher;
pub(super) use guard::{Decision, Guards, Reason};
use regex::bytes::Regex;
pub(super) use site::Site;

use super::Draft;
use super::pattern::{LazyRegex, Name, Pattern};
use crate::edit::Span;
use crate::syntax::ir::{Function, bare_name};
use crate::syntax::lit::Command;
use crate::syntax::{Dialect, Needles, Passage, Region, Scope, Target, Test, cpp, lines};

/// None where the test does not tell.
pub(super) type Answer = Option<bool>;

#[derive(Debug)]
pub(super) enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    Inside {
        pattern: Pattern,
        bracket: usize,
        directly: bool,
        argument: Option<isize>,
    },
    Opcode(Name, Option<isize>),
    PrecededBy(Pattern),
    FollowedBy(Pattern),
    StatementHas(Pattern),
    /// The function that a hole names, or else the one around the site.
    FunctionHas {
        sought: Sought,
        of: Option<usize>,
        in_body: bool,
    },
    FileHas(Sought, Region),
    /// Anywhere in the text, whatever the region.
    FileMatches(LazyRegex),
    Function(Name),
    Case(Regex),
    If(Regex),
    Matches(usize, Name),
    Defined(usize),
    Called(usize),
    AddressTaken(usize),
    Path(GlobMatcher),
    Target(Target),
    Region(Region),
    Negative(bool),
    Tool(Name),
    Flag(Name),
    MustFail(bool),
}

#[derive(Debug)]
pub(super) struct Sought {
    pattern: Pattern,
    needles: Needles,
}

impl Condition {
    /// Literals of which the site's statement holds one wherever the condition is true.
    pub fn needles(&self) -> Needles {
        match self {
            Self::All(conditions) => Needles::rarest(conditions.iter().map(Self::needles)),
            Self::Any(conditions) => {
                Needles::union(&conditions.iter().map(Self::needles).collect::<Vec<_>>())
            }
            Self::Inside { pattern, .. }
            | Self::PrecededBy(pattern)
            | Self::FollowedBy(pattern)
            | Self::StatementHas(pattern) => pattern.needles(),
            Self::Opcode(name, _) => Needles::union([name.openings()]),
            _ => Needles::default(),
        }
    }

    /// False if it is false at every site in `test`.
    pub fn may_hold_in(&self, test: &Test) -> bool {
        match self {
            Self::All(conditions) => conditions.iter().all(|one| one.may_hold_in(test)),
            Self::Any(conditions) => conditions.iter().any(|one| one.may_hold_in(test)),
            Self::Target(target) => test.targets().contains(target),
            Self::Tool(name) => {
                test.script().commands().any(|command| name.is_match(command.tool().as_bytes()))
            }
            _ => true,
        }
    }

    pub fn holds(&self, site: &Site, draft: &mut Draft) -> Answer {
        let test = draft.test;
        let name_of = |function: &Function| bare_name(&test.text[function.name]);
        match self {
            Self::All(conditions) => {
                combine(false, conditions.iter().map(|one| one.holds(site, draft)))
            }
            Self::Any(conditions) => {
                combine(true, conditions.iter().map(|one| one.holds(site, draft)))
            }
            Self::FunctionHas { sought, of, in_body } => {
                self.for_functions(site, *of, draft, |function| {
                    let body =
                        function.extent.map(|extent| Span::new(function.header.end, extent.end));
                    let window = if *in_body { body } else { Some(function.header) };
                    // A body on the header's line is part of the header's statement.
                    let window = window
                        .map(|window| if window.is_empty() { function.header } else { window });
                    window.is_some_and(|window| sought.is_within(test, window, Scope::IR_CODE))
                })
            }
            Self::FileHas(sought, region) => self.once_for(Subject::File, draft, || {
                let scope = site.scope.with_regions(&[*region]);
                Some(sought.is_within(test, lines::content(test.text), scope))
            }),
            Self::FileMatches(regex) => {
                self.once_for(Subject::File, draft, || Some(regex.compiled()?.is_match(test.text)))
            }
            Self::Matches(slot, name) => site.holes[*slot].map(|held| name.is_match(held)),
            // Where a declaration and a definition disagree, there is a definition.
            Self::Defined(slot) => self
                .for_functions(site, Some(*slot), draft, |function| function.extent.is_some())
                .or(Some(true)),
            Self::Called(slot) => self.for_functions(site, Some(*slot), draft, |function| {
                test.symbols().is_called(test, name_of(function))
            }),
            Self::AddressTaken(slot) => self.for_functions(site, Some(*slot), draft, |function| {
                test.symbols().is_address_taken(test, name_of(function))
            }),
            Self::Function(name) if site.scope.dialect == Dialect::Ir => {
                self.for_functions(site, None, draft, |function| name.is_match(name_of(function)))
            }
            Self::StatementHas(pattern) => {
                let Some((passage, tokens)) = &site.tokens else { return Some(false) };
                let statement = passage.statement_at(tokens.start);
                let subject = Subject::Statement(passage.span(statement.start).start);
                self.once_for(subject, draft, || Some(pattern.is_in(passage, statement)))
            }
            Self::Not(condition) => condition.holds(site, draft).map(|answer| !answer),
            Self::Path(glob) => Some(glob.is_match(test.path)),
            Self::Target(target) => is_for(test, &[*target]),
            Self::Region(region) => Some(
                site.tokens.as_ref().map_or(Region::Run, |(passage, _)| passage.region) == *region,
            ),
            Self::Tool(name) => {
                self.for_commands(site, draft, |command| name.is_match(command.tool().as_bytes()))
            }
            Self::MustFail(wanted) => {
                self.for_commands(site, draft, |command| command.must_fail() == *wanted)
            }
            Self::Flag(name) => self.for_commands(site, draft, |command| {
                command.flags().any(|flag| {
                    name.is_match(flag.name.as_bytes())
                        || name.is_match(flag.word.text.trim_start_matches('-').as_bytes())
                })
            }),
            _ => Some(
                site.tokens
                    .as_ref()
                    .is_some_and(|(passage, range)| self.holds_among(passage, range)),
            ),
        }
    }

    fn for_functions(
        &self,
        site: &Site,
        slot: Option<usize>,
        draft: &mut Draft,
        ask: impl FnMut(&Function) -> bool,
    ) -> Answer {
        let (symbols, functions) = (draft.test.symbols(), site.functions(draft.test, slot));
        self.once_for(Subject::Functions(functions.clone()), draft, || {
            unanimous(functions.among(symbols).into_iter().map(ask))
        })
    }

    /// Asks the site's command, or all those whose output its CHECK line reads.
    fn for_commands(
        &self,
        site: &Site,
        draft: &mut Draft,
        ask: impl Fn(&Command) -> bool,
    ) -> Answer {
        let test = draft.test;
        match (site.command, site.check()) {
            (Some(command), _) => {
                let subject = Subject::Command(std::ptr::from_ref(command).addr());
                self.once_for(subject, draft, || Some(ask(command)))
            }
            (None, Some(check)) => {
                let subject = Subject::Printers(std::ptr::from_ref(check.prefix).addr());
                self.once_for(subject, draft, || unanimous(test.printers(check).map(ask)))
            }
            (None, None) => {
                self.once_for(Subject::File, draft, || Some(test.script().commands().any(ask)))
            }
        }
    }

    fn holds_among(&self, passage: &Passage, site: &Range<usize>) -> bool {
        match self {
            Self::Inside { pattern, bracket, directly, argument } => {
                let brackets =
                    passage.ancestors(site.start).take(if *directly { 1 } else { usize::MAX });
                brackets.into_iter().any(|open| {
                    pattern.is_pinned(passage, *bracket, open)
                        && is_argument(passage, passage.inside(open), site.start, *argument)
                })
            }
            Self::Opcode(name, argument) => passage
                .operands_around(site.start, |opcode| name.is_match(opcode))
                .is_some_and(|operands| is_argument(passage, operands, site.start, *argument)),
            Self::PrecededBy(pattern) => {
                pattern.is_pinned(passage, pattern.items.len(), site.start)
            }
            Self::FollowedBy(pattern) => pattern.is_pinned(passage, 0, site.end),

            Self::Function(name) => cpp::enclosing_function(passage, site.start)
                .is_some_and(|at| name.is_match(passage.bytes(at))),
            Self::Case(regex) => cpp::governing_labels(passage, site.start).any(|labels| {
                !labels.is_empty()
                    && labels.into_iter().all(|label| regex.is_match(passage.bytes_of(label)))
            }),
            Self::If(regex) => cpp::governing_conditions(passage, site.start)
                .into_iter()
                .any(|condition| cpp::implies(passage, condition, &|text| regex.is_match(text))),
            Self::Negative(wanted) => passage.is_negative() == *wanted,
            _ => false,
        }
    }
}

/// Does `token` lie in the item of `list` with that number? 1 is the first, and -1 the last.
fn is_argument(passage: &Passage, list: Range<usize>, token: usize, number: Option<isize>) -> bool {
    let Some(number) = number else { return true };
    let outward = std::iter::once(token).chain(passage.ancestors(token));
    let outermost = outward.take_while(|&index| index >= list.start).last().unwrap_or(token);
    let side = if number > 0 { list.start..outermost } else { outermost..list.end };
    let commas = passage.outermost(side).filter(|&index| passage.is(index, ","));
    let passed = commas.take(number.unsigned_abs()).count();
    passed + 1 == number.unsigned_abs()
}

/// `decisive` if any answer is; otherwise unknown if any is.
fn combine(decisive: bool, answers: impl Iterator<Item = Answer>) -> Answer {
    let mut result = Some(!decisive);
    for answer in answers {
        match answer {
            Some(answer) if answer == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

/// The answer that all give; false if there are none.
fn unanimous(mut answers: impl Iterator<Item = bool>) -> Answer {
    let first = answers.next().unwrap_or(false);
    answers.all(|answer| answer == first).then_some(first)
}

pub(super) fn is_for(test: &Test, targets: &[Target]) -> Answer {
    unanimous(test.targets().iter().map(|target| targets.contains(target)))
}

impl Sought {
    fn is_within<'t>(&self, test: &'t Test<'t>, window: Span, scope: Scope) -> bool {
        let mut is_found = false;
        test.read_within(window, scope, &self.needles, |passage| {
            is_found = is_found || self.pattern.is_in(passage, passage.all())
        });
        is_found
    }
}
