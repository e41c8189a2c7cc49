//! Finds the files at and below some paths, one by one and in git's order.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use itertools::Itertools;

use crate::files::platform::git_spelling;

pub(super) struct Found {
    pub path: PathBuf,
    /// The file is itself one of the given paths.
    pub named: bool,
}

/// An error names the folder that could not be read.
pub(super) type Walked = Result<Found, String>;

/// Each file at or below `paths`, once. The walk follows no symlink, and opens only the folders
/// that `enters` accepts. `no_ignore` adds what is hidden, or named in an ignore file.
pub(super) fn walk(
    paths: &[PathBuf],
    no_ignore: bool,
    enters: impl Fn(&Path) -> bool + Clone + Send + Sync + 'static,
) -> impl Iterator<Item = Walked> + 'static {
    let (folders, files): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
    let named =
        in_git_order(files.into_iter().map(|path| Found { path: path.clone(), named: true }));
    let mut sources: Vec<Box<dyn Iterator<Item = Walked>>> = vec![Box::new(named)];
    for folder in folders.into_iter().filter(|folder| enters(folder)) {
        sources.push(Box::new(below(folder, no_ignore, enters.clone())));
    }
    let is_earlier = |a: &Walked, b: &Walked| match (a, b) {
        (Ok(a), Ok(b)) => order(a, b).is_lt(),
        _ => a.is_err(),
    };
    let is_repeat = |a: &Walked, b: &Walked| match (a, b) {
        (Ok(a), Ok(b)) => a.path.as_os_str() == b.path.as_os_str(),
        _ => false,
    };
    sources.into_iter().kmerge_by(is_earlier).dedup_by(is_repeat)
}

pub(super) fn in_git_order(files: impl Iterator<Item = Found>) -> std::vec::IntoIter<Walked> {
    files.sorted_by(order).map(Ok).collect_vec().into_iter()
}

/// If a file is both named and found by the walk, the named entry sorts first.
fn order(a: &Found, b: &Found) -> Ordering {
    git_spelling(&a.path).cmp(&git_spelling(&b.path)).then(b.named.cmp(&a.named))
}

fn below(
    folder: &Path,
    no_ignore: bool,
    enters: impl Fn(&Path) -> bool + Send + Sync + 'static,
) -> impl Iterator<Item = Walked> + 'static {
    let is_folder = |entry: &ignore::DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
    let entries = WalkBuilder::new(folder)
        .standard_filters(!no_ignore)
        .sort_by_file_path(order_of_siblings)
        .filter_entry(move |entry| !is_folder(entry) || enters(entry.path()))
        .build();
    entries.filter_map(|entry| match entry {
        Ok(entry) if entry.file_type()?.is_file() => {
            Some(Ok(Found { path: entry.into_path(), named: false }))
        }
        Err(error) if error.is_io() => Some(Err(error.to_string())),
        // As in git, a faulty line of an ignore file matches nothing.
        Ok(_) | Err(_) => None,
    })
}

/// git sorts a folder as if its name ended in `/`. That matters only if one name is a prefix of the
/// other, as with `a` and `a.ll`.
fn order_of_siblings(a: &Path, b: &Path) -> Ordering {
    let [a_bytes, b_bytes] = [a, b].map(|path| path.as_os_str().as_encoded_bytes());
    let common = a_bytes.len().min(b_bytes.len());
    let next = |path: &Path, bytes: &[u8]| {
        bytes.get(common).copied().or_else(|| path.is_dir().then_some(b'/'))
    };
    a_bytes[..common].cmp(&b_bytes[..common]).then_with(|| next(a, a_bytes).cmp(&next(b, b_bytes)))
}
