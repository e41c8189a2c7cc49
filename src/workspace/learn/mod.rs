//! Finds the old and new texts of a change, and learns its rule.

mod commits;
mod patch;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow};
use bstr::ByteSlice;
use tempfile::TempDir;

use super::Workspace;
use crate::engine::{Engine, Source};
use crate::files::{Blobs, readable, with_text};
use crate::learn::{File, Learned, Lesson, Progress, Texts};
use crate::syntax::Language;

/// Git looks for a NUL byte this far into a file, to tell whether it is binary.
const BINARY_PROBE: usize = 8000;

/// Where a text is found.
enum Stored {
    Blob(String),
    Disk(PathBuf),
}

/// A file that exists before and after the change.
struct Entry {
    old: Stored,
    /// None if the change left it alone.
    new: Option<Stored>,
}

/// Why the user gets a note about a changed file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    /// The rule is learned from its edits, but does not rename files.
    Renamed,
    /// This and the next two are not learned from.
    AddedOrDeleted,
    Binary,
    NoTest,
}

/// All files of a change by their full paths, before the tests are picked out.
#[derive(Default)]
struct Touched {
    entries: BTreeMap<PathBuf, Entry>,
    remarks: BTreeSet<(Remark, PathBuf)>,
    blobs: Option<Blobs>,
    /// Holds the texts that a patch makes.
    _folder: Option<TempDir>,
}

/// A change to the tests of a workspace.
pub struct Evidence<'w> {
    workspace: &'w Workspace,
    touched: Touched,
    files: Vec<File>,
    /// No test changed, so the change is one to the project's own C++ or TableGen.
    is_to_source: bool,
    binaries: Mutex<BTreeSet<PathBuf>>,
}

impl<'w> Evidence<'w> {
    /// `from` is a patch file, `-` for standard input, a commit or a range `A..B`. Without it, the
    /// change is the uncommitted one.
    pub fn open(workspace: &'w Workspace, from: Option<&Path>) -> Result<Self> {
        let tree = &workspace.tree;
        let mut touched = match from {
            None => commits::uncommitted(super::repository(tree)?)?,
            Some(path) if path == Path::new("-") || (path.exists() && !path.is_dir()) => {
                patch::read(tree, path).with_context(|| readable(path))?
            }
            Some(name) => {
                let git = super::repository(tree)
                    .with_context(|| format!("{} is no file", readable(name)))?;
                commits::between(git, &name.to_string_lossy())?
            }
        };
        let is_asked_for =
            |path: &Path| workspace.paths.iter().any(|asked| path.starts_with(asked));
        touched.entries.retain(|path, _| is_asked_for(path));
        touched.remarks.retain(|(_, path)| is_asked_for(path));
        let mut change = Self {
            workspace,
            touched,
            files: Vec::new(),
            is_to_source: false,
            binaries: Mutex::default(),
        };
        change.choose_files()?;
        Ok(change)
    }

    /// Picks the tests. A commit mostly changes the compiler too, and those edits say nothing about
    /// the rule for its tests.
    fn choose_files(&mut self) -> Result<()> {
        let inputs =
            self.workspace.filter.list_among(self.touched.entries.keys(), &self.workspace.paths);
        let known: HashMap<_, _> = inputs.map(|input| (input.path, input.kind)).collect();
        let kind_of = |path: &Path| known.get(path).copied();
        let (mut tests, mut sources, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
        for (path, entry) in self.touched.entries.iter().filter(|(_, entry)| entry.new.is_some()) {
            let kind = kind_of(path);
            let text = if kind.is_some_and(is_always_test) {
                Vec::new()
            } else {
                self.text(&entry.old, path)?
            };
            match kind {
                _ if is_binary(&text) => remarks.push((Remark::Binary, path.clone())),
                Some(kind) if is_test(kind, &text) => tests.push(path),
                Some(kind) if kind.is_source() => sources.push(path),
                _ => remarks.push((Remark::NoTest, path.clone())),
            }
        }
        self.is_to_source = tests.is_empty();
        if !self.is_to_source {
            remarks.extend(sources.drain(..).map(|path| (Remark::NoTest, path.clone())));
        }
        let edited: HashSet<_> = tests.into_iter().chain(sources).collect();
        let kinds: HashSet<_> = edited.iter().filter_map(|path| kind_of(path)).collect();
        let file = |(path, entry): (&PathBuf, &Entry)| {
            let (kind, is_edited) = (kind_of(path)?, entry.new.is_some());
            let is_alike = kinds.contains(&kind) || !(kind.is_source() || self.is_to_source);
            let name = path.strip_prefix(&self.workspace.tree.root).unwrap_or(path);
            (if is_edited { edited.contains(path) } else { is_alike }).then(|| File {
                path: name.to_owned(),
                kind,
                is_edited,
            })
        };
        self.files = self.touched.entries.iter().filter_map(file).collect();
        self.touched.remarks.extend(remarks);
        Ok(())
    }

    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// What a message calls a file of the change.
    pub fn shown(&self, path: &Path) -> String {
        readable(self.workspace.tree.shown(&self.workspace.tree.root.join(path)))
    }

    /// Sorted. Call it after `learn`, since some files turn out to be binary only when they are
    /// read.
    pub fn remarks(&self) -> Vec<(Remark, String)> {
        let binaries = self.binaries.lock().expect("nothing panics while it is held");
        let binaries = binaries.iter().map(|path| (Remark::Binary, path.clone())).collect();
        self.touched
            .remarks
            .union(&binaries)
            .map(|(remark, path)| (*remark, self.shown(path)))
            .collect()
    }

    pub fn learn(&self, progress: &(dyn Fn(Progress) + Sync)) -> Result<Learned> {
        // By the index of the file, so that the same one is reported whichever thread fails first.
        let errors = Mutex::new(BTreeMap::new());
        let errors = || errors.lock().expect("nothing panics while it is held");
        let read = |index| {
            self.texts(index).unwrap_or_else(|error| {
                errors().insert(index, error);
                None
            })
        };
        let lesson = Lesson {
            files: &self.files,
            read: &read,
            project: &self.workspace.config.project,
            progress,
        };
        let learned = self.workspace.workers.pool()?.install(|| lesson.learn());
        errors().pop_first().map_or(Ok(learned), |(_, error)| Err(error))
    }

    /// For each file that the rule does not get right, calls `visit` with its name in a patch, the
    /// rule's result and the change's result.
    pub fn residue(
        &self,
        learned: &Learned,
        mut visit: impl FnMut(&[u8], &[u8], &[u8]),
    ) -> Result<()> {
        let rules =
            learned.rule.iter().map(|rule| rule.compile("learned")).collect::<Result<_, _>>()?;
        let engine = Engine::new(rules).in_project(self.workspace.config.project.clone());
        for leftover in &learned.account.leftovers {
            let (File { path, kind, .. }, Some(texts)) =
                (&self.files[leftover.file], self.texts(leftover.file)?)
            else {
                continue;
            };
            let source =
                Source { kind: *kind, named: true, ..Source::standalone(path, &texts.old) };
            let ours = engine.rewrite(source).ok().and_then(|outcome| outcome.text);
            let name = self.workspace.tree.name(path);
            visit(
                &name,
                ours.as_ref().unwrap_or(&texts.old),
                texts.new.as_ref().unwrap_or(&texts.old),
            );
        }
        Ok(())
    }

    /// None for a file that turns out to be no test.
    fn texts(&self, index: usize) -> Result<Option<Texts>> {
        let file = &self.files[index];
        let path = self.workspace.tree.root.join(&file.path);
        let entry = &self.touched.entries[&path];
        let old = self.text(&entry.old, &path)?;
        let mut new = entry.new.as_ref().map(|new| self.text(new, &path)).transpose()?;
        if let (Stored::Blob(_), Some(Stored::Disk(_)), Some(text)) =
            (&entry.old, &entry.new, &mut new)
            && !old.contains_str("\r\n")
        {
            // Git may have checked the file out with CRLF.
            *text = text.replace("\r\n", "\n");
        }
        if is_binary(&old) || new.as_deref().is_some_and(is_binary) {
            self.binaries
                .lock()
                .expect("nothing panics while it is held")
                .extend(file.is_edited.then_some(path));
            return Ok(None);
        }
        Ok((self.is_to_source || is_test(file.kind, &old)).then_some(Texts { old, new }))
    }

    fn text(&self, stored: &Stored, path: &Path) -> Result<Vec<u8>> {
        let text = match (stored, &self.touched.blobs) {
            (Stored::Disk(file), _) => with_text(file, <[u8]>::to_vec).map_err(anyhow::Error::from),
            (Stored::Blob(id), blobs) => {
                let found = blobs.as_ref().map_or(Ok(None), |blobs| blobs.read(id.as_bytes()));
                found.and_then(|found| {
                    found.ok_or_else(|| anyhow!("git does not have the object {id}"))
                })
            }
        };
        text.with_context(|| format!("{}: cannot read it", self.shown(path)))
    }
}

fn is_always_test(kind: Language) -> bool {
    !kind.is_source() && kind != Language::Other
}

fn is_test(kind: Language, text: &[u8]) -> bool {
    is_always_test(kind) || text.contains_str("RUN:")
}

/// A file with a RUN line is a test even if it holds a NUL byte, as some of LLVM's do.
fn is_binary(text: &[u8]) -> bool {
    text[..text.len().min(BINARY_PROBE)].contains(&0) && !text.contains_str("RUN:")
}
