//! The issues of a file. With `--staged` or `--since`, only those that the change brought in.

use anyhow::{Context, Result};

use super::{Job, repository};
use crate::edit::Severity;
use crate::engine::{Baseline, Issue, Outcome};
use crate::files::{Blobs, Input, Revisions};

pub struct Checker<'j> {
    job: &'j Job,
    /// Present where only changes are checked.
    blobs: Option<Blobs>,
}

impl<'j> Checker<'j> {
    pub fn new(job: &'j Job) -> Result<Self> {
        let workspace = &job.workspace;
        let blobs = workspace.changes.is_some().then(|| repository(&workspace.tree)?.blobs());
        Ok(Self { job, blobs: blobs.transpose()? })
    }

    /// Lends the text that was judged and its issues to `view`. Notes are left out.
    pub fn check<T>(
        &self,
        input: &Input,
        view: impl FnOnce(&[u8], Vec<Issue>) -> Result<T>,
    ) -> Result<T> {
        let changes = self.job.workspace.changes.as_ref();
        let change = self.blobs.as_ref().zip(changes.and_then(|changes| changes.get(&input.path)));
        let staged = match change {
            Some((blobs, Revisions { new: Some(id), .. })) => Some(input.holding(blob(blobs, id)?)),
            _ => None,
        };
        self.job.rewrite(staged.as_ref().unwrap_or(input), |text, outcome| {
            let mut issues = outcome.issues(text, self.job.engine.rules());
            issues.retain(|issue| issue.finding.severity != Severity::Note);
            if let Some((blobs, revisions)) = change.filter(|_| !issues.is_empty()) {
                for old in self.earlier_texts(blobs, input, revisions)? {
                    let baseline = Baseline::new(&old, text);
                    baseline.keep_new(&mut issues, || self.old_issues(&input.holding(old)));
                }
            }
            view(text, issues)
        })
    }

    /// What the file was before. A merge commit is not to blame for what either parent holds.
    fn earlier_texts(
        &self,
        blobs: &Blobs,
        input: &Input,
        revisions: &Revisions,
    ) -> Result<Vec<Vec<u8>>> {
        let old = revisions.old.as_ref().map(|id| blob(blobs, id)).transpose()?;
        let name = self.job.workspace.tree.name(&input.path);
        let merged = blobs.read(&[b"MERGE_HEAD:", &*name].concat())?;
        Ok(old.into_iter().chain(merged).collect())
    }

    /// A text that was refused had no findings to compare with.
    fn old_issues(&self, old: &Input) -> Vec<Issue> {
        let issues =
            |text: &[u8], outcome: Outcome| Ok(outcome.issues(text, self.job.engine.rules()));
        self.job.rewrite(old, issues).unwrap_or_default()
    }
}

fn blob(blobs: &Blobs, id: &str) -> Result<Vec<u8>> {
    blobs.read(id.as_bytes())?.with_context(|| format!("git has no blob {id}"))
}
