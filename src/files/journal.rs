//! Keeps the old bytes of files on disk while their new ones are on trial.
//!
//! The journal is one file in the root of the tree. It is complete before any test is written, and
//! locked while its run lives. So a journal that can be locked was left by a killed run.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;

use super::{Spool, Stored, Tree, find_upward_from_each, platform, replace, resolve, with_text};

const FILE_NAME: &str = ".llfix-journal";

pub struct Journal {
    path: PathBuf,
    spool: Spool,
    records: Vec<Record>,
}

struct Record {
    path: PathBuf,
    old: Stored,
    new: Stored,
}

/// What became of a file that was to get its old bytes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restored {
    Done,
    NeverWritten,
    /// Somebody has edited or deleted it since, so it stays as it is.
    Edited,
}

impl Journal {
    pub fn begin(tree: &Tree) -> Result<Self> {
        let path = tree.root.join(FILE_NAME);
        // Locked before it has its name, so that no other run takes it for abandoned.
        let file = tempfile::NamedTempFile::with_prefix_in(".llfix-", &tree.root)
            .and_then(|draft| draft.as_file().lock().map(|()| draft))
            .and_then(|draft| Ok(draft.persist_noclobber(&path)?))
            .with_context(|| format!("cannot create {}", path.display()))?;
        Ok(Self { path, spool: Spool::new(file), records: Vec::new() })
    }

    /// The journal that lies above one of the `paths`, if any does.
    pub fn find(paths: &[PathBuf]) -> Option<PathBuf> {
        find_upward_from_each(paths, FILE_NAME).find_map(|(_, journal)| journal)
    }

    /// Takes over the journal of a run that was killed.
    pub fn adopt(path: PathBuf) -> Result<Self> {
        let file = File::options().read(true).write(true).open(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another llfix is verifying this tree"),
            locked => locked?,
        }
        let (mut spool, mut records) = (Spool::new(file), Vec::new());
        let root = path.parent().unwrap_or(&path);
        // A record that is cut short was never acted on.
        for record in spool.contents()?.chunks_exact(3) {
            let path = resolve(&root.join(spool.fetch(record[0])?.to_path_lossy()))?;
            let is_ours =
                path.strip_prefix(root).is_ok_and(|name| name.iter().all(|part| part != ".git"));
            ensure!(is_ours, "it names {}, which is no test of this tree", path.display());
            records.push(Record { path, old: record[1], new: record[2] });
        }
        Ok(Self { path, spool, records })
    }

    /// Notes a change without making it. Changes are numbered from 0.
    pub fn record(&mut self, path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
        let name = path.strip_prefix(self.path.parent().unwrap_or(&self.path))?;
        let stored = self.spool.store(&platform::git_spelling(name));
        let (old, new) = stored
            .and_then(|_| Ok((self.spool.store(old)?, self.spool.store(new)?)))
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        self.records.push(Record { path: path.to_owned(), old, new });
        Ok(())
    }

    /// The file of each change.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.records.iter().map(|record| record.path.clone()).collect()
    }

    /// Waits until all records are on the disk itself.
    pub fn seal(&self) -> Result<()> {
        self.spool.sync().with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn old_text(&mut self, change: usize) -> io::Result<Vec<u8>> {
        self.spool.fetch(self.records[change].old)
    }

    pub fn apply(&mut self, change: usize) -> Result<()> {
        let (old, new) = self.texts(change)?;
        replace(&self.records[change].path, &old, &new)
    }

    pub fn restore(&mut self, change: usize) -> Result<Restored> {
        let (old, new) = self.texts(change)?;
        let path = &self.records[change].path;
        let restored = match with_text(path, |text| (text == old, text == new)) {
            Ok((true, _)) => Ok(Restored::NeverWritten),
            Ok((_, true)) => replace(path, &new, &old).map(|()| Restored::Done),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(Restored::Edited),
        };
        restored.with_context(|| format!("cannot restore {}", path.display()))
    }

    /// Ends the trial: the files stay as they are now. The records can still be read.
    pub fn close(&self) -> Result<()> {
        fs::remove_file(&self.path)
            .with_context(|| format!("cannot remove {}", self.path.display()))
    }

    /// Restores every file. If that fails for one, the journal stays for the next run.
    pub fn roll_back(mut self) -> Result<Vec<(PathBuf, Restored)>> {
        let tried: Vec<_> = (0..self.records.len()).map(|change| self.restore(change)).collect();
        let restored = tried.into_iter().collect::<Result<Vec<_>>>().with_context(|| {
            format!("the old bytes stay in {} for the next `llfix apply`", self.path.display())
        })?;
        self.close()?;
        Ok(self.paths().into_iter().zip(restored).collect())
    }

    fn texts(&mut self, change: usize) -> io::Result<(Vec<u8>, Vec<u8>)> {
        Ok((self.old_text(change)?, self.spool.fetch(self.records[change].new)?))
    }
}
