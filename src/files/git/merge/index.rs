//! The conflicts in git's index.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::{Sides, output_for};
use crate::files::Git;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob {
    mode: String,
    pub(super) id: String,
}

impl Blob {
    /// Is it a plain file, and not a link or a submodule?
    pub fn is_regular(&self) -> bool {
        self.mode.starts_with("100")
    }
}

/// The versions of a file that git could not merge. A side that lacks the file is None.
pub type Conflict = Sides<Option<Blob>>;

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

    /// The bytes that `file` has when `blob` is checked out there, with CRLF if git is set so.
    pub fn checked_out(self, file: &Path, blob: &Blob) -> Result<Vec<u8>> {
        let mut command = self.command(&["cat-file", "--filters"]);
        output_for(command.arg(self.path_option(file)).arg(&blob.id), b"")
    }

    /// `conflict` with other texts, which are stored as `git add` would store them for `file`.
    pub fn with_texts(
        self,
        file: &Path,
        conflict: &Conflict,
        texts: &Sides<Vec<u8>>,
    ) -> Result<Conflict> {
        let store = |blob: &Option<Blob>, text: &[u8]| {
            let Some(blob) = blob else { return anyhow::Ok(None) };
            let mut command = self.command(&["hash-object", "-w", "--stdin"]);
            let id = output_for(command.arg(self.path_option(file)), text)?;
            Ok(Some(Blob { id: id.trim_ascii().to_str_lossy().into_owned(), ..blob.clone() }))
        };
        Ok(Sides {
            ours: store(&conflict.ours, &texts.ours)?,
            base: store(&conflict.base, &texts.base)?,
            theirs: store(&conflict.theirs, &texts.theirs)?,
        })
    }

    fn path_option(self, file: &Path) -> OsString {
        let mut option = OsString::from("--path=");
        option.push(file.strip_prefix(self.root).unwrap_or(file));
        option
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
        let names: Vec<u8> =
            files.iter().flat_map(|file| self.name(file).into_iter().chain([0])).collect();
        let mut command = self.command(&["update-index", "--add", "--remove", "-z", "--stdin"]);
        output_for(command.envs(index.map(|index| ("GIT_INDEX_FILE", index))), &names).map(drop)
    }

    /// Replaces the three versions that the index holds for each conflict, so that
    /// `git checkout --ours` and `git mergetool` see the new ones.
    pub fn restate(self, conflicts: &[(PathBuf, Conflict)]) -> Result<()> {
        let mut entries = Vec::new();
        for (file, Sides { ours, base, theirs }) in conflicts {
            for (stage, blob) in (1..).zip([base, ours, theirs]) {
                if let Some(Blob { mode, id }) = blob {
                    entries.extend(format!("{mode} {id} {stage}\t").bytes());
                    entries.extend(self.name(file).into_iter().chain([0]));
                }
            }
        }
        output_for(&mut self.command(&["update-index", "-z", "--index-info"]), &entries).map(drop)
    }
}
