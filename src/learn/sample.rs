//! Picks the files that guesses are tried on, so that the search does not grow with the change.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;
use rayon::prelude::*;

use super::evidence::Case;
use super::{Account, Leftover, Lesson};

/// These two limits hold for the edited files, and separately for the unedited ones.
const MAX_FILES: usize = 200;
const MAX_BYTES: usize = 1 << 20;
/// The most files in which the rule does too much, and the most in which it does too little.
const MAX_SURPRISES: usize = 100;
/// This many edited files are taken whatever their size.
const LEAST_FILES: usize = 5;

/// Some edited files and some unedited ones. Of the latter, those in a folder with an edited file
/// come first, as they are the likeliest counter-examples.
pub fn first(lesson: &Lesson) -> Vec<Case> {
    let (edited, others): (Vec<usize>, Vec<usize>) =
        shuffled(lesson, 0..lesson.files.len()).partition(|index| lesson.files[*index].is_edited);
    let folders: HashSet<_> =
        edited.iter().map(|index| lesson.files[*index].path.parent()).collect();
    let others = others
        .into_iter()
        .sorted_by_key(|index| !folders.contains(&lesson.files[*index].path.parent()));
    let mut cases = take(lesson, edited.into_iter(), MAX_FILES, LEAST_FILES);
    cases.extend(take(lesson, others, MAX_FILES, 0));
    cases
}

/// Some files outside `cases` in which the rule does too much, and some where it does too little.
pub fn surprises(lesson: &Lesson, cases: &[Case], account: &Account) -> Vec<Case> {
    let known: HashSet<_> = cases.iter().map(|case| &case.path).collect();
    let unknown =
        account.leftovers.iter().filter(|one| !known.contains(&lesson.files[one.file].path));
    let (spoiled, missed): (Vec<&Leftover>, _) =
        unknown.filter(|one| one.lines() > 0).partition(|one| one.extra > 0);
    let some = |all: Vec<&Leftover>| {
        take(lesson, shuffled(lesson, all.iter().map(|one| one.file)), MAX_SURPRISES, 1)
    };
    [spoiled, missed].into_iter().flat_map(some).collect()
}

/// In an order that depends on the paths alone.
fn shuffled(lesson: &Lesson, indices: impl Iterator<Item = usize>) -> std::vec::IntoIter<usize> {
    indices.sorted_by_cached_key(|index| {
        let mut hasher = DefaultHasher::new();
        lesson.files[*index].path.to_string_lossy().hash(&mut hasher);
        hasher.finish()
    })
}

/// Looks at `most` files. It takes the first `least`, and then only those that are small enough to
/// leave room for more.
fn take(
    lesson: &Lesson,
    indices: impl Iterator<Item = usize>,
    most: usize,
    least: usize,
) -> Vec<Case> {
    let (mut taken, mut room) = (Vec::new(), MAX_BYTES);
    for (index, texts) in
        indices.take(most).filter_map(|index| Some((index, (lesson.read)(index)?)))
    {
        if taken.len() < least || texts.old.len() <= room / 4 {
            room = room.saturating_sub(texts.old.len().min(MAX_BYTES / 8));
            taken.push((&lesson.files[index], texts));
        }
    }
    taken
        .into_par_iter()
        .map(|(file, texts)| Case::new(file.path.clone(), file.kind, texts.old, texts.new))
        .collect()
}
