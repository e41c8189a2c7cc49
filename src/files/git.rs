//! What git knows: which files changed, their bytes in the index and in commits, and where hooks go.
//!
//! git runs with the environment as it is, so a hook sees the very index that is being committed.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, ensure};
use bstr::ByteSlice;

use super::Tree;
use super::input::within_limit;

/// The two sides of a change, each as a name that [`Blobs::read`] takes.
#[derive(Clone, Debug)]
pub struct Revisions {
    /// None for a new file. It follows a rename.
    pub old: Option<String>,
    /// None where the work tree holds the new text.
    pub new: Option<String>,
}

/// The repository whose work tree starts at `root`.
#[derive(Clone, Copy)]
pub struct Git<'r> {
    pub root: &'r Path,
}

impl<'r> Git<'r> {
    /// None if the tree is in no repository.
    pub fn of(tree: &'r Tree) -> Option<Self> {
        tree.root.join(".git").exists().then_some(Self { root: &tree.root })
    }

    fn command(self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(self.root).args(arguments);
        command
    }

    fn output(self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = self.command(arguments).output().context("cannot run git")?;
        let complaint = output.stderr.trim_ascii().to_str_lossy();
        let cause = if complaint.is_empty() { "it found nothing" } else { &complaint };
        ensure!(output.status.success(), "git {}: {cause}", arguments[0]);
        Ok(output.stdout)
    }

    /// The last commit that `HEAD` shares with `revision`.
    pub fn merge_base(self, revision: &str) -> Result<String> {
        let id = self.output(&["merge-base", "--end-of-options", revision, "HEAD"])?;
        Ok(id.trim_ascii().to_str_lossy().into_owned())
    }

    /// The regular files that differ from `base`, or from `HEAD`, in the index or in the work tree.
    pub fn changes(
        self,
        base: Option<&str>,
        in_index: bool,
    ) -> Result<BTreeMap<PathBuf, Revisions>> {
        let mut arguments = vec!["diff", "--raw", "-z", "--no-abbrev", "--find-renames"];
        arguments.extend(in_index.then_some("--cached").into_iter().chain(base).chain(["--"]));
        let listing = self.output(&arguments)?;
        let (mut fields, mut changes) = (listing.split_str("\0"), BTreeMap::new());
        while let Some(header) = fields.next().and_then(|field| field.strip_prefix(b":")) {
            let header = header.to_str_lossy();
            let [old_mode, mode, old, new, status] = header.split(' ').collect::<Vec<_>>()[..]
            else {
                return Err(anyhow!("git diff printed the unknown line `{header}`"));
            };
            let name = fields.nth(usize::from(status.starts_with(['R', 'C']))).unwrap_or_default();
            let is_regular = |mode: &str| mode.starts_with("100");
            if is_regular(mode) && status != "U" {
                let old = is_regular(old_mode).then(|| old.to_owned());
                let new = in_index.then(|| new.to_owned());
                changes.insert(self.root.join(name.to_path_lossy()), Revisions { old, new });
            }
        }
        Ok(changes)
    }

    /// Where git looks for the hook `name`, by `core.hooksPath` or else in the main repository.
    pub fn hook(self, name: &str) -> Result<PathBuf> {
        let path = self.output(&["rev-parse", "--git-path", &format!("hooks/{name}")])?;
        Ok(self.root.join(path.trim_ascii_end().to_path_lossy()))
    }

    /// Who a commit here would be from, as `Name <address>`.
    pub fn author(self) -> Option<String> {
        let identity = self.output(&["var", "GIT_AUTHOR_IDENT"]).ok()?;
        Some(identity[..=identity.rfind_byte(b'>')?].to_str_lossy().into_owned())
    }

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
            // The next answer starts behind this one.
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
