//! A rewrite's `when` and `unless`, and what it says about a site that it does not change.

use super::{Answer, Answers, Condition, combine};
use crate::edit::{Choice, Severity};
use crate::rule::Draft;
use crate::rule::error::Fault;
use crate::rule::load::Compiler;
use crate::rule::model::{self, Conditions, Section, Text};
use crate::rule::pattern::Holes;
use crate::rule::site::Site;
use crate::rule::template::Template;
use crate::syntax::{Needles, Test};

#[derive(Debug)]
pub(in crate::rule) struct Guards(Vec<Guard>);

#[derive(Debug)]
struct Guard {
    condition: Condition,
    wanted: bool,
    reason: Reason,
    /// The condition as it was written, for `explain`.
    table: Box<model::Condition>,
}

/// Why a site stays, and what a person can do about it.
#[derive(Debug)]
pub(in crate::rule) struct Reason {
    because: Option<Template>,
    todo: Option<Template>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rule) enum Decision {
    Go,
    /// The rewrite does not apply. A later rewrite may take the site.
    PassOver,
    /// The site has been reported, and stays.
    Stop,
}

impl Guards {
    /// Adds the holes that the patterns of `when` bind to `holes`.
    pub fn compile(
        when: &Conditions,
        unless: &Conditions,
        holes: &mut Holes,
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        let tables =
            when.iter().map(|table| (table, true)).chain(unless.iter().map(|table| (table, false)));
        let guards = tables.map(|(table, wanted)| {
            let condition = Condition::compile(table, wanted, holes, compiler)?;
            let reason = Reason::compile(&table.because, &table.todo, holes, compiler)?;
            Ok(Guard { condition, wanted, reason, table: Box::new((**table).clone()) })
        });
        let mut guards: Vec<Guard> = guards.collect::<Result<_, Fault>>()?;
        // Silent guards go first, so that a site that the rewrite is not meant for gets no note.
        // But the written order stays if a hole that one of them binds is used.
        if !holes.are_bound_ones_needed() {
            guards.sort_by_key(|guard| guard.reason.is_given());
        }
        Ok(Self(guards))
    }

    /// Sets of literals. A statement with no literal from one of the sets is skipped without a
    /// report.
    pub fn needles(&self) -> impl Iterator<Item = Needles> {
        self.required().map(Condition::needles)
    }

    /// False if every site in `test` would be skipped without a report.
    pub fn may_hold_in(&self, test: &Test) -> bool {
        self.required().all(|condition| condition.may_hold_in(test))
    }

    fn required(&self) -> impl Iterator<Item = &Condition> {
        let silent = self.0.iter().filter(|guard| guard.wanted && !guard.reason.is_given());
        silent.map(|guard| &guard.condition)
    }

    /// Does a guard ask about the tokens directly before or after the site?
    pub fn look_beside(&self) -> bool {
        self.0.iter().any(|guard| guard.condition.looks_beside())
    }

    pub fn hold(&self, site: &Site, answers: &mut Answers) -> Answer {
        combine(false, self.0.iter().map(|guard| guard.holds(site, answers)))
    }

    /// `section` is the one that the guards belong to.
    pub fn judge(&self, section: Section, site: &Site, draft: &mut Draft) -> Decision {
        let mut undecided = None;
        for (index, guard) in self.0.iter().enumerate() {
            match guard.holds(site, &mut draft.answers) {
                Some(true) => {}
                None => undecided = undecided.or(Some(guard)),
                Some(false) => {
                    draft.trace(section, site.span, || guard.outcome("does not hold", "holds"));
                    let mut later = self.0[index..].iter().filter(|one| !one.reason.is_given());
                    if later.any(|one| {
                        std::ptr::eq(one, guard)
                            || one.holds(site, &mut draft.answers) == Some(false)
                    }) {
                        return Decision::PassOver;
                    }
                    let severity =
                        if guard.reason.todo.is_some() { Severity::Left } else { Severity::Note };
                    guard.reason.report(severity, site, None, Vec::new(), draft);
                    return Decision::Stop;
                }
            }
        }
        if let Some(guard) = undecided {
            draft.trace(section, site.span, || {
                guard.outcome("has no one answer", "has no one answer")
            });
            let message = "this line serves several functions, tools or targets, and the rule applies to only some";
            draft.leave(site.span, message, "change it by hand, or make it specific and run again");
            return Decision::Stop;
        }
        draft.trace(section, site.span, || "and takes it".to_owned());
        Decision::Go
    }
}

impl Guard {
    fn holds(&self, site: &Site, answers: &mut Answers) -> Answer {
        self.condition.holds(site, answers).map(|answer| answer == self.wanted)
    }

    fn outcome(&self, of_when: &str, of_unless: &str) -> String {
        let (key, outcome) = if self.wanted { ("when", of_when) } else { ("unless", of_unless) };
        format!("but `{key}` {} {outcome}", self.table.to_toml())
    }
}

impl Reason {
    pub fn compile(
        because: &Option<Text>,
        todo: &Option<Text>,
        holes: &Holes,
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        let compile = |text| compiler.optional_template(text, holes);
        Ok(Self { because: compile(because)?, todo: compile(todo)? })
    }

    fn is_given(&self) -> bool {
        self.because.is_some() || self.todo.is_some()
    }

    /// Reports the site. Without a `because`, the message is `otherwise` or else the rule's
    /// summary.
    pub fn report(
        &self,
        severity: Severity,
        site: &Site,
        otherwise: Option<&str>,
        choices: Vec<Choice>,
        draft: &mut Draft,
    ) {
        let fill = |template: &Option<Template>| template.as_ref()?.message(site);
        let message = fill(&self.because)
            .unwrap_or_else(|| otherwise.unwrap_or(&draft.rule.summary).to_owned());
        draft.report(severity, site.span, message, fill(&self.todo), choices);
    }
}
