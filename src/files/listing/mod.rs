//! Chooses the files of a run, and counts those that it passes over.

mod exclude;
mod walk;

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use exclude::Exclusions;
use walk::{Found, Walked};

use super::Input;
use crate::syntax::Language;

/// Which files count.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub exclusions: Vec<Exclusions>,
    /// Extensions to read beside the known ones, without their dot.
    pub extensions: Vec<String>,
    /// Also walk what is hidden, or named in an ignore file.
    pub no_ignore: bool,
    /// Also list the files of other kinds, to count what a rule would find in them.
    pub lists_other_kinds: bool,
    /// The files that the run itself writes, such as its reports.
    pub outputs: Vec<PathBuf>,
}

/// The files to read, in git's order. They are found as they are asked for, so that the work
/// starts at once and no list grows with the tree.
pub struct Listing {
    filter: Filter,
    walk: Box<dyn Iterator<Item = Walked>>,
    /// Found by [`Listing::complete`], and not handed out yet.
    ahead: VecDeque<Input>,
    pub census: Census,
}

/// What a listing has met so far.
#[derive(Debug, Default)]
pub struct Census {
    pub inputs: usize,
    /// How many inputs are C++ or TableGen files that the user did not name.
    pub unnamed_sources: usize,
    /// How many files were passed over, by their extension.
    pub unknown: BTreeMap<String, usize>,
    /// Changed files that git knows and the disk lacks, as in a sparse checkout.
    pub absent: usize,
    /// Folders that could not be read. Each message names its folder.
    pub errors: Vec<String>,
    excluded: Arc<AtomicUsize>,
}

impl Census {
    /// How many files and folders an exclusion covered.
    pub fn excluded(&self) -> usize {
        self.excluded.load(Ordering::Relaxed)
    }
}

impl Filter {
    pub fn add_extensions(&mut self, names: &[String]) {
        self.extensions.extend(names.iter().map(|name| name.trim_start_matches('.').to_owned()));
    }

    /// The files at and below `paths`, which are resolved.
    pub fn list(&self, paths: &[PathBuf]) -> Listing {
        let census = Census::default();
        let (filter, excluded) = (Arc::new(self.clone()), Arc::clone(&census.excluded));
        let enters =
            move |folder: &Path| !folder.ends_with(".git") && filter.admits(folder, &excluded);
        self.listing(walk::walk(paths, self.no_ignore, enters), census)
    }

    /// Lists the `files` that lie at or below `paths`. They must be resolved and distinct.
    pub fn list_among<'f>(
        &self,
        files: impl Iterator<Item = &'f PathBuf>,
        paths: &[PathBuf],
    ) -> Listing {
        let paths: HashSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
        let found = files
            .filter(|file| file.ancestors().any(|path| paths.contains(path)))
            .map(|file| Found { path: file.clone(), named: paths.contains(file.as_path()) });
        self.listing(walk::in_git_order(found), Census::default())
    }

    fn listing(&self, walk: impl Iterator<Item = Walked> + 'static, census: Census) -> Listing {
        Listing { filter: self.clone(), walk: Box::new(walk), ahead: VecDeque::new(), census }
    }

    fn admits(&self, path: &Path, excluded: &AtomicUsize) -> bool {
        let is_excluded = self.exclusions.iter().any(|exclusions| exclusions.covers(path));
        if is_excluded {
            excluded.fetch_add(1, Ordering::Relaxed);
        }
        !is_excluded
    }

    /// None for a file that no rule reads.
    pub fn kind_of(&self, path: &Path) -> Option<Language> {
        Language::of(path).or_else(|| {
            let extension = path.extension()?;
            self.extensions.iter().any(|added| extension == &**added).then_some(Language::Other)
        })
    }
}

impl Listing {
    /// Finds all remaining files now. Those that appear later are then no part of the run.
    pub fn complete(&mut self) -> &mut [Input] {
        while let Some(input) = self.find_next() {
            self.ahead.push_back(input);
        }
        self.ahead.make_contiguous()
    }

    fn find_next(&mut self) -> Option<Input> {
        let Self { filter, walk, census, .. } = self;
        walk.find_map(|walked| {
            let Found { path, named } = walked.map_err(|error| census.errors.push(error)).ok()?;
            if !filter.admits(&path, &census.excluded) || filter.outputs.contains(&path) {
                return None;
            }
            let Some(kind) = filter.kind_of(&path) else {
                let extension = path.extension().unwrap_or_default().to_string_lossy();
                *census.unknown.entry(extension.into_owned()).or_default() += 1;
                let other = Input { path, kind: Language::Other, named: false, held: None };
                return filter.lists_other_kinds.then_some(other);
            };
            let is_source = kind.is_source();
            census.inputs += 1;
            census.unnamed_sources += usize::from(is_source && !named);
            Some(Input { path, kind, named, held: None })
        })
    }
}

impl Iterator for Listing {
    type Item = Input;

    fn next(&mut self) -> Option<Input> {
        self.ahead.pop_front().or_else(|| self.find_next())
    }
}
