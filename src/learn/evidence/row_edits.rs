//! What the real engine makes of a case, row by row.

use std::collections::BTreeMap;

use super::Case;
use crate::edit::{Change, Edit, Span, apart, splice};
use crate::engine::Engine;

/// The edits that a rule makes at one site, as far as they lie in one row.
#[derive(Clone)]
pub struct Hit {
    /// What was matched.
    pub at: Span,
    pub edits: Vec<Edit>,
}

impl Hit {
    pub fn touches(&self, span: Span) -> bool {
        let meets = |one: Span| match one.is_empty() || span.is_empty() {
            true => one.start <= span.end && span.start <= one.end,
            false => one.start < span.end && span.start < one.end,
        };
        self.edits.iter().any(|edit| meets(edit.span))
    }

    /// Do the two overlap, so that a rule can make only one of them?
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.at.start == other.at.start || other.edits.iter().any(|edit| self.touches(edit.span))
    }
}

pub struct Row {
    pub sites: Vec<Hit>,
    pub worth: f32,
}

/// The rows that a rule changes.
#[derive(Default)]
pub struct RowEdits {
    pub rows: BTreeMap<usize, Row>,
}

impl RowEdits {
    /// A file that the engine refuses stays as it is.
    pub fn of(engine: &Engine, case: &Case) -> Self {
        let stages = engine.rewrite(case.source(&case.old)).map(|outcome| outcome.stages);
        Self::of_changes(case, stages.iter().flatten().flat_map(|stage| stage.changes.iter()))
    }

    pub fn of_changes(case: &Case, changes: impl Iterator<Item = Change>) -> Self {
        let mut rows = BTreeMap::new();
        for change in changes {
            for (row, site) in by_row(case, &change) {
                rows.entry(row).or_insert(Row { sites: Vec::new(), worth: 0.0 }).sites.push(site);
            }
        }
        // A line that the change added between two rows can be added below the first or above the
        // second. A rule that does both adds it twice, which is wrong.
        let mut has_grown = false;
        for (&index, row) in &mut rows {
            row.worth = case.worth(index, &Self::text_of(case, index, &row.sites));
            let goal = case.goals.get(&index);
            let grows = goal.filter(|goal| row.worth > f32::from(goal.is_changed()));
            if has_grown && grows.is_some_and(|goal| goal.below.is_empty()) {
                row.worth -= 2.0;
            }
            has_grown = grows.is_some_and(|goal| goal.above.is_empty());
        }
        Self { rows }
    }

    /// The text of `row` once the edits of `sites` are made.
    pub fn text_of<'s>(
        case: &Case,
        row: usize,
        sites: impl IntoIterator<Item = &'s Hit>,
    ) -> Vec<u8> {
        splice(&case.old, case.rows[row], apart(sites.into_iter().flat_map(|site| &site.edits)))
    }

    pub fn worth(&self, row: usize) -> f32 {
        self.rows.get(&row).map_or(0.0, |row| row.worth)
    }

    pub fn sites(&self, row: usize) -> &[Hit] {
        self.rows.get(&row).map_or(&[], |row| &row.sites)
    }

    /// Does this rule make at least one of the edits that `other` makes in `row`?
    pub fn made(&self, other: &Self, row: usize) -> bool {
        let [ours, mut theirs] =
            [self, other].map(|one| one.sites(row).iter().flat_map(|site| &site.edits));
        theirs.any(|edit| ours.clone().any(|own| own == edit))
    }

    /// Does the rule give the row the text that the change gave it?
    pub fn explains(&self, row: usize) -> bool {
        self.worth(row) >= 1.0
    }

    /// Has it added the rows that the change added above `row`, and those below it?
    pub fn adds(&self, case: &Case, row: usize) -> [bool; 2] {
        let has_grown =
            |(&row, goal): (&usize, &super::Goal)| self.worth(row) > f32::from(goal.is_changed());
        let is_kept = |(_, goal): &(&usize, &super::Goal)| goal.row.is_some();
        let here = case.goals.get_key_value(&row).is_some_and(has_grown);
        let (previous, next) =
            (case.goals.range(..row).rfind(is_kept), case.goals.range(row + 1..).find(is_kept));
        [previous, next].map(|neighbour| here || neighbour.is_some_and(has_grown))
    }
}

fn by_row(case: &Case, change: &Change) -> BTreeMap<usize, Hit> {
    let mut sites = BTreeMap::new();
    for edit in &change.edits {
        let first = case.row_at(edit.span.start);
        for index in first..=case.row_at(edit.span.end.saturating_sub(1)).max(first) {
            let Some(row) = case.rows.get(index) else { break };
            let span = Span::new(edit.span.start.max(row.start), edit.span.end.min(row.end));
            let at = if row.contains(change.at.start) { change.at } else { span };
            let text = if index == first { edit.text.clone() } else { Default::default() };
            let site = sites.entry(index).or_insert(Hit { at, edits: Vec::new() });
            site.edits.push(Edit::replace(span, text));
        }
    }
    sites
}
