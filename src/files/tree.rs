//! Where a run takes place, and what its files are called there.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::path::{self, Path, PathBuf};

use super::{Git, platform};

#[derive(Clone, Debug)]
pub struct Tree {
    /// The folder to which the names in a patch are relative.
    pub root: PathBuf,
    pub current: PathBuf,
    /// The root is that of a git repository.
    pub is_repository: bool,
}

impl Tree {
    /// The root is the repository that holds all `paths`, which are resolved. Without a repository
    /// it is the current folder or, for paths outside that, their common folder, since a patch may
    /// not name `..`.
    pub fn around(paths: &[PathBuf]) -> io::Result<Self> {
        let current = Path::new(".").canonicalize()?;
        let first = paths.first().unwrap_or(&current);
        let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
        let common = first.ancestors().filter(holds_all).find(|path| path.is_dir());
        let common = common.unwrap_or(&current);
        let repository = Git::around(common);
        let root = match repository {
            Some(repository) => repository.root,
            None if common.starts_with(&current) => &current,
            None => common,
        };
        Ok(Self { root: root.to_owned(), is_repository: repository.is_some(), current })
    }

    /// `path` without the folders above the repository, whose names say nothing about a test.
    pub fn in_repository<'p>(&self, path: &'p Path) -> &'p Path {
        self.is_repository.then(|| platform::below(path, &self.root)).flatten().unwrap_or(path)
    }

    /// What a patch calls the file at `path`.
    pub fn name<'p>(&self, path: &'p Path) -> Cow<'p, [u8]> {
        platform::git_spelling(platform::below(path, &self.root).unwrap_or(path))
    }

    /// What a message calls the file at `path`: a path that works from the current folder.
    pub fn shown<'p>(&self, path: &'p Path) -> &'p Path {
        match platform::below(path, &self.current) {
            Some(below) if below.as_os_str().is_empty() => Path::new("."),
            below => below.unwrap_or(path),
        }
    }
}

/// `path` made absolute, and free of symlinks as far as it exists.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = path::absolute(path)?;
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Err(_), Some(folder), Some(name)) => Ok(resolve(folder)?.join(name)),
        (resolved, ..) => resolved,
    }
}

/// The nearest file with one of these `names` in `path` or a folder above it.
pub fn find_upward(path: &Path, names: &[&str]) -> Option<PathBuf> {
    let candidates = path.ancestors().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    candidates.into_iter().find(|file| file.is_file())
}

/// Each of the `paths`, with the nearest file `name` in or above it. Neighbours share one search.
pub fn find_upward_from_each<'p>(
    paths: impl IntoIterator<Item = &'p PathBuf>,
    name: &str,
) -> impl Iterator<Item = (&'p PathBuf, Option<PathBuf>)> {
    let mut by_folder = HashMap::new();
    paths.into_iter().map(move |path| {
        let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(path);
        (path, by_folder.entry(folder).or_insert_with(|| find_upward(folder, &[name])).clone())
    })
}
