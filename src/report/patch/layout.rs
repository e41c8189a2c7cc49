//! Turns the outcome for one file into the patches that the options ask for.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::hunks::Versions;
use super::unified::{LineCounts, Patch};
use crate::engine::{Outcome, Replayed};
use crate::files::{Input, Repositories, Tree, platform};
use crate::report::Palette;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    #[default]
    Nothing,
    Diffstat,
    Patch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    Rule,
    /// By this many folders below the root, or by each file's own folder.
    Folder(Option<NonZeroUsize>),
}

impl FromStr for Split {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (text, text.strip_prefix("folder=").map(str::parse)) {
            ("rule", _) => Ok(Self::Rule),
            ("folder", _) => Ok(Self::Folder(None)),
            (_, Some(Ok(depth))) => Ok(Self::Folder(Some(depth))),
            _ => Err("expected `rule`, `folder`, or `folder=DEPTH` with a depth of 1 or more"),
        }
    }
}

/// A part of the output with a diffstat of its own. Sections are printed in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Whole,
    Rule(usize),
    Folder(Vec<u8>),
}

/// One file's share of a section.
#[derive(Debug)]
pub struct FilePatch {
    /// In a series, the submodule that holds the file. It gets patches of its own.
    pub(super) submodule: PathBuf,
    pub(super) name: Vec<u8>,
    pub(super) section: Section,
    pub(super) text: Vec<u8>,
    pub(super) lines: LineCounts,
    /// The indices of the rules that made it.
    pub(super) rules: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Layout {
    pub detail: Detail,
    pub split: Option<Split>,
    pub palette: Palette,
    pub repositories: Arc<Repositories>,
}

impl Layout {
    pub fn patches(
        &self,
        tree: &Tree,
        input: &Input,
        old: &[u8],
        outcome: &Outcome,
    ) -> Result<Vec<FilePatch>> {
        let Some(new) = outcome.text.as_deref().filter(|_| self.detail != Detail::Nothing) else {
            return Ok(Vec::new());
        };
        let storage = self.repositories.storage(&input.path, old)?;
        let below = platform::below(&input.path, &tree.root.join(&storage.submodule));
        let name = platform::git_spelling(below.context("it lies outside the tree")?);
        let patch = |section: Section, versions: Versions| {
            let (text, lines) = if self.detail == Detail::Patch {
                Patch::new(versions, self.palette)
                    .stored_as(&storage)
                    .header(&name, input.is_executable())
                    .hunks()
            } else {
                (Vec::new(), LineCounts::of(versions))
            };
            let rules = match section {
                Section::Rule(rule) => vec![rule],
                _ => outcome.stages.iter().map(|stage| stage.rule).collect(),
            };
            FilePatch {
                submodule: storage.submodule.clone(),
                name: name.to_vec(),
                section,
                text,
                lines,
                rules,
            }
        };
        let whole = Versions { old, new, delta: &outcome.delta };
        Ok(match self.split {
            None => vec![patch(Section::Whole, whole)],
            Some(Split::Folder(depth)) => vec![patch(Section::Folder(folder(&name, depth)), whole)],
            Some(Split::Rule) => {
                let mut patches = Vec::new();
                outcome.replay(
                    old,
                    |Replayed { stage, before: old, after: new, delta, .. }| {
                        if old != new {
                            patches.push(patch(
                                Section::Rule(stage.rule),
                                Versions { old, new, delta },
                            ));
                        }
                    },
                );
                patches
            }
        })
    }
}

fn folder(name: &[u8], depth: Option<NonZeroUsize>) -> Vec<u8> {
    let slashes = name.find_iter("/").take(depth.map_or(usize::MAX, NonZeroUsize::get));
    slashes.last().map_or(b".".to_vec(), |end| name[..end].to_vec())
}
