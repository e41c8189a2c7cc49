//! What git knows: which files changed, their bytes in the index and in commits, and where hooks
//! go.
//!
//! git inherits `GIT_INDEX_FILE`, so a hook sees the index that is being committed.

mod blobs;
mod differences;
pub mod merge;
mod place;
mod repositories;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
pub use blobs::Blobs;
use bstr::ByteSlice;
pub use differences::{Difference, is_regular};
pub use repositories::{Repositories, Storage};

use super::Tree;

/// The two sides of a change, each as a name that [`Blobs::read`] takes.
#[derive(Clone, Debug)]
pub struct Revisions {
    /// None for a new file. For a renamed file, the blob under its old name.
    pub old: Option<String>,
    /// None where the work tree holds the new text.
    pub new: Option<String>,
}

/// The repository whose work tree starts at `root`.
#[derive(Clone, Copy)]
pub struct Git<'r> {
    pub root: &'r Path,
}

impl<'r> Git<'r> {
    /// None if the tree is in no repository.
    pub fn of(tree: &'r Tree) -> Option<Self> {
        tree.is_repository.then_some(Self { root: &tree.root })
    }

    pub fn command(self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(self.root).args(arguments);
        self.aim(&mut command);
        command
    }

    /// What git prints. If it fails, the error holds its complaint.
    pub fn output(self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = self.command(arguments).output().context("cannot run git")?;
        let complaint = output.stderr.trim_ascii().to_str_lossy();
        let cause = if complaint.is_empty() { "it found nothing" } else { &complaint };
        ensure!(output.status.success(), "git {}: {cause}", arguments[0]);
        Ok(output.stdout)
    }

    /// The last commit that `HEAD` shares with `revision`.
    pub fn merge_base(self, revision: &str) -> Result<String> {
        let id = self.output(&["merge-base", "--end-of-options", revision, "HEAD"])?;
        Ok(id.trim_ascii().to_str_lossy().into_owned())
    }

    /// The regular files that differ from `base`, or from `HEAD`, in the index or in the work tree.
    pub fn changes(
        self,
        base: Option<&str>,
        in_index: bool,
    ) -> Result<BTreeMap<PathBuf, Revisions>> {
        let mut changes = BTreeMap::new();
        for file in self.differences(in_index.then_some("--cached").into_iter().chain(base))? {
            if let Difference { path, old, new: Some(new), is_unmerged: false, .. } = file {
                // A sparse checkout has files in the index alone.
                let new = (in_index || !path.exists()).then_some(new);
                changes.insert(path, Revisions { old, new });
            }
        }
        Ok(changes)
    }

    /// Where git looks for the hook `name`, by `core.hooksPath` or else in the main repository.
    pub fn hook(self, name: &str) -> Result<PathBuf> {
        let path = self.output(&["rev-parse", "--git-path", &format!("hooks/{name}")])?;
        Ok(self.root.join(path.trim_ascii_end().to_path_lossy()))
    }

    /// Who a commit here would be from, as `Name <address>`.
    pub fn author(self) -> Option<String> {
        let identity = self.output(&["var", "GIT_AUTHOR_IDENT"]).ok()?;
        Some(identity[..=identity.rfind_byte(b'>')?].to_str_lossy().into_owned())
    }

    /// For each file, its entries in `HEAD` and in the index. They change when it is staged,
    /// committed, or checked out in another version.
    pub fn stored_versions(self) -> Result<HashMap<PathBuf, Vec<u8>>> {
        // A repository without a commit has no tree.
        let committed = self.output(&["ls-tree", "-r", "-z", "HEAD"]).unwrap_or_default();
        let staged = self.output(&["ls-files", "--stage", "-z"])?;
        let mut versions = HashMap::<_, Vec<u8>>::new();
        for entry in committed.split_str("\0").chain(staged.split_str("\0")) {
            if let Some((version, name)) = entry.split_once_str("\t") {
                versions.entry(self.root.join(name.to_path_lossy())).or_default().extend(version);
            }
        }
        Ok(versions)
    }

    /// The commits that are being merged into `HEAD`. An octopus merge has several.
    pub fn merge_heads(self) -> Vec<String> {
        let heads = fs::read_to_string(self.folder().join("MERGE_HEAD")).unwrap_or_default();
        heads.split_whitespace().map(str::to_owned).collect()
    }

    /// Are objects named by SHA-256? The settings are read directly, as starting git takes longer
    /// than a small run.
    pub fn uses_sha256(self) -> bool {
        let folder = self.folder();
        let common = fs::read_to_string(folder.join("commondir")).unwrap_or_default();
        let config = fs::read(folder.join(common.trim_end()).join("config")).unwrap_or_default();
        config.lines().filter_map(|line| line.split_once_str("=")).any(|(key, value)| {
            key.trim().eq_ignore_ascii_case(b"objectformat") && value.contains_str("sha256")
        })
    }
}
