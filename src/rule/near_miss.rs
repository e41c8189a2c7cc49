//! Names the CHECK lines that concern a pattern and do not match it, so that none goes dead unseen.

use bstr::ByteSlice;
use smallvec::SmallVec;

use super::Draft;
use super::condition::Site;
use super::pattern::{Attempt, Fit, Match, Matcher, Pattern};
use super::rewrite::Rewrite;
use crate::edit::Span;
use crate::syntax::{Passage, wildcard};

/// Returns whether it reported `check`.
pub(super) fn report(
    rewrite: &Rewrite,
    pattern: &Pattern,
    check: &Passage,
    draft: &mut Draft,
) -> bool {
    let Some(found) = behind_regex(rewrite, pattern, check) else { return false };
    let holes = found.held(check);
    let site = Site::of_match(check, rewrite.scope, &found, &holes);
    let is_meant = rewrite.guards.hold(&site, draft) != Some(false);
    if is_meant {
        draft.leave(
            site.span,
            "this CHECK line concerns the rule, but a regex hides part of what it matches",
            "change it by hand, or spell it out and run again",
        );
    }
    is_meant
}

fn behind_regex(rewrite: &Rewrite, pattern: &Pattern, check: &Passage) -> Option<Match> {
    let line = check.bytes_of(check.all());
    if !rewrite.takes_fragments || !wildcard::is_in(line) {
        return None;
    }
    let mut matcher = Matcher::new(pattern, check, check.all());
    let loose = check.all().find_map(|start| {
        let mut attempt = |fit| matcher.run(Attempt { fit, ..Attempt::whole(start) });
        attempt(Fit::Loose)
            .filter(|found| spells_removed_word(rewrite, pattern, check, found))
            .filter(|_| attempt(Fit::Fragment).is_none())
    });
    loose.or_else(|| is_in_regex(rewrite, pattern, line).then(|| whole_line(pattern, check)))
}

/// A match of which nothing is known.
fn whole_line(pattern: &Pattern, check: &Passage) -> Match {
    let holes = pattern.holes.iter().map(|_| None).collect();
    Match { tokens: check.all(), items: SmallVec::new(), holes }
}

fn spells_removed_word(
    rewrite: &Rewrite,
    pattern: &Pattern,
    check: &Passage,
    found: &Match,
) -> bool {
    pattern.words().any(|(item, word)| {
        found.items[item].clone().is_some_and(|at| check.bytes_of(at) == word)
            && rewrite.templates().any(|template| !template.keeps(item))
    })
}

/// Does a regex in `line` spell a word that the rewrite takes away, beside all the other words?
fn is_in_regex(rewrite: &Rewrite, pattern: &Pattern, line: &[u8]) -> bool {
    let regexes =
        || wildcard::within(line, Span::new(0, line.len())).filter_map(|(_, found)| found.regex);
    rewrite.templates().any(|template| {
        let mut removed = pattern.words().filter(|(item, _)| !template.keeps(*item));
        removed.any(|(_, word)| regexes().any(|regex| has_word(regex, word)))
            && pattern.words().all(|(_, word)| has_word(line, word))
            && (template.additions().next().is_none()
                || !template.additions().all(|word| line.contains_str(word)))
    })
}

fn has_word(text: &[u8], word: &[u8]) -> bool {
    let is_apart = |byte: Option<&u8>| {
        byte.is_none_or(|byte| !byte.is_ascii_alphanumeric() && !b"_%.".contains(byte))
    };
    text.find_iter(word)
        .any(|at| is_apart(text[..at].last()) && is_apart(text.get(at + word.len())))
}
