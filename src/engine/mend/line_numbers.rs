//! Updates line references when a rule adds or deletes lines: FileCheck's `[[@LINE+1]]`, lit's
//! `%(line+1)`, and the `expected-error @+1` of MLIR and clang.

use std::sync::LazyLock;

use bstr::ByteSlice;
use itertools::Itertools;
use regex::bytes::Regex;

use super::Mender;
use crate::edit::{Delta, Edit, Span};
use crate::syntax::mlir::expected_diagnostics;
use crate::syntax::{Language, lines, nearby};

static IN_DIRECTIVES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(?:\[\[#? *@LINE|%\(line) *([+-] *[0-9]{1,9}) *[\])]")
        .expect("the regex is valid")
});
/// With `-verify=name`, any name can replace `expected`. A number without a sign, as in `@12`, is
/// an absolute line number.
static IN_CLANG_COMMENTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\w-(?:error|warning|note|remark)(?:-re)? *@([+-]?[0-9]{1,9})\b")
        .expect("the regex is valid")
});

pub(super) fn keep(mender: &mut Mender) {
    let test = mender.test;
    let has_mlir_comments = test.has_code_in(Language::Mlir) && test.mentions("expected-");
    if has_mlir_comments {
        keep_diagnosed_lines(mender);
    }
    let moves_lines = |edit: &Edit| {
        nearby::first(b'\n', test.text, edit.span).is_some() || edit.text.contains(&b'\n')
    };
    if !mender.all_edits().any(moves_lines) {
        return;
    }
    let mut regexes = Vec::new();
    if test.mentions("@LINE") || test.mentions("%(line") {
        regexes.push(&*IN_DIRECTIVES);
    }
    if test.has_code_in(Language::Cpp) && test.mentions("-verify") {
        regexes.push(&*IN_CLANG_COMMENTS);
    }
    if regexes.is_empty() && !has_mlir_comments {
        return;
    }
    let (new, delta) = mender.result();
    let moves = Moves::new(test.text, &new, &delta);
    let numbers = regexes.iter().flat_map(|regex| regex.captures_iter(test.text));
    let numbers = numbers.filter_map(|captures| captures.get(1));
    let mut edits: Vec<Edit> = numbers
        .filter_map(|number| moves.renumber(Span::new(number.start(), number.end())))
        .collect();
    if has_mlir_comments {
        edits.extend(moves.reposition_diagnostics());
    }
    edits.sort_by_key(|edit| edit.span);
    edits.dedup_by_key(|edit| edit.span);
    mender.supersede(edits);
}

/// Withdraws the deletion of a line on which a diagnostic is expected, since the expectation would
/// then point at the next line.
fn keep_diagnosed_lines(mender: &mut Mender) {
    let (text, starts) = (mender.test.text, lines::starts(mender.test.text));
    let targets = expected_diagnostics(text).into_iter().filter_map(|one| starts.get(one.target?));
    let code_of = |&start: &usize| {
        let line = Span::new(start.max(lines::content(text).start), lines::end(text, start));
        let end = text[line].find("//").map_or(line.end, |at| line.start + at);
        Some(lines::trim(text, Span::new(line.start, end))).filter(|code| !code.is_empty())
    };
    let diagnosed: Vec<Span> = targets.filter_map(code_of).sorted().collect();
    let deletes_one = |edit: &Edit| {
        let first = diagnosed.get(diagnosed.partition_point(|code| code.start < edit.span.start));
        edit.text.is_empty() && first.is_some_and(|code| code.end <= edit.span.end)
    };
    mender.withdraw(|_, change| {
        let message = "this would delete a line on which a diagnostic is expected";
        change.edits.iter().any(deletes_one).then(|| message.to_owned())
    });
}

/// Where the lines of a text have gone.
struct Moves<'m> {
    old: &'m [u8],
    new: &'m [u8],
    delta: &'m Delta,
    old_starts: Vec<usize>,
    new_starts: Vec<usize>,
}

impl<'m> Moves<'m> {
    fn new(old: &'m [u8], new: &'m [u8], delta: &'m Delta) -> Self {
        Self { old, new, delta, old_starts: lines::starts(old), new_starts: lines::starts(new) }
    }

    /// The index of the new line that holds what stood at `offset`.
    fn new_line_at(&self, offset: usize) -> usize {
        lines::index(&self.new_starts, self.delta.to_new(Span::at(offset)).start)
    }

    /// The new index of a line follows its first token. Text that a template puts before that token
    /// may start a line of its own.
    fn new_line(&self, old_line: usize) -> Option<usize> {
        Some(self.new_line_at(lines::skip_blanks(self.old, *self.old_starts.get(old_line)?)))
    }

    fn distance(&self, offset: usize, new_line: usize) -> isize {
        new_line.cast_signed() - self.new_line_at(offset).cast_signed()
    }

    fn is_untouched(&self, span: Span) -> bool {
        self.new[self.delta.to_new(span)] == self.old[span]
    }

    /// The edit that corrects `number`: a distance such as `+1`, or an absolute line such as `12`.
    fn renumber(&self, number: Span) -> Option<Edit> {
        let value: isize = self.old[number].replace(" ", "").to_str().ok()?.parse().ok()?;
        let is_distance = !self.old[number.start].is_ascii_digit();
        let target = match is_distance {
            true => lines::index(&self.old_starts, number.start).checked_add_signed(value),
            false => value.unsigned_abs().checked_sub(1),
        };
        let line = self.new_line(target?).filter(|_| self.is_untouched(number))?;
        let (new_value, spelled) = match is_distance {
            true => {
                let distance = self.distance(number.start, line);
                (distance, format!("{distance:+}"))
            }
            false => (line.cast_signed() + 1, (line + 1).to_string()),
        };
        (new_value != value).then(|| Edit::replace(number, spelled.into_bytes()))
    }

    /// Writes `@+N` or `@-N` where a diagnostic would otherwise miss its line. `@below`, `@above`
    /// and a missing position are kept as long as they are still right.
    fn reposition_diagnostics(&self) -> impl Iterator<Item = Edit> {
        let now = expected_diagnostics(self.new);
        expected_diagnostics(self.old).into_iter().filter_map(move |before| {
            let message = self.delta.to_new(before.message).start;
            let at = now.binary_search_by_key(&message, |one| one.message.start).ok()?;
            let line =
                self.new_line(before.target?).filter(|line| now[at].target != Some(*line))?;
            let gap = if before.position.is_empty() { " " } else { "" };
            let position = format!("{gap}@{:+}", self.distance(before.message.start, line));
            self.is_untouched(before.position)
                .then(|| Edit::replace(before.position, position.into_bytes()))
        })
    }
}
