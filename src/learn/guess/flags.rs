//! Describes the change of a command as edits of its flags.

use std::collections::HashSet;

use itertools::EitherOrBoth::{self, Both, Left, Right};
use itertools::Itertools;

use super::offers::Offers;
use super::{Action, Table, escape, literal};
use crate::learn::evidence::align::differences;
use crate::syntax::lit::{Command, Word};

/// A flag with a shorter name may mean something else to another tool, so its rewrite names the
/// tool.
const DISTINCT_LENGTH: usize = 6;
/// A rewrite for any value of a flag is odd, so it wins only if several values were seen.
const ANY_VALUE_ODDNESS: f32 = 0.45;
/// A regex for any flag's name that is longer than one letter.
const LONG_NAME: &str = "..+";

/// The keys of a `[[run]]`. A list holds regexes, of which one has to match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FlagEdit {
    pub tools: Vec<String>,
    pub flags: Vec<String>,
    pub values: Vec<String>,
    pub rename: Option<String>,
    /// Old names and new ones, for several renamings in one. Used in the place of `flags` and
    /// `rename`.
    pub renames: Table,
    pub set: Option<String>,
    pub replace: Table,
    pub add: Option<String>,
    pub dashes: Option<usize>,
    pub removes: bool,
    pub drops_value: bool,
    pub merges: bool,
}

#[derive(Clone, Copy)]
struct Flag<'f> {
    word: &'f Word,
    dashes: usize,
    name: &'f str,
    value: Option<&'f str>,
}

/// The flags among `words`. These words all changed together, so a word after a flag is its value.
fn flags_in(words: &[Word]) -> Vec<Flag<'_>> {
    let flag = |(at, word): (usize, &'_ Word)| -> Option<(usize, usize)> {
        let dashes = word.text.len() - word.text.trim_start_matches('-').len();
        ((1..=2).contains(&dashes) && word.text.len() > dashes).then_some((at, dashes))
    };
    let read = |(at, dashes): (usize, usize)| {
        let (word, body) = (&words[at], &words[at].text[dashes..]);
        let next =
            words.get(at + 1).map(|next| next.text.as_str()).filter(|next| !next.starts_with('-'));
        let (name, value) =
            body.split_once('=').map_or((body, next), |(name, value)| (name, Some(value)));
        Flag { word, dashes, name, value }
    };
    words.iter().enumerate().filter_map(flag).map(read).collect()
}

/// `share` is how much of the change of its row lies in this command.
pub fn offer(old: &Command, new: &Command, share: f32, offers: &mut Offers) {
    let texts = |words: &'_ [Word]| -> Vec<String> {
        words.iter().map(|word| word.text.to_string()).collect()
    };
    let (before, after) = (old.arguments(), new.arguments());
    let (mut edits, mut removed, mut added) = (Vec::new(), Vec::new(), Vec::new());
    let hunks = differences(&texts(before), &texts(after));
    let mut hunks: Vec<_> = hunks
        .into_iter()
        .map(|one| (flags_in(&before[one.old]), flags_in(&after[one.new])))
        .collect();
    if let Some((word, edit, name, rename)) = merger(old, new) {
        edits.push((Some(word), vec![(edit, 0.0)]));
        for (olds, news) in &mut hunks {
            olds.retain(|flag| flag.name != name);
            news.retain(|flag| flag.name != rename);
        }
    }
    for (olds, news) in hunks {
        for pair in paired(olds, news) {
            match pair {
                Both(old, new) => edits.push((Some(old.word), changes(old, new))),
                Left(old) => removed.push(old),
                Right(new) => added.push(new),
            }
        }
    }
    // A flag that is both removed and added has only moved.
    let [removed_words, added_words] = [&removed, &added]
        .map(|flags| flags.iter().map(|flag| flag.word.text.as_str()).collect::<HashSet<_>>());
    for flag in removed.iter().filter(|flag| !added_words.contains(flag.word.text.as_str())) {
        let edit = FlagEdit { removes: true, ..FlagEdit::of(flag) };
        edits.push((Some(flag.word), for_values(edit, flag)));
    }
    for flag in added.iter().filter(|flag| !removed_words.contains(flag.word.text.as_str())) {
        edits.push((
            old.tool_word(),
            vec![(FlagEdit { add: Some(literal(&flag.word.text)), ..FlagEdit::default() }, 0.0)],
        ));
    }
    let share = share / edits.len() as f32;
    for (word, variants) in edits {
        offers.about(word.map(|word| word.span).unwrap_or_default(), share);
        for (edit, oddness) in variants {
            let kin =
                format!("-{}", edit.flags.first().or(edit.add.as_ref()).map_or("", String::as_str));
            let with_tool = FlagEdit { tools: vec![escape(old.tool())], ..edit.clone() };
            offers.add_action(Action::Flag(with_tool), &kin, oddness - 0.2);
            if edit.flags.iter().any(|name| name.len() >= DISTINCT_LENGTH) {
                offers.add_action(Action::Flag(edit), &kin, oddness - 0.18);
            }
        }
    }
}

/// Which old flag became which new one: first those that keep their name, then the others in order.
fn paired<'f>(olds: Vec<Flag<'f>>, news: Vec<Flag<'f>>) -> Vec<EitherOrBoth<Flag<'f>>> {
    let mut places = (0..news.len()).rev().into_group_map_by(|at| news[*at].name);
    let mut news: Vec<_> = news.into_iter().map(Some).collect();
    let (mut pairs, mut others) = (Vec::new(), Vec::new());
    for old in olds {
        match places.get_mut(old.name).and_then(|places| news[places.pop()?].take()) {
            Some(new) => pairs.push(Both(old, new)),
            None => others.push(old),
        }
    }
    pairs.extend(others.into_iter().zip_longest(news.into_iter().flatten()));
    pairs
}

impl FlagEdit {
    fn of(flag: &Flag) -> Self {
        Self { flags: vec![escape(flag.name)], ..Self::default() }
    }
}

/// Finds a repeated flag whose values became one list, as in `-x=a -x=b` to `-x=a,b`. Returns its
/// first word, the edit, and its old and new name.
fn merger<'c>(
    old: &'c Command,
    new: &'c Command,
) -> Option<(&'c Word, FlagEdit, &'c str, &'c str)> {
    let values = old.flags().filter_map(|flag| Some((flag.name, flag.value()?))).into_group_map();
    old.flags().unique_by(|flag| flag.name).find_map(|first| {
        let list = values.get(first.name).filter(|values| values.len() > 1)?.join(",");
        let merged = new.flags().find(|flag| flag.value() == Some(&list))?;
        let rename = (merged.name != first.name).then(|| literal(merged.name));
        let edit = FlagEdit {
            flags: vec![escape(first.name)],
            rename,
            merges: true,
            ..FlagEdit::default()
        };
        Some((first.word, edit, first.name, merged.name))
    })
}

/// Two variants of `edit`, each with its oddness: for this value of the flag, and for any value.
fn for_values(edit: FlagEdit, flag: &Flag) -> Vec<(FlagEdit, f32)> {
    // A number says nothing about which use of a flag is meant.
    let is_number = flag.value.is_some_and(|value| value.parse::<i64>().is_ok());
    let same = FlagEdit { values: vec![escape(flag.value.unwrap_or_default())], ..edit.clone() };
    let is_apart = flag.value.is_some() && !flag.word.text.contains('=');
    let any = FlagEdit { values: Vec::from_iter(is_apart.then(|| ".+".to_owned())), ..edit };
    vec![
        (same, 0.01),
        (any, if flag.value.is_some() && !is_number { ANY_VALUE_ODDNESS } else { 0.0 }),
    ]
}

/// The edits that would turn `old` into `new`, each with its oddness.
fn changes(old: Flag, new: Flag) -> Vec<(FlagEdit, f32)> {
    let edit = FlagEdit {
        rename: (old.name != new.name).then(|| literal(new.name)),
        dashes: (old.dashes != new.dashes).then_some(new.dashes),
        ..FlagEdit::of(&old)
    };
    if old.value == new.value {
        if edit.rename.is_none() {
            return vec![
                (edit.clone(), 0.0),
                (FlagEdit { flags: vec![LONG_NAME.to_owned()], ..edit }, 0.03),
            ];
        }
        return for_values(edit, &old);
    }
    let set =
        FlagEdit { set: new.value.map(literal), drops_value: new.value.is_none(), ..edit.clone() };
    let mut variants = for_values(set.clone(), &old);
    if old.value.is_none() {
        // Setting a value on a flag that may have one elsewhere would overwrite that.
        variants.truncate(1);
    }
    if let (Some(value), None) = (old.value.filter(|value| !value.is_empty()), new.value)
        && let Some(start) = new.name.strip_suffix(value)
    {
        let rename = Some(format!("{}${{value}}", literal(start)));
        variants.push((FlagEdit { rename, values: vec![".+".to_owned()], ..set }, 0.0));
    }
    let [olds, news] =
        [old, new].map(|flag| flag.value.unwrap_or_default().split(',').collect_vec());
    if olds.len() > 1
        && let [only] = &differences(&olds, &news)[..]
        && only.old.len() == 1
        && !only.new.is_empty()
    {
        let replace = [(olds[only.old.start].to_owned(), news[only.new.clone()].join(","))].into();
        variants.push((FlagEdit { replace, ..edit }, 0.0));
    }
    variants
}
