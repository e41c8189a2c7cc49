//! Answers that hold for many sites. Working them out at each would take time in the square.

use std::collections::HashMap;

use super::site::Functions;
use super::{Answer, Condition};
use crate::rule::Draft;

#[derive(Default)]
pub(in crate::rule) struct Answers(HashMap<(*const Condition, Subject), Answer>);

/// What an answer is about.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Subject {
    File,
    /// By its offset.
    Statement(usize),
    /// By its address.
    Command(usize),
    /// The commands whose output a prefix reads, by the address of the prefix.
    Printers(usize),
    Functions(Functions),
}

impl Condition {
    pub(super) fn once_for(
        &self,
        subject: Subject,
        draft: &mut Draft,
        work_out: impl FnOnce() -> Answer,
    ) -> Answer {
        *draft.answers.0.entry((self, subject)).or_insert_with(work_out)
    }
}
