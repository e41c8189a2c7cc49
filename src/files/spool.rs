//! Keeps bytes on disk until they are needed, so that memory does not grow with the tree.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// A file of byte strings, each preceded by its length.
pub struct Spool(File);

/// Where some bytes lie in a spool.
#[derive(Clone, Copy, Debug)]
pub struct Stored {
    start: u64,
    length: u64,
}

const LENGTH_SIZE: u64 = size_of::<u64>() as u64;

impl Spool {
    pub fn new(file: File) -> Self {
        Self(file)
    }

    /// A spool in an unnamed file, which disappears however the run ends.
    pub fn temporary() -> io::Result<Self> {
        tempfile::tempfile().map(Self)
    }

    pub fn store(&mut self, bytes: &[u8]) -> io::Result<Stored> {
        let (end, length) = (self.0.seek(SeekFrom::End(0))?, bytes.len() as u64);
        self.0.write_all(&length.to_le_bytes())?;
        self.0.write_all(bytes)?;
        Ok(Stored { start: end + LENGTH_SIZE, length })
    }

    pub fn fetch(&mut self, stored: Stored) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; stored.length as usize];
        self.0.seek(SeekFrom::Start(stored.start))?;
        self.0.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Every completely written string, in order.
    pub fn contents(&mut self) -> io::Result<Vec<Stored>> {
        let (size, mut contents) = (self.0.metadata()?.len(), Vec::new());
        let (mut start, mut length) = (LENGTH_SIZE, [0; LENGTH_SIZE as usize]);
        while start <= size {
            self.0.seek(SeekFrom::Start(start - LENGTH_SIZE))?;
            self.0.read_exact(&mut length)?;
            let stored = Stored { start, length: u64::from_le_bytes(length) };
            if stored.length > size - start {
                break;
            }
            contents.push(stored);
            start += stored.length + LENGTH_SIZE;
        }
        Ok(contents)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.0.sync_all()
    }
}
