//! What a review shows and asks.

use std::fmt::Write;

use super::patch::{Patch, Versions};
use super::style::Palette;
use super::text::{counted, one_line};
use crate::edit::{Change, Delta, Finding, apart};
use crate::rule::Rule;
use crate::syntax::{Position, lines};

/// A rule's proposal for one file.
pub struct Offer<'o> {
    pub path: &'o str,
    pub rule: &'o Rule,
    /// The text that the rule read.
    pub text: &'o [u8],
    pub palette: Palette,
}

impl Offer<'_> {
    pub const KEYS: &'static str = "  y  take this change             n  skip it
  a  take the rest of this file   d  skip it
  A  take the rest of this rule   D  skip it
  q  stop, and write what you took; Ctrl-C writes nothing
";
    pub const CHOICE_KEYS: &'static str = "  A number takes that variant.    n  leave this site
  d  skip the rest of this file   D  skip the rest of this rule
  q  stop, and write what you took; Ctrl-C writes nothing
";

    /// The hunks of changes that belong together. `number` says which of how many bundles it is.
    pub fn bundle(&self, changes: &[Change], (number, count): (usize, usize)) -> Vec<u8> {
        // The engine reports the later of two overlapping edits, once the review is over.
        let edits = apart(changes.iter().flat_map(|change| &change.edits));
        let (new, delta) = Delta::apply(self.text, &edits);
        let versions = Versions { old: self.text, new: &new, delta: &delta };
        let title = self.title(&format!("{number} of {count}, {}", counted(changes.len(), "site")));
        [title.into_bytes(), Patch::new(versions, self.palette).hunks().0].concat()
    }

    /// A site, and the variants among which the rule could not choose.
    pub fn choices(&self, finding: &Finding) -> String {
        let line = lines::at(self.text, finding.span.start);
        let mut text = self.title(&format!("line {}", Position::of(self.text, line.start).line));
        let source = one_line(String::from_utf8_lossy(&self.text[line]).trim());
        let _ = writeln!(text, "{}\n    {source}", one_line(&finding.message));
        let added = self.palette.added;
        for (index, choice) in finding.choices.iter().enumerate() {
            let _ = writeln!(text, "{:3} {added}{}{added:#}", index + 1, one_line(&choice.label));
        }
        text
    }

    pub fn question(&self) -> String {
        format!("{0}Take this change [y,n,a,d,A,D,q,?]?{0:#} ", self.palette.note)
    }

    pub fn choice_question(&self, finding: &Finding) -> String {
        let last = finding.choices.len();
        let numbers = if last > 1 { format!("1-{last}") } else { "1".to_owned() };
        format!("{0}Which one [{numbers},n,d,D,q,?]?{0:#} ", self.palette.note)
    }

    fn title(&self, place: &str) -> String {
        let Palette { strong, warning, .. } = self.palette;
        let (id, summary) = (one_line(&self.rule.id), one_line(&self.rule.summary));
        format!(
            "\n{strong}{}{strong:#} ({place})\n{warning}{id}:{warning:#} {summary}\n",
            self.path
        )
    }
}
