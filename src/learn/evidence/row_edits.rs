//! What the real engine makes of a case, row by row.

use std::collections::{BTreeMap, BTreeSet};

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
    /// The runs of rows that both it and the change add, by where each starts in the new text.
    added: BTreeSet<usize>,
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
        let mut added = BTreeSet::new();
        for (&index, row) in &mut rows {
            let text = Self::text_of(case, index, &row.sites);
            row.worth = case.worth(index, &text);
            // A line that the change added between two rows can be added below the first or above
            // the second. A rule that does both adds it twice, which is wrong.
            if case.additions(index, &text).filter(|start| !added.insert(*start)).count() > 0 {
                row.worth -= 2.0;
            }
        }
        Self { rows, added }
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

    /// Does the rule add this run of rows, which the change added? True if it is empty.
    pub fn adds(&self, rows: &[Span]) -> bool {
        rows.first().is_none_or(|first| self.added.contains(&first.start))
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
