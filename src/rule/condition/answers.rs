//! Caches the answers that hold for many sites. Working them out at each site would take quadratic
//! time.

use foldhash::HashMap;

use super::functions::Functions;
use super::onward::Onward;
use super::sought::{Occurrences, Sought};
use super::{Answer, Condition};
use crate::edit::Span;
use crate::syntax::Passage;

/// A condition or its pattern, by its address.
type Asker = usize;
/// The text of each hole that a pattern refers to with `${=name}`.
pub(super) type Known = Vec<Option<Vec<u8>>>;
/// The slots that a pattern has filled.
type Bound = Vec<(usize, Option<Span>)>;

/// The offset at which an operand of inline assembly ends, and that operand's constraint.
type Constraint = (usize, Vec<u8>);

#[derive(Default)]
pub(in crate::rule) struct Answers {
    plain: HashMap<(Asker, Subject), Answer>,
    pub(super) of_patterns: HashMap<(Asker, Subject, Known), (Answer, Bound)>,
    /// Each entry holds only for the passage that was last asked about.
    onward: HashMap<Asker, Onward>,
    occurrences: HashMap<Asker, Occurrences>,
    /// Where each word of the script starts, with the index of its command, in the order of the
    /// file.
    pub(super) words: Option<Vec<(usize, usize)>>,
    /// The constraints of the inline assembly that was last asked about, by its offset.
    pub(super) constraints: Option<(usize, Vec<Constraint>)>,
}

/// What an answer is about.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Subject {
    File,
    /// A statement or a bracket, by its offset.
    At(usize),
    /// A command, by its address.
    Command(usize),
    /// The commands whose output a prefix reads, by the address of the prefix.
    Printers(usize),
    Functions(Functions),
}

impl Answers {
    pub(super) fn once_for(
        &mut self,
        asker: &Condition,
        subject: Subject,
        work_out: impl FnOnce(&mut Self) -> Answer,
    ) -> Answer {
        let key = (std::ptr::from_ref(asker).addr(), subject);
        self.plain.get(&key).copied().unwrap_or_else(|| {
            let answer = work_out(self);
            self.plain.insert(key, answer);
            answer
        })
    }

    pub(super) fn onward(&mut self, asker: &Sought, passage: &Passage) -> &mut Onward {
        let onward = self.onward.entry(std::ptr::from_ref(asker).addr()).or_default();
        onward.turn_to(passage);
        onward
    }

    pub(super) fn occurrences(
        &mut self,
        asker: &Sought,
        find: impl FnOnce() -> Occurrences,
    ) -> &Occurrences {
        self.occurrences.entry(std::ptr::from_ref(asker).addr()).or_insert_with(find)
    }
}
