//! Counts the old form in the kinds of file that a job passes over.

use anyhow::{Result, ensure};

use super::Job;
use crate::edit::Finding;
use crate::engine::{Cause, Issue, Outcome, Remnant, Source};
use crate::files::Input;
use crate::syntax::Language;

/// In bytes. A larger file of an unknown kind is taken for build output.
const LARGEST_SURVEYED: u64 = 4 << 20;

impl Job {
    /// Is `input` of a kind that no rule may change?
    pub fn passes_over(&self, input: &Input) -> bool {
        input.kind == Language::Other && self.workspace.filter.kind_of(&input.path).is_none()
    }

    /// Calls `view` with an outcome that changes nothing and lists the old form. Errors are
    /// ignored, since the file is not part of the job.
    pub(super) fn survey<T>(
        &self,
        input: &Input,
        view: impl FnOnce(&[u8], Outcome) -> Result<T>,
    ) -> Result<T> {
        let surveyed = |source: Source| {
            ensure!(may_be_test_text(source.text), "it is not surveyed");
            let mut outcome =
                Outcome { remnants: self.all_as_remnants(source), ..Outcome::default() };
            self.report_companion(input, source, &mut outcome);
            let is_silent = outcome.remnants.is_empty() && outcome.findings.is_empty();
            Ok((if is_silent { Vec::new() } else { source.text.to_vec() }, outcome))
        };
        // Rule files contain the old form on purpose.
        let is_surveyed = input.path.extension().is_none_or(|extension| extension != "toml")
            && input.path.metadata().is_ok_and(|file| file.len() <= LARGEST_SURVEYED);
        let found = is_surveyed.then(|| self.read(input, surveyed).ok()).flatten();
        let (text, outcome) = found.unwrap_or_default();
        view(&text, outcome)
    }

    /// Every site that the rules would change, report or count in a text that stays as it is.
    pub(super) fn all_as_remnants(&self, source: Source) -> Vec<Remnant> {
        let outcome = self.engine.rewrite(source).unwrap_or_default();
        let issues = outcome.issues(source.text, self.engine.rules()).in_order();
        let mut remnants = outcome.remnants;
        remnants.extend(issues.map(|Issue { finding: Finding { rule, span, .. }, .. }| Remnant {
            rule,
            span,
            cause: Cause::Language(Language::Other),
        }));
        remnants.sort_by_key(|remnant| remnant.span);
        remnants
    }
}

/// False for a binary file, and for a patch, which may be this run's own output.
fn may_be_test_text(text: &[u8]) -> bool {
    let is_patch = ["diff --git ", "From "].iter().any(|start| text.starts_with(start.as_bytes()));
    !is_patch && !text.contains(&0)
}
