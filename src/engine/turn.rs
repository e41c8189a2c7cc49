//! One rule's turn on one text: from its proposal to the changes that are made.

use super::mend::Mender;
use super::remnant::Survey;
use super::spare::{Spared, Sparer, keep_whole};
use super::{
    Cause, Engine, Outcome, Purpose, Refusal, Remnant, Review, Source, mend, refusal, remnant,
};
use crate::builtin::DEFAULT_LINTS;
use crate::edit::{Change, Edit, Proposal, Span, in_order};
use crate::rule::Rule;
use crate::syntax::{Test, lit};

pub(super) struct Turn<'a, 't> {
    pub engine: &'a Engine,
    pub purpose: Purpose,
    pub source: Source<'a>,
    pub test: &'t Test<'t>,
    pub rule: &'t Rule,
    /// Receives the findings and the remnants.
    pub outcome: &'a mut Outcome,
}

impl Turn<'_, '_> {
    /// Runs the rule and returns its changes. `steps` is the prefilter's answer for each step.
    pub fn take(
        &mut self,
        steps: &[bool],
        sparer: &mut Sparer,
        review: &mut Review,
    ) -> Result<Vec<Change>, Refusal> {
        let (test, rule) = (self.test, self.rule);
        // An upgrade records few unread places, since most are not old syntax: a `*` in assembly or
        // in a string is not a typed pointer.
        test.watch_unread(!rule.is_upgrade());
        let mut proposal =
            match self.engine.propose_for_range(rule, self.source, test, self.outcome) {
                Some(proposal) => proposal.map_err(|refusal| self.in_original(&refusal))?,
                None => rule.propose(test, self.source.named, |step| steps[step]),
            };
        refusal::if_too_long(test, &proposal.changes);
        if let Some(refusal) = test.refusal() {
            return Err(self.in_original(refusal));
        }
        let is_lint = || DEFAULT_LINTS.contains(&&*rule.id);
        let unread = test.take_unread();
        let Survey { mut remnants, reprinted } = match unread.is_empty() || is_lint() {
            true => Survey::default(),
            false => remnant::survey(test, rule, &unread),
        };
        let has_effect = !proposal.is_empty() || !reprinted.is_empty();
        if (!has_effect && remnants.is_empty()) || self.is_exempt() {
            return Ok(Vec::new());
        }
        if has_effect {
            let spared = self.make_safe(&mut proposal, &reprinted, sparer, review);
            self.outcome.keeps_old_input |=
                spared.iter().any(|(_, cause)| *cause == Cause::OldInput);
            self.keep_remnants(spared);
        }
        if !remnants.is_empty() {
            // A mend can edit text that the rule does not read, such as an `expected-error`. That
            // site is then no remnant.
            let edits = in_order(&proposal.changes);
            remnants.retain(|(site, _)| {
                let next = edits.get(edits.partition_point(|edit| edit.span.end <= site.start));
                next.is_none_or(|edit| site.end <= edit.span.start)
            });
            self.keep_remnants(remnants);
        }
        let Outcome { delta, findings, .. } = self.outcome;
        findings
            .extend(proposal.findings.into_iter().map(|one| delta.finding_to_old(one, test.text)));
        Ok(proposal.changes)
    }

    fn make_safe(
        &mut self,
        proposal: &mut Proposal,
        reprinted: &[Edit],
        sparer: &mut Sparer,
        review: &mut Review,
    ) -> Spared {
        let (test, rule) = (self.test, self.rule);
        let mut spared = sparer.spare(test, rule, proposal);
        let mut is_withheld = keep_whole(test, rule, proposal, &mut spared);
        if !proposal.is_empty() {
            review(rule, test.text, proposal);
        }
        let reported = proposal.findings.len();
        let compares_checks = self.purpose != Purpose::TrySpelling;
        mend::apply(Mender { compares_checks, test, rule, proposal, spared: &spared, reprinted });
        if proposal.findings.len() > reported {
            // The mends added findings. These may have to be spared too, or may block an atomic
            // rule.
            let mut new =
                Proposal { findings: proposal.findings.split_off(reported), ..Proposal::default() };
            spared.extend(sparer.spare(test, rule, &mut new));
            proposal.findings.append(&mut new.findings);
            is_withheld |= keep_whole(test, rule, proposal, &mut spared);
        }
        self.outcome.withheld.extend(is_withheld.then(|| rule.id.clone()));
        spared
    }

    fn keep_remnants(&mut self, sites: Spared) {
        let Outcome { delta, remnants, .. } = self.outcome;
        let rule = || self.rule.id.clone();
        remnants.extend(sites.into_iter().map(|(site, cause)| Remnant {
            rule: rule(),
            span: delta.to_old(site),
            cause,
        }));
    }

    /// Does the file's location exempt it from the rule? This may read lit configs, so it is asked
    /// only when the rule has found something.
    fn is_exempt(&self) -> bool {
        let is_in_config = |text| self.source.surroundings.lit_config_has(text);
        (self.rule.tests_only && lit::is_in_inputs(self.source.path))
            || self.rule.unless_lit_config_has.as_deref().is_some_and(is_in_config)
    }

    fn in_original(&self, refusal: &Refusal) -> Refusal {
        Refusal {
            offset: refusal.offset.map(|offset| self.outcome.delta.to_old(Span::at(offset)).start),
            message: format!("{} (rule {})", refusal.message, self.rule.id),
            ..*refusal
        }
    }
}
