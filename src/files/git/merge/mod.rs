//! What git offers for merges: the state in which one has stopped, the merge of three texts, and
//! the settings that make it call a driver.

mod driver;
mod index;
mod stop;
mod text;

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

pub use index::{Blob, Conflict, Versions};
pub use stop::Stop;
pub use text::{Markers, Merged, Sides};

use crate::files::{Git, platform};

impl Git<'_> {
    /// The id that `name` stands for, if it stands for one.
    fn id(self, name: &str) -> Option<String> {
        let id = self.output(&["rev-parse", "--quiet", "--verify", name]).ok()?;
        Some(id.trim_ascii().to_str_lossy().into_owned())
    }

    /// The files that a git command lists, separated by NUL bytes.
    fn listed(self, arguments: &[&str]) -> Result<Vec<PathBuf>> {
        let names = self.output(arguments)?;
        let names = names.split_str("\0").filter(|name| !name.is_empty());
        Ok(names.map(|name| self.root.join(name.to_path_lossy())).collect())
    }

    /// What git calls `file`.
    fn name(self, file: &Path) -> Vec<u8> {
        platform::git_spelling(file.strip_prefix(self.root).unwrap_or(file)).into_owned()
    }
}

/// What `command` prints, given `input`. The input goes through a file, since writing it to a pipe
/// could block while git waits for its output to be read.
fn output_for(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
    file.write_all(input).and_then(|()| file.rewind()).context("cannot write a temporary file")?;
    let output = command.stdin(file).output().context("cannot run git")?;
    let name = command.get_args().next().map(OsStr::to_string_lossy).unwrap_or_default();
    ensure!(output.status.success(), "git {name}: {}", output.stderr.trim_ascii().as_bstr());
    Ok(output.stdout)
}
