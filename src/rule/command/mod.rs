//! Takes all `[[run]]` of a rule over the commands of a test.

mod edit;
mod rewrite;

pub use edit::CommandEdit;
pub(super) use rewrite::RunRewrite;

use super::Draft;
use crate::syntax::Needles;

/// With more literals than this, reading the RUN lines is quicker than searching the whole file.
const MAX_NEEDLES: usize = 8;

#[derive(Debug)]
pub(in crate::rule) struct CommandSweep {
    /// Those for a flag come first.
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

    pub fn run(&self, draft: &mut Draft) {
        let (for_flags, for_tools) =
            self.rewrites.split_at(self.rewrites.partition_point(|one| one.has_flag()));
        for command in draft.test.script().commands() {
            let for_tool = |rewrite: &&RunRewrite| rewrite.is_for(command);
            let mut edit = CommandEdit::default();
            for flag in command.flags().filter(|flag| self.flags.may_start(flag.name.as_bytes())) {
                // The first rewrite that takes a flag has it.
                let mut fitting = for_flags.iter().filter(|one| one.fits(flag)).filter(for_tool);
                fitting.any(|rewrite| rewrite.handle(command, Some(flag), &mut edit, draft));
            }
            for rewrite in for_tools.iter().filter(for_tool) {
                rewrite.handle(command, None, &mut edit, draft);
            }
            draft.edit_command(edit);
        }
    }
}
