//! A file of the run, and how its bytes are read.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::platform;
use crate::syntax::FileKind;

const SIZE_LIMIT: u64 = 256 << 20;
/// Holds nearly every test, so that it takes one read. Only the part that is used costs memory.
const BUFFER_SIZE: usize = 4 << 20;

#[derive(Clone, Debug)]
pub struct Input {
    /// Absolute, and free of symlinks.
    pub path: PathBuf,
    pub kind: FileKind,
    /// Named on the command line, and not only found by the walk.
    pub named: bool,
    /// Bytes that stand in for those on disk.
    pub held: Option<Vec<u8>>,
}

impl Input {
    /// All of standard input.
    pub fn read_stdin() -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        io::stdin().lock().take(SIZE_LIMIT + 1).read_to_end(&mut text)?;
        within_limit(text.len() as u64)?;
        Ok(text)
    }

    pub fn with_text<T>(&self, using: impl FnOnce(&[u8]) -> T) -> io::Result<T> {
        match &self.held {
            Some(text) => Ok(using(text)),
            None => with_text(&self.path, using),
        }
    }

    /// The same file with other bytes.
    pub fn holding(&self, text: Vec<u8>) -> Self {
        Self { path: self.path.clone(), held: Some(text), ..*self }
    }

    pub fn has_sibling(&self, extension: &str) -> bool {
        self.path.with_extension(extension).exists()
    }

    /// Does a `lit.local.cfg` in the file's folder or above hold `text`?
    pub fn lit_config_has(&self, text: &str) -> bool {
        let configs = self.path.ancestors().skip(1).map(|folder| folder.join("lit.local.cfg"));
        configs.filter_map(|config| fs::read(config).ok()).any(|config| config.contains_str(text))
    }

    pub fn is_executable(&self) -> bool {
        self.path.metadata().is_ok_and(|file| platform::is_executable(&file))
    }
}

/// Lends the bytes of the file at `path`, in a buffer that the thread reuses.
pub fn with_text<T>(path: &Path, using: impl FnOnce(&[u8]) -> T) -> io::Result<T> {
    thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let mut buffer = BUFFER.take();
    let result = fill(&mut buffer, path).map(|length| using(&buffer[..length]));
    BUFFER.set(buffer);
    result
}

/// Reads the file into the start of `buffer`. Its size is asked for only if it does not fit.
fn fill(buffer: &mut Vec<u8>, path: &Path) -> io::Result<usize> {
    let mut file = File::open(path)?;
    if buffer.is_empty() {
        *buffer = vec![0; BUFFER_SIZE];
    }
    let mut length = 0;
    loop {
        if length == buffer.len() {
            let size = file.metadata()?.len().max(length as u64);
            within_limit(size)?;
            // Fresh zeroes cost nothing until they are written, unlike those of `resize`.
            let mut larger = vec![0; size as usize + size as usize / 2 + BUFFER_SIZE];
            larger[..length].copy_from_slice(buffer);
            *buffer = larger;
        }
        match file.read(&mut buffer[length..]) {
            Ok(count) if length + count == buffer.len() => length += count,
            // A regular file gives less than was asked for only at its end.
            Ok(count) => return within_limit((length + count) as u64).map(|()| length + count),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

pub(super) fn within_limit(size: u64) -> io::Result<()> {
    if size > SIZE_LIMIT {
        let cause = format!("it is larger than the limit of {} MiB", SIZE_LIMIT >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(())
}
