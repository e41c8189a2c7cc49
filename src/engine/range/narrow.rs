//! `drop-old-spellings`: deletes an alternative that the upgrade turns into another one of the same
//! regex, so `{{nocapture|captures\(none\)}}` becomes `captures(none)`.
//!
//! Each combination of a line's alternatives is written out and upgraded. That works for every
//! rule, and for alternatives that people wrote by hand.

use itertools::Itertools;

use super::alternatives::{self, Way};
use super::{Upgrader, Version, all_checks};
use crate::edit::{Change, Delta, Edit, Proposal, Span, splice};
use crate::engine::{Purpose, Refusal};
use crate::syntax::filecheck::Check;
use crate::syntax::{Test, wildcard};

/// If a line has more combinations than this, only two are tried: all first alternatives, and all
/// last ones.
const MAX_WAYS: usize = 16;

struct Line<'t> {
    check: Check<'t>,
    /// Each regex with alternatives.
    forks: Vec<(Span, Vec<Way<'t>>)>,
    /// The combinations to try. Each lists the alternative that it takes at each fork.
    routes: Vec<Vec<usize>>,
    /// For each route, the pattern that the upgrade makes of it.
    upgraded: Vec<Option<Vec<u8>>>,
}

pub(super) fn propose(upgrader: &Upgrader, test: &Test) -> Result<Proposal, Refusal> {
    let checks = all_checks(test).filter(|check| !check.is_literal);
    let mut lines: Vec<Line> = checks.filter_map(|check| Line::of(check, test.text)).collect();
    lines.sort_by_key(|line| line.check.pattern);
    for round in 0..lines.iter().map(|line| line.routes.len()).max().unwrap_or(0) {
        let edits: Vec<Edit> = lines.iter().flat_map(|line| line.edits(round)).collect();
        let (text, delta) = Delta::apply(test.text, &Vec::from_iter(&edits));
        let outcome = upgrader.upgrade(&text, Purpose::TrySpelling)?;
        let version = Version {
            delta: delta.then(&outcome.delta),
            text: outcome.text.unwrap_or(text).into(),
        };
        for line in lines.iter_mut().filter(|line| round < line.routes.len()) {
            line.upgraded.push(version.pattern_of(&line.check, test).map(<[u8]>::to_vec));
        }
    }
    let changes = lines.iter().filter_map(|line| line.without_old_ways(test.text));
    Ok(Proposal { changes: changes.collect(), findings: Vec::new() })
}

impl<'t> Line<'t> {
    fn of(check: Check<'t>, text: &'t [u8]) -> Option<Self> {
        let regexes =
            wildcard::within(text, check.pattern).filter(|(_, found)| found.variable.is_none());
        let forks: Vec<_> = regexes
            .filter_map(|(span, found)| {
                let regex =
                    found.regex.filter(|regex| regex.contains(&b'|') || regex.ends_with(b"?"))?;
                Some((span, alternatives::split(str::from_utf8(regex).ok()?)?))
            })
            .collect();
        let counts = || forks.iter().map(|(_, ways)| ways.len());
        let routes = match counts().try_fold(1, usize::checked_mul) {
            Some(1) => return None,
            Some(..=MAX_WAYS) => counts().map(|count| 0..count).multi_cartesian_product().collect(),
            _ => vec![vec![0; forks.len()], counts().map(|count| count - 1).collect()],
        };
        Some(Self { check, forks, routes, upgraded: Vec::new() })
    }

    fn edits(&self, route: usize) -> Vec<Edit> {
        let taken = self.forks.iter().zip(self.routes.get(route).into_iter().flatten());
        taken
            .map(|((span, ways), &way)| {
                Edit::replace(*span, ways[way].pattern.clone().into_bytes())
            })
            .collect()
    }

    fn without_old_ways(&self, text: &[u8]) -> Option<Change> {
        let spelled: Vec<_> = (0..self.routes.len())
            .map(|route| splice(text, self.check.pattern, &self.edits(route)))
            .collect();
        let mut is_old: Vec<Vec<bool>> =
            self.forks.iter().map(|(_, ways)| vec![false; ways.len()]).collect();
        for (old, new) in (0..spelled.len()).cartesian_product(0..spelled.len()) {
            if spelled[old] != spelled[new] && self.upgraded[old].as_ref() == Some(&spelled[new]) {
                let ways = self.routes[old].iter().zip(&self.routes[new]).enumerate();
                ways.for_each(|(fork, (&old, &new))| is_old[fork][old] |= old != new);
            }
        }
        let edits = self.forks.iter().zip(is_old).filter_map(|((span, ways), is_old)| {
            let kept: Vec<&Way> =
                ways.iter().zip(is_old).filter(|(_, is_old)| !is_old).map(|(way, _)| way).collect();
            let regex =
                || kept.iter().map(|way| way.regex).filter(|regex| !regex.is_empty()).join("|");
            let text = match kept[..] {
                _ if kept.is_empty() || kept.len() == ways.len() => return None,
                [only] => only.pattern.clone(),
                [.., last] if last.regex.is_empty() => ["{{(", &regex(), ")?}}"].concat(),
                _ => ["{{", &regex(), "}}"].concat(),
            };
            Some(Edit::replace(*span, text.into_bytes()))
        });
        let edits: Vec<Edit> = edits.collect();
        Some(Change::new(edits.first()?.span, edits))
    }
}
