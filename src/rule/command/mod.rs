//! Runs all `[[run]]` sections of a rule over the commands of a test.

mod edit;
mod flag_edit;
mod pipeline;
mod prefixes;
mod rewrite;

use foldhash::HashSet;

pub use edit::CommandEdit;
pub(super) use prefixes::{PrefixRewrite, follow_run_lines, rename_prefixes};
pub(super) use rewrite::RunRewrite;

use super::Draft;
use super::explain::Miss;
use super::model::Section;
use crate::edit::Span;
use crate::syntax::lit::Flag;
use crate::syntax::{Needles, Test};

/// With more literals than this, reading the RUN lines is quicker than searching the whole file.
const MAX_NEEDLES: usize = 8;

#[derive(Debug)]
pub(in crate::rule) struct CommandSweep {
    /// The rewrites that name a flag come first.
    rewrites: Vec<RunRewrite>,
    pub needles: Needles,
    /// The starts of all flags that the rewrites are for.
    flags: Needles,
}

impl CommandSweep {
    /// None if there are no rewrites.
    pub fn new(mut rewrites: Vec<RunRewrite>) -> Option<Self> {
        rewrites.sort_by_key(|rewrite| !rewrite.has_flag());
        let all = Needles::union(rewrites.iter().map(|rewrite| &rewrite.needles));
        let are_few = (1..=MAX_NEEDLES).contains(&all.literals().len());
        let needles = if are_few { all } else { Needles::default() };
        let for_flags = rewrites.iter().filter(|rewrite| rewrite.has_flag());
        let flags = Needles::union(for_flags.map(|rewrite| &rewrite.needles));
        (!rewrites.is_empty()).then_some(Self { rewrites, needles, flags })
    }

    /// Without the rewrites that need a release after `release`.
    pub fn up_to(mut self, release: u32) -> Option<Self> {
        self.rewrites.retain(|rewrite| rewrite.since <= Some(release));
        Self::new(self.rewrites)
    }

    pub fn misses(&self, test: &Test, line: Span) -> Vec<(Section, Miss)> {
        let script = test.script();
        let is_here = |span: Span| line.contains(span.start);
        let commands =
            || script.commands().filter(|one| one.words.iter().any(|word| is_here(word.span)));
        let miss = |rewrite: &RunRewrite| {
            let fits = |flag: Flag| is_here(flag.word.span) && rewrite.fits(flag);
            match commands().find(|command| command.flags().any(fits)) {
                Some(command) if !rewrite.is_for(command) => Miss::Differs(format!(
                    "has its flag here, but is not for the tool `{}`",
                    command.program()
                )),
                _ => Miss::Lacks(rewrite.source.clone()),
            }
        };
        self.rewrites.iter().map(|rewrite| (rewrite.section, miss(rewrite))).collect()
    }

    pub fn run(&self, draft: &mut Draft) {
        let (for_flags, for_tools) =
            self.rewrites.split_at(self.rewrites.partition_point(|one| one.has_flag()));
        for command in draft.test.script().commands() {
            let for_tool = |rewrite: &&RunRewrite| rewrite.is_for(command);
            let mut edit = CommandEdit::default();
            let flags =
                || command.flags().filter(|flag| self.flags.may_start(flag.name.as_bytes()));
            let mut merged = HashSet::default();
            for (index, flag) in flags().enumerate() {
                if merged.contains(&flag.word.span) {
                    continue;
                }
                // The first rewrite that takes a flag wins.
                for rewrite in for_flags.iter().filter(|one| one.fits(flag)).filter(for_tool) {
                    let later = || flags().skip(index + 1).filter(|other| rewrite.fits(*other));
                    let repeats: Vec<Flag> =
                        if rewrite.actions.merge { later().collect() } else { Vec::new() };
                    let has_work = !rewrite.actions.merge || !repeats.is_empty();
                    if has_work && rewrite.handle(command, Some(flag), &repeats, &mut edit, draft) {
                        merged.extend(repeats.iter().map(|other| other.word.span));
                        break;
                    }
                }
            }
            for rewrite in for_tools.iter().filter(for_tool) {
                rewrite.handle(command, None, &[], &mut edit, draft);
            }
            draft.edit_command(edit);
        }
    }
}
