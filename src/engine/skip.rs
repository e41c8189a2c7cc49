//! `llfix: skip ID` spares the next line, and `llfix: skip-file ID` the file.

use bstr::ByteSlice;
use memchr::memmem;

use crate::edit::{Proposal, Span};
use crate::rule::Rule;
use crate::syntax::{Test, lines};

const MARKER: &[u8] = b"llfix:";

pub(super) fn apply(test: &Test, rule: &Rule, proposal: &mut Proposal) {
    let spared: Vec<Span> = spared(test.text, &rule.id);
    if spared.is_empty() {
        return;
    }
    let is_spared = |span: Span| {
        let first_not_before = spared.partition_point(|line| line.end <= span.start);
        spared
            .get(first_not_before)
            .is_some_and(|line| line.start <= span.start || line.start < span.end)
    };
    proposal.changes.retain(|change| {
        !is_spared(change.at) && !change.edits.iter().any(|edit| is_spared(edit.span))
    });
    proposal.findings.retain(|finding| !is_spared(finding.span));
}

/// Whole lines, in order.
fn spared(text: &[u8], id: &str) -> Vec<Span> {
    let mut spared = Vec::new();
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
        if ids.peek().is_some() && !ids.any(|named| named == id.as_bytes()) {
            continue;
        } else if is_for_file {
            return vec![Span::new(0, usize::MAX)];
        } else if spared.last().is_none_or(|last: &Span| last.start < line.start) {
            let mut below = std::iter::successors(Some(line), |&line| lines::below(text, line));
            spared.extend(
                below
                    .find(|line| request(&text[*line]).is_none())
                    .map(|line| lines::whole(text, line)),
            );
        }
    }
    spared
}

/// For a line that holds only a skip comment: whether it is for the whole file, and the rules that it names.
fn request(line: &[u8]) -> Option<(bool, &[u8])> {
    let (sign, rest) = line.split_once_str(MARKER)?;
    let rest = rest
        .trim_ascii_start()
        .strip_prefix(b"skip")
        .filter(|_| !sign.iter().any(u8::is_ascii_alphanumeric))?;
    let (is_for_file, ids) = rest.strip_prefix(b"-file").map_or((false, rest), |ids| (true, ids));
    ids.first().is_none_or(u8::is_ascii_whitespace).then_some((is_for_file, ids))
}
