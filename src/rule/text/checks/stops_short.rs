//! Finds a CHECK pattern that spells the start of a site in the code, and stops before its end.

use std::ops::Range;

use foldhash::HashMap;

use crate::rule::Draft;
use crate::rule::pattern::{Attempt, Fit, Match, Matcher, Node, Pattern};
use crate::rule::text::Rewrite;
use crate::syntax::{Kind, Passage, Region, wildcard};

/// At most this many tokens of a site are compared, and this many sites that start alike.
const COMPARED: usize = 64;

/// For each rewrite by its address, the tokens of its sites in the code, sorted.
#[derive(Default)]
pub struct Mirrors<'t>(HashMap<usize, Vec<Vec<&'t [u8]>>>);

/// The first partial match from token `from` on that contains something which the rewrite changes.
pub(super) fn find<'t>(
    rewrite: &Rewrite,
    pattern: &Pattern,
    check: &Passage,
    from: usize,
    draft: &mut Draft<'t>,
) -> Option<Match> {
    if pattern.items.len() < 2 || rewrite.templates().next().is_none() {
        return None;
    }
    let mut matcher = Matcher::new(pattern, check, check.all());
    (from..check.len()).filter(|&start| pattern.may_start_at(check, start)).find_map(|start| {
        let mut attempt = |fit| matcher.run(Attempt { fit, ..Attempt::whole(start) });
        let found =
            attempt(Fit::Start).filter(|found| spells_change(rewrite, pattern, check, found))?;
        let is_match =
            attempt(if rewrite.takes_fragments { Fit::Fragment } else { Fit::Whole }).is_some();
        (!is_match && is_mirrored(rewrite, pattern, check, found.tokens.clone(), draft))
            .then_some(found)
    })
}

fn spells_change(rewrite: &Rewrite, pattern: &Pattern, check: &Passage, found: &Match) -> bool {
    let is_word = |at| {
        matches!(check.kind(at), Some(Kind::Word | Kind::Global | Kind::Metadata | Kind::String))
    };
    let is_removed = |(index, tokens): (usize, &Option<Range<usize>>)| {
        let item = &pattern.items[index];
        tokens.as_ref().is_some_and(|tokens| !tokens.is_empty())
            && (matches!(item.node, Node::Literal(..)) || !item.says_little())
            && rewrite.templates().any(|template| !template.keeps(index))
    };
    found.tokens.clone().any(is_word)
        && (found.items.iter().enumerate().any(is_removed)
            || super::near_miss::spells_place_of_addition(rewrite, check, found))
}

fn is_mirrored<'t>(
    rewrite: &Rewrite,
    pattern: &Pattern,
    check: &Passage,
    tokens: Range<usize>,
    draft: &mut Draft<'t>,
) -> bool {
    let key = std::ptr::from_ref(rewrite).addr();
    if !draft.mirrors.0.contains_key(&key) {
        let sites = sites_in_code(rewrite, pattern, draft);
        draft.mirrors.0.insert(key, sites);
    }
    let spelled: Vec<&[u8]> = tokens.take(COMPARED).map(|at| check.bytes(at)).collect();
    let plain = &spelled[..spelled.iter().take_while(|token| !wildcard::is_in(token)).count()];
    let sites = &draft.mirrors.0[&key];
    let alike = sites[sites.partition_point(|site| site[..] < *plain)..].iter();
    alike.take(COMPARED).take_while(|site| site.starts_with(plain)).any(|site| {
        site.len() >= spelled.len()
            && spelled
                .iter()
                .zip(site)
                .all(|(ours, theirs)| ours == theirs || wildcard::is_in(ours))
    })
}

fn sites_in_code<'t>(
    rewrite: &Rewrite,
    pattern: &Pattern,
    draft: &mut Draft<'t>,
) -> Vec<Vec<&'t [u8]>> {
    let (test, mut sites) = (draft.test, Vec::new());
    test.read(rewrite.scope.with_regions(&[Region::Code]), &rewrite.needles, |code| {
        let (mut matcher, mut rest) = (Matcher::new(pattern, code, code.all()), code.all());
        while let Some(start) = rest.find(|&start| pattern.may_start_at(code, start)) {
            let Some(found) = matcher.run(Attempt::whole(start)) else { continue };
            if rewrite.guards.hold(&rewrite.site(test, code, &found), &mut draft.answers)
                != Some(false)
            {
                sites.push(found.tokens.clone().take(COMPARED).map(|at| code.bytes(at)).collect());
                rest.start = found.tokens.end;
            }
        }
    });
    sites.sort_unstable();
    sites.dedup();
    sites
}
