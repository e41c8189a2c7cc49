//! Which directive a word was meant to be.

use std::cell::OnceCell;
use std::collections::HashMap;

use itertools::Itertools;

use crate::syntax::filecheck::{Prefixes, SUFFIXES, split_suffix};

/// Words that look like a typo of a suffix but end real prefixes, as in `CHECK-SEXT`.
const NOT_SUFFIXES: &[&str] = &[
    "DAZ", "DOT", "EXT", "GOT", "HOT", "NAME", "NEST", "NO", "NOP", "NOTE", "ROT", "SAFE", "SDAG",
    "SEXT", "SME", "TEXT",
];

/// The prefixes of one test, indexed to look up typos of them.
pub struct Speller<'t> {
    prefixes: &'t Prefixes,
    /// Keyed by sorted capitals, so that swapped letters or a wrong case find the same entry.
    by_letters: OnceCell<HashMap<Vec<u8>, Vec<&'t str>>>,
}

impl<'t> Speller<'t> {
    pub fn new(prefixes: &'t Prefixes) -> Self {
        Self { prefixes, by_letters: OnceCell::new() }
    }

    /// The enabled directive of which `word` is a typo. `word` is not a directive itself.
    pub fn meant_directive(&self, word: &str) -> Option<String> {
        let cuts = (1..word.len()).rev().filter_map(|at| word.split_at_checked(at));
        let mut known = cuts.filter(|(known, _)| self.prefixes.has_name(known.as_bytes()));
        let (name, suffix) = word.split_at(split_suffix(word.as_bytes()).0.len());
        known
            .find_map(|(known, rest)| Some(format!("{known}{}", meant_suffix(rest)?)))
            .or_else(|| Some(format!("{}{suffix}", self.meant_prefix(name)?)))
    }

    fn meant_prefix(&self, name: &str) -> Option<&'t str> {
        let by_letters = self.by_letters.get_or_init(|| {
            let names = self.prefixes.names().filter_map(|name| str::from_utf8(name).ok());
            names.into_group_map_by(|name| letters(name))
        });
        let as_check = format!("CHECK{}", &name[name.find(['-', '_']).unwrap_or(name.len())..]);
        let keys = [letters(name), letters(&as_check)];
        let alike = keys.iter().dedup().filter_map(|key| by_letters.get(key)).flatten();
        alike.copied().filter(|known| is_slip_of_prefix(name, known)).exactly_one().ok()
    }
}

fn letters(name: &str) -> Vec<u8> {
    plain(name).bytes().sorted().collect()
}

fn plain(name: &str) -> String {
    name.to_ascii_uppercase().replace('_', "-")
}

/// The suffix, with its dash, for a spelling such as `-NXET`, `_NEXT`, `NEXT` or `-next`.
pub fn meant_suffix(spelled: &str) -> Option<String> {
    let bare = spelled.trim_matches(['-', '_', ' ']).to_ascii_uppercase();
    if let Some(count) = bare.strip_prefix("COUNT") {
        let count: u32 = count.trim_start_matches(['-', '_']).parse().ok()?;
        return Some(format!("-COUNT-{count}"));
    }
    // Without a dash, a word that only resembles a suffix is more likely part of another prefix.
    let may_slip = spelled.starts_with(['-', '_'])
        && bare.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !NOT_SUFFIXES.contains(&bare.as_str());
    let fits = |known: &str| bare == known || (may_slip && is_one_slip(&bare, known));
    SUFFIXES.iter().find(|(suffix, _)| fits(&suffix[1..])).map(|(suffix, _)| (*suffix).to_owned())
}

/// Prefixes come in families, such as `GFX9` and `GFX8`, so a name that could be a sibling is no typo.
fn is_slip_of_prefix(name: &str, known: &str) -> bool {
    let (name, known) = (plain(name), plain(known));
    let (stem, rest) = name.split_once('-').unwrap_or((&name, ""));
    let (known_stem, known_rest) = known.split_once('-').unwrap_or((&known, ""));
    let is_sibling = || stem.contains(|c: char| c.is_ascii_digit()) || stem.starts_with("CHECK");
    name == known
        || (known.len() > 3 && has_swapped_letters(&name, &known))
        || (known_stem == "CHECK"
            && rest == known_rest
            && is_one_slip(stem, "CHECK")
            && !is_sibling())
}

fn has_swapped_letters(word: &str, known: &str) -> bool {
    let mut differing = word.bytes().zip(known.bytes()).filter(|(a, b)| a != b);
    word.len() == known.len()
        && is_one_slip(word, known)
        && differing.nth(1).is_some_and(|(a, b)| a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
}

/// One letter missing, added or wrong, or two that changed places.
pub fn is_one_slip(word: &str, known: &str) -> bool {
    word.len().abs_diff(known.len()) <= 1 && strsim::osa_distance(word, known) == 1
}
