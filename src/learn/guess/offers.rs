//! Gathers the guesses for one row, and narrows a cluster's guess to what its edits show.

use std::collections::HashMap;

use compact_str::CompactString;

use super::parts::{open_brackets, tidy};
use super::sketch::Sketch;
use super::{Action, Condition, Content, Effect, Function, Gap, Guess, Name, Part};
use crate::edit::Span;
use crate::syntax::{Language, Region};

/// A guess that would make some of the change of a row.
pub struct Offer {
    /// The guess without its blanks, so that edits cluster whatever their spacing.
    pub key: Guess,
    pub seen: Seen,
    /// The old text of each edit that it would make, and its share in the change of the row.
    pub edits: Vec<(Span, f32)>,
}

/// What is known of a cluster of edits.
#[derive(Clone)]
pub struct Seen {
    guess: Guess,
    /// The holes that have held the same text in every edit so far, each with that text.
    constants: Vec<(Name, CompactString)>,
    /// By how many edits the spacing of `guess` leads all other spacings.
    lead: usize,
    /// Mostly the words that the edit removes and adds. Rewrites with the same kin are variants of
    /// one change, such as adding `nsw` after `add` and after `mul`.
    pub kin: String,
    /// How contrived the rewrite is, where 0 is plain. Of two that explain the same, the plainer
    /// wins.
    pub oddness: f32,
    /// See [`Sketch::is_common`].
    pub is_common: bool,
}

impl Seen {
    /// Adds the edits of `other` to the cluster. Returns whether that shows one more hole to vary.
    pub fn join(&mut self, other: &Self) -> bool {
        // The Boyer-Moore majority vote, which finds the usual spacing without counting each.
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
        self.guess.replacement().is_some_and(|(pattern, is_regex, template)| {
            !is_regex && is_name(pattern) && is_name(template)
        })
    }

    /// The least general guess that covers the cluster: a hole that never varied becomes its text.
    /// None if the result is useless, such as arithmetic on a number that never varied.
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
        // A pattern of holes alone matches everywhere. Only a change of case has a use for that.
        let changes_case = |part: &Part| {
            matches!(part.content, Content::Use(_, Some(Function::Lower | Function::Upper)))
        };
        let is_bare = guess.replacement().is_some_and(|(pattern, _, template)| {
            pattern.iter().all(|part| part.text().is_none()) && !template.iter().any(changes_case)
        });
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

/// Collects the guesses for one row.
pub struct Offers {
    all: Vec<Offer>,
    by_key: HashMap<Guess, usize>,
    region: Region,
    language: Language,
    /// The share of the row's change that lies in the current stretch, such as its code or its
    /// comment.
    scale: f32,
    /// The edit that guesses are being added for, and its share in the change of the row.
    edit: (Span, f32),
}

impl Offers {
    /// For the edits of `row`.
    pub fn new(row: Span) -> Self {
        let (region, language) = (Region::Run, Language::Ir);
        Self {
            all: Vec::new(),
            by_key: HashMap::new(),
            region,
            language,
            scale: 1.0,
            edit: (row, 1.0),
        }
    }

    /// The guesses added from now on are for a stretch that holds the share `scale` of the row's
    /// change.
    pub fn within(&mut self, region: Region, language: Language, scale: f32) {
        (self.region, self.language, self.scale) = (region, language, scale);
    }

    pub fn finish(self) -> Vec<Offer> {
        self.all
    }

    /// The guesses added from now on are for the edit at `span`, which is this `share` of the
    /// change of its stretch.
    pub fn about(&mut self, span: Span, share: f32) {
        self.edit = (span, share * self.scale);
    }

    pub fn add_tokens(&mut self, sketch: Sketch, oddness: f32) {
        self.add(sketch, false, Effect::With, Vec::new(), oddness);
    }

    /// `region`, if given, is used in the place of that of the stretch.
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
        // A rewrite must not unbalance brackets. In a RUN line, `<` and `>` are not brackets.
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

    /// For a `[[call]]`, `[[run]]` or `[[prefix]]`, which have no language and no regions.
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
