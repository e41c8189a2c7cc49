//! Which directive a word was meant to be.

use crate::syntax::filecheck::{Prefixes, SUFFIXES, split_suffix};

/// Real words that lie one slip from a suffix, and so end a prefix of their own.
const NOT_SUFFIXES: &[&str] = &[
    "DAZ", "DOT", "EXT", "GOT", "HOT", "NAME", "NEST", "NO", "NOP", "NOTE", "ROT", "SAFE", "SDAG",
    "SEXT", "SME", "TEXT",
];

/// The directive of an enabled prefix that `word`, which is none, is one slip away from.
pub fn meant_directive(word: &str, prefixes: &Prefixes) -> Option<String> {
    let names = || prefixes.names().filter_map(|name| str::from_utf8(name).ok());
    let (name, suffix) = word.split_at(split_suffix(word.as_bytes()).0.len());
    let by_suffix = || {
        let mended =
            names().filter_map(|known| Some((known, meant_suffix(word.strip_prefix(known)?)?)));
        mended
            .max_by_key(|(known, _)| known.len())
            .map(|(known, suffix)| format!("{known}{suffix}"))
    };
    let by_prefix = || {
        let mut near = names().filter(|known| is_slip_of_prefix(name, known));
        let only = near.next().filter(|_| near.next().is_none())?;
        Some(format!("{only}{suffix}"))
    };
    by_suffix().or_else(by_prefix)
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

/// Prefixes come in families, such as `GFX9` and `GFX8`, so only a slip that makes no sibling counts.
fn is_slip_of_prefix(name: &str, known: &str) -> bool {
    let plain = |name: &str| name.to_ascii_uppercase().replace('_', "-");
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
