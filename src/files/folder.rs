//! Keeps the folder of the last file open, since the next file is mostly in it too.
//!
//! To find the folder again for each file, name by name, would take a tenth of a scan.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::platform;

thread_local!(static LAST: RefCell<Option<Last>> = const { RefCell::new(None) });

#[derive(Default)]
struct Last {
    path: PathBuf,
    /// From the second file on. None if it cannot be opened.
    open: Option<Option<File>>,
}

/// A folder stays open only while `work` runs, since another may take its place afterwards.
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
