//! A file of the run, and how its bytes are read.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::folder;
use crate::syntax::Language;

const SIZE_LIMIT: u64 = 256 << 20;
/// Holds nearly every test, so that it takes one read. Only the part that is used costs memory.
const BUFFER_SIZE: usize = 4 << 20;

#[derive(Clone, Debug)]
pub struct Input {
    /// Absolute, and free of symlinks.
    pub path: PathBuf,
    pub kind: Language,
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
            None => lend(folder::open(&self.path)?, using),
        }
    }

    /// The same file with other bytes.
    pub fn holding(&self, text: Vec<u8>) -> Self {
        Self { path: self.path.clone(), held: Some(text), ..*self }
    }

    /// Is `text` a UTF-16 data file, and not a test in the wrong encoding? IR, MIR and any text
    /// with a RUN line count as tests.
    pub fn is_wide_data(&self, text: &[u8]) -> bool {
        (text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF"))
            && !matches!(self.kind, Language::Ir | Language::Mir)
            && !text.contains_str("R\0U\0N\0:")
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
        folder::is_executable(&self.path)
    }
}

/// Lends the bytes of the file at `path`, in a buffer that the thread reuses.
pub fn with_text<T>(path: &Path, using: impl FnOnce(&[u8]) -> T) -> io::Result<T> {
    lend(File::open(path)?, using)
}

fn lend<T>(file: File, using: impl FnOnce(&[u8]) -> T) -> io::Result<T> {
    thread_local!(static BUFFER: Cell<Buffer> = const { Cell::new(Buffer(Vec::new())) });
    let mut buffer = BUFFER.replace(Buffer(Vec::new()));
    let result = buffer.fill(file).map(|length| using(&buffer.pages()[..length]));
    BUFFER.set(buffer);
    result
}

/// A page-aligned buffer. Some processors copy from the kernel at half speed if the target starts a
/// few bytes into a page, as a large allocation does.
struct Buffer(Vec<u8>);

impl Buffer {
    const PAGE: usize = 4096;

    /// A fresh zeroed allocation costs nothing until it is written, while `resize` writes every
    /// byte.
    fn new(size: usize) -> Self {
        Self(vec![0; size + Self::PAGE])
    }

    fn pages(&mut self) -> &mut [u8] {
        let start = self.0.as_ptr().addr().wrapping_neg() % Self::PAGE;
        &mut self.0[start..]
    }

    /// Reads the file, and returns its length. Its size is asked for only if it does not fit.
    fn fill(&mut self, mut file: File) -> io::Result<usize> {
        if self.0.is_empty() {
            *self = Self::new(BUFFER_SIZE);
        }
        let mut length = 0;
        loop {
            if length == self.pages().len() {
                let size = file.metadata()?.len().max(length as u64);
                within_limit(size)?;
                let mut larger = Self::new(size as usize + size as usize / 2 + BUFFER_SIZE);
                larger.pages()[..length].copy_from_slice(self.pages());
                *self = larger;
            }
            // A network file system may give less than was asked for, so only 0 marks the end.
            match file.read(&mut self.pages()[length..]) {
                Ok(0) => return within_limit(length as u64).map(|()| length),
                Ok(count) => length += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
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
