//! For a rule with very many rewrites: finds in one search which of them have a literal in a
//! passage.

use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;

use super::Rewrite;

#[derive(Debug)]
pub(super) struct Index {
    literals: AhoCorasick,
    /// For each literal, the rewrites that have it.
    owners: Vec<Vec<usize>>,
    /// The rewrites without a literal, which are tried on every passage.
    without_literals: Vec<usize>,
}

impl Index {
    /// None if they have more literals than a search can hold.
    pub fn of(rewrites: &[Rewrite]) -> Option<Self> {
        let (mut owners, mut without_literals) = (BTreeMap::<&[u8], Vec<usize>>::new(), Vec::new());
        for (index, rewrite) in rewrites.iter().enumerate() {
            let literals = rewrite.needles.literals();
            without_literals.extend(literals.is_empty().then_some(index));
            literals.iter().for_each(|literal| owners.entry(literal).or_default().push(index));
        }
        let literals = AhoCorasick::new(owners.keys()).ok()?;
        Some(Self { literals, owners: owners.into_values().collect(), without_literals })
    }

    /// The indices of the rewrites that may match in `text`, sorted.
    pub fn concerned_by(&self, text: &[u8]) -> Vec<usize> {
        let mut found: Vec<usize> =
            self.literals.find_overlapping_iter(text).map(|hit| hit.pattern().as_usize()).collect();
        found.sort_unstable();
        found.dedup();
        let owners = found.into_iter().flat_map(|literal| &self.owners[literal]);
        let mut rewrites: Vec<usize> = owners.chain(&self.without_literals).copied().collect();
        rewrites.sort_unstable();
        rewrites.dedup();
        rewrites
    }
}
