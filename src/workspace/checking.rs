//! The issues of a file. With `--staged` or `--since`, only those that the change brought in.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::error::Refused;
use super::{Job, Workspace};
use crate::edit::{Finding, Severity, Span};
use crate::engine::{Baseline, Issues, Outcome, Source};
use crate::files::{Blobs, Git, Input, Revisions};
use crate::syntax::lines;

/// The id under which a check reports an unresolved merge, whichever rules it runs.
pub const CONFLICT_MARKERS: &str = "conflict-markers";

pub struct Checker<'j> {
    job: &'j Job,
    /// Present where only changes are checked.
    blobs: Option<Blobs>,
    /// During a merge, the changes against each other parent. An issue that a parent already has is
    /// not the merge's fault.
    merged: Vec<BTreeMap<PathBuf, Revisions>>,
}

impl<'j> Checker<'j> {
    pub fn new(job: &'j Job) -> Result<Self> {
        let Workspace { tree, changes, is_staged, .. } = &job.workspace;
        let Some(git) = changes.as_ref().and(Git::of(tree)) else {
            return Ok(Self { job, blobs: None, merged: Vec::new() });
        };
        let merged = git.merge_heads().into_iter().map(|head| git.changes(Some(&head), *is_staged));
        Ok(Self { job, blobs: Some(git.blobs()?), merged: merged.collect::<Result<_>>()? })
    }

    /// Calls `view` with the text that was checked and its issues. Notes are left out.
    pub fn check<T>(
        &self,
        input: &Input,
        view: impl FnOnce(&[u8], Issues) -> Result<T>,
    ) -> Result<T> {
        let changes = self.job.workspace.changes.as_ref();
        let change = self.blobs.as_ref().zip(changes.and_then(|changes| changes.get(&input.path)));
        let staged = match change {
            Some((blobs, Revisions { new: Some(id), .. })) => Some(input.holding(blob(blobs, id)?)),
            _ => None,
        };
        self.job.read(staged.as_ref().unwrap_or(input), |source @ Source { text, .. }| {
            let mut issues = self.issues(input, source)?;
            issues.unchanged.retain(|finding| finding.severity != Severity::Note);
            if let Some((blobs, revisions)) = change.filter(|_| !issues.is_empty()) {
                let merged = self.merged.iter().map(|changes| changes.get(&input.path));
                for since_parent in merged.chain([Some(revisions)]) {
                    let old = match since_parent {
                        Some(Revisions { old: Some(id), .. }) => blob(blobs, id)?,
                        Some(Revisions { old: None, .. }) => continue,
                        // The file is the same in that parent, so no issue is new.
                        None => return view(text, Issues::default()),
                    };
                    let baseline = Baseline::new(&old, text);
                    baseline.keep_new(&mut issues, || self.old_issues(&input.holding(old)));
                }
            }
            view(text, issues)
        })
    }

    /// If the old text is refused, it counts as having no issues.
    fn old_issues(&self, old: &Input) -> Issues {
        self.job.read(old, |source| self.issues(old, source)).unwrap_or_default()
    }

    fn issues(&self, input: &Input, source: Source) -> Result<Issues> {
        let outcome = match self.job.outcome(input, source, &mut |_, _, _| {}) {
            Err(Refused { is_conflict: true, position, message }) => {
                let span =
                    position.map_or(Span::at(0), |start| lines::at(source.text, start.offset));
                let (rule, severity) = (CONFLICT_MARKERS.into(), Severity::Left);
                let finding =
                    Finding { rule, severity, span, message, help: None, choices: Vec::new() };
                Outcome { findings: vec![finding], ..Outcome::default() }
            }
            outcome => outcome?,
        };
        Ok(outcome.into_issues(source.text, self.job.engine.rules()))
    }
}

fn blob(blobs: &Blobs, id: &str) -> Result<Vec<u8>> {
    blobs.read(id.as_bytes())?.with_context(|| format!("git has no blob {id}"))
}
