//! A name with holes in it, such as `@objc_${rest}`. It is matched as one token, by a regex.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::parse::{Parser, Unit};
use super::{Hole, Shape, Table};
use crate::edit::Span;
use crate::rule::error::Fault;
use crate::syntax::{Dialect, HoleKind};

/// The keys of a larger table are looked up after the regex has matched, and not listed in it.
const MAX_LISTED_KEYS: usize = 256;

/// `units` in runs, each of which is one token or one hole.
pub(super) fn runs<'u>(
    source: &str,
    units: &'u [(Span, Unit)],
    dialect: Dialect,
) -> Vec<&'u [(Span, Unit)]> {
    let bytes = source.as_bytes();
    let touch = |at: usize| units[at].0.end == units[at + 1].0.start;
    let is_midway = |at: usize| {
        let (before, after) = bytes.split_at(units[at].0.end);
        touch(at)
            && match (&units[at].1, &units[at + 1].1) {
                (Unit::Dollar, Unit::Hole(_)) => true,
                (Unit::Token(_), Unit::Hole(_)) => dialect.ends_midway(before),
                (Unit::Hole(_) | Unit::Dollar, Unit::Token(_)) => dialect.starts_midway(after),
                _ => false,
            }
    };
    let mut joins: Vec<bool> = (0..units.len().saturating_sub(1)).map(is_midway).collect();
    // Two holes side by side are two tokens, unless one of them is part of a name.
    let are_holes = |at: usize| {
        touch(at) && units[at..at + 2].iter().all(|(_, unit)| matches!(unit, Unit::Hole(_)))
    };
    for at in (0..joins.len()).chain((0..joins.len()).rev()).filter(|&at| are_holes(at)) {
        joins[at] = (at > 0 && joins[at - 1]) || joins.get(at + 1) == Some(&true);
    }
    let mut joins = joins.into_iter();
    units.chunk_by(|_, _| joins.next() == Some(true)).collect()
}

impl Parser<'_> {
    pub(super) fn glued(&mut self, run: &[(Span, Unit)]) -> Result<Hole, Fault> {
        let (mut regex, mut tables) = (String::new(), Vec::new());
        for (span, unit) in run {
            let text = &self.source[span.range()];
            match unit {
                Unit::Dollar => regex += r"\$",
                // CHECK lines often name an intrinsic without its `@`.
                Unit::Token(_) if text.starts_with("@llvm.") => {
                    regex += &format!("@?{}", regex::escape(&text[1..]));
                }
                Unit::Token(_) => regex += &regex::escape(text),
                Unit::Hole(inside) => regex += &self.group(inside.clone(), &mut tables)?,
            }
        }
        let slot = self.new_slot("");
        let mut filter =
            self.filter(&regex).map_err(|fault| Fault::at(run[0].0.start, fault.message))?;
        for (name, table) in tables {
            let group = filter.groups.iter().find(|(_, slot)| self.holes[*slot] == name);
            filter.tables.extend(group.map(|(number, _)| (*number, table)));
        }
        Ok(Hole { slot, shape: Shape::One(HoleKind::Token), filter: Some(filter), repeat: 1..1 })
    }

    /// The regex for the hole whose name starts `inside`.
    fn group(
        &self,
        inside: Range<usize>,
        tables: &mut Vec<(String, Arc<Table>)>,
    ) -> Result<String, Fault> {
        let text = &self.source[inside.clone()];
        let (text, sign) = text.strip_suffix('?').map_or((text, ""), |text| (text, "?"));
        let (name, kind) = text.split_once(':').unwrap_or((text, ""));
        let misuse = |message: &str| Fault::at(inside.start, message);
        if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return Err(misuse(
                "within a name, a hole is written `${x}` or `${x:kind}`, maybe with `?`",
            ));
        } else if self.holes.iter().any(|earlier| earlier == name && !name.is_empty()) {
            return Err(misuse("within a name, a hole cannot repeat an earlier one"));
        }
        let is_named = !matches!(name, "" | "_");
        let listed = |words: &mut dyn Iterator<Item = &str>| {
            words.sorted_by_key(|word| std::cmp::Reverse(word.len())).map(regex::escape).join("|")
        };
        let between = |open, close| kind.strip_prefix(open)?.strip_suffix(close);
        let regex = match (
            kind,
            between('/', '/'),
            between('(', ')'),
            self.context.tables.get(kind),
        ) {
            ("", ..) => ".+?".to_owned(),
            ("int", ..) => "[0-9]+".to_owned(),
            (_, Some(regex), ..) => regex.to_owned(),
            (_, _, Some(words), _) if !words.contains("${") => {
                listed(&mut words.split('|').map(str::trim))
            }
            (.., Some(table)) if table.keys.len() <= MAX_LISTED_KEYS => {
                listed(&mut table.keys.iter().map(String::as_str))
            }
            (.., Some(table)) if is_named => {
                tables.push((name.to_owned(), table.clone()));
                ".+?".to_owned()
            }
            _ => {
                return Err(misuse(
                    "a hole within a name takes `int`, a regex, words as in `(a | b)`, or with a name of its own a table",
                ));
            }
        };
        Ok(if is_named {
            format!("(?<{name}>(?:{regex}){sign})")
        } else {
            format!("(?:{regex}){sign}")
        })
    }
}
