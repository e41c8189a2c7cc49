//! Deletes a directive whose pattern a rule has emptied. A `-NEXT` or `-SAME` that depended on the
//! deleted line takes over its position.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::Mender;
use crate::edit::{Edit, Span, splice, within};
use crate::syntax::filecheck::{Check, CheckKind, LineRole};
use crate::syntax::lines;

pub(super) fn delete<'t>(mender: &mut Mender<'_, 't>) {
    let (test, mut emptied) = (mender.test, emptied(mender));
    if emptied.is_empty() {
        return;
    }
    let text = test.text;
    let checks: Vec<Check> = test.checks().collect();
    let is_emptied = |emptied: &[Check], check: &Check| {
        emptied.binary_search_by_key(&check.name, |one| one.name).is_ok()
    };

    let surviving: HashSet<&[u8]> = checks
        .iter()
        .filter(|check| !is_emptied(&emptied, check))
        .map(|check| &text[check.name])
        .collect();
    let last_of_prefix: Vec<Check> =
        emptied.extract_if(.., |check| !surviving.contains(&text[check.name])).collect();
    mender.withdraw(|_, change| {
        let touched = |edit: &Edit| {
            last_of_prefix
                .get(last_of_prefix.partition_point(|check| check.pattern.end <= edit.span.start))
                .is_some_and(|check| check.pattern.start < edit.span.end)
        };
        change
            .edits
            .iter()
            .any(touched)
            .then(|| "the change would leave this prefix without a directive".to_owned())
    });

    let mut edits = Vec::new();
    // Deleted directives that a later `-NEXT` or `-SAME` may depend on.
    let mut anchors: Vec<Check> = Vec::new();
    let horizons = horizons(&checks, text);
    for check in checks {
        anchors.retain(|anchor| check.name.start <= horizons[&text[anchor.name]]);
        let anchor = anchors.iter().find(|anchor| anchor.prefix.runs_with(check.prefix)).copied();
        let hangs = matches!(check.kind, CheckKind::Next | CheckKind::Same);
        if is_emptied(&emptied, &check) {
            edits.push(Edit::delete(extent(text, &check)));
            anchors.extend((anchor.is_none() && check.kind != CheckKind::Same).then_some(check));
            continue;
        } else if let Some(anchor) = anchor.filter(|_| hangs) {
            let inherits = anchor.kind == CheckKind::Next;
            edits.push(Edit::replace(check.suffix, if inherits { &b"-NEXT"[..] } else { b"" }));
        }
        anchors.retain(|anchor| {
            check.kind == CheckKind::Not || !anchor.prefix.runs_with(check.prefix)
        });
    }
    mender.supersede(edits);
}

/// For each prefix, the offset of the last directive in any FileCheck run that uses the prefix.
fn horizons<'t>(checks: &[Check], text: &'t [u8]) -> HashMap<&'t [u8], usize> {
    let lasts: HashMap<&[u8], &Check> =
        checks.iter().map(|check| (&text[check.name], check)).collect();
    // Prefixes that no RUN line names are treated as if they shared one run.
    let runs = |check: &Check| {
        Some(check.prefix.checkers.to_vec())
            .filter(|runs| !runs.is_empty())
            .unwrap_or(vec![usize::MAX])
    };
    let ends =
        lasts.values().flat_map(|last| runs(last).into_iter().map(|run| (run, last.name.start)));
    let ends = ends.into_grouping_map().max();
    let horizon = |last: &Check| runs(last).iter().map(|run| ends[run]).max().unwrap_or_default();
    lasts.iter().map(|(name, last)| (*name, horizon(last))).collect()
}

fn emptied<'t>(mender: &Mender<'_, 't>) -> Vec<Check<'t>> {
    let (test, text) = (mender.test, mender.test.text);
    if mender.all_edits().all(|edit| !edit.text.is_empty()) {
        return Vec::new();
    }
    let edits = mender.ordered_edits();
    let ends_line = |edit: &&&Edit| {
        edit.text.is_empty()
            && text
                .get(lines::skip_blanks(text, edit.span.end))
                .is_none_or(|byte| b"\r\n{".contains(byte))
    };
    let mut emptied = Vec::new();
    for edit in edits.iter().filter(ends_line) {
        if let LineRole::Check(check) = test.role_of(lines::at(text, edit.span.start)) {
            let rest = Span::new(
                lines::skip_blanks_back(text, check.pattern.start),
                lines::end(text, check.pattern.end),
            );
            let left = splice(text, rest, within(&edits, rest).iter().copied());
            let is_empty = matches!(left.trim_ascii(), b"" | b"{{^}}" | b"{{$}}");
            emptied.extend((is_empty && !check.pattern.is_empty()).then_some(check));
        }
    }
    emptied.dedup_by_key(|check| check.name);
    emptied
}

/// What to delete for `check`: its whole line, or only the comment if code precedes it.
fn extent(text: &[u8], check: &Check) -> Span {
    let line = lines::at(text, check.name.start);
    let before = &text[line.start..check.name.start];
    match before.iter().rposition(|byte| !byte.is_ascii_whitespace() && !b";#/".contains(byte)) {
        Some(code_end) => Span::new(line.start + code_end + 1, line.end),
        None => lines::whole(text, line),
    }
}
