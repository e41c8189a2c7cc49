//! Where a repository lies: its work tree, and the folder with git's own files.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use bstr::ByteSlice;

use super::Git;

/// The repository that `GIT_DIR` names.
struct Named {
    folder: PathBuf,
    work_tree: PathBuf,
}

/// `GIT_DIR` and `GIT_WORK_TREE` may be relative, and git is started in another folder, so they are
/// resolved here.
static NAMED: LazyLock<Option<Named>> = LazyLock::new(|| {
    let variable = |name| Path::new(&env::var_os(name)?).canonicalize().ok();
    let (folder, current) = (variable("GIT_DIR")?, Path::new(".").canonicalize().ok()?);
    let around = current.ancestors().find(|folder| folder.join(".git").exists());
    let work_tree = variable("GIT_WORK_TREE").unwrap_or_else(|| around.unwrap_or(&current).into());
    Some(Named { folder, work_tree })
});

impl<'r> Git<'r> {
    /// The repository whose work tree starts at `folder`, which is resolved.
    pub fn at(folder: &'r Path) -> Option<Self> {
        let git = Self { root: folder };
        (git.named().is_some() || folder.join(".git").exists()).then_some(git)
    }

    /// The innermost repository that holds `path`, which is resolved.
    pub fn around(path: &'r Path) -> Option<Self> {
        path.ancestors().find_map(Self::at)
    }

    /// Where git keeps the state of this work tree. A submodule or a linked work tree has a file
    /// `.git` that points there.
    pub fn folder(self) -> PathBuf {
        let own = self.root.join(".git");
        let linked = || {
            let text = fs::read(&own).ok()?;
            Some(self.root.join(text.strip_prefix(b"gitdir: ")?.trim_ascii_end().to_path_lossy()))
        };
        self.named().map(|named| named.folder.clone()).or_else(linked).unwrap_or(own)
    }

    /// Makes `command` work on this repository, whatever the environment names.
    pub(super) fn aim(self, command: &mut Command) {
        match self.named() {
            Some(named) => command.env("GIT_DIR", &named.folder).env("GIT_WORK_TREE", self.root),
            None => command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE"),
        };
    }

    fn named(self) -> Option<&'static Named> {
        NAMED.as_ref().filter(|named| named.work_tree == self.root)
    }
}
