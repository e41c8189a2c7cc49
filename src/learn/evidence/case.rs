//! One file before and after the change, cut into rows. A row is a line, or all the lines of a
//! wrapped RUN line.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::align::distance;
use super::atoms;
use super::pairing::{Version, partners};
use crate::edit::Span;
use crate::engine::Source;
use crate::syntax::{Language, Project, Test};

/// The score, or worth, of changing a row that the change left alone. A row that comes out right is
/// worth 1.
const SPOILED: f32 = -1.0;
/// The worth of changing a row in another way than the change did.
const ASTRAY: f32 = -0.75;
/// The worth of changing a row that the change deleted, which says little against a rule.
const IN_VAIN: f32 = -0.1;
/// The most that a row is worth when only some of its edits are made.
const ON_THE_WAY: f32 = 0.75;

pub struct Case {
    pub path: PathBuf,
    pub kind: Language,
    pub old: Box<[u8]>,
    /// Empty for a file that the change left alone.
    pub new: Box<[u8]>,
    /// The rows of the old text, with their line ends.
    pub rows: Vec<Span>,
    /// By the index of the old row. A row without a goal is to stay as it is.
    pub goals: BTreeMap<usize, Goal>,
    /// The new rows above the first row that the change kept. If it kept none, all new rows.
    pub added_at_top: Vec<Span>,
}

/// What the change made of a row. The spans lie in the new text.
#[derive(Default)]
pub struct Goal {
    /// The new row, or None if the old one was deleted.
    pub row: Option<Span>,
    /// The rows that were added right above it, and right below it.
    pub above: Vec<Span>,
    pub below: Vec<Span>,
    old_atoms: Vec<u64>,
    new_atoms: Vec<u64>,
    /// How many atoms the change deletes and inserts in the row.
    distance: usize,
}

impl Goal {
    /// Did the row itself change, and not only get a new neighbour?
    pub fn is_changed(&self) -> bool {
        self.distance > 0
    }

    /// The worth of a row in which this share of the edits is made.
    pub fn worth_of(share: f32) -> f32 {
        if share > 0.999 { 1.0 } else { ON_THE_WAY * share.sqrt() }
    }
}

impl Case {
    pub fn new(path: PathBuf, kind: Language, old: Vec<u8>, new: Option<Vec<u8>>) -> Self {
        let rows = rows_of(&old);
        let compare = |new: &Vec<u8>| {
            goals(Version { text: &old, rows: &rows }, Version { text: new, rows: &rows_of(new) })
        };
        let (goals, added_at_top) = new.as_ref().map(compare).unwrap_or_default();
        let (old, new) = (old.into(), new.unwrap_or_default().into());
        Self { path, kind, old, new, rows, goals, added_at_top }
    }

    /// `text` as the engine's input, under this file's path and language.
    pub fn source<'s>(&'s self, text: &'s [u8]) -> Source<'s> {
        Source { kind: self.kind, named: true, ..Source::standalone(&self.path, text) }
    }

    pub fn test<'t>(&'t self, text: &'t [u8], project: &'t Project) -> Test<'t> {
        Test::new(&self.path, text, self.kind).in_project(project)
    }

    pub fn row_at(&self, offset: usize) -> usize {
        self.rows.partition_point(|row| row.start <= offset).saturating_sub(1)
    }

    /// How good it is to turn the old `row` into `text`.
    ///
    /// If the change turned `a b` into `x y`, then `x y` is worth 1, `x b` is part of the way and
    /// worth less, `a b` is worth 0, and `z b` is worth less than 0. Adding the lines that the
    /// change added beside the row is worth 1 more.
    pub fn worth(&self, row: usize, text: &[u8]) -> f32 {
        let Some(goal) = self.goals.get(&row) else {
            let squeezed =
                |text: &[u8]| text.fields_with(char::is_whitespace).collect::<Vec<_>>().concat();
            return if squeezed(text) == squeezed(&self.old[self.rows[row]]) {
                0.0
            } else {
                SPOILED
            };
        };
        let ours = atoms::hashes(text);
        if ours == goal.old_atoms {
            0.0
        } else if ours == goal.new_atoms {
            1.0
        } else if self.additions(row, text).next().is_some() {
            1.0 + f32::from(goal.is_changed())
        } else if goal.row.is_none() {
            IN_VAIN
        } else if !goal.is_changed() {
            SPOILED
        } else {
            // The text is part of the way if going from old to new through it takes no extra edit.
            let come = distance(&goal.old_atoms, &ours);
            match come + distance(&ours, &goal.new_atoms) == goal.distance {
                true => Goal::worth_of(come as f32 / goal.distance as f32).min(ON_THE_WAY),
                false => ASTRAY,
            }
        }
    }

    /// If `text` is the new `row` with the rows that the change added above it, below it or both:
    /// where each of these runs of added rows starts in the new text.
    pub fn additions(&self, row: usize, text: &[u8]) -> impl Iterator<Item = usize> {
        let grown = self.goals.get(&row).and_then(|goal| {
            let (row, above, below) = (goal.row?, &goal.above[..], &goal.below[..]);
            [(above, &[][..]), (&[], below), (above, below)].into_iter().find(|(above, below)| {
                let span = above.first().unwrap_or(&row).through(*below.last().unwrap_or(&row));
                span != row && atoms::hashes(text) == atoms::hashes(&self.new[span])
            })
        });
        let (above, below) = grown.unwrap_or_default();
        above.first().into_iter().chain(below.first()).map(|first| first.start)
    }
}

fn rows_of(text: &[u8]) -> Vec<Span> {
    let (mut rows, mut start, mut is_continued) = (Vec::<Span>::new(), 0, false);
    for line in text.lines_with_terminator() {
        let end = start + line.len();
        match rows.last_mut().filter(|_| is_continued && line.contains_str("RUN:")) {
            Some(row) => row.end = end,
            None => rows.push(Span::new(start, end)),
        }
        (start, is_continued) = (end, atoms::continues(line));
    }
    rows
}

/// Also returns the rows that were added at the top.
fn goals(old: Version, new: Version) -> (BTreeMap<usize, Goal>, Vec<Span>) {
    let is_filled = |text: &[u8], row: Span| !text[row].trim_ascii().is_empty();
    let added = |rows: &[Span]| -> Vec<Span> {
        rows.iter().copied().filter(|row| is_filled(new.text, *row)).collect()
    };
    let partners = partners(old, new);
    let pairs: Vec<_> = partners.iter().flatten().copied().collect();
    let (mut goals, mut paired) = (BTreeMap::new(), 0usize);
    for (index, (&row, partner)) in old.rows.iter().zip(partners).enumerate() {
        let mut goal = Goal::default();
        if let Some(partner) = partner {
            let from = paired.checked_sub(1).map_or(0, |previous| pairs[previous] + 1);
            paired += 1;
            let to = pairs.get(paired).copied().unwrap_or(new.rows.len());
            goal.row = Some(new.rows[partner]);
            goal.above = added(&new.rows[from..partner]);
            goal.below = added(&new.rows[partner + 1..to]);
        }
        let (before, after) = (&old.text[row], goal.row.map_or(&[][..], |row| &new.text[row]));
        let has_grown = !goal.above.is_empty() || !goal.below.is_empty();
        if before != after || has_grown {
            (goal.old_atoms, goal.new_atoms) = (atoms::hashes(before), atoms::hashes(after));
            goal.distance = distance(&goal.old_atoms, &goal.new_atoms);
            if goal.is_changed() || has_grown {
                goals.insert(index, goal);
            }
        }
    }
    (goals, added(&new.rows[..pairs.first().copied().unwrap_or(new.rows.len())]))
}
