//! Describes a change to the operands of a function, which its declaration and all calls share.

use bstr::ByteSlice;
use itertools::Itertools;

use super::chunks::{is_overload, tokens};
use super::edits::Sides;
use super::offers::Offers;
use super::{Action, literal};
use crate::learn::evidence::align::middle;
use crate::syntax::{Dialect, Kind, Passage};

/// The keys of a `[[call]]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallEdit {
    pub function: String,
    pub rename: Option<String>,
    pub operands: usize,
    pub change: OperandChange,
}

/// Operands count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OperandChange {
    Insert(usize, String),
    Remove(usize),
    Move(usize, usize),
}

/// Offers guesses if one operand was added, removed or moved: for this very function, and for its
/// family, such as `@llvm.memcpy.*`.
pub fn offer(sides: &Sides, offers: &mut Offers) -> Option<()> {
    let (old, new) = (sides.old, sides.new);
    let is_callee = |passage: &Passage, at: usize| {
        passage.kind(at) == Some(Kind::Global) && passage.after_pair(at + 1, "(").is_some()
    };
    let callee = sides
        .old_tokens
        .clone()
        .find(|at| is_callee(old, *at))
        .filter(|_| old.dialect == Dialect::Ir)?;
    let new_callee = sides.new_tokens.clone().find(|at| is_callee(new, *at))?;
    let (before, after) = (old.arguments(callee + 1), new.arguments(new_callee + 1));
    let [olds, news] = [(old, &before), (new, &after)]
        .map(|(passage, all)| all.iter().map(|one| tokens(passage, one.clone())).collect_vec());
    let changed = middle(&olds, &news);
    let (first, last) = (changed.old.start + 1, changed.old.end);
    let change = match (&olds[changed.old], &news[changed.new.clone()]) {
        ([], [_]) => OperandChange::Insert(
            first,
            literal(new.one_line(after[changed.new.start].clone()).to_str().ok()?),
        ),
        ([_], []) => OperandChange::Remove(first),
        ([moved, rest @ ..], [others @ .., end]) if moved == end && rest == others => {
            OperandChange::Move(first, last)
        }
        ([rest @ .., moved], [start, others @ ..]) if moved == start && rest == others => {
            OperandChange::Move(last, first)
        }
        _ => return None,
    };

    let (name, new_name) = (old.bytes(callee).to_str().ok()?, new.bytes(new_callee).to_str().ok()?);
    (!name.contains(['"', '{', '['])).then_some(())?;
    offers.about(old.span_of(callee..old.step(callee + 1)), 1.0);
    let mut add = |[function, rename]: [String; 2], oddness| {
        let rename = Some(rename).filter(|rename| *rename != function);
        let function =
            if rename.is_none() { function.replace("${name}", "${_}") } else { function };
        let edit = CallEdit { function, rename, operands: before.len(), change: change.clone() };
        offers.add_action(Action::Call(edit), "operands", oddness);
    };
    add([name, new_name].map(literal), -0.15);
    for (at, _) in name.match_indices('.').skip(1) {
        let (stem, rest) = name.split_at(at + 1);
        if let Some(new_stem) = new_name.strip_suffix(rest) {
            add(
                [stem, new_stem].map(|stem| literal(stem) + "${name}"),
                if is_overload(rest) { -0.2 } else { -0.1 },
            );
        }
        if is_overload(rest) {
            break;
        }
    }
    Some(())
}
