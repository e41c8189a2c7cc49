//! Reads a row and its new version as tokens, and collects every kind of guess for it.

use std::ops::Range;

use itertools::Itertools;

use super::edits::Sides;
use super::offers::{Offer, Offers};
use super::{calls, flags, lines, names, windows};
use crate::edit::Span;
use crate::learn::evidence::Case;
use crate::learn::evidence::align::Difference;
use crate::syntax::lit::{Command, RunLine};
use crate::syntax::{Language, Languages, Locator, Passage, Region, Scope, Test};

/// Only this many edits of a row are described. Further ones mostly repeat them.
const MAX_EDITS: usize = 12;
const MAX_ADDED_LINES: usize = 3;

/// The part of a row that lies in one region.
#[derive(Clone, Copy)]
struct Stretch {
    span: Span,
    region: Region,
    language: Language,
}

impl Stretch {
    /// The stretches of `row` that hold tokens.
    fn all_in<'t>(test: &'t Test<'t>, row: Span) -> Vec<Self> {
        let (mut all, mut locator, mut at) = (Vec::<Self>::new(), Locator::new(test), row.start);
        while let Some(blanks) =
            test.text[at.min(row.end)..row.end].iter().position(|byte| !byte.is_ascii_whitespace())
        {
            let place = locator.place(at + blanks);
            let span = Span::new(
                (at + blanks).max(place.span.start),
                place.span.end.min(row.end).max(place.span.start),
            );
            at = span.end.max(at + blanks + 1);
            // A CHECK line may read both IR and MIR, as in a dump of passes. It then counts as MIR.
            let language = place
                .languages
                .shared_with(Languages::MIR)
                .iter()
                .chain(place.languages.iter())
                .next();
            let language = if place.region == Region::Run { Some(Language::Ir) } else { language };
            let region = if place.region == Region::String { Region::Code } else { place.region };
            match (all.last_mut(), language) {
                (Some(last), _) if (last.region, region) == (Region::Code, Region::Code) => {
                    last.span.end = span.end
                }
                (_, Some(language)) if !test.text[span].trim_ascii().is_empty() => {
                    all.push(Self { span, region, language })
                }
                _ => {}
            }
        }
        all
    }
}

/// Gives the tokens of the stretches of one test.
#[derive(Clone, Copy)]
struct Reader<'r, 't> {
    test: &'t Test<'t>,
    /// Code that is lexed already. In some languages that is the whole file, which must not be
    /// lexed again for each row.
    held: Option<&'r Passage<'t>>,
}

impl<'t> Reader<'_, 't> {
    /// Calls `visit` with a reader that has lexed the first code in `rows`.
    fn lend(
        test: &'t Test<'t>,
        rows: impl Iterator<Item = Span>,
        mut visit: impl FnMut(Reader<'_, 't>),
    ) {
        let plain = Reader { test, held: None };
        let code =
            rows.flat_map(|row| Stretch::all_in(test, row)).find(|one| one.region == Region::Code);
        if code
            .and_then(|code| {
                plain.read(code, |passage, _| visit(Reader { test, held: Some(passage) }))
            })
            .is_none()
        {
            visit(plain);
        }
    }

    /// Calls `visit` with the passage of `stretch`, and the range of its tokens that lie in the
    /// stretch.
    fn read<R>(
        self,
        stretch: Stretch,
        visit: impl FnOnce(&Passage<'t>, Range<usize>) -> R,
    ) -> Option<R> {
        let Stretch { span, region, language } = stretch;
        let visit = |passage: &Passage<'t>| {
            let (start, mut end) = (passage.index_at(span.start), passage.index_at(span.end));
            end += usize::from(end < passage.len() && passage.span(end).start < span.end);
            end -= usize::from(end > start && region == Region::Run && passage.is(end - 1, "\\"));
            visit(passage, start..end)
        };
        match self
            .held
            .filter(|held| region == Region::Code && held.span_of(held.all()).contains(span.start))
        {
            Some(held) => Some(visit(held)),
            None => self.test.read_at(span.start, Scope::of(Some(language), &[region]), visit),
        }
    }
}

/// All guesses for each of the `rows` of `case`. `old` and `new` are the case's two texts.
pub fn offers_for<'t>(
    case: &Case,
    rows: &[usize],
    old: &'t Test<'t>,
    new: &'t Test<'t>,
) -> Vec<Vec<Offer>> {
    let mut all = Vec::new();
    Reader::lend(old, rows.iter().map(|row| case.rows[*row]), |old| {
        Reader::lend(new, rows.iter().filter_map(|row| case.goals[row].row), |new| {
            all.extend(rows.iter().map(|row| offer_row(case, *row, old, new).finish()));
        });
    });
    all
}

fn offer_row(case: &Case, row: usize, old: Reader, new: Reader) -> Offers {
    let (goal, span) = (&case.goals[&row], case.rows[row]);
    let (mut offers, olds) = (Offers::new(span), Stretch::all_in(old.test, span));
    let Some(new_span) = goal.row else {
        if let Some(&first) = olds.first() {
            offers.within(first.region, first.language, 1.0);
            old.read(first, |passage, tokens| lines::offer_deletion(passage, tokens, &mut offers));
        }
        return offers;
    };
    let words =
        |command: &Command| command.words.iter().map(|word| word.text.clone()).collect_vec();
    let pairs = commands(old.test, span).zip(commands(new.test, new_span));
    let pairs = pairs.filter(|(old, new)| words(old) != words(new)).collect_vec();
    pairs
        .iter()
        .for_each(|(old, new)| flags::offer(old, new, 1.0 / pairs.len() as f32, &mut offers));

    let news = Stretch::all_in(new.test, new_span);
    let pairs = olds.iter().zip(&news).take_while(|(old, new)| old.region == new.region);
    let differs =
        |(before, after): &(&Stretch, &Stretch)| case.old[before.span] != case.new[after.span];
    let changed = pairs.clone().filter(differs).count().max(1);
    for (index, (&before, &after)) in pairs.enumerate() {
        offers.within(before.region, before.language, 1.0 / changed as f32);
        old.read(before, |old, old_tokens| {
            new.read(after, |passage, new_tokens| {
                let sides = Sides { old, new: passage, old_tokens, new_tokens };
                let differences = offer_edits(&sides, &mut offers);
                let added = [(&goal.above, false), (&goal.below, true)];
                for (rows, is_below) in added.into_iter().filter(|_| index == 0) {
                    offers.about(span, changed as f32);
                    with_lines(new, rows, before.region, &[], &mut |added| {
                        lines::offer_addition(&sides, &differences, added, is_below, &mut offers);
                    });
                }
            })
        });
    }
    offers
}

fn commands<'t>(test: &'t Test<'t>, row: Span) -> impl Iterator<Item = &'t Command> {
    let script = test.script();
    let start = |line: &RunLine| script.directives[line.directive].span().start;
    let later = &script.lines[script.lines.partition_point(|line| start(line) < row.start)..];
    later.iter().take_while(move |line| start(line) < row.end).flat_map(|line| &line.commands)
}

/// Offers guesses for the edits within one stretch, and returns those edits.
fn offer_edits(sides: &Sides, offers: &mut Offers) -> Vec<Difference> {
    let (old, new) = (sides.old, sides.new);
    let [before, after] =
        [(old, &sides.old_tokens), (new, &sides.new_tokens)].map(|(passage, tokens)| {
            let start = passage.span(tokens.start).start;
            passage
                .checks
                .iter()
                .rfind(|check| check.pattern.start <= start)
                .filter(|check| !check.is_implicit())
        });
    if let Some((before, after)) = before.zip(after) {
        lines::offer_directive(old, sides.old_tokens.clone(), before, (new.text, after), offers);
    }
    let differences = sides.edits();
    let described = &differences[..differences.len().min(MAX_EDITS)];
    calls::offer(sides, offers);
    windows::offer(sides, described, offers);
    for difference in described {
        names::offer(sides, difference, 1.0 / described.len() as f32, offers);
    }
    differences
}

/// Lexes `rows` one by one, adding each to `read`, and then calls `visit` with them all. It does
/// not if there are too many, or if one lies outside `region`.
fn with_lines(
    reader: Reader,
    rows: &[Span],
    region: Region,
    read: lines::Added,
    visit: &mut dyn FnMut(lines::Added),
) {
    match rows {
        [] if read.is_empty() => {}
        [] => visit(read),
        [row, rest @ ..] if rows.len() <= MAX_ADDED_LINES => {
            let first = Stretch::all_in(reader.test, *row)
                .into_iter()
                .next()
                .filter(|first| first.region == region);
            first.and_then(|first| {
                reader.read(first, |passage, tokens| {
                    with_lines(reader, rest, region, &[read, &[(passage, tokens)]].concat(), visit);
                })
            });
        }
        _ => {}
    }
}
