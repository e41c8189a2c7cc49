//! Compares two short sequences, such as the tokens of an old and a new line.

use std::ops::Range;

/// Sequences that differ in more items than this count as wholly different.
const MAX_DISTANCE: usize = 1024;
/// The most pairs of items that `differences` compares.
const MAX_CELLS: usize = 1 << 18;

/// Some old items, and the new ones in their place. One side may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl Difference {
    pub fn shifted(&self, old: usize, new: usize) -> Self {
        Self {
            old: self.old.start + old..self.old.end + old,
            new: self.new.start + new..self.new.end + new,
        }
    }

    /// From the start of this one to the end of `last`.
    pub fn through(&self, last: &Self) -> Self {
        Self { old: self.old.start..last.old.end, new: self.new.start..last.new.end }
    }
}

/// All that lies between the common start and the common end.
pub fn middle<T: PartialEq>(old: &[T], new: &[T]) -> Difference {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = ends.take_while(|(old, new)| old == new).count();
    Difference { old: head..old.len() - tail, new: head..new.len() - tail }
}

/// The fewest items to delete and insert, by Myers' method. `Case::worth` compares sums of
/// distances, so they have to be exact, and those of the `similar` crate are not.
pub fn distance<T: PartialEq>(old: &[T], new: &[T]) -> usize {
    let middle = middle(old, new);
    let (old, new) = (&old[middle.old], &new[middle.new]);
    let (whole, limit) = (old.len() + new.len(), MAX_DISTANCE.min(old.len() + new.len()));
    if old.is_empty() || new.is_empty() {
        return whole;
    }
    // For each diagonal, how far into `old` it has been followed.
    let (mut reach, main) = (vec![0; 2 * limit + 3], limit + 1);
    for cost in 0..=limit {
        for diagonal in (main - cost..=main + cost).step_by(2) {
            let inserts = diagonal == main - cost
                || (diagonal != main + cost && reach[diagonal - 1] < reach[diagonal + 1]);
            let mut x = if inserts { reach[diagonal + 1] } else { reach[diagonal - 1] + 1 };
            let mut y = x + main - diagonal;
            while old.get(x).is_some_and(|item| Some(item) == new.get(y)) {
                (x, y) = (x + 1, y + 1);
            }
            if x >= old.len() && y >= new.len() {
                return cost;
            }
            reach[diagonal] = x;
        }
    }
    whole
}

/// Keeps as many items as it can, and then makes as few differences as it can.
pub fn differences<T: PartialEq>(old: &[T], new: &[T]) -> Vec<Difference> {
    const KEPT: i32 = 1 << 10;
    let middle = middle(old, new);
    let (old, new) = (&old[middle.old.clone()], &new[middle.new.clone()]);
    let (rows, columns) = (old.len(), new.len());
    if rows == 0 || columns == 0 || rows * columns > MAX_CELLS {
        return Vec::from_iter((rows + columns > 0).then_some(middle));
    }
    // For each pair of positions, the best score of what follows: if the last items were kept, and
    // if they differed. Starting a new difference costs 1.
    let mut best = vec![[0; 2]; (rows + 1) * (columns + 1)];
    let cell = |x: usize, y: usize| x * (columns + 1) + y;
    let moves = |best: &[[i32; 2]], x: usize, y: usize| {
        let is_same = x < rows && y < columns && old[x] == new[y];
        [
            is_same.then(|| KEPT + best[cell(x + 1, y + 1)][0]),
            (x < rows).then(|| best[cell(x + 1, y)][1]),
            (y < columns).then(|| best[cell(x, y + 1)][1]),
        ]
    };
    for x in (0..=rows).rev() {
        for y in (0..=columns).rev() {
            let [keep, delete, insert] = moves(&best, x, y);
            let differ = delete.max(insert);
            best[cell(x, y)] =
                [1, 0].map(|opening| keep.max(differ.map(|rest| rest - opening)).unwrap_or(0));
        }
    }
    let (mut found, mut is_within) = (Vec::<Difference>::new(), false);
    let (mut x, mut y) = (0, 0);
    while x < rows || y < columns {
        let [keep, delete, insert] = moves(&best, x, y);
        if keep == Some(best[cell(x, y)][usize::from(is_within)]) {
            (x, y, is_within) = (x + 1, y + 1, false);
            continue;
        }
        found.extend((!is_within).then_some(Difference { old: x..x, new: y..y }));
        (x, y) = if delete >= insert { (x + 1, y) } else { (x, y + 1) };
        let last = found.len() - 1;
        (found[last].old.end, found[last].new.end, is_within) = (x, y, true);
    }
    found.iter().map(|one| one.shifted(middle.old.start, middle.new.start)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn differences_rebuild_the_new_items_at_the_least_cost(old in "[abc]{0,12}", new in "[abc]{0,12}") {
            let found = differences(old.as_bytes(), new.as_bytes());
            let mut rebuilt = old.clone();
            for one in found.iter().rev() {
                rebuilt.replace_range(one.old.clone(), &new[one.new.clone()]);
            }
            prop_assert_eq!(&rebuilt, &new);
            let cost: usize = found.iter().map(|one| one.old.len() + one.new.len()).sum();
            prop_assert_eq!(cost, distance(old.as_bytes(), new.as_bytes()));
        }
    }
}
