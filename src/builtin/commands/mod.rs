//! Rules about RUN lines.

mod passes;
mod unused_prefixes;

use super::RELEASES;
use crate::rule::Draft;

pub(super) static NATIVES: super::Natives = &[
    ("instcombine-no-fixpoint", &passes::NO_FIXPOINT),
    ("passes", &passes::RULE),
    ("passes-15", &passes::TO_15),
    ("passes-16", &passes::TO_16),
    ("passes-19", &passes::TO_19),
    ("passes-22", &passes::TO_22),
    ("unused-prefixes", &unused_prefixes::RULE),
];

/// The rule's parameter `release`, if it is set. The test is refused if that names no release.
pub(super) fn aimed_release(draft: &Draft) -> Option<u32> {
    let given = draft.argument("release");
    let release = given.parse().ok().filter(|release| RELEASES.contains(release));
    if release.is_none() && !given.is_empty() {
        let (first, last) = RELEASES.into_inner();
        draft.test.refuse(0, format!("`release` is `{given}`, and must be {first} to {last}"));
    }
    release
}
