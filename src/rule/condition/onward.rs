//! What the sites of one long statement share when each asks `followed_by`. Without it, each would
//! read the rest of the statement again, which takes time in the square of its length.

use foldhash::HashMap;

use super::answers::Known;
use crate::edit::Span;
use crate::rule::pattern::Memo;
use crate::syntax::{Passage, lex_pattern, wildcard};

/// A memo holds only for one value of each `${=name}`, and is as large as the statement.
const MOST_MEMOS: usize = 8;
/// The searches may take so many steps together, which is a second or two, and more for each token.
const BASE_STEPS: usize = 1 << 28;
const STEPS_PER_TOKEN: usize = 1 << 10;

#[derive(Default)]
pub(super) struct Onward {
    passage: Span,
    pub memos: Memos,
    /// The index at which each token stands for the last time.
    last: Option<HashMap<Vec<u8>, usize>>,
    pub spare_steps: usize,
}

#[derive(Default)]
pub(super) struct Memos(Vec<(Known, Memo)>);

impl Onward {
    /// Forgets what it knows of another passage.
    pub fn turn_to(&mut self, passage: &Passage) {
        let span = passage.span_of(passage.all());
        if self.passage != span {
            let spare_steps = BASE_STEPS + STEPS_PER_TOKEN * passage.len();
            *self = Self { passage: span, spare_steps, ..Self::default() };
        }
    }

    /// Is it sure that the tokens from `at` on do not spell `text`?
    pub fn lacks(&mut self, text: &[u8], passage: &Passage, at: usize) -> bool {
        let last = self.last.get_or_insert_with(|| {
            let spelling = |index| wildcard::as_uses(passage.bytes(index)).into_owned();
            passage.all().map(|index| (spelling(index), index)).collect()
        });
        let mut tokens = lex_pattern(text, Span::new(0, text.len()), passage.dialect);
        !wildcard::is_in(text)
            && tokens.any(|(_, span)| last.get(&text[span]).is_none_or(|last| *last < at))
    }
}

impl Memos {
    /// None if too many other values have one.
    pub fn of(&mut self, known: Known) -> Option<&mut Memo> {
        let index = self.0.iter().position(|(other, _)| *other == known).unwrap_or(self.0.len());
        if index == self.0.len() && index < MOST_MEMOS {
            self.0.push((known, Memo::shared()));
        }
        self.0.get_mut(index).map(|(_, memo)| memo)
    }
}
