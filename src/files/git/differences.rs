//! The files that `git diff --raw` lists.

use std::path::PathBuf;

use anyhow::{Result, bail};
use bstr::ByteSlice;

use super::Git;

pub struct Difference {
    /// For a renamed file, its new path.
    pub path: PathBuf,
    /// The id of the blob on each side. None where that side has no regular file.
    pub old: Option<String>,
    pub new: Option<String>,
    pub is_renamed: bool,
    pub is_unmerged: bool,
}

/// Is `mode` that of a plain file, and not of a symlink or a submodule?
pub fn is_regular(mode: &str) -> bool {
    mode.starts_with("100")
}

impl Git<'_> {
    /// `sides` tells `git diff` what to compare, as `--cached` or two commits do.
    pub fn differences<'a>(
        self,
        sides: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<Difference>> {
        let options = ["diff", "--raw", "-z", "--no-abbrev", "--no-relative", "--find-renames"];
        let listing =
            self.output(&Vec::from_iter(options.into_iter().chain(sides).chain(["--"])))?;
        let (mut fields, mut differences) = (listing.split_str("\0"), Vec::new());
        while let Some(header) = fields.next().and_then(|field| field.strip_prefix(b":")) {
            let header = header.to_str_lossy();
            let [old_mode, new_mode, old, new, status] = Vec::from_iter(header.split(' '))[..]
            else {
                bail!("git diff printed the unknown line `{header}`");
            };
            let is_renamed = status.starts_with(['R', 'C']);
            let name = fields.nth(usize::from(is_renamed)).unwrap_or_default();
            differences.push(Difference {
                path: self.root.join(name.to_path_lossy()),
                old: is_regular(old_mode).then(|| old.to_owned()),
                new: is_regular(new_mode).then(|| new.to_owned()),
                is_renamed,
                is_unmerged: status == "U",
            });
        }
        Ok(differences)
    }
}
