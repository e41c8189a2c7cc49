//! How git stores a file, which a patch has to respect.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use bstr::ByteSlice;

use super::{Blobs, Git};
use crate::files::{Tree, platform};

#[derive(Clone, Debug, Default)]
pub struct Storage {
    /// The submodule that holds the file, from the root of the tree. Empty for the tree itself.
    pub submodule: PathBuf,
    pub uses_sha256: bool,
    /// The file has CRLF on disk and LF in git, as `core.autocrlf` and `eol=crlf` arrange.
    pub drops_cr: bool,
}

/// The repositories of a tree. git is asked about one only when a file in it changes.
#[derive(Default)]
pub struct Repositories {
    root: PathBuf,
    /// True for `git am`, which patches the index of one repository. False for `git apply`, which
    /// patches the files on disk.
    is_for_index: bool,
    uses_sha256: OnceLock<bool>,
    indexes: Mutex<HashMap<PathBuf, Arc<Blobs>>>,
}

impl Repositories {
    pub fn new(tree: &Tree, is_for_index: bool) -> Self {
        Self { root: tree.root.clone(), is_for_index, ..Self::default() }
    }

    /// `text` is what the file at `path` holds on disk.
    pub fn storage(&self, path: &Path, text: &[u8]) -> Result<Storage> {
        let around = self.is_for_index.then(|| Git::around(path)).flatten();
        let Some(git) = around else {
            let ask = || Git::at(&self.root).is_some_and(Git::uses_sha256);
            return Ok(Storage {
                uses_sha256: *self.uses_sha256.get_or_init(ask),
                ..Storage::default()
            });
        };
        let mut drops_cr = false;
        if text.contains_str("\r\n") {
            let name = platform::git_spelling(path.strip_prefix(git.root)?);
            let staged = self.index(git)?.read(&[b":0:", &*name].concat())?;
            drops_cr = staged.is_some_and(|staged| !staged.contains_str("\r\n"));
        }
        let submodule = git.root.strip_prefix(&self.root).unwrap_or(Path::new("")).to_owned();
        Ok(Storage { submodule, uses_sha256: git.uses_sha256(), drops_cr })
    }

    fn index(&self, git: Git) -> Result<Arc<Blobs>> {
        let mut indexes = self.indexes.lock().expect("nothing panics while it is held");
        if !indexes.contains_key(git.root) {
            indexes.insert(git.root.to_owned(), Arc::new(git.blobs()?));
        }
        Ok(Arc::clone(&indexes[git.root]))
    }
}
