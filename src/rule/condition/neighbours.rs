//! The questions about the tokens around a site.

use std::ops::Range;

use regex::bytes::Regex;

use super::Sought;
use super::answers::{Answers, Subject};
use crate::rule::pattern::Name;
use crate::rule::site::Site;
use crate::syntax::ir::Owner;
use crate::syntax::{Needles, Passage, cpp};

#[derive(Debug)]
pub(in crate::rule) enum Neighbours {
    Inside {
        sought: Sought,
        bracket: usize,
        directly: bool,
        argument: Option<isize>,
    },
    Opcode(Name, Option<isize>),
    PrecededBy(Sought),
    FollowedBy(Sought),
    StatementHas(Sought),
    /// Matches another attribute in the site's list.
    Beside(Sought),
    AttributeOf(Owner),
    Constraint(Name),
    CppFunction(Name),
    Case(Regex),
    If(Regex),
    Negative(bool),
    Whole(bool),
    BreaksOff(bool),
}

impl Neighbours {
    /// Wherever the answer is yes, the site's statement contains one of these literals.
    pub fn needles(&self) -> Needles {
        match self {
            Self::Inside { sought, .. }
            | Self::PrecededBy(sought)
            | Self::FollowedBy(sought)
            | Self::StatementHas(sought)
            | Self::Beside(sought) => sought.pattern.needles().clone(),
            Self::Opcode(name, _) => Needles::union([name.openings()]),
            _ => Needles::default(),
        }
    }

    pub fn hold(&self, site: &Site, answers: &mut Answers) -> bool {
        let Some((passage, tokens)) = &site.tokens else { return false };
        let (passage, start) = (*passage, tokens.start);
        let once_at =
            |sought: &Sought, token: usize, answers: &mut Answers, ask: &dyn Fn() -> bool| {
                let subject = Subject::At(passage.span(token).start);
                sought.once_for(subject, site, answers, |_| Some(ask())) == Some(true)
            };
        match self {
            Self::Inside { sought, bracket, directly, argument } => {
                passage.ancestors(start).take(if *directly { 1 } else { usize::MAX }).any(|open| {
                    let is_pinned = || sought.is_pinned(site, passage, *bracket, open);
                    let reads_on = bracket + 1 < sought.pattern.items.len();
                    is_argument(passage, passage.inside(open), start, *argument)
                        && if reads_on {
                            once_at(sought, open, answers, &is_pinned)
                        } else {
                            is_pinned()
                        }
                })
            }
            Self::Opcode(name, argument) => passage
                .operands_around(start, |opcode| name.is_match(opcode))
                .is_some_and(|operands| is_argument(passage, operands, start, *argument)),
            Self::PrecededBy(sought) => {
                sought.is_pinned(site, passage, sought.pattern.items.len(), start)
            }
            Self::FollowedBy(sought) => sought.starts_at(site, passage, tokens.end, answers),
            Self::StatementHas(sought) => {
                let statement = passage.statement_at(start);
                once_at(sought, statement.start, answers, &|| {
                    sought.is_in(site, passage, statement.clone())
                })
            }
            Self::Beside(sought) => passage.attributes_around(start).into_iter().any(|other| {
                !tokens.contains(&other.tokens.start) && sought.fills(site, passage, other.tokens)
            }),
            Self::AttributeOf(owner) => passage.owner_of_attribute(start) == *owner,
            Self::Constraint(name) => {
                constraint_at(passage, start, answers).is_some_and(|one| name.is_match(one))
            }
            Self::CppFunction(name) => cpp::enclosing_function(passage, start)
                .is_some_and(|at| name.is_match(passage.bytes(at))),
            Self::Case(regex) => cpp::governing_labels(passage, start).any(|labels| {
                !labels.is_empty()
                    && labels.into_iter().all(|label| regex.is_match(passage.bytes_of(label)))
            }),
            Self::If(regex) => cpp::governing_conditions(passage, start)
                .into_iter()
                .any(|condition| cpp::implies(passage, condition, &|text| regex.is_match(text))),
            Self::Negative(wanted) => passage.is_negative() == *wanted,
            Self::Whole(wanted) => is_whole(site, passage, tokens) == *wanted,
            Self::BreaksOff(wanted) => passage.breaks_off_at(tokens.end) == *wanted,
        }
    }
}

/// Is the site all of its directive's pattern, or all of its statement?
fn is_whole(site: &Site, passage: &Passage, tokens: &Range<usize>) -> bool {
    let whole = match site.check() {
        Some(check) => passage.index_at(check.pattern.start)..passage.index_at(check.pattern.end),
        None => passage.statement_at(tokens.start),
    };
    passage.span_of(whole) == site.span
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

/// The constraint of the inline assembly operand that directly holds `token`.
fn constraint_at<'a>(
    passage: &Passage,
    token: usize,
    answers: &'a mut Answers,
) -> Option<&'a [u8]> {
    let call = passage.call_around(token)?;
    let (constraints, offset) = (call.constraints()?, passage.span(call.callee).start);
    answers.constraints.take_if(|(about, _)| *about != offset);
    let (_, ends) = answers.constraints.get_or_insert_with(|| {
        let ends = call.arguments().into_iter().map(|argument| passage.span_of(argument).end);
        (offset, ends.zip(constraints.map(<[u8]>::to_vec)).collect())
    });
    let passed = ends.partition_point(|(end, _)| *end <= passage.span(token).start);
    ends.get(passed).map(|(_, constraint)| constraint.as_slice())
}
