//! A rewrite's `when` and `unless`, and what it says about a site that it does not change.

use std::borrow::Cow;

use super::{Answer, Condition, Site, combine};
use crate::edit::{Choice, Severity};
use crate::rule::Draft;
use crate::rule::error::Fault;
use crate::rule::load::Compiler;
use crate::rule::model::{self, Placed, Text};
use crate::rule::template::Template;
use crate::syntax::{Needles, Test};

#[derive(Debug)]
pub(in crate::rule) struct Guards(Vec<Guard>);

#[derive(Debug)]
struct Guard {
    condition: Condition,
    wanted: bool,
    reason: Reason,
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
    /// Not what the rewrite is for. A later rewrite may take the site.
    PassOver,
    /// The site has been reported, and stays.
    Stop,
}

type Tables<'k> = &'k [Placed<model::Condition>];

impl Guards {
    pub fn compile(
        when: Tables,
        unless: Tables,
        holes: &[String],
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        let tables =
            when.iter().map(|table| (table, true)).chain(unless.iter().map(|table| (table, false)));
        let guards = tables.map(|(table, wanted)| {
            let reason = Reason::compile(&table.because, &table.todo, holes, compiler)?;
            Ok(Guard { condition: Condition::compile(table, holes, compiler)?, wanted, reason })
        });
        let mut guards: Vec<Guard> = guards.collect::<Result<_, Fault>>()?;
        // A site that is none of the rewrite's business gets no note.
        guards.sort_by_key(|guard| guard.reason.is_given());
        Ok(Self(guards))
    }

    /// Literals without which a statement is passed over in silence.
    pub fn needles(&self) -> impl Iterator<Item = Needles> {
        let required = self.0.iter().filter(|guard| guard.wanted && !guard.reason.is_given());
        required.map(|guard| guard.condition.needles())
    }

    /// False if every site in `test` would be passed over in silence.
    pub fn may_hold_in(&self, test: &Test) -> bool {
        let mut required = self.0.iter().filter(|guard| guard.wanted && !guard.reason.is_given());
        required.all(|guard| guard.condition.may_hold_in(test))
    }

    pub fn hold(&self, site: &Site, draft: &mut Draft) -> Answer {
        combine(false, self.0.iter().map(|guard| guard.holds(site, draft)))
    }

    pub fn judge(&self, site: &Site, draft: &mut Draft) -> Decision {
        let mut is_undecided = false;
        for guard in &self.0 {
            match guard.holds(site, draft) {
                Some(true) => {}
                Some(false) if guard.reason.is_given() => {
                    let severity =
                        if guard.reason.todo.is_some() { Severity::Left } else { Severity::Note };
                    guard.reason.report(severity, site, None, Vec::new(), draft);
                    return Decision::Stop;
                }
                Some(false) => return Decision::PassOver,
                None => is_undecided = true,
            }
        }
        if is_undecided {
            let message = "this line serves several functions, tools or targets, and the rule applies to only some";
            draft.leave(site.span, message, "change it by hand, or make it specific and run again");
            return Decision::Stop;
        }
        Decision::Go
    }
}

impl Guard {
    fn holds(&self, site: &Site, draft: &mut Draft) -> Answer {
        self.condition.holds(site, draft).map(|answer| answer == self.wanted)
    }
}

impl Reason {
    pub fn compile(
        because: &Option<Text>,
        todo: &Option<Text>,
        holes: &[String],
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        let compile = |text: &Option<Text>| {
            text.as_ref().map(|text| compiler.template(text, holes)).transpose()
        };
        Ok(Self { because: compile(because)?, todo: compile(todo)? })
    }

    fn is_given(&self) -> bool {
        self.because.is_some() || self.todo.is_some()
    }

    /// Without a `because`, the message is `otherwise` or else the rule's summary.
    pub fn report(
        &self,
        severity: Severity,
        site: &Site,
        otherwise: Option<&str>,
        choices: Vec<Choice>,
        draft: &mut Draft,
    ) {
        let fill = |template: &Option<Template>| {
            let text = template
                .as_ref()?
                .fill(|slot| Some(Cow::Borrowed(site.holes[slot].unwrap_or(b"..."))))
                .ok()?;
            Some(String::from_utf8_lossy(&text).into_owned())
        };
        let message = fill(&self.because)
            .unwrap_or_else(|| otherwise.unwrap_or(&draft.rule.summary).to_owned());
        draft.report(severity, site.span, message, fill(&self.todo), choices);
    }
}
