//! Keeps FileCheck's `[[@LINE+n]]` and lit's `%(line+n)` pointing at their lines when lines come and go.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::Mender;
use crate::edit::{Edit, Span};

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(?:\[\[#? *@LINE|%\(line) *([+-]) *([0-9]{1,9}) *[\])]")
        .expect("the regex is valid")
});

pub(super) fn keep(mender: &mut Mender) {
    let text = mender.test.text;
    let moves_lines = |edit: &Edit| edit.text.contains(&b'\n') || text[edit.span].contains(&b'\n');
    if !mender.all_edits().any(moves_lines)
        || !(mender.test.mentions("@LINE") || mender.test.mentions("%(line"))
    {
        return;
    }
    let (result, delta) = mender.result();
    let (old_starts, new_starts) = (line_starts(text), line_starts(&result));
    let new_line_of = |offset| line_of(&new_starts, delta.to_new(Span::at(offset)).start);
    let mut edits = Vec::new();
    for captures in REFERENCE.captures_iter(text) {
        let (Some(sign), Some(digits)) = (captures.get(1), captures.get(2)) else { continue };
        let spelled = Span::new(sign.start(), digits.end());
        let distance: isize =
            [sign.as_bytes(), digits.as_bytes()].concat().to_str_lossy().parse().unwrap_or(0);
        let target = line_of(&old_starts, spelled.start)
            .checked_add_signed(distance)
            .and_then(|line| old_starts.get(line));
        let is_untouched = result[delta.to_new(spelled).range()] == text[spelled];
        let Some(&target) = target.filter(|_| is_untouched) else { continue };
        let new_distance =
            new_line_of(target).cast_signed() - new_line_of(spelled.start).cast_signed();
        if new_distance != distance {
            edits.push(Edit::replace(spelled, format!("{new_distance:+}").into_bytes()));
        }
    }
    mender.supersede(edits);
}

fn line_starts(text: &[u8]) -> Vec<usize> {
    std::iter::once(0).chain(memchr::memchr_iter(b'\n', text).map(|at| at + 1)).collect()
}

fn line_of(starts: &[usize], offset: usize) -> usize {
    starts.partition_point(|start| *start <= offset) - 1
}
