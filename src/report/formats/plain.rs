//! Findings as rustc shows them.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Patch, Renderer, Snippet};

use super::Totals;
use crate::report::findings::{Excerpt, Fix};
use crate::report::text::{counted, one_line};
use crate::report::{FileRecords, Palette, Record, State};
use crate::syntax::Position;

pub fn entry(file: &FileRecords, record: &Record, palette: Palette) -> String {
    let level = match record.state {
        State::Fixable | State::Left => Level::ERROR,
        State::Fixed => Level::NOTE.with_name("fixed"),
        State::Note => Level::NOTE,
    };
    // The snippet works out the column itself, unless the start of its line is cut off.
    let (Position { line, column, .. }, is_cut) = (record.start, record.excerpt.is_cut);
    let origin = is_cut.then(|| Origin::path(&file.shown).line(line).char_column(column));
    let source = snippet(&record.excerpt).path((!is_cut).then_some(&file.shown));
    let marks =
        record.excerpt.marks.iter().map(|(span, _)| AnnotationKind::Primary.span(span.clone()));
    let finding = level
        .primary_title(one_line(&record.message))
        .id(one_line(&record.rule))
        .elements(origin)
        .element(source.annotations(marks))
        .elements(record.repeats_note().map(|note| Level::NOTE.message(note)))
        .elements(record.help.as_deref().map(|help| Level::HELP.message(one_line(help))));
    let fixes = record.fixes.iter().map(|fix| suggestion(fix, record.state));
    let groups: Vec<Group> = std::iter::once(finding).chain(fixes).collect();
    let renderer = if palette.is_plain() { Renderer::plain() } else { Renderer::styled() };
    renderer.render(&groups).trim_end().to_owned() + "\n\n"
}

fn snippet<T: Clone>(excerpt: &Excerpt) -> Snippet<'_, T> {
    Snippet::source(&excerpt.text).line_start(excerpt.line)
}

fn suggestion(fix: &Fix, state: State) -> Group<'_> {
    let lead = if state == State::Left { "a possible fix" } else { "the fix" };
    let title = match fix.unshown {
        0 => lead.to_owned(),
        more => format!("{lead}, with {} elsewhere", counted(more, "more edit")),
    };
    let patches = fix.excerpt.marks.iter().map(|(span, text)| Patch::new(span.clone(), text));
    Level::HELP.secondary_title(title).element(snippet(&fix.excerpt).patches(patches))
}

pub(super) fn closing(totals: &Totals) -> String {
    totals.remnants.summary() + &verdicts(totals)
}

pub(super) fn verdicts(totals: &Totals) -> String {
    let failures =
        totals.failed_tests().map(|test| format!("{}: {}", one_line(&test.path), test.message()));
    failures.chain(totals.test_counts()).map(|lines| lines + "\n").collect()
}
