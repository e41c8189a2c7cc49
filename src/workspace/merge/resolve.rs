//! `llfix resolve`: upgrades and merges again each test of a merge that has stopped before its
//! commit.

use std::collections::BTreeSet;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::sides::Upgraded;
use super::{Clean, Merge};
use crate::files::merge::{Conflict, Markers, Sides, Stop, Versions};
use crate::files::{Git, Input, Tree, replace};
use crate::workspace::{Config, Error, FileOptions, Job, RuleOptions, Workspace, repository};

/// What became of a test.
pub enum Resolution {
    /// The rules have nothing to change in it, or in the sides of its conflict.
    Untouched(Option<Clean>),
    /// git had merged it. Now it is upgraded and staged.
    Upgraded(Clean),
    /// Its conflicts are gone, and it is staged.
    Resolved(Clean),
    /// One side deleted it, and the other only upgraded it. The deletion is staged.
    Deleted,
    /// Conflicts remain, between the upgraded sides.
    Narrowed { sides: Conflict, withheld: BTreeSet<Arc<str>> },
    /// A person has worked on it, so it stays as it is.
    Edited,
}

pub struct Resolver {
    pub tree: Tree,
    stop: Stop,
    /// One for each `llfix.toml` that is nearest to some of the files.
    jobs: Vec<(Job, Vec<Input>)>,
}

impl Resolver {
    /// None if git is not in the middle of a merge, rebase, cherry-pick or revert.
    pub fn open(rules: &RuleOptions, files: &FileOptions) -> Result<Option<Self>> {
        let Workspace { tree, paths, .. } = Workspace::unconfigured(files)?;
        let Some(stop) = repository(&tree)?.stop()? else { return Ok(None) };
        // In a sparse checkout some files are not on disk, and a symbolic link is no test.
        let is_there = |file: &&PathBuf| file.symlink_metadata().is_ok_and(|file| file.is_file());
        let is_wanted = |file: &&PathBuf| paths.iter().any(|path| file.starts_with(path));
        let all = stop.conflicts.keys().chain(&stop.merged).filter(is_wanted).filter(is_there);
        let (mut jobs, mut lacks_rules) = (Vec::new(), false);
        for (config, share) in Config::share_out(all) {
            let folder = config.as_deref().and_then(Path::parent).unwrap_or(&tree.root);
            let options = FileOptions { paths: vec![folder.to_owned()], ..files.clone() };
            match Job::open(rules, &options) {
                Err(Error::NoRules) => lacks_rules = true,
                job => {
                    let job = job?;
                    let inputs = job.workspace.filter.list_among(share.iter(), &paths).collect();
                    jobs.push((job, inputs));
                }
            }
        }
        ensure!(!(lacks_rules && jobs.is_empty()), Error::NoRules);
        Ok(Some(Self { tree, stop, jobs }))
    }

    /// The files that were in conflict when git stopped, tests or not.
    pub fn conflicts(&self) -> impl Iterator<Item = &PathBuf> {
        self.stop.conflicts.keys()
    }

    /// Writes and stages each test, and tells `report` what became of it. An error of one test
    /// leaves that test as git left it.
    pub fn run(&self, mut report: impl FnMut(&Job, &Input, Result<Resolution>)) -> Result<()> {
        let git = Git { root: &self.tree.root };
        git.ensure_index_is_free()?;
        let inputs = self.jobs.iter().flat_map(|(_, inputs)| inputs);
        let conflicts = inputs.filter_map(|input| self.stop.conflicts.get_key_value(&input.path));
        let conflicts: Vec<_> = conflicts.filter(|(_, one)| one.is_between_files()).collect();
        let versions = git.check_out(&conflicts)?;
        let (mut staged, mut restated) = (Vec::new(), Vec::new());
        let worked = self.jobs.iter().try_for_each(|(job, inputs)| {
            let work = |input: &&Input| self.resolve(git, &versions, job, input);
            job.workspace.workers.in_order(inputs, work, |input, resolution| {
                match &resolution {
                    Ok(Resolution::Upgraded(_) | Resolution::Resolved(_) | Resolution::Deleted) => {
                        staged.push(input.path.clone());
                    }
                    Ok(Resolution::Narrowed { sides, .. }) => {
                        restated.push((input.path.clone(), sides.clone()));
                    }
                    _ => {}
                }
                report(job, input, resolution);
                ControlFlow::Continue(())
            })
        });
        git.stage(&staged)?;
        git.restate(&restated)?;
        staged.extend(restated.into_iter().map(|(file, _)| file));
        if self.stop.has_record && !staged.is_empty() {
            git.record(&staged)?;
        }
        worked
    }

    fn resolve(
        &self,
        git: Git,
        versions: &Versions,
        job: &Job,
        input: &Input,
    ) -> Result<Resolution> {
        let current = input.with_text(<[u8]>::to_vec).context("cannot read it")?;
        let is_edited = self.stop.edited.contains(&input.path);
        let Some(conflict) = self.stop.conflicts.get(&input.path) else {
            return match job.upgrade_merged(input, current.clone()) {
                Ok(clean) if clean.text == current => Ok(Resolution::Untouched(Some(clean))),
                _ if is_edited => Ok(Resolution::Edited),
                clean => {
                    let clean = clean?;
                    replace(&input.path, &current, &clean.text)?;
                    Ok(Resolution::Upgraded(clean))
                }
            };
        };
        if is_edited {
            return Ok(Resolution::Edited);
        } else if !conflict.is_between_files() {
            return Ok(Resolution::Untouched(None));
        }
        let texts = versions.of(&input.path, conflict)?;
        let test = Conflicted { git, stop: &self.stop, job, input, conflict, texts, current };
        match (&conflict.ours, &conflict.theirs) {
            (Some(_), Some(_)) => test.merge(),
            _ => test.follow_deletion(),
        }
    }
}

/// A test that git could not merge.
struct Conflicted<'c> {
    git: Git<'c>,
    stop: &'c Stop,
    job: &'c Job,
    input: &'c Input,
    conflict: &'c Conflict,
    /// Empty for a side that does not have it.
    texts: Sides<Vec<u8>>,
    /// What is on disk.
    current: Vec<u8>,
}

impl Conflicted<'_> {
    fn merge(&self) -> Result<Resolution> {
        let Some(markers) = Markers::of(&self.current) else { return Ok(self.unexpected()) };
        // Without git's record, merging again shows whether a person has edited the file.
        if !self.stop.has_record {
            let again = self.git.merge_texts(&self.texts, &markers)?;
            if markers.choices(&again.text) != markers.choices(&self.current) {
                return Ok(Resolution::Edited);
            }
        }
        match self.job.merge(self.git, self.input, &self.texts, &markers)? {
            Merge::Conflicts { text, upgraded } => self.narrow(&text, upgraded),
            Merge::Clean(clean) => {
                replace(&self.input.path, &self.current, &clean.text)?;
                Ok(Resolution::Resolved(clean))
            }
        }
    }

    /// For a test that one side deleted. The deletion wins if the other side only upgraded the
    /// test.
    fn follow_deletion(&self) -> Result<Resolution> {
        let (path, is_ours) = (&self.input.path, self.conflict.ours.is_some());
        let kept =
            |texts: &Sides<Vec<u8>>| if is_ours { &texts.ours } else { &texts.theirs }.clone();
        if self.current != kept(&self.texts) {
            return Ok(self.unexpected());
        }
        let upgraded = self.job.upgrade_alike(self.input, &self.texts)?;
        let is_in_place = |base| self.git.was_at(self.stop, path, base);
        let new = kept(&upgraded.texts);
        if new == upgraded.texts.base && self.conflict.base.as_ref().is_some_and(is_in_place) {
            fs::remove_file(path).context("cannot delete it")?;
            return Ok(Resolution::Deleted);
        }
        self.narrow(&new, upgraded)
    }

    /// For a file that is not what a merge of its texts leaves. If git's record shows that nobody
    /// edited it, it is binary, or the conflict is about its name or mode.
    fn unexpected(&self) -> Resolution {
        if self.stop.has_record { Resolution::Untouched(None) } else { Resolution::Edited }
    }

    /// Replaces git's conflict by the one between the upgraded sides, which `text` shows.
    fn narrow(&self, text: &[u8], Upgraded { texts, withheld }: Upgraded) -> Result<Resolution> {
        if texts == self.texts && withheld.is_empty() {
            return Ok(Resolution::Untouched(None));
        }
        let sides = self.git.with_texts(&self.input.path, self.conflict, &texts)?;
        if texts != self.texts {
            replace(&self.input.path, &self.current, text)?;
        }
        Ok(Resolution::Narrowed { sides, withheld })
    }
}
