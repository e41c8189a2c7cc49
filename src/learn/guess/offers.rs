//! Gathers the guesses for one row, and narrows a cluster's guess to what its edits show.

use std::collections::HashMap;
use std::ops::Range;

use compact_str::CompactString;
use itertools::Itertools;

use super::edits::Sides;
use super::parts::{open_brackets, tidy};
use super::sketch::Sketch;
use super::{
    Action, Condition, Content, Effect, Function, Gap, Guess, Name, Part, calls, flags, lines,
    names, windows,
};
use crate::edit::Span;
use crate::learn::evidence::Case;
use crate::learn::evidence::align::Difference;
use crate::syntax::lit::Command;
use crate::syntax::{Language, Languages, Locator, Passage, Region, Scope, Test};

/// The edits of a row that are described; a longer row mostly repeats them.
const MAX_EDITS: usize = 12;
const MAX_ADDED_LINES: usize = 3;

/// A guess that would make some of the change of a row.
pub struct Offer {
    /// Without the blanks of its pattern, so that edits cluster whatever their spacing.
    pub key: Guess,
    pub seen: Seen,
    /// The old text of each edit that it would make, and its share in the change of the row.
    pub edits: Vec<(Span, f32)>,
}

/// What is known of a cluster of edits.
#[derive(Clone)]
pub struct Seen {
    guess: Guess,
    /// The holes that have held one text so far, and that text.
    constants: Vec<(Name, CompactString)>,
    /// How many more of its edits are spaced as `guess` is than are not.
    lead: usize,
    /// Rewrites with the same kin are about the same change.
    pub kin: String,
    /// How much less a person would like it than the plainest rewrite.
    pub oddness: f32,
    pub is_common: bool,
}

impl Seen {
    /// Returns whether `other` shows that a hole varies.
    pub fn join(&mut self, other: &Self) -> bool {
        // Boyer and Moore's vote, so that the usual spacing wins.
        self.lead = if self.guess == other.guess { self.lead + 1 } else { self.lead - 1 };
        if self.lead == 0 {
            (self.guess, self.lead) = (other.guess.clone(), 1);
        }
        let known = self.constants.len();
        self.constants.retain(|constant| other.constants.contains(constant));
        self.oddness = self.oddness.min(other.oddness);
        self.constants.len() < known
    }

    /// Does it only swap one token for another?
    pub fn is_renaming(&self) -> bool {
        let is_name = |parts: &[Part]| matches!(parts, [only] if only.text().is_some());
        matches!(&self.guess.action, Action::Text { pattern, is_regex: false, effect: Effect::With(template) }
            if is_name(pattern) && is_name(template))
    }

    /// The least general guess that covers the cluster. None if that makes no sense.
    pub fn narrowed(&self) -> Option<Guess> {
        let mut guess = self.guess.clone();
        for parts in guess.action.parts_mut() {
            for part in parts.iter_mut() {
                let (Content::Hole(name, _) | Content::Use(name, _)) = part.content else {
                    continue;
                };
                let Some((_, text)) = self.constants.iter().find(|(other, _)| *other == name)
                else {
                    continue;
                };
                matches!(part.content, Content::Hole(..) | Content::Use(_, None)).then_some(())?;
                part.content = Content::Text(text.clone());
            }
            tidy(parts);
        }
        // A bare hole takes any token, so its conditions would only be a table in disguise.
        let is_bare = matches!(&guess.action, Action::Text { pattern, effect: Effect::With(template), .. }
            if pattern.iter().all(|part| part.text().is_none())
                && !template.iter().any(|part| matches!(part.content, Content::Use(_, Some(Function::Lower | Function::Upper)))));
        (!is_bare).then_some(guess)
    }
}

impl Action {
    /// The pattern, and the template if there is one.
    fn parts_mut(&mut self) -> Vec<&mut Vec<Part>> {
        match self {
            Self::Text { pattern, effect: Effect::With(template), .. } => vec![pattern, template],
            Self::Text { pattern, .. } => vec![pattern],
            _ => Vec::new(),
        }
    }
}

pub struct Offers {
    all: Vec<Offer>,
    by_key: HashMap<Guess, usize>,
    region: Region,
    language: Language,
    /// The share of the current stretch in the change of the row.
    scale: f32,
    edit: (Span, f32),
}

impl Offers {
    /// What follows is offered for the old text at `span`.
    pub fn about(&mut self, span: Span, share: f32) {
        self.edit = (span, share * self.scale);
    }

    pub fn add_tokens(&mut self, sketch: Sketch, oddness: f32) {
        self.add(sketch, false, Effect::With, Vec::new(), oddness);
    }

    /// `region` stands in for that of the stretch.
    pub fn add_regex(&mut self, sketch: Sketch, region: Option<Region>, oddness: f32) {
        let usual = self.region;
        self.region = region.unwrap_or(usual);
        self.add(sketch, true, Effect::With, Vec::new(), oddness);
        self.region = usual;
    }

    pub fn add(
        &mut self,
        Sketch { pattern, template, doubtful, kin, is_common }: Sketch,
        is_regex: bool,
        effect: impl FnOnce(Vec<Part>) -> Effect,
        conditions: Vec<Condition>,
        oddness: f32,
    ) {
        let effect = effect(template);
        // Half an edit would leave text that no tool reads. In a RUN line, angles are no brackets.
        let kinds = if self.region == Region::Run { 3 } else { 4 };
        if let Effect::With(template) = &effect
            && open_brackets(template)[..kinds] != open_brackets(&pattern)[..kinds]
        {
            return;
        }
        let action = Action::Text { pattern, is_regex, effect };
        let guess = Guess { conditions, ..Guess::at(action, self.region, self.language) };
        // Prose repeats by chance, and matters little.
        let oddness = oddness + if self.region == Region::Comment { 0.1 } else { 0.0 };
        self.push(Seen { guess, constants: doubtful, lead: 1, kin, oddness, is_common });
    }

    /// For a section that has no language and no regions.
    pub fn add_action(&mut self, action: Action, kin: &str, oddness: f32) {
        let guess = Guess::at(action, Region::Run, self.language);
        self.push(Seen {
            guess,
            constants: Vec::new(),
            lead: 1,
            kin: kin.to_owned(),
            oddness,
            is_common: false,
        });
    }

    fn push(&mut self, seen: Seen) {
        let mut key = seen.guess.clone();
        let parts = key.action.parts_mut().into_iter().flatten();
        parts.filter(|part| part.gap == Gap::Space).for_each(|part| part.gap = Gap::None);
        let Some(&index) = self.by_key.get(&key) else {
            self.by_key.insert(key.clone(), self.all.len());
            return self.all.push(Offer { key, seen, edits: vec![self.edit] });
        };
        let offer = &mut self.all[index];
        offer.seen.join(&seen);
        if !offer.edits.iter().any(|(span, _)| *span == self.edit.0) {
            offer.edits.push(self.edit);
        }
    }
}

/// The part of a row that lies in one region.
#[derive(Clone, Copy)]
struct Stretch {
    span: Span,
    region: Region,
    language: Language,
}

impl Stretch {
    /// Those of `row` that hold tokens.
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
            // The output of one prefix can show IR among machine code.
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

    fn read<'t, R>(
        self,
        test: &'t Test<'t>,
        visit: impl FnOnce(&Passage<'t>, Range<usize>) -> R,
    ) -> Option<R> {
        test.read_at(self.span.start, Scope::of(Some(self.language), &[self.region]), |passage| {
            let (start, mut end) =
                (passage.index_at(self.span.start), passage.index_at(self.span.end));
            end += usize::from(end < passage.len() && passage.span(end).start < self.span.end);
            end -=
                usize::from(end > start && self.region == Region::Run && passage.is(end - 1, "\\"));
            visit(passage, start..end)
        })
    }
}

/// All guesses for `row` of `case`, whose texts `old` and `new` are.
pub fn offers_for<'t>(case: &Case, row: usize, old: &'t Test<'t>, new: &'t Test<'t>) -> Vec<Offer> {
    let (goal, span) = (&case.goals[&row], case.rows[row]);
    let (region, language) = (Region::Run, Language::Ir);
    let mut offers = Offers {
        all: Vec::new(),
        by_key: HashMap::new(),
        region,
        language,
        scale: 1.0,
        edit: (span, 1.0),
    };
    let olds = Stretch::all_in(old, span);
    let Some(new_span) = goal.row else {
        if let Some(first) = olds.first() {
            (offers.region, offers.language) = (first.region, first.language);
            first.read(old, |passage, tokens| lines::offer_deletion(passage, tokens, &mut offers));
        }
        return offers.all;
    };
    let pairs = commands(old, span).zip(commands(new, new_span));
    let pairs = pairs
        .filter(|(old, new)| {
            !old.words.iter().map(|word| &word.text).eq(new.words.iter().map(|word| &word.text))
        })
        .collect_vec();
    pairs
        .iter()
        .for_each(|(old, new)| flags::offer(old, new, 1.0 / pairs.len() as f32, &mut offers));

    let news = Stretch::all_in(new, new_span);
    let pairs = olds.iter().zip(&news).take_while(|(old, new)| old.region == new.region);
    let differs =
        |(before, after): &(&Stretch, &Stretch)| old.text[before.span] != new.text[after.span];
    let changed = pairs.clone().filter(differs).count().max(1);
    for (index, (before, after)) in pairs.enumerate() {
        (offers.region, offers.language, offers.scale) =
            (before.region, before.language, 1.0 / changed as f32);
        before.read(old, |old, old_tokens| {
            after.read(new, |passage, new_tokens| {
                let sides = Sides { old, new: passage, old_tokens, new_tokens };
                let differences = offer_edits(&sides, &mut offers);
                let added = [(&goal.above, false), (&goal.below, true)];
                for (rows, is_below) in added.into_iter().filter(|_| index == 0) {
                    offers.edit = (span, 1.0);
                    with_lines(new, rows, before.region, &[], &mut |added| {
                        lines::offer_addition(&sides, &differences, added, is_below, &mut offers);
                    });
                }
            })
        });
    }
    offers.all
}

fn commands<'t>(test: &'t Test<'t>, row: Span) -> impl Iterator<Item = &'t Command> {
    let script = test.script();
    let start = |line: &crate::syntax::lit::RunLine| script.directives[line.directive].span().start;
    let later = &script.lines[script.lines.partition_point(|line| start(line) < row.start)..];
    later.iter().take_while(move |line| start(line) < row.end).flat_map(|line| &line.commands)
}

/// Returns the differences between the tokens.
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

/// Calls `visit` with the tokens of all `rows` behind those in `read`, if they lie in `region`.
fn with_lines<'t>(
    test: &'t Test<'t>,
    rows: &[Span],
    region: Region,
    read: lines::Added,
    visit: &mut dyn FnMut(lines::Added),
) {
    match rows {
        [] if read.is_empty() => {}
        [] => visit(read),
        [row, rest @ ..] if rows.len() <= MAX_ADDED_LINES => {
            let first = Stretch::all_in(test, *row)
                .into_iter()
                .next()
                .filter(|first| first.region == region);
            first.and_then(|first| {
                first.read(test, |passage, tokens| {
                    with_lines(test, rest, region, &[read, &[(passage, tokens)]].concat(), visit);
                })
            });
        }
        _ => {}
    }
}
