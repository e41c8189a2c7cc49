//! `llfix: skip ID` spares the next line, and `llfix: skip-file ID` the file.

use bstr::ByteSlice;
use memchr::memmem;

use super::Spared;
use crate::edit::{Proposal, Severity, Span};
use crate::engine::Cause;
use crate::rule::Rule;
use crate::syntax::{Test, lines};

const MARKER: &[u8] = b"llfix:";

/// Might `text` have a skip comment? No rule writes one, so the answer holds for every stage.
pub(super) fn is_asked_for(text: &[u8]) -> bool {
    text.contains_str(MARKER)
}

pub(super) fn apply(test: &Test, rule: &Rule, proposal: &mut Proposal) -> Spared {
    let spared: Vec<Span> = spared(test, &rule.id);
    if spared.is_empty() {
        return Spared::new();
    }
    let is_spared = |span: Span| {
        let first_not_before = spared.partition_point(|line| line.end <= span.start);
        spared
            .get(first_not_before)
            .is_some_and(|line| line.start <= span.start || line.start < span.end)
    };
    let (changes, findings) = (&mut proposal.changes, &mut proposal.findings);
    let changes = changes.extract_if(.., |change| {
        is_spared(change.at) || change.edits.iter().any(|edit| is_spared(edit.span))
    });
    let findings = findings.extract_if(.., |finding| is_spared(finding.span));
    let left = findings.filter(|finding| finding.severity == Severity::Left);
    let sites = changes.map(|change| change.at).chain(left.map(|finding| finding.span));
    sites.map(|site| (site, Cause::Skipped)).collect()
}

/// The whole lines that skip comments protect from the rule `id`, in order.
fn spared(test: &Test, id: &str) -> Vec<Span> {
    let (text, mut spared) = (test.text, Vec::new());
    let mut seen = 0;
    for marker in memmem::find_iter(text, MARKER) {
        if marker < seen {
            continue;
        }
        let line = lines::at(text, marker);
        seen = line.end;
        let Some((is_for_file, ids)) = request(&text[line]) else { continue };
        // Words behind `--` give the reason.
        let ids = ids.split_str("--").next().unwrap_or_default();
        let mut ids = ids.fields_with(|c| c.is_whitespace() || ",*/".contains(c)).peekable();
        if ids.peek().is_some() && !ids.any(|named| names_rule(named, id)) {
            continue;
        } else if is_for_file {
            return vec![Span::new(0, usize::MAX)];
        } else if spared.last().is_none_or(|last: &Span| last.end <= line.start) {
            let mut below = std::iter::successors(Some(line), |&line| lines::below(text, line));
            spared.extend(
                below
                    .find(|line| request(&text[*line]).is_none())
                    .map(|line| lines::whole(text, with_continuations(test, line))),
            );
        }
    }
    spared
}

/// Extends the first line of a lit directive over its `\` continuation lines.
fn with_continuations(test: &Test, line: Span) -> Span {
    match test.script().piece_at(line.start) {
        Some((directive, 0)) => line.through(directive.last().line),
        _ => line,
    }
}

/// Parses a line that holds only a skip comment. Returns whether it is `skip-file`, and the rule
/// ids after it.
fn request(line: &[u8]) -> Option<(bool, &[u8])> {
    let (sign, rest) = line.split_once_str(MARKER)?;
    let rest = rest
        .trim_ascii_start()
        .strip_prefix(b"skip")
        .filter(|_| !sign.iter().any(u8::is_ascii_alphanumeric))?;
    let (is_for_file, ids) = rest.strip_prefix(b"-file").map_or((false, rest), |ids| (true, ids));
    ids.first().is_none_or(u8::is_ascii_whitespace).then_some((is_for_file, ids))
}

/// `passes-16` also names the rule `passes`, since it is that rule aimed at one release.
fn names_rule(named: &[u8], id: &str) -> bool {
    matches!(named.strip_prefix(id.as_bytes()), Some([] | [b'-', b'0'..=b'9', b'0'..=b'9']))
}
