//! Lookup tables, whose keys are compared without their blanks.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

pub(in crate::rule) type Tables = BTreeMap<String, Arc<Table>>;

#[derive(Debug)]
pub(in crate::rule) struct Table {
    /// Longest first, so that a key never hides one that it starts.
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

    pub fn get(&self, key: &[u8]) -> Option<&str> {
        self.values.get(&without_blanks(key)).map(String::as_str)
    }
}

fn without_blanks(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect()
}
