//! The bytes of files in the index and in commits.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, ensure};
use bstr::ByteSlice;

use super::Git;
use crate::files::input::within_limit;

impl Git<'_> {
    pub fn blobs(self) -> Result<Blobs> {
        let mut command = self.command(&["cat-file", "--batch"]);
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.context("cannot run git")?;
        let (questions, answers) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        Ok(Blobs { pipes: Mutex::new((questions, BufReader::new(answers))), child })
    }
}

/// One running git that hands out the contents of files, to any thread.
pub struct Blobs {
    pipes: Mutex<(ChildStdin, BufReader<ChildStdout>)>,
    child: Child,
}

impl Blobs {
    /// The blob with this id, or of the form `COMMIT:PATH`. None if there is no such blob.
    pub fn read(&self, name: &[u8]) -> Result<Option<Vec<u8>>> {
        if name.contains(&b'\n') {
            return Ok(None);
        }
        let mut pipes =
            self.pipes.lock().map_err(|_| anyhow!("an earlier read from git failed"))?;
        let (questions, answers) = &mut *pipes;
        let mut header = Vec::new();
        questions.write_all(&[name, b"\n"].concat()).context("git cat-file has ended")?;
        ensure!(answers.read_until(b'\n', &mut header)? > 0, "git cat-file has ended");
        let header = header.to_str_lossy();
        let Some(size) = header.trim_end().rsplit(' ').next().and_then(|size| size.parse().ok())
        else {
            return Ok(None);
        };
        let (mut body, mut text) = (answers.take(size + 1), Vec::new());
        if let Err(error) = within_limit(size) {
            // Skip the blob, so that the next answer is read from its start.
            std::io::copy(&mut body, &mut std::io::sink())?;
            return Err(error.into());
        }
        text.reserve_exact(size as usize + 1);
        body.read_to_end(&mut text)?;
        ensure!(text.pop().is_some() && text.len() as u64 == size, "git cat-file has ended");
        Ok(header.contains(" blob ").then_some(text))
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
