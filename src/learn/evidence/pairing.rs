//! Tells which old row became which new one.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::align::distance;
use super::atoms;
use crate::edit::Span;

/// Two rows with a smaller share of their atoms in common count as a deleted row and an added one.
const LEAST_LIKENESS: f32 = 0.45;
/// The same for a hunk with as many new rows as old ones, where the position is evidence too.
const LEAST_LIKENESS_IN_PLACE: f32 = 0.25;
/// The most pairs of rows that are compared within one hunk.
const MAX_COMPARISONS: usize = 1 << 15;
/// In a longer hunk, how many rows are looked at, and how much likeness it costs to skip one.
const LOOK_AHEAD: usize = 5;
const SKIP_COST: f32 = 0.03;

/// A text with its rows.
#[derive(Clone, Copy)]
pub struct Version<'v> {
    pub text: &'v [u8],
    pub rows: &'v [Span],
}

/// For each old row, the new row that it became. Blank rows have none.
pub fn partners(old: Version, new: Version) -> Vec<Option<usize>> {
    let ((old_rows, old_texts), (new_rows, new_texts)) = (filled(old), filled(new));
    let mut partners = vec![None; old.rows.len()];
    let mut pair = |old: usize, new: usize| partners[old_rows[old]] = Some(new_rows[new]);
    for step in capture_diff_slices(Algorithm::Myers, &old_texts, &new_texts) {
        let (tag, olds, news) = step.as_tag_tuple();
        if tag == DiffTag::Equal {
            olds.zip(news).for_each(|(old, new)| pair(old, new));
        } else if tag == DiffTag::Replace {
            let hashes = |texts: &[&[u8]], range: &Range<usize>| -> Vec<_> {
                texts[range.clone()].iter().map(|text| atoms::hashes(text)).collect()
            };
            for (old, new) in most_alike(&hashes(&old_texts, &olds), &hashes(&new_texts, &news)) {
                pair(olds.start + old, news.start + new);
            }
        }
    }
    partners
}

/// The rows that are not blank, and their texts.
fn filled<'v>(version: Version<'v>) -> (Vec<usize>, Vec<&'v [u8]>) {
    let texts = version.rows.iter().map(|row| version.text[*row].trim_ascii());
    texts.enumerate().filter(|(_, text)| !text.is_empty()).unzip()
}

/// Pairs the rows of one hunk, in order.
fn most_alike(old: &[Vec<u64>], new: &[Vec<u64>]) -> Vec<(usize, usize)> {
    let likeness = |x: usize, y: usize| {
        1.0 - distance(&old[x], &new[y]) as f32 / (old[x].len() + new[y].len()).max(1) as f32
    };
    let (rows, columns) = (old.len(), new.len());
    let in_place = (0..rows.min(columns)).map(|at| (at, at));
    let in_place = in_place.filter(|&(x, y)| likeness(x, y) >= LEAST_LIKENESS_IN_PLACE);
    if rows * columns == 1 {
        return vec![(0, 0)];
    } else if rows == columns && in_place.clone().count() == rows {
        return in_place.collect();
    } else if rows * columns > MAX_COMPARISONS {
        return nearest_alike(rows, columns, likeness);
    }
    let mut best = vec![vec![0.0f32; columns + 1]; rows + 1];
    for x in (0..rows).rev() {
        for y in (0..columns).rev() {
            let together = Some(likeness(x, y)).filter(|share| *share >= LEAST_LIKENESS);
            let together = together.map_or(0.0, |share| share + best[x + 1][y + 1]);
            best[x][y] = together.max(best[x + 1][y]).max(best[x][y + 1]);
        }
    }
    let (mut pairs, mut x, mut y) = (Vec::new(), 0, 0);
    while x < rows && y < columns {
        if best[x][y] == best[x + 1][y] {
            x += 1;
        } else if best[x][y] == best[x][y + 1] {
            y += 1;
        } else {
            pairs.push((x, y));
            (x, y) = (x + 1, y + 1);
        }
    }
    pairs
}

/// The same for a hunk that is too long to compare all pairs: it looks only a few rows ahead.
fn nearest_alike(
    rows: usize,
    columns: usize,
    likeness: impl Fn(usize, usize) -> f32,
) -> Vec<(usize, usize)> {
    let (mut pairs, mut x, mut y) = (Vec::new(), 0, 0);
    while x < rows && y < columns {
        let ahead = (0..LOOK_AHEAD).flat_map(|by| [(x + by, y, by), (x, y + by, by)]).skip(1);
        let ahead = ahead.filter(|(x, y, _)| *x < rows && *y < columns);
        let best = ahead
            .map(|(x, y, by)| (x, y, likeness(x, y) - SKIP_COST * by as f32))
            .min_by(|one, other| other.2.total_cmp(&one.2));
        if let Some((row, column, _)) = best.filter(|best| best.2 >= LEAST_LIKENESS) {
            (x, y) = (row, column);
            pairs.push((x, y));
        }
        (x, y) = (x + 1, y + 1);
    }
    pairs
}
