//! The questions that a rule can ask about a site's surroundings.

mod answers;
mod commands;
mod compile;
mod functions;
mod guard;
mod neighbours;
mod onward;
mod sought;

pub(super) use answers::Answers;
use answers::Subject;
use functions::Functions;
use globset::GlobMatcher;
pub(super) use guard::{Decision, Guards, Reason};
use neighbours::Neighbours;
use sought::Sought;

use super::pattern::{LazyRegex, Name};
use super::site::Site;
use super::template::Expression;
use crate::syntax::ir::{Function, bare_name};
use crate::syntax::{Definition, Needles, Region, Target, Test, lines};

/// None where the test does not tell.
pub(super) type Answer = Option<bool>;

#[derive(Debug)]
enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    /// The condition holds for some command of the test, whatever the site.
    AnyCommand(Box<Condition>),
    Neighbours(Neighbours),
    /// Searches the function that the hole `of` names, or else the one around the site.
    FunctionHas {
        sought: Sought,
        of: Option<usize>,
        in_body: bool,
    },
    FileHas(Sought, Region),
    /// Anywhere in the text, whatever the region.
    FileMatches(LazyRegex),
    ScriptMatches(LazyRegex),
    Function(Name),
    Matches(Expression, Name),
    Used(Expression, bool),
    DefinedBy(Expression, Sought),
    InCode(Expression, bool),
    LitFeature(Expression, Definition),
    Defined(usize),
    Called(usize),
    AddressTaken(usize),
    Path(GlobMatcher),
    Target(Target),
    Region(Region),
    Directive(Name),
    Tool(Name),
    Flag(Name),
    MustFail(bool),
    Repeated(bool),
}

impl Condition {
    /// Wherever the condition is true, the site's statement contains one of these literals.
    fn needles(&self) -> Needles {
        match self {
            Self::All(conditions) => Needles::rarest(conditions.iter().map(Self::needles)),
            Self::Any(conditions) => {
                Needles::union(&conditions.iter().map(Self::needles).collect::<Vec<_>>())
            }
            Self::Neighbours(question) => question.needles(),
            _ => Needles::default(),
        }
    }

    /// False if the condition cannot hold at any site in `test`.
    fn may_hold_in(&self, test: &Test) -> bool {
        match self {
            Self::All(conditions) => conditions.iter().all(|one| one.may_hold_in(test)),
            Self::Any(conditions) => conditions.iter().any(|one| one.may_hold_in(test)),
            Self::AnyCommand(condition) => condition.may_hold_in(test),
            Self::Target(target) => test.targets().contains(target),
            Self::Tool(name) => test.script().commands().any(|command| name.names_tool_of(command)),
            _ => true,
        }
    }

    /// Does the condition ask about the tokens directly before or after the site?
    fn looks_beside(&self) -> bool {
        match self {
            Self::All(conditions) | Self::Any(conditions) => {
                conditions.iter().any(Self::looks_beside)
            }
            Self::Not(condition) => condition.looks_beside(),
            Self::Neighbours(question) => {
                matches!(
                    question,
                    Neighbours::PrecededBy(_) | Neighbours::FollowedBy(_) | Neighbours::Whole(_)
                )
            }
            _ => false,
        }
    }

    fn holds(&self, site: &Site, answers: &mut Answers) -> Answer {
        let test = site.test;
        match self {
            Self::All(all) => combine(false, all.iter().map(|one| one.holds(site, answers))),
            Self::Any(all) => combine(true, all.iter().map(|one| one.holds(site, answers))),
            Self::Not(condition) => condition.holds(site, answers).map(|answer| !answer),
            Self::AnyCommand(condition) => answers.once_for(self, Subject::File, |answers| {
                let sites = test.script().commands().map(|command| {
                    let mut site = Site::new(test, site.span, site.scope, &[], 0);
                    site.command = Some(command);
                    site
                });
                combine(true, sites.map(|site| condition.holds(&site, answers)))
            }),
            Self::Neighbours(question) => Some(question.hold(site, answers)),
            Self::FunctionHas { sought, of, in_body } => {
                sought.is_in_function(site, *of, *in_body, answers)
            }
            Self::FileHas(sought, region) => {
                sought.once_for(Subject::File, site, answers, |answers| {
                    let scope = site.scope.with_regions(&[*region]);
                    Some(sought.is_within(site, lines::content(test.text), scope, answers))
                })
            }
            // For a regex such as `^.*word`, `is_match` can fall back on an engine that is far
            // slower.
            Self::FileMatches(regex) => answers.once_for(self, Subject::File, |_| {
                Some(regex.compiled()?.shortest_match(test.text).is_some())
            }),
            Self::ScriptMatches(regex) => answers.once_for(self, Subject::File, |_| {
                regex
                    .compiled()
                    .map(|regex| commands::script_lines(test).any(|line| regex.is_match(line)))
            }),
            Self::Matches(value, name) => about(value, site, |text| name.is_match(text)),
            Self::Used(value, wanted) => {
                about(value, site, |name| site.module().is_used(name) == *wanted)
            }
            Self::DefinedBy(value, sought) => about(value, site, |name| {
                let found = site.module().definition(name, |statement, start| {
                    Some(sought.is_pinned(site, statement, 0, start))
                });
                found == Some(true)
            }),
            Self::InCode(value, wanted) => {
                about(value, site, |text| test.code_contains(text) == *wanted)
            }
            Self::LitFeature(value, wanted) => {
                about(value, site, |name| test.surroundings.lit_feature(name) == *wanted)
            }
            // If some functions of that name are only declared and others are defined, the answer
            // is yes.
            Self::Defined(slot) => self
                .for_functions(site, Some(*slot), answers, |one| one.extent.is_some())
                .or(Some(true)),
            Self::Called(slot) => {
                self.for_functions(site, Some(*slot), answers, |one| one.is_called(test))
            }
            Self::AddressTaken(slot) => {
                self.for_functions(site, Some(*slot), answers, |one| one.is_address_taken(test))
            }
            Self::Function(name) => self.for_functions(site, None, answers, |one| {
                name.is_match(bare_name(&test.text[one.name]))
            }),
            Self::Path(glob) => Some(glob.is_match(test.path)),
            Self::Target(target) => is_for(test, &[*target]),
            Self::Region(region) => Some(site.region() == *region),
            Self::Directive(name) => {
                Some(commands::directive_of(site).is_some_and(|one| name.is_match(one.as_bytes())))
            }
            Self::Tool(name) => {
                self.for_commands(site, answers, |command| name.names_tool_of(command))
            }
            Self::Repeated(wanted) => Some(commands::is_repeated(site) == *wanted),
            Self::Flag(name) => {
                self.for_commands(site, answers, |command| name.names_flag_of(command))
            }
            Self::MustFail(wanted) => {
                self.for_commands(site, answers, |command| command.must_fail() == *wanted)
            }
        }
    }

    fn for_functions(
        &self,
        site: &Site,
        slot: Option<usize>,
        answers: &mut Answers,
        ask: impl FnMut(&Function) -> bool,
    ) -> Answer {
        let functions = Functions::of(site, slot);
        answers.once_for(self, Subject::Functions(functions.clone()), |_| {
            functions.ask(site.test.symbols(), ask)
        })
    }
}

/// Unknown if a CHECK line leaves out a hole of `value`, and false if `value` cannot be worked out.
fn about(value: &Expression, site: &Site, ask: impl FnOnce(&[u8]) -> bool) -> Answer {
    match value.evaluate(site, &|slot| site.held(slot).map(Into::into)) {
        Ok(text) => Some(ask(&text)),
        Err(_) if value.needs(&|slot| site.held(slot).is_none()) => None,
        Err(_) => Some(false),
    }
}

/// Three-valued `or` if `decisive` is true, and three-valued `and` if it is false.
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

/// The common answer: None if they disagree, and false if there are none.
fn unanimous(mut answers: impl Iterator<Item = bool>) -> Answer {
    let first = answers.next().unwrap_or(false);
    answers.all(|answer| answer == first).then_some(first)
}

pub(super) fn is_for(test: &Test, targets: &[Target]) -> Answer {
    unanimous(test.targets().iter().map(|target| targets.contains(target)))
}
