//! Changes that are only kept for a report. A large file has millions, so they are stored tightly.

use super::span::PackedSpan;
use super::{Change, Delta, Edit, Span};

/// A list of changes in a third of the memory, and in four allocations however long it is.
#[derive(Clone, Debug, Default)]
pub struct PackedChanges {
    sites: Vec<Site>,
    /// The edits of all changes, each with the offset in `texts` where its replacement ends.
    edits: Vec<(PackedSpan, u32)>,
    texts: Vec<u8>,
    /// Keyed by the index of the change's first edit. Few changes have a reason.
    reasons: Vec<(u32, Box<str>)>,
}

#[derive(Clone, Copy, Debug)]
struct Site {
    at: PackedSpan,
    /// Indices into `edits`.
    edits: PackedSpan,
}

impl PackedChanges {
    pub fn len(&self) -> usize {
        self.sites.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Change> {
        self.sites.iter().map(|site| self.unpack(*site))
    }

    pub fn into_changes(self) -> impl Iterator<Item = Change> {
        (0..self.len()).map(move |index| self.unpack(self.sites[index]))
    }

    /// The site and the reason of each change, which need no unpacking.
    pub fn sites(&self) -> impl Iterator<Item = (Span, Option<&str>)> {
        self.sites.iter().map(|site| (site.at.into(), self.reason(*site)))
    }

    /// Keeps the changes for whose site and reason `is_kept` is true.
    pub fn retain(&mut self, is_kept: impl Fn(Span, Option<&str>) -> bool) {
        let mut sites = std::mem::take(&mut self.sites);
        sites.retain(|site| is_kept(site.at.into(), self.reason(*site)));
        self.sites = sites;
    }

    pub fn sort_by_site(&mut self) {
        self.sites.sort_by_key(|site| Span::from(site.at));
    }

    /// Applies the changes to `text`, reusing the allocation of `spare`. Returns the new text and
    /// its delta.
    pub fn apply_in(&self, spare: Vec<u8>, text: &[u8]) -> (Vec<u8>, Delta) {
        let mut order = Vec::with_capacity(self.edits.len());
        order.extend(self.sites.iter().flat_map(|site| site.edits.narrow_range()));
        // Insertions at one offset keep their order.
        order.sort_by_key(|index| self.edit(*index as usize).0);
        Delta::apply_in(spare, text, order.iter().map(|index| self.edit(*index as usize)))
    }

    fn edit(&self, index: usize) -> (Span, &[u8]) {
        let start = self.edits[..index].last().map_or(0, |(_, end)| *end);
        let (span, end) = self.edits[index];
        (span.into(), &self.texts[start as usize..end as usize])
    }

    fn reason(&self, site: Site) -> Option<&str> {
        let first_edit = site.edits.narrow_range().start;
        let found = self.reasons.binary_search_by_key(&first_edit, |(first, _)| *first);
        Some(&self.reasons[found.ok()?].1)
    }

    fn unpack(&self, site: Site) -> Change {
        let edits = Span::from(site.edits).range().map(|index| self.edit(index));
        let edits = edits.map(|(span, text)| Edit::replace(span, text.to_vec()));
        Change { reason: self.reason(site).map(Box::from), ..Change::new(site.at.into(), edits) }
    }
}

/// Each change must have at least one edit.
impl FromIterator<Change> for PackedChanges {
    fn from_iter<I: IntoIterator<Item = Change>>(changes: I) -> Self {
        let (changes, mut packed) = (changes.into_iter(), Self::default());
        let count = changes.size_hint().0;
        packed.sites.reserve_exact(count);
        packed.edits.reserve(2 * count);
        packed.texts.reserve(8 * count);
        for change in changes {
            let first = packed.edits.len();
            for edit in &change.edits {
                packed.texts.extend_from_slice(&edit.text);
                packed.edits.push((edit.span.into(), packed.texts.len() as u32));
            }
            packed.reasons.extend(change.reason.map(|reason| (first as u32, reason)));
            let edits = Span::new(first, packed.edits.len()).into();
            packed.sites.push(Site { at: change.at.into(), edits });
        }
        packed
    }
}
