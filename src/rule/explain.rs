//! Says for one line why each section of a rule takes it or not.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::model::Section;
use super::{Draft, Rule, condition};
use crate::edit::Span;
use crate::syntax::Test;

/// What the sections make of the sites on one line.
pub(super) struct Trace {
    pub line: Span,
    pub events: Vec<(Section, Span, String)>,
}

impl Rule {
    /// A sentence for each site on `line` that a section matches, and for each section that matches
    /// none. If many sections look for text that the line lacks, they are only counted.
    pub fn explain<'t>(&'t self, test: &'t Test<'t>, line: Span) -> Vec<String> {
        /// Up to this many sections are named even though the line lacks their text.
        const FEW: usize = 3;
        if !self.is_for(test) {
            return vec!["the rule is for other targets than this test's".to_owned()];
        }
        let mut draft = Draft::new(self, test);
        draft.trace = Some(Trace { line, events: Vec::new() });
        let (_, trace) = draft.run_steps(true, |_| true);
        let events = trace.map(|trace| trace.events).unwrap_or_default();
        let matched: BTreeSet<Section> = events.iter().map(|(section, ..)| *section).collect();
        let mut sentences: Vec<(Section, String)> = Vec::new();
        for (section, site, outcome) in events {
            let shown = Span::new(
                site.start.max(line.start),
                site.end.min(line.end).max(site.start.max(line.start)),
            );
            sentences
                .push((section, format!("matches `{}`, {outcome}", test.text[shown].as_bstr())));
        }

        let mut misses: Vec<(Section, Miss)> =
            self.steps.iter().flat_map(|step| step.misses(test, line)).collect();
        misses.retain(|(section, _)| !matched.contains(section));
        misses.sort();
        misses.dedup_by_key(|(section, _)| *section);
        let lacking = misses.iter().filter(|(_, miss)| matches!(miss, Miss::Lacks(_))).count();
        for (section, miss) in misses {
            match miss {
                Miss::Lacks(_) if lacking > FEW => {}
                Miss::Lacks(text) => sentences
                    .push((section, format!("looks for `{text}`, which is not on this line"))),
                Miss::Differs(why) | Miss::Unread(why) => sentences.push((section, why)),
            }
        }
        sentences.sort_by_key(|(section, _)| *section);
        sentences.dedup();
        let mut all: Vec<String> =
            sentences.into_iter().map(|(section, why)| format!("{section} {why}")).collect();
        all.extend(
            (lacking > FEW)
                .then(|| format!("{lacking} sections look for text that is not on this line")),
        );
        if self.steps.iter().any(super::Step::is_native) {
            all.push("the part of the rule that is written in Rust gives no reasons".to_owned());
        }
        all
    }

    pub(super) fn is_for(&self, test: &Test) -> bool {
        self.targets.is_empty() || condition::is_for(test, &self.targets) == Some(true)
    }
}

/// Why a section matches nothing on a line. A section has one for each dialect, and the variants
/// are ordered from the most informative to the least.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Miss {
    Differs(String),
    Unread(String),
    /// Holds the pattern or regex.
    Lacks(String),
}
