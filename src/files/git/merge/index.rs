//! The conflicts in git's index.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use tempfile::TempDir;

use super::{Sides, output_for};
use crate::files::{Git, is_regular, with_text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    mode: String,
    pub(super) id: String,
}

/// The versions of a file that git could not merge. A side that lacks the file is None.
pub type Conflict = Sides<Option<Blob>>;

impl Conflict {
    /// Is every version a plain file, and none a link or a submodule?
    pub fn is_between_files(&self) -> bool {
        self.each().into_iter().flatten().all(|blob| is_regular(&blob.mode))
    }
}

/// The number under which the index holds each version.
const STAGES: Sides<u8> = Sides { base: 1, ours: 2, theirs: 3 };

/// Temporary copies of the versions of some conflicts.
pub struct Versions {
    root: PathBuf,
    folder: TempDir,
}

impl Versions {
    /// The text is empty for a side that lacks the file.
    pub fn of(&self, file: &Path, conflict: &Conflict) -> Result<Sides<Vec<u8>>> {
        let name = file.strip_prefix(&self.root)?;
        STAGES.zip(conflict).try_map(|(stage, blob)| {
            let copy = self.folder.path().join(stage.to_string()).join(name);
            let text = blob.as_ref().map(|_| with_text(&copy, <[u8]>::to_vec)).transpose();
            Ok(text.context("cannot read one of its versions")?.unwrap_or_default())
        })
    }
}

impl Git<'_> {
    pub(super) fn conflicts(self) -> Result<BTreeMap<PathBuf, Conflict>> {
        let mut conflicts = BTreeMap::<_, Conflict>::new();
        for entry in self.output(&["ls-files", "--unmerged", "-z"])?.split_str("\0") {
            let Some((header, name)) = entry.split_once_str("\t") else { continue };
            let header = header.to_str_lossy();
            let conflict = conflicts.entry(self.root.join(name.to_path_lossy())).or_default();
            let (side, mode, id) = match header.split(' ').collect::<Vec<_>>()[..] {
                [mode, id, "1"] => (&mut conflict.base, mode, id),
                [mode, id, "2"] => (&mut conflict.ours, mode, id),
                [mode, id, "3"] => (&mut conflict.theirs, mode, id),
                _ => bail!("git ls-files printed the unknown line `{header}`"),
            };
            *side = Some(Blob { mode: mode.to_owned(), id: id.to_owned() });
        }
        Ok(conflicts)
    }

    /// Copies the versions of these `conflicts` out of the index, in three runs of git however many
    /// they are. The copies are as a checkout would write them, with CRLF if git is set so.
    pub fn check_out(self, conflicts: &[(&PathBuf, &Conflict)]) -> Result<Versions> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        for (side, stage) in STAGES.each().into_iter().enumerate() {
            let present = conflicts.iter().filter(|(_, conflict)| conflict.each()[side].is_some());
            let mut prefix = OsString::from("--prefix=");
            prefix.push(folder.path().join(stage.to_string()).join(""));
            let mut command = self.command(&["checkout-index", "-z", "--stdin"]);
            command.arg(format!("--stage={stage}")).arg(prefix);
            self.run_on(&mut command, present.map(|(file, _)| *file))?;
        }
        Ok(Versions { root: self.root.to_owned(), folder })
    }

    /// `conflict` with other texts, which are stored as `git add` would store them for `file`.
    pub fn with_texts(
        self,
        file: &Path,
        conflict: &Conflict,
        texts: &Sides<Vec<u8>>,
    ) -> Result<Conflict> {
        let mut path = OsString::from("--path=");
        path.push(file.strip_prefix(self.root).unwrap_or(file));
        conflict.zip(texts).try_map(|&(blob, text)| {
            let Some(blob) = blob else { return Ok(None) };
            let id = output_for(self.command(&["hash-object", "-w", "--stdin"]).arg(&path), text)?;
            Ok(Some(Blob { id: id.trim_ascii().to_str_lossy().into_owned(), ..blob.clone() }))
        })
    }

    /// Fails if another git holds the index.
    pub fn ensure_index_is_free(self) -> Result<()> {
        self.output(&["update-index", "--force-write-index"]).map(drop)
    }

    /// Stages the `files` as they are on disk, or their deletion, which ends any conflict in them.
    pub fn stage(self, files: &[PathBuf]) -> Result<()> {
        self.stage_in(None, files)
    }

    /// The same, in the file `index` if one is given.
    pub(super) fn stage_in(self, index: Option<&Path>, files: &[PathBuf]) -> Result<()> {
        let mut command = self.command(&["update-index", "--add", "--remove", "-z", "--stdin"]);
        self.run_on(command.envs(index.map(|index| ("GIT_INDEX_FILE", index))), files.iter())
    }

    /// Runs a `command` that reads the names of `files` from its input, unless there are none.
    fn run_on<'f>(
        self,
        command: &mut Command,
        files: impl Iterator<Item = &'f PathBuf>,
    ) -> Result<()> {
        let names: Vec<u8> =
            files.flat_map(|file| self.name(file).into_iter().chain([0])).collect();
        if names.is_empty() { Ok(()) } else { output_for(command, &names).map(drop) }
    }

    /// Replaces the three versions that the index holds for each conflict, so that
    /// `git checkout --ours` and `git mergetool` see the new ones.
    pub fn restate(self, conflicts: &[(PathBuf, Conflict)]) -> Result<()> {
        if conflicts.is_empty() {
            return Ok(());
        }
        let mut entries = Vec::new();
        for (file, conflict) in conflicts {
            for (stage, blob) in STAGES.zip(conflict).each() {
                if let Some(Blob { mode, id }) = blob {
                    entries.extend(format!("{mode} {id} {stage}\t").bytes());
                    entries.extend(self.name(file).into_iter().chain([0]));
                }
            }
        }
        output_for(&mut self.command(&["update-index", "-z", "--index-info"]), &entries).map(drop)
    }
}
