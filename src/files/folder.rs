//! Keeps the folder of the last file open, since the next file is mostly in it too.
//!
//! Resolving the whole path again for each file would take a tenth of a scan's time.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::platform;

thread_local!(static LAST: RefCell<Option<Last>> = const { RefCell::new(None) });

#[derive(Default)]
struct Last {
    path: PathBuf,
    /// Opened only for the second file in the folder. `Some(None)` if that failed.
    open: Option<Option<File>>,
}

/// A folder is kept open only while `work` runs, since it may be replaced on disk afterwards.
pub(super) fn keeping_open<T>(work: impl FnOnce() -> T) -> T {
    LAST.set(Some(Last::default()));
    let result = work();
    LAST.set(None);
    result
}

pub(super) fn open(path: &Path) -> io::Result<File> {
    within_last(path, platform::open_in).unwrap_or_else(|| File::open(path))
}

pub(super) fn is_executable(path: &Path) -> bool {
    let by_path = || path.metadata().is_ok_and(|file| platform::is_executable(&file));
    within_last(path, platform::is_executable_in).unwrap_or_else(by_path)
}

/// Calls `using` with the open folder and the file's name, if `path` lies in the last folder.
fn within_last<T>(path: &Path, using: fn(&File, &Path) -> T) -> Option<T> {
    LAST.with_borrow_mut(|last| {
        let last = last.as_mut()?;
        let is_name = |name: &&Path| !platform::git_spelling(name).contains(&b'/');
        let Some(name) = platform::below(path, &last.path).filter(is_name) else {
            *last = Last { path: path.parent()?.to_owned(), open: None };
            return None;
        };
        let open = last.open.get_or_insert_with(|| platform::open_folder(&last.path)).as_ref()?;
        Some(using(open, name))
    })
}
