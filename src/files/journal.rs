//! Keeps the old bytes of files on disk while `--verify` tries their new ones.
//!
//! The journal is one file, kept where git does not track it. It is complete before any test is
//! written, and locked while its run lives. So a journal that can be locked was left by a killed
//! run.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use walkdir::WalkDir;

use super::{Git, Spool, Stored, Tree, platform, replace, resolve, with_text};

const FILE_NAME: &str = "llfix-journal";
/// The folder for the journal outside a repository. It has a `.gitignore`, in case the tree becomes
/// one.
const OWN_FOLDER: &str = ".llfix-verify";

pub struct Journal {
    place: JournalPlace,
    spool: Spool,
    entries: Vec<Entry>,
    in_git: GitVersions,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct JournalPlace {
    /// The folder to which the journal's names are relative.
    root: PathBuf,
    pub file: PathBuf,
}

struct Entry {
    path: PathBuf,
    old: Stored,
    new: Stored,
    /// The file has been staged, committed or checked out in another version since the entry was
    /// made.
    is_overtaken: bool,
}

/// The result of trying to restore a file's old bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restored {
    Done,
    NeverWritten,
    /// Somebody has edited or deleted it since, so it stays as it is.
    Edited,
    /// Somebody has staged, committed or checked out the new bytes, so they stay.
    InGit,
}

/// What git holds of each file, by repository.
#[derive(Default)]
struct GitVersions(HashMap<PathBuf, HashMap<PathBuf, Vec<u8>>>);

impl GitVersions {
    fn of(&mut self, path: &Path) -> Result<&[u8]> {
        let Some(git) = path.parent().and_then(Git::around) else { return Ok(&[]) };
        if !self.0.contains_key(git.root) {
            self.0.insert(git.root.to_owned(), git.stored_versions()?);
        }
        Ok(self.0[git.root].get(path).map_or(&[], Vec::as_slice))
    }
}

impl JournalPlace {
    /// Where a journal for `root` may lie. A new one takes the first place.
    fn all_for(root: &Path) -> impl Iterator<Item = Self> {
        let folders = Git::at(root).map(Git::folder).into_iter().chain([root.join(OWN_FOLDER)]);
        folders.map(|folder| Self { root: root.to_owned(), file: folder.join(FILE_NAME) })
    }

    /// The journals of the folders that hold one of the `paths`.
    pub fn above(paths: &[PathBuf]) -> BTreeSet<Self> {
        let folders: BTreeSet<_> = paths.iter().flat_map(|path| path.ancestors()).collect();
        folders.into_iter().flat_map(Self::all_for).filter(|place| place.file.is_file()).collect()
    }

    /// Like `above`, plus the journals below the `paths`, left by runs whose root was an inner
    /// folder.
    pub fn around(paths: &[PathBuf], tree: &Tree) -> BTreeSet<Self> {
        let mut places = Self::above(paths);
        if !tree.is_repository || tree.root.join(".gitmodules").exists() {
            let may_hold_one = |entry: &walkdir::DirEntry| {
                // Outside a repository a journal is in a subfolder, so a folder without subfolders
                // need not be read.
                let is_bare =
                    || entry.metadata().is_ok_and(|folder| platform::has_no_subfolder(&folder));
                entry.file_type().is_dir()
                    && entry.file_name() != ".git"
                    && (tree.is_repository || !is_bare())
            };
            let walks = paths
                .iter()
                .flat_map(|path| WalkDir::new(path).into_iter().filter_entry(may_hold_one));
            for folder in walks.flatten() {
                places.extend(Self::all_for(folder.path()).filter(|place| place.file.is_file()));
            }
        }
        places
    }

    fn own_folder(&self) -> Option<&Path> {
        self.file.parent().filter(|folder| folder.ends_with(OWN_FOLDER))
    }

    fn create(&self) -> io::Result<File> {
        if let Some(folder) = self.own_folder() {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(".gitignore"), "*\n")?;
        }
        // Lock the file before it gets its name, so that no other run takes it for abandoned.
        let draft =
            tempfile::NamedTempFile::with_prefix_in(".llfix-", self.file.with_file_name(""))?;
        draft.as_file().lock()?;
        Ok(draft.persist_noclobber(&self.file)?)
    }
}

impl Journal {
    pub fn begin(tree: &Tree) -> Result<Self> {
        let place = JournalPlace::all_for(&tree.root).next().expect("every folder has a place");
        let file =
            place.create().with_context(|| format!("cannot create {}", place.file.display()))?;
        Ok(Self::new(place, file))
    }

    fn new(place: JournalPlace, file: File) -> Self {
        Self { place, spool: Spool::new(file), entries: Vec::new(), in_git: GitVersions::default() }
    }

    /// Takes over the journal of a run that was killed.
    pub fn adopt(place: JournalPlace) -> Result<Self> {
        let file = File::options().read(true).write(true).open(&place.file)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another llfix is verifying this tree"),
            locked => locked?,
        }
        let mut journal = Self::new(place, file);
        let Self { place: JournalPlace { root, .. }, spool, entries, in_git } = &mut journal;
        // A truncated last entry is ignored: its file was never written.
        for &[name, version, old, new] in spool.contents()?.as_chunks().0 {
            let path = resolve(&root.join(spool.fetch(name)?.to_path_lossy()))?;
            let is_ours =
                path.strip_prefix(&root).is_ok_and(|name| name.iter().all(|part| part != ".git"));
            ensure!(is_ours, "it names {}, which is no test of this tree", path.display());
            let is_overtaken = spool.fetch(version)? != in_git.of(&path)?;
            entries.push(Entry { path, old, new, is_overtaken });
        }
        Ok(journal)
    }

    /// Notes a change without making it. Changes are numbered from 0.
    pub fn record(&mut self, path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
        let name = platform::git_spelling(path.strip_prefix(&self.place.root)?);
        let version = self.in_git.of(path)?;
        let mut store = |bytes: &[u8]| {
            self.spool
                .store(bytes)
                .with_context(|| format!("cannot write {}", self.place.file.display()))
        };
        let [_, _, old, new] = [store(&name)?, store(version)?, store(old)?, store(new)?];
        self.entries.push(Entry { path: path.to_owned(), old, new, is_overtaken: false });
        Ok(())
    }

    /// The file of each change.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.entries.iter().map(|entry| entry.path.clone()).collect()
    }

    /// Flushes all entries to the disk.
    pub fn seal(&self) -> Result<()> {
        self.spool.sync().with_context(|| format!("cannot write {}", self.place.file.display()))
    }

    pub fn old_text(&mut self, change: usize) -> io::Result<Vec<u8>> {
        self.spool.fetch(self.entries[change].old)
    }

    pub fn apply(&mut self, change: usize) -> Result<()> {
        let (old, new) = self.texts(change)?;
        replace(&self.entries[change].path, &old, &new)
    }

    pub fn restore(&mut self, change: usize) -> Result<Restored> {
        let (old, new) = self.texts(change)?;
        let path = &self.entries[change].path;
        let restored = match with_text(path, |text| (text == old, text == new)) {
            Ok((true, _)) => Ok(Restored::NeverWritten),
            Ok((_, true)) if self.entries[change].is_overtaken => Ok(Restored::InGit),
            Ok((_, true)) => replace(path, &new, &old).map(|()| Restored::Done),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(Restored::Edited),
        };
        restored.with_context(|| format!("cannot restore {}", path.display()))
    }

    /// Ends the trial: the files stay as they are now. The entries can still be read.
    pub fn close(&self) -> Result<()> {
        let removed = match self.place.own_folder() {
            Some(folder) => fs::remove_dir_all(folder),
            None => fs::remove_file(&self.place.file),
        };
        removed.with_context(|| format!("cannot remove {}", self.place.file.display()))
    }

    /// Restores every file. If that fails for one, the journal stays for the next run.
    pub fn roll_back(mut self) -> Result<Vec<(PathBuf, Restored)>> {
        let tried: Vec<_> = (0..self.entries.len()).map(|change| self.restore(change)).collect();
        let restored = tried.into_iter().collect::<Result<Vec<_>>>().with_context(|| {
            format!(
                "the old bytes stay in {} for the next `llfix apply`",
                self.place.file.display()
            )
        })?;
        self.close()?;
        Ok(self.paths().into_iter().zip(restored).collect())
    }

    fn texts(&mut self, change: usize) -> io::Result<(Vec<u8>, Vec<u8>)> {
        Ok((self.old_text(change)?, self.spool.fetch(self.entries[change].new)?))
    }
}
