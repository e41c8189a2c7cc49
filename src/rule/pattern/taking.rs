//! The ops that take tokens.

use super::Matcher;
use super::as_checked;
use super::matcher::UNSET;
use super::program::Op;
use crate::syntax::{HoleKind, Kind, Passage, wildcard};

impl Matcher<'_> {
    fn can_take(&self, at: usize) -> bool {
        let crosses = self.passage.needs_line_end_before(at) && self.registers.last() != Some(&at);
        at < self.range.end && !crosses
    }

    /// The token behind those that `op` takes from `at` on.
    pub(super) fn take(&mut self, op: &Op, at: usize) -> Option<usize> {
        let tokens = self.passage;
        match op {
            Op::SameAs(slot) => self.same_as(*slot, at),
            Op::Known(slot) => self.spelling_of((*self.known.get(*slot)?)?, at),
            _ if !self.can_take(at) => None,
            Op::Literal(bytes) => {
                let is_spelled = tokens.spells(at, bytes)
                    || (tokens.is_check() && tokens.spells(at, as_checked(bytes)));
                is_spelled.then_some(at + 1)
            }
            Op::Key(keys, length) => {
                let key = at..at + length;
                (key.clone().all(|at| self.can_take(at)) && keys.have(tokens, key))
                    .then_some(at + length)
            }
            Op::Balanced { takes_comma } => self.balanced(at, *takes_comma),
            Op::One(kind) => {
                tokens.after_hole(*kind, at).filter(|_| may_stand_for(tokens, at, *kind))
            }
            Op::Suffix(kind) => tokens.after_suffix(*kind, at),
            _ => None,
        }
    }

    pub(super) fn balanced(&self, at: usize, takes_comma: bool) -> Option<usize> {
        let tokens = self.passage;
        let token = tokens.get(at).filter(|_| self.can_take(at))?;
        let stops = tokens.ends_statement_at(at)
            || token.kind == Kind::Close
            || (!takes_comma && tokens.is(at, ","));
        // A bracket that nothing closes, such as that of a function's body, is a token like any
        // other.
        let end = if tokens.partner(at).is_some() || tokens.is_check() {
            tokens.step(at)
        } else {
            at + 1
        };
        (!stops && end <= self.range.end).then_some(end)
    }

    /// Matches the tokens of an earlier hole again. A use of a FileCheck variable equals its
    /// definition.
    fn same_as(&mut self, slot: usize, at: usize) -> Option<usize> {
        let earlier = self.registers[4 * slot]..self.registers[4 * slot + 1];
        let length = Some(earlier.len()).filter(|_| earlier.end != UNSET)?;
        self.budget = self.budget.saturating_sub(length);
        let spelling = |index| wildcard::as_uses(self.passage.bytes(index));
        let is_same = earlier
            .zip(at..)
            .all(|(earlier, here)| self.can_take(here) && spelling(earlier) == spelling(here));
        is_same.then_some(at + length)
    }

    /// The token behind those from `at` on that spell `text`, with any spacing.
    fn spelling_of(&self, text: &[u8], mut at: usize) -> Option<usize> {
        let text = wildcard::as_uses(text);
        let mut rest = text.trim_ascii();
        while !rest.is_empty() {
            let token = self.can_take(at).then(|| wildcard::as_uses(self.passage.bytes(at)))?;
            (rest, at) = (rest.strip_prefix(&*token)?.trim_ascii_start(), at + 1);
        }
        Some(at)
    }
}

/// False for a wildcard whose regex shows that it is another kind: `[[X:%.*]]` is not an integer.
fn may_stand_for(tokens: &Passage, at: usize, kind: HoleKind) -> bool {
    if tokens.kind(at) != Some(Kind::Wild) {
        return true;
    }
    let regex = wildcard::at_start(tokens.bytes(at)).and_then(|found| found.regex);
    match (regex.filter(|regex| !regex.contains(&b'|')).unwrap_or_default(), kind) {
        (_, HoleKind::Token | HoleKind::Attribute) | ([_, b'?' | b'*', ..], _) => true,
        _ if tokens.is_optional_attribute(at) => false,
        ([b'%', ..], HoleKind::Int | HoleKind::Global) => false,
        ([b'@', ..], HoleKind::Int | HoleKind::Local | HoleKind::Type) => false,
        _ => true,
    }
}
