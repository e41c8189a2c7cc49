//! Lookup tables, whose keys are compared without their blanks.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::as_checked;
use crate::edit::Span;
use crate::syntax::{Dialect, Needles, Passage, lex_pattern};

/// With more keys than this, one lookup is quicker than comparing a token with their starts.
const MAX_OPENINGS: usize = 64;

#[derive(Debug)]
pub(in crate::rule) struct Table {
    /// Longest first, so that a key never hides a longer one that starts with it.
    pub keys: Vec<String>,
    values: HashMap<Vec<u8>, String>,
}

impl Table {
    pub fn new(entries: BTreeMap<String, String>) -> Self {
        let mut keys: Vec<String> = entries.keys().cloned().collect();
        keys.sort_by_key(|key| std::cmp::Reverse(key.len()));
        let values =
            entries.into_iter().map(|(key, value)| (without_blanks(key.as_bytes()), value));
        Self { keys, values: values.collect() }
    }

    /// A CHECK line can name an intrinsic without its `@`.
    pub fn get(&self, key: &[u8]) -> Option<&str> {
        let key = without_blanks(key);
        let with_sigil =
            || key.starts_with(b"llvm.").then(|| self.values.get(&[b"@", &key[..]].concat()))?;
        self.values.get(&key).or_else(with_sigil).map(String::as_str)
    }

    /// None if a key has a hole or no token, and so has to be matched as a pattern.
    pub(super) fn keys_in(&self, dialect: Dialect) -> Option<Arc<Keys>> {
        self.keys.first()?;
        let (mut keys, mut first, mut longest) = (Keys::default(), Vec::new(), Vec::new());
        for key in &self.keys {
            let text = Some(key.as_bytes()).filter(|_| !key.contains("${"))?;
            let tokens = lex_pattern(text, Span::new(0, text.len()), dialect);
            let tokens: SmallVec<[&[u8]; 4]> = tokens.map(|(_, span)| &text[span]).collect();
            first.extend([*tokens.first()?, as_checked(tokens[0])]);
            longest.push(as_checked(tokens.iter().rev().max_by_key(|token| token.len())?));
            keys.lengths.insert(tokens.len());
            if tokens.iter().any(|token| as_checked(token) != *token) {
                keys.in_checks
                    .insert(joined(tokens.iter().map(|token| as_checked(token))).to_vec());
            }
            keys.spellings.insert(joined(tokens).to_vec());
        }
        keys.openings = Needles::new(first.into_iter().filter(|_| self.keys.len() <= MAX_OPENINGS));
        keys.needles = needles_for(longest);
        Some(Arc::new(keys))
    }
}

/// The keys of a table as tokens. Matching costs one lookup for each key length, however many keys
/// there are.
#[derive(Debug, Default)]
pub(super) struct Keys {
    spellings: HashSet<Vec<u8>>,
    /// The keys without the `@` of an intrinsic, which match only in CHECK lines.
    in_checks: HashSet<Vec<u8>>,
    /// The lengths of the keys, in tokens.
    pub lengths: BTreeSet<usize>,
    pub openings: Needles,
    pub needles: Needles,
}

impl Keys {
    pub fn have(&self, passage: &Passage, tokens: Range<usize>) -> bool {
        let spelling = joined(tokens.map(|index| passage.bytes(index)));
        self.spellings.contains(&*spelling)
            || (passage.is_check() && self.in_checks.contains(&*spelling))
    }
}

/// Needles that find each of `literals`. If there are very many, they are cut to shared prefixes,
/// since building a searcher takes quadratic time.
pub(super) fn needles_for(mut literals: Vec<&[u8]>) -> Needles {
    const MOST: usize = 8192;
    literals.sort_unstable();
    while literals.len() > MOST {
        let longest = literals.iter().map(|literal| literal.len()).max().unwrap_or_default();
        let length = longest - longest.div_ceil(8);
        literals.iter_mut().for_each(|literal| *literal = &literal[..literal.len().min(length)]);
        literals.dedup();
    }
    Needles::new(literals)
}

fn joined<'t>(tokens: impl IntoIterator<Item = &'t [u8]>) -> SmallVec<[u8; 64]> {
    let mut joined = SmallVec::new();
    for token in tokens {
        joined.extend_from_slice(token);
        joined.push(b' ');
    }
    joined
}

fn without_blanks(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect()
}
