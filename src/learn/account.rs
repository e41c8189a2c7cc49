//! Runs a rule on every file, edited or not, and counts the lines that it gets right and wrong.

use rayon::prelude::*;

use super::evidence::{Case, RowEdits};
use super::guess::Guess;
use super::search::Bench;
use super::{Lesson, Progress};
use crate::engine::Engine;

/// How much of a change a rule explains. Blanks do not count, and a wrapped RUN line is one line.
#[derive(Debug, Default)]
pub struct Account {
    /// The lines that the change edits, deletes or adds.
    pub changed: usize,
    /// The files that have such lines.
    pub files: usize,
    /// The files for which the rule's result differs from the change's, in order.
    pub leftovers: Vec<Leftover>,
    /// One for each rewrite.
    pub supports: Vec<Support>,
    /// A second run of the rule would change some of its own results.
    pub is_restless: bool,
}

/// A file that the rule does not get right. If both counts are 0, only blanks differ.
#[derive(Clone, Copy, Debug)]
pub struct Leftover {
    /// Its index in the lesson.
    pub file: usize,
    /// The changed lines that the rule does not explain.
    pub missed: usize,
    /// The lines that the rule would change, and the change did not.
    pub extra: usize,
}

/// The evidence for and against one rewrite.
#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    /// The changed lines that a rewrite helps to explain, and their files.
    pub lines: usize,
    pub files: usize,
    /// The lines that it gets wrong.
    pub against: usize,
}

impl Leftover {
    pub fn lines(&self) -> usize {
        self.missed + self.extra
    }
}

impl Account {
    pub(super) fn of(lesson: &Lesson, bench: Bench, guesses: &[Guess]) -> Self {
        let engine = bench.engine(guesses);
        let alone = |guess: &Guess| {
            let (decided, reports) = guess.decided();
            (bench.engine(&[decided]), reports)
        };
        let rewrites: Vec<_> = guesses.iter().map(alone).collect();
        (lesson.progress)(Progress::Begin("checking", lesson.files.len()));
        let of_file = |index: usize| {
            (lesson.progress)(Progress::Advance);
            let case = (engine.is_some() || lesson.files[index].is_edited)
                .then(|| lesson.case(index))
                .flatten();
            case.map(|case| {
                Self::of_case(
                    index,
                    &case,
                    lesson.files[index].is_edited,
                    engine.as_ref(),
                    &rewrites,
                )
            })
            .unwrap_or_default()
        };
        let empty =
            || Self { supports: vec![Support::default(); guesses.len()], ..Self::default() };
        (0..lesson.files.len())
            .into_par_iter()
            .map(of_file)
            .fold(empty, Self::and)
            .reduce(empty, Self::and)
    }

    /// `rewrites` has an engine for each rewrite alone, and whether the rule only reports its sites.
    fn of_case(
        file: usize,
        case: &Case,
        is_edited: bool,
        engine: Option<&Engine>,
        rewrites: &[(Option<Engine>, bool)],
    ) -> Self {
        let found = engine
            .and_then(|engine| engine.rewrite(case.source(&case.old)).ok())
            .unwrap_or_default();
        let outcome =
            RowEdits::of_changes(case, found.stages.iter().flat_map(|stage| stage.changes.iter()));
        let (mut changed, mut missed, mut is_first) = (0, 0, true);
        for (&row, goal) in &case.goals {
            let [has_above, has_below] = outcome.adds(case, row);
            // The rows above any later row are those below the one before it.
            let above = if is_first
                && goal
                    .above
                    .first()
                    .is_some_and(|first| case.new[..first.start].trim_ascii().is_empty())
            {
                goal.above.len()
            } else {
                0
            };
            for (lines, is_explained) in [
                (above, has_above),
                (usize::from(goal.is_changed()), outcome.explains(row)),
                (goal.below.len(), has_below),
            ] {
                changed += lines;
                missed += if is_explained { 0 } else { lines };
            }
            is_first &= goal.row.is_none();
        }
        let is_extra = |row: &&usize| {
            outcome.worth(**row) < 0.0 && !case.goals.get(row).is_some_and(|goal| goal.is_changed())
        };
        let leftover =
            Leftover { file, missed, extra: outcome.rows.keys().filter(is_extra).count() };
        let ours = found.text.as_deref().unwrap_or(&case.old);
        let is_exact = ours == if is_edited { &case.new[..] } else { &case.old[..] };

        let support = |(engine, reports): &(Option<Engine>, bool)| {
            let is_concerned = found.text.is_some() || !found.findings.is_empty();
            let alone = engine
                .as_ref()
                .filter(|_| is_concerned)
                .map(|engine| RowEdits::of(engine, case))
                .unwrap_or_default();
            let worth = |&row: &usize| match reports {
                true => outcome.sites(row).is_empty().then(|| alone.worth(row)),
                false => {
                    outcome.made(&alone, row).then(|| outcome.worth(row).max(alone.worth(row)))
                }
            };
            let count = |sign: f32| {
                alone.rows.keys().filter_map(worth).filter(|worth| sign * worth > 0.0).count()
            };
            Support { lines: count(1.0), files: count(1.0).min(1), against: count(-1.0) }
        };
        let changes_again = |(engine, text): (&Engine, &Vec<u8>)| {
            engine.rewrite(case.source(text)).is_ok_and(|again| again.text.is_some())
        };
        Self {
            changed,
            files: changed.min(1),
            leftovers: Vec::from_iter((!is_exact).then_some(leftover)),
            supports: rewrites.iter().map(support).collect(),
            is_restless: engine.zip(found.text.as_ref()).is_some_and(changes_again),
        }
    }

    fn and(mut self, other: Self) -> Self {
        self.changed += other.changed;
        self.files += other.files;
        self.leftovers.extend(other.leftovers);
        self.is_restless |= other.is_restless;
        for (ours, theirs) in self.supports.iter_mut().zip(other.supports) {
            ours.lines += theirs.lines;
            ours.files += theirs.files;
            ours.against += theirs.against;
        }
        self
    }

    /// The changed lines that the rule explains.
    pub fn explained(&self) -> usize {
        self.changed - self.leftovers.iter().map(|one| one.missed).sum::<usize>()
    }

    /// The lines that the rule would change, and the change did not.
    pub fn extra(&self) -> usize {
        self.leftovers.iter().map(|one| one.extra).sum()
    }

    /// For choosing between two rules. A line changed wrongly weighs twice as much as one
    /// explained.
    pub(super) fn merit(&self) -> isize {
        self.explained() as isize - 2 * self.extra() as isize
    }
}
