//! Runs a rule on every file, edited or not, and counts the lines that it gets right and wrong.

use rayon::prelude::*;

use super::evidence::{Case, Hit, RowEdits};
use super::guess::Guess;
use super::search::Bench;
use super::{Lesson, Progress};
use crate::engine::Engine;

/// Judging a site reads its whole row, so only this many sites of one row are judged.
const MAX_SITES_IN_ROW: usize = 64;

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

/// One rewrite of the rule, to be run alone.
struct Rewrite {
    engine: Option<Engine>,
    /// The rule only reports its sites. `engine` writes the first candidate.
    reports: bool,
}

impl Rewrite {
    /// `outcome` is what the whole rule does to `case`.
    fn support(&self, case: &Case, outcome: &RowEdits) -> Support {
        let Some(engine) = &self.engine else { return Support::default() };
        let alone = RowEdits::of(engine, case);
        let (mut lines, mut against) = (0, 0);
        for &row in alone.rows.keys() {
            let worths = if self.reports {
                // A person decides each site, so one row can hold both a right one and a wrong one.
                let is_free =
                    |site: &&Hit| !outcome.sites(row).iter().any(|own| site.clashes_with(own));
                let sites = alone.sites(row).iter().take(MAX_SITES_IN_ROW).filter(is_free);
                sites.map(|site| case.worth(row, &RowEdits::text_of(case, row, [site]))).collect()
            } else {
                let is_made = outcome.made(&alone, row);
                Vec::from_iter(is_made.then(|| outcome.worth(row).max(alone.worth(row))))
            };
            lines += usize::from(worths.iter().any(|worth| *worth > 0.0));
            against += usize::from(worths.iter().any(|worth| *worth < 0.0));
        }
        Support { lines, files: lines.min(1), against }
    }
}

impl Account {
    pub(super) fn of(lesson: &Lesson, bench: Bench, guesses: &[Guess]) -> Self {
        let engine = bench.engine(guesses);
        let alone = |guess: &Guess| {
            let (decided, reports) = guess.decided();
            Rewrite { engine: bench.engine(&[decided]), reports }
        };
        let rewrites: Vec<_> = guesses.iter().map(alone).collect();
        (lesson.progress)(Progress::Begin("checking", lesson.files.len()));
        let of_file = |index: usize| {
            (lesson.progress)(Progress::Advance);
            let is_edited = lesson.files[index].is_edited;
            let case = (engine.is_some() || is_edited).then(|| lesson.case(index))??;
            Some(Self::of_case(index, &case, is_edited, engine.as_ref(), &rewrites))
        };
        let empty =
            || Self { supports: vec![Support::default(); guesses.len()], ..Self::default() };
        (0..lesson.files.len())
            .into_par_iter()
            .filter_map(of_file)
            .fold(empty, Self::and)
            .reduce(empty, Self::and)
    }

    fn of_case(
        file: usize,
        case: &Case,
        is_edited: bool,
        engine: Option<&Engine>,
        rewrites: &[Rewrite],
    ) -> Self {
        let found = engine
            .and_then(|engine| engine.rewrite(case.source(&case.old)).ok())
            .unwrap_or_default();
        let outcome =
            RowEdits::of_changes(case, found.stages.iter().flat_map(|stage| stage.changes.iter()));
        let edited = case.goals.iter().filter(|(_, goal)| goal.is_changed());
        let edited = edited.map(|(row, _)| (1, outcome.explains(*row)));
        // The rows added above one row are those added below the one before it.
        let added = case.goals.values().map(|goal| &goal.below).chain([&case.added_at_top]);
        let (mut changed, mut missed) = (0, 0);
        for (lines, is_explained) in
            edited.chain(added.map(|rows| (rows.len(), outcome.adds(rows))))
        {
            changed += lines;
            missed += if is_explained { 0 } else { lines };
        }
        let is_extra = |row: &&usize| {
            outcome.worth(**row) < 0.0 && !case.goals.get(row).is_some_and(|goal| goal.is_changed())
        };
        let leftover =
            Leftover { file, missed, extra: outcome.rows.keys().filter(is_extra).count() };
        let ours = found.text.as_deref().unwrap_or(&case.old);
        let is_exact = ours == if is_edited { &case.new[..] } else { &case.old[..] };

        let is_concerned = found.text.is_some() || !found.findings.is_empty();
        let rewrites = if is_concerned { rewrites } else { &[] };
        let changes_again = |(engine, text): (&Engine, &Vec<u8>)| {
            engine.rewrite(case.source(text)).is_ok_and(|again| again.text.is_some())
        };
        Self {
            changed,
            files: changed.min(1),
            leftovers: Vec::from_iter((!is_exact).then_some(leftover)),
            supports: rewrites.iter().map(|one| one.support(case, &outcome)).collect(),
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
