//! Makes git call a merge driver, through settings that belong to this clone alone.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use crate::files::{Git, replace};

const SECTION: &str = "merge.llfix";
const COMMAND: &str = "merge.llfix.driver";
const HEADING: &str = "# Written by `llfix hook install --merge-driver`.\n";
const ATTRIBUTE: &str = " merge=llfix";

impl Git<'_> {
    /// Makes git run the shell `command` to merge the files that match `patterns`. Returns the
    /// attributes file in which these now stand.
    pub fn install_driver(self, command: &str, patterns: &[String]) -> Result<PathBuf> {
        self.output(&["config", "--local", "merge.llfix.name", "llfix"])?;
        self.output(&["config", "--local", COMMAND, command])?;
        let lines = patterns.iter().flat_map(|pattern| [pattern, ATTRIBUTE, "\n"]);
        self.set_attributes(&[HEADING].into_iter().chain(lines).collect::<String>())
    }

    /// Returns whether there was a driver.
    pub fn uninstall_driver(self) -> Result<bool> {
        self.set_attributes("")?;
        let is_installed = self.output(&["config", "--local", "--get", COMMAND]).is_ok();
        if is_installed {
            self.output(&["config", "--local", "--remove-section", SECTION])?;
        }
        Ok(is_installed)
    }

    /// Replaces llfix's lines in `.git/info/attributes` with `block`. They go first, because git
    /// lets later lines win, and those are the user's.
    fn set_attributes(self, block: &str) -> Result<PathBuf> {
        let name = self.output(&["rev-parse", "--git-path", "info/attributes"])?;
        let path = self.root.join(name.trim_ascii_end().to_path_lossy());
        let written = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound && block.is_empty() => Ok(()),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let folder = fs::create_dir_all(path.parent().unwrap_or(&path));
                folder.and_then(|()| fs::write(&path, block)).map_err(Into::into)
            }
            Err(error) => Err(error.into()),
            Ok(old) => replace(&path, &old, &[block.as_bytes(), &without_block(&old)].concat()),
        };
        written.with_context(|| path.display().to_string())?;
        Ok(path)
    }
}

fn without_block(attributes: &[u8]) -> Vec<u8> {
    let mut is_in_block = false;
    let kept = attributes.lines_with_terminator().filter(|line| {
        is_in_block = line.trim_ascii_end() == HEADING.trim_end().as_bytes()
            || (is_in_block && line.trim_ascii_end().ends_with(ATTRIBUTE.as_bytes()));
        !is_in_block
    });
    kept.flatten().copied().collect()
}
