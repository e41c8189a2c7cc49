//! Keeps bytes on disk until they are needed, so that memory does not grow with the tree.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

pub struct Spool(File);

/// Where some bytes lie in a spool.
#[derive(Clone, Copy, Debug)]
pub struct Stored {
    start: u64,
    length: usize,
}

impl Spool {
    /// In a file without a name, of which nothing stays however the run ends.
    pub fn temporary() -> io::Result<Self> {
        tempfile::tempfile().map(Self)
    }

    pub fn store(&mut self, bytes: &[u8]) -> io::Result<Stored> {
        let start = self.0.seek(SeekFrom::End(0))?;
        self.0.write_all(bytes)?;
        Ok(Stored { start, length: bytes.len() })
    }

    pub fn fetch(&mut self, stored: Stored) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; stored.length];
        self.0.seek(SeekFrom::Start(stored.start))?;
        self.0.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
