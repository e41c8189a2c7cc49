//! What a star beside a type means in the output that a CHECK line reads.

use std::ops::Range;

use crate::syntax::filecheck::Check;
use crate::syntax::lit::Command;
use crate::syntax::{Passage, Test};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Output {
    Module,
    /// Quotes IR among other things.
    Analysis,
    /// `aa-eval` prints `T*` for the type of an access, even with opaque pointers.
    AliasEvaluation,
}

impl Output {
    pub fn of<'t>(test: &'t Test<'t>, check: &Check<'t>) -> Self {
        let mut words = test.printers(check).flat_map(|printer| printer.arguments());
        if words.any(|word| word.text.contains("aa-eval")) {
            Self::AliasEvaluation
        } else if test.printers(check).all(prints_only_module) {
            Self::Module
        } else {
            Self::Analysis
        }
    }

    /// The tokens of `passage` in which a star can make a pointer type.
    pub fn part_with_types(self, passage: &Passage) -> Range<usize> {
        let starts_instruction = |&index: &usize| {
            passage.is_any(index, &["=", "store", "call", "invoke", "define", "declare"])
        };
        match self {
            Self::AliasEvaluation => {
                passage.all().find(starts_instruction).unwrap_or(passage.len())..passage.len()
            }
            Self::Module | Self::Analysis => passage.all(),
        }
    }
}

fn prints_only_module(printer: &Command) -> bool {
    !printer.merges_errors() && (printer.tool() != "opt" || printer.has_flag(&["S"]))
}
