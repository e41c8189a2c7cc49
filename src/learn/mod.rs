//! Finds the rule behind a change, from old and new texts. It touches no file.
//!
//! 1. `evidence` works out which old line became which new one.
//! 2. `guess` describes each edit by several rewrites, from the most literal to the most general.
//! 3. `search` runs those with the real engine, and chooses the few that explain the most.
//! 4. `finish` joins similar rewrites, and adds comments and examples.
//!
//! A large change is learned from a sample of its files. `account` then runs the rule on all of
//! them, and counts what it gets right.

mod account;
mod evidence;
mod finish;
mod guess;
#[cfg(test)]
mod promises;
mod rule_file;
mod sample;
mod search;

use std::cmp::Reverse;
use std::path::PathBuf;

pub use account::{Account, Leftover, Support};

use crate::rule::model::RuleFile;
use crate::syntax::{Language, Project};
use evidence::Case;
use guess::Guess;
use search::Bench;

/// A test that the change edited, or one that it left alone and that the rule must not change.
#[derive(Clone, Debug)]
pub struct File {
    /// From the root of the tree.
    pub path: PathBuf,
    pub kind: Language,
    pub is_edited: bool,
}

pub struct Texts {
    pub old: Vec<u8>,
    /// None if the file was left alone.
    pub new: Option<Vec<u8>>,
}

pub enum Progress {
    /// A task starts, with this many steps.
    Begin(&'static str, usize),
    Advance,
}

/// A change to learn from.
pub struct Lesson<'l> {
    pub files: &'l [File],
    /// Gives the texts of a file by its index, or None to leave the file out. It is called on any
    /// thread, and maybe more than once for a file.
    pub read: &'l (dyn Fn(usize) -> Option<Texts> + Sync),
    pub project: &'l Project,
    pub progress: &'l (dyn Fn(Progress) + Sync),
}

pub struct Learned {
    /// None if no edit is made often enough to be worth a rewrite.
    pub rule: Option<RuleFile>,
    pub account: Account,
}

impl Lesson<'_> {
    /// The same lesson gives the same rule.
    pub fn learn(&self) -> Learned {
        let mut cases = sample::first(self);
        let mut best = self.learn_from(&cases);
        // Files outside the sample that the rule gets wrong join the sample for a second round.
        let surprises = sample::surprises(self, &cases, &best.account);
        if !surprises.is_empty() {
            cases.extend(surprises);
            let second = self.learn_from(&cases);
            if second.account.merit() > best.account.merit() {
                best = second;
            }
        }
        best
    }

    fn learn_from(&self, cases: &[Case]) -> Learned {
        let bench = Bench { cases, project: self.project };
        (self.progress)(Progress::Begin("learning", search::USUAL_STEPS));
        let mut trial = search::choose(bench, &|| (self.progress)(Progress::Advance));
        finish::simplify(&mut trial);
        let guesses: &[Guess] = &trial.guesses;
        let account = Account::of(self, bench, guesses);
        let supported = || guesses.iter().zip(&account.supports);
        let main = supported().min_by_key(|(_, support)| Reverse(support.lines));
        let rule = main.map(|(main, _)| {
            let comments: Vec<_> =
                supported().map(|(guess, support)| finish::comment(guess, *support)).collect();
            let summary = finish::summary(main, guesses.len() - 1);
            let file = RuleFile { summary, ..rule_file::rule_file(guesses, &comments) };
            RuleFile { examples: finish::examples(&trial, &file), ..file }
        });
        Learned { rule, account }
    }

    fn case(&self, index: usize) -> Option<Case> {
        let (file, Texts { old, new }) = (&self.files[index], (self.read)(index)?);
        Some(Case::new(file.path.clone(), file.kind, old, new))
    }
}
