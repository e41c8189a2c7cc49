//! Reports the CHECK lines that nearly match a pattern, so that none is left with the old form
//! unnoticed.

use bstr::ByteSlice;

use super::{Renamed, stops_short};
use crate::edit::Span;
use crate::rule::Draft;
use crate::rule::pattern::{Attempt, Fit, Match, Matcher, Pattern};
use crate::rule::template::Template;
use crate::rule::text::Rewrite;
use crate::syntax::ir::bare_name;
use crate::syntax::{Kind, Passage, name_length, wildcard};

/// Reports `check` if a regex or a partial name hides a match. Returns whether it did.
pub fn report_hidden(
    rewrite: &Rewrite,
    pattern: &Pattern,
    check: &Passage,
    draft: &mut Draft,
) -> bool {
    let hidden =
        || Some((behind_regex(rewrite, pattern, check)?, "a regex hides part of what it matches"));
    let cut = || Some((in_part(rewrite, pattern, check)?, "it gives the name only in part"));
    hidden().or_else(cut).is_some_and(|(found, why)| report(rewrite, check, &found, why, draft))
}

/// Reports `check` if, from token `from` on, it spells only the start of a match. Returns whether
/// it did.
pub fn report_stopping_short(
    rewrite: &Rewrite,
    pattern: &Pattern,
    check: &Passage,
    from: usize,
    draft: &mut Draft,
) -> bool {
    let why = "it spells only the start of what the rule matches in the code";
    stops_short::find(rewrite, pattern, check, from, draft)
        .is_some_and(|found| report(rewrite, check, &found, why, draft))
}

fn report(rewrite: &Rewrite, check: &Passage, found: &Match, why: &str, draft: &mut Draft) -> bool {
    let site = rewrite.site(draft.test, check, found);
    let is_meant = rewrite.guards.hold(&site, &mut draft.answers) != Some(false);
    if is_meant {
        draft.trace(rewrite.section, site.span, || format!("but only in part: {why}"));
        let message = format!("this CHECK line concerns the rule, but {why}");
        draft.leave(site.span, message, "change it by hand, or spell it out and run again");
    }
    is_meant
}

/// Does a regex of `check` allow for the first word that `template` adds?
pub(super) fn accepts_new_form(template: &Template, check: &Passage) -> bool {
    let mut words = template.additions().filter(|word| word.iter().any(u8::is_ascii_alphanumeric));
    let Some(word) = words.next() else { return false };
    let regexes = wildcard::within(check.text, check.span_of(check.all()))
        .filter_map(|(_, found)| found.regex);
    regexes.map(|regex| regex.replace(r"\", "")).any(|regex| has_word(&regex, word))
}

fn behind_regex(rewrite: &Rewrite, pattern: &Pattern, check: &Passage) -> Option<Match> {
    let line = check.bytes_of(check.all());
    if !rewrite.takes_fragments
        || !wildcard::within(line, Span::new(0, line.len())).any(|(_, found)| found.regex.is_some())
    {
        return None;
    }
    let mut matcher = Matcher::new(pattern, check, check.all());
    let loose = check.all().find_map(|start| {
        let mut attempt = |fit| matcher.run(Attempt { fit, ..Attempt::whole(start) });
        attempt(Fit::Loose)
            .filter(|found| {
                spells_removed_word(rewrite, pattern, check, found)
                    || spells_place_of_addition(rewrite, check, found)
            })
            .filter(|_| attempt(Fit::Fragment).is_none())
    });
    let accepts_both = || rewrite.templates().any(|template| accepts_new_form(template, check));
    loose.or_else(|| {
        (is_in_regex(rewrite, pattern, line) && !accepts_both())
            .then(|| Match::somewhere(pattern, check.all()))
    })
}

/// Finds a partial name of a renamed intrinsic. `CHECK-NOT: llvm.old` and `@llvm.old.{{.*}}` match
/// `@llvm.old.i32`, but not its new name.
fn in_part(rewrite: &Rewrite, pattern: &Pattern, check: &Passage) -> Option<Match> {
    let Renamed { name, telling } = rewrite.renamed.as_ref()?;
    let token = check.all().find(|&index| {
        let token = bare_name(check.bytes(index));
        let (spelled, rest) = token.split_at(name_length(token));
        let is_open = !rest.is_empty() || (spelled != name && check.breaks_off_at(index + 1));
        is_open && spelled.len() >= *telling && name.starts_with(spelled)
    })?;
    Some(Match::somewhere(pattern, token..token + 1))
}

/// Does a template insert text between two literal tokens of `check`, where no regex could absorb
/// it?
pub(super) fn spells_place_of_addition(rewrite: &Rewrite, check: &Passage, found: &Match) -> bool {
    let is_spelled = |token: usize| check.kind(token).is_some_and(|kind| kind != Kind::Wild);
    let is_spelled_before = |item: usize| {
        let tokens = found.items[item].clone().filter(|tokens| !tokens.is_empty());
        tokens.is_some_and(|at| {
            at.start > found.tokens.start && is_spelled(at.start - 1) && is_spelled(at.start)
        })
    };
    rewrite.templates().any(|template| {
        template.items_behind_additions().any(is_spelled_before)
            && !has_additions(template, check.bytes_of(check.all()))
    })
}

/// Does `line` already hold all that the template would add?
fn has_additions(template: &Template, line: &[u8]) -> bool {
    template.additions().next().is_some()
        && template.additions().all(|word| line.contains_str(word))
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

/// Does a regex in `line` contain a word that the rewrite removes, while the line has all the
/// pattern's other words too?
fn is_in_regex(rewrite: &Rewrite, pattern: &Pattern, line: &[u8]) -> bool {
    let regexes =
        || wildcard::within(line, Span::new(0, line.len())).filter_map(|(_, found)| found.regex);
    rewrite.templates().any(|template| {
        let mut removed = pattern.words().filter(|(item, _)| !template.keeps(*item));
        removed.any(|(_, word)| regexes().any(|regex| has_word(regex, word)))
            && pattern.words().all(|(_, word)| has_word(line, word))
            && !has_additions(template, line)
    })
}

fn has_word(text: &[u8], word: &[u8]) -> bool {
    let is_apart = |byte: Option<&u8>| {
        byte.is_none_or(|byte| !byte.is_ascii_alphanumeric() && !b"_%.".contains(byte))
    };
    text.find_iter(word)
        .any(|at| is_apart(text[..at].last()) && is_apart(text.get(at + word.len())))
}
