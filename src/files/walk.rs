//! Turns the paths of a command line into the sorted list of files to read.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::{Exclusions, Input};
use crate::syntax::FileKind;

/// Which files count.
#[derive(Debug, Default)]
pub struct Filter {
    pub exclusions: Vec<Exclusions>,
    /// Extensions to read beside the known ones, without their dot.
    pub extensions: Vec<String>,
    /// Also walk what is hidden, or named in an ignore file.
    pub no_ignore: bool,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// In git's order, each file once.
    pub inputs: Vec<Input>,
    /// How many files were passed over, by their extension.
    pub unknown: BTreeMap<String, usize>,
    /// How many files and folders an exclusion covered.
    pub excluded: usize,
    /// Folders that could not be read. Each message names its folder.
    pub errors: Vec<String>,
}

impl Filter {
    /// The files at and below `paths`, which are resolved. The walk follows no symlink.
    pub fn list(&self, paths: &[PathBuf], threads: usize) -> Listing {
        let (folders, files): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
        let mut listing = Listing::default();
        for file in files {
            listing.offer(self, file.clone(), true);
        }
        if !folders.is_empty() {
            let (done, parts) = mpsc::channel();
            let mut walk = WalkBuilder::from_iter(folders);
            walk.standard_filters(!self.no_ignore).threads(threads).build_parallel().run(|| {
                let mut part = Part { listing: Listing::default(), done: done.clone() };
                Box::new(move |entry| part.visit(self, entry))
            });
            parts.try_iter().for_each(|part| listing.absorb(part));
        }
        listing.errors.sort();
        listing.sort();
        listing.inputs.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        listing
    }

    /// Those of `files`, which are resolved and distinct, that lie at or below `paths`.
    pub fn list_among<'f>(
        &self,
        files: impl Iterator<Item = &'f PathBuf>,
        paths: &[PathBuf],
    ) -> Listing {
        let (paths, mut listing) =
            (HashSet::<&Path>::from_iter(paths.iter().map(PathBuf::as_path)), Listing::default());
        for file in files.filter(|file| file.ancestors().any(|path| paths.contains(path))) {
            listing.offer(self, file.clone(), paths.contains(file.as_path()));
        }
        listing.sort();
        listing
    }

    fn excludes(&self, path: &Path) -> bool {
        self.exclusions.iter().any(|exclusions| exclusions.covers(path))
    }

    fn kind_of(&self, path: &Path) -> Option<FileKind> {
        FileKind::of(path).or_else(|| {
            let extension = path.extension()?;
            self.extensions.iter().any(|added| extension == &**added).then_some(FileKind::Other)
        })
    }
}

impl Listing {
    /// Adds the file at `path`, or counts it as passed over.
    pub fn offer(&mut self, filter: &Filter, path: PathBuf, named: bool) {
        if filter.excludes(&path) {
            self.excluded += 1;
        } else if let Some(kind) = filter.kind_of(&path) {
            self.inputs.push(Input { path, kind, named, held: None });
        } else {
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            *self.unknown.entry(extension.into_owned()).or_default() += 1;
        }
    }

    /// Of two ways to one file, the one that names it comes first. Sorted runs are only merged.
    fn sort(&mut self) {
        self.inputs
            .sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()).then(b.named.cmp(&a.named)));
    }

    fn absorb(&mut self, other: Listing) {
        self.inputs.extend(other.inputs);
        self.errors.extend(other.errors);
        self.excluded += other.excluded;
        for (extension, count) in other.unknown {
            *self.unknown.entry(extension).or_default() += count;
        }
    }
}

/// What one thread of the walk has found. It is sorted and handed in when the thread ends.
struct Part {
    listing: Listing,
    done: Sender<Listing>,
}

impl Part {
    fn visit(&mut self, filter: &Filter, entry: Result<DirEntry, ignore::Error>) -> WalkState {
        match entry.map(|entry| (entry.file_type(), entry.into_path())) {
            Ok((Some(kind), path)) if kind.is_file() => self.listing.offer(filter, path, false),
            Ok((_, path)) if path.ends_with(".git") => return WalkState::Skip,
            Ok((_, path)) if filter.excludes(&path) => {
                self.listing.excluded += 1;
                return WalkState::Skip;
            }
            Err(error) if error.is_io() => self.listing.errors.push(error.to_string()),
            // As in git, a faulty line of an ignore file matches nothing.
            Ok(_) | Err(_) => {}
        }
        WalkState::Continue
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        self.listing.sort();
        let _ = self.done.send(mem::take(&mut self.listing));
    }
}
