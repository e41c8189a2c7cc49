//! A merge, rebase, cherry-pick or revert that has stopped before its commit.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::{Blob, Conflict, output_for};
use crate::files::Git;

/// git's record of what its merge wrote to the work tree, conflict markers included. Only the
/// default merge strategy keeps one.
const AUTO_MERGE: &str = "AUTO_MERGE";

pub struct Stop {
    pub conflicts: BTreeMap<PathBuf, Conflict>,
    /// The other files that either side changed.
    pub merged: BTreeSet<PathBuf>,
    /// The files that are known to be no longer as git left them.
    pub edited: BTreeSet<PathBuf>,
    /// Is there an [`AUTO_MERGE`]? Without it, `edited` says nothing about the files still in
    /// conflict.
    pub has_record: bool,
    /// The common ancestors of the sides.
    bases: Vec<String>,
}

impl Git<'_> {
    /// None if git is not in the middle of a merge, rebase, cherry-pick or revert.
    pub fn stop(self) -> Result<Option<Stop>> {
        let (conflicts, bases) = (self.conflicts()?, self.bases());
        if conflicts.is_empty() && bases.is_none() {
            return Ok(None);
        }
        let differing = |arguments: &[&str]| {
            let command = ["diff", "--name-only", "--no-renames", "--no-ext-diff", "-z"];
            self.listed(&[&command, arguments, &["--"]].concat())
        };
        let bases = bases.unwrap_or_default();
        let mut merged = BTreeSet::new();
        for base in bases.iter().map(String::as_str).chain(["HEAD"]) {
            merged.extend(differing(&["--cached", "--diff-filter=AM", base])?);
        }
        let has_record = self.id(AUTO_MERGE).is_some();
        let mut edited: BTreeSet<PathBuf> = differing(&[])?.into_iter().collect();
        edited.retain(|file| !conflicts.contains_key(file));
        edited.extend(match has_record {
            true => differing(&[AUTO_MERGE])?,
            false => self.resolved_conflicts()?,
        });
        Ok(Some(Stop { conflicts, merged, edited, has_record, bases }))
    }

    /// The common ancestors of the sides, or None if no such operation is under way. The list is
    /// empty for a squash and for `git am`, which do not record them.
    fn bases(self) -> Option<Vec<String>> {
        let heads = self.merge_heads();
        if !heads.is_empty() {
            return Some(heads.iter().filter_map(|head| self.merge_base(head).ok()).collect());
        }
        let has = |name| self.folder().join(name).exists();
        // `REBASE_HEAD` can outlast its rebase.
        let is_rebasing = has("rebase-merge") || has("rebase-apply");
        let picked = self.id("CHERRY_PICK_HEAD").or(self.id("REBASE_HEAD").filter(|_| is_rebasing));
        match picked {
            Some(commit) => Some(self.id(&format!("{commit}^")).into_iter().collect()),
            None if is_rebasing || has("SQUASH_MSG") => Some(Vec::new()),
            None => self.id("REVERT_HEAD").map(|commit| vec![commit]),
        }
    }

    fn resolved_conflicts(self) -> Result<Vec<PathBuf>> {
        let entries = self.output(&["ls-files", "--resolve-undo", "-z"])?;
        let names = entries.split_str("\0").filter_map(|entry| entry.split_once_str("\t"));
        Ok(names.map(|(_, name)| self.root.join(name.to_path_lossy())).collect())
    }

    /// Did a common ancestor hold `blob` under this very name? If not, one side renamed the file.
    pub fn was_at(self, stop: &Stop, file: &Path, blob: &Blob) -> bool {
        let name = self.name(file);
        let id = |base| self.id(&format!("{base}:{}", name.to_str().ok()?));
        stop.bases.iter().any(|base| id(base).is_some_and(|id| id == blob.id))
    }

    /// Takes `files` into git's record of the merge, so that they do not count as edited by a person.
    pub fn record(self, files: &[PathBuf]) -> Result<()> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let index = folder.path().join("index");
        let run = |arguments: &[&str]| {
            output_for(self.command(arguments).env("GIT_INDEX_FILE", &index), b"")
        };
        run(&["read-tree", AUTO_MERGE])?;
        self.stage_in(Some(&index), files)?;
        let tree = run(&["write-tree"])?;
        self.output(&["update-ref", AUTO_MERGE, &tree.trim_ascii().to_str_lossy()]).map(drop)
    }

    /// While a rebase goes on, the last commit that the branch had before it.
    pub fn rebased_branch(self) -> Option<String> {
        let read = |name| fs::read_to_string(self.folder().join(name)).ok();
        let head = read("rebase-merge/orig-head").or_else(|| read("rebase-apply/orig-head"))?;
        Some(head.trim().to_owned())
    }

    /// What `file` holds in `commit`.
    pub fn text_in(self, commit: &str, file: &Path) -> Option<String> {
        let name = format!("{commit}:{}", self.name(file).to_str().ok()?);
        String::from_utf8(self.output(&["cat-file", "blob", &name]).ok()?).ok()
    }
}
