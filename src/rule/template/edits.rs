//! The smallest edits that turn a match into a template.

use super::writer::Writer;
use super::{Part, Stuck, Template};
use crate::edit::{Edit, Span, apart, splice, within};
use crate::rule::pattern::{Match, Node, Pattern};
use crate::rule::site::Site;
use crate::syntax::{Passage, wildcard};

impl Template {
    /// `found` is the site's match in `passage`. `inner` has the edits for the matches within its
    /// holes, in order.
    pub fn edits(
        &self,
        pattern: &Pattern,
        site: &Site,
        (passage, found): (&Passage, &Match),
        inner: &[Edit],
    ) -> Result<Vec<Edit>, Stuck> {
        let mut writer = Writer::new(passage, found);
        let mut written: Vec<usize> = Vec::new();
        let mut next_item = 0;
        for (index, part) in self.parts.iter().enumerate() {
            match part.keeps.map(|item| (item, found.items[item].clone())) {
                Some((_, None))
                    if writer.next == found.tokens.start
                        && index < self.kept_head()
                        && found.items[0].is_none() => {}
                Some((_, Some(tokens))) if tokens.is_empty() => writer.skip(&part.gap),
                Some((item, Some(tokens))) => {
                    let was_spaced = [next_item, item].map(|item| pattern.items[item].is_spaced);
                    writer.keep(tokens.clone(), &part.gap, was_spaced);
                    writer.edits.extend(within(inner, passage.span_of(tokens)).iter().cloned());
                    next_item = item + 1;
                }
                None if !part.is_cut_off(found, writer.next) => {
                    let copy = |slot: usize| {
                        let span = site.span_of(slot)?;
                        let copy = |passage: &Passage| copy_of(passage, span, within(inner, span));
                        let text =
                            (!span.is_empty()).then(|| site.read_around(span, copy)).flatten();
                        let text = text.unwrap_or_else(|| passage.text[span].to_vec());
                        let is_second = written.contains(&slot) || slot >= found.holes.len();
                        Some(
                            if is_second { wildcard::as_uses(&text).into_owned() } else { text }
                                .into(),
                        )
                    };
                    writer.write(&part.gap, &part.fill(site, &copy)?);
                }
                // The CHECK line stops here. Give up if that would drop a hole that it did match.
                _ if self.parts[index..]
                    .iter()
                    .any(|part| part.shows(pattern, found, &written)) =>
                {
                    return Err(Stuck::left_out());
                }
                _ => break,
            }
            written.extend(part.hole());
        }
        writer.finish(pattern.items.get(next_item).is_some_and(|item| item.is_spaced));
        Ok(writer.edits)
    }
}

impl Part {
    /// Does this part come after the point at which a partial CHECK line stops?
    fn is_cut_off(&self, found: &Match, next_token: usize) -> bool {
        let is_missing = |slot| found.holes.get(slot).is_some_and(Option::is_none);
        found.items.last() == Some(&None)
            && (next_token == found.tokens.end || self.hole().is_some_and(is_missing))
    }

    /// Does this part keep a hole that the match has filled, and that is not written yet?
    fn shows(&self, pattern: &Pattern, found: &Match, written: &[usize]) -> bool {
        self.keeps.is_some_and(|item| {
            matches!(&pattern.items[item].node, Node::Hole(hole) if !written.contains(&hole.slot))
                && found.items[item].as_ref().is_some_and(|tokens| !tokens.is_empty())
        })
    }
}

/// The text of a hole after its own edits, on one line if comments or directives lie within it.
fn copy_of(passage: &Passage, span: Span, edits: &[Edit]) -> Vec<u8> {
    let tokens = passage.index_at(span.start) + 1..passage.index_at(span.end.saturating_sub(1)) + 1;
    let gaps = tokens
        .filter(|&index| passage.is_interrupted_at(index))
        .map(|index| passage.gap_before(index));
    let joined = gaps.map(|gap| Edit::replace(gap, b" "));
    splice(passage.text, span, &apart(joined.chain(edits.iter().cloned())))
}
