//! Globs for files that a run must leave alone.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

#[derive(Clone, Debug)]
pub struct Exclusions {
    base: PathBuf,
    globs: GlobSet,
}

impl Exclusions {
    /// A glob matches at any depth below `base`, unless it starts with `/`. A folder that matches
    /// is excluded with all that it holds.
    pub fn new(base: &Path, globs: &[impl AsRef<str>]) -> Result<Self, globset::Error> {
        let mut set = GlobSetBuilder::new();
        for glob in globs {
            let glob = glob.as_ref().trim_end_matches('/');
            // An error should quote the glob as it was written.
            GlobBuilder::new(glob).build()?;
            let placed = match glob.strip_prefix('/').or(glob.strip_prefix("./")) {
                Some(tied) => tied.to_owned(),
                None => format!("**/{glob}"),
            };
            for pattern in [format!("{placed}/**"), placed] {
                set.add(GlobBuilder::new(&pattern).literal_separator(true).build()?);
            }
        }
        Ok(Self { base: base.to_owned(), globs: set.build()? })
    }

    pub fn covers(&self, path: &Path) -> bool {
        !self.globs.is_empty()
            && path.strip_prefix(&self.base).is_ok_and(|below| self.globs.is_match(below))
    }
}
