//! State that the sites of one long statement share for `followed_by`. Without it, each site would
//! read the rest of the statement again, which takes quadratic time.

use foldhash::HashMap;

use super::answers::Known;
use crate::edit::Span;
use crate::rule::pattern::Memo;
use crate::syntax::{Passage, lex_pattern, wildcard};

/// A memo holds only for one value of each `${=name}`, and is as large as the statement.
const MOST_MEMOS: usize = 8;
/// The step budget of all searches in a passage: a second or two, plus an allowance for each token.
const BASE_STEPS: usize = 1 << 28;
const STEPS_PER_TOKEN: usize = 1 << 10;

#[derive(Default)]
pub(super) struct Onward {
    passage: Span,
    pub memos: Memos,
    /// For each spelling, the index of its last token.
    last: Option<HashMap<Vec<u8>, usize>>,
    pub spare_steps: usize,
}

#[derive(Default)]
pub(super) struct Memos(Vec<(Known, Memo)>);

impl Onward {
    /// Resets the state if `passage` is a different one.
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
    /// The memo for these hole values. None if `MOST_MEMOS` other values have one already.
    pub fn of(&mut self, known: Known) -> Option<&mut Memo> {
        let index = self.0.iter().position(|(other, _)| *other == known).unwrap_or(self.0.len());
        if index == self.0.len() && index < MOST_MEMOS {
            self.0.push((known, Memo::shared()));
        }
        self.0.get_mut(index).map(|(_, memo)| memo)
    }
}
