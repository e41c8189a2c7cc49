//! The rewrites that could have made the change of a row.
//!
//! Each edit is described in several ways, from its exact tokens to a pattern with holes and
//! context. Edits that share a description form a cluster. [`Seen`] keeps a hole only if its text
//! varies within the cluster: if all edits are to `load i8*`, the rule says `i8` and not `${type}`.

mod calls;
mod chunks;
mod edits;
mod flags;
mod lines;
mod names;
mod offers;
mod parts;
mod rows;
mod sketch;
mod spelling;
mod windows;

use std::collections::{BTreeMap, BTreeSet};

pub use calls::{CallEdit, OperandChange};
pub use chunks::is_variable;
pub use flags::FlagEdit;
pub use offers::Seen;
pub use parts::{Content, Function, Gap, Name, Part, Shape};
pub use rows::offers_for;
pub use spelling::{Spelling, escape, literal};

use crate::syntax::{Language, Region, Scope};

/// One rewrite.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Guess {
    pub action: Action,
    /// Empty where only RUN lines or the names of directives are concerned.
    pub languages: BTreeSet<Language>,
    pub regions: BTreeSet<Region>,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Text { pattern: Vec<Part>, is_regex: bool, effect: Effect },
    Call(CallEdit),
    Flag(FlagEdit),
    Prefix { name: String, rename: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    With(Vec<Part>),
    /// The site is not changed but reported, with these templates as the candidates.
    Choose(Vec<Vec<Part>>, Doubt),
    DeleteLine,
    /// The CHECK directive becomes one of this kind, such as `LABEL`.
    Directive(String),
}

/// Why a site is left for a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// The examples treat such sites differently, and no condition tells them apart.
    Disputed,
    /// The edit comes with others that no rewrite explains.
    Incomplete,
}

/// A `when` if it is wanted: one of `texts` has to match. Otherwise an `unless`: none may match.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition {
    pub is_wanted: bool,
    pub key: Key,
    pub texts: Vec<String>,
}

/// What a condition asks about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Region(Region),
    PrecededBy,
    FollowedBy,
    /// The enclosing bracket, with the number of the argument if that matters.
    DirectlyInside(Option<isize>),
    /// What the first hole holds, or the name of the flag.
    Subject,
    SubjectIsDefined,
    StatementHas,
    Whole,
    Directive,
    Negative,
    Tool,
    Flag,
    MustFail,
    Repeated,
    Target,
    FileHas,
    ChecksHave,
    FileMatches,
    Path,
}

impl Condition {
    pub fn new(is_wanted: bool, key: Key, text: impl Into<String>) -> Self {
        Self { is_wanted, key, texts: vec![text.into()] }
    }
}

impl Guess {
    /// A guess for an edit that was seen in `region`. An edit to code applies to CHECK lines too.
    fn at(action: Action, region: Region, language: Language) -> Self {
        let regions = match region {
            Region::Code | Region::Check => [Region::Code, Region::Check].into(),
            Region::String => [Region::Check, Region::String].into(),
            Region::Comment | Region::Run => [region].into(),
        };
        let languages = BTreeSet::from_iter((region != Region::Run).then_some(language));
        Self { action, languages, regions, conditions: Vec::new() }
    }

    /// The same with one more condition.
    pub fn with(mut self, condition: Condition) -> Self {
        match condition.key {
            Key::Region(region) => {
                self.regions.retain(|one| (*one == region) == condition.is_wanted)
            }
            _ => self.conditions.push(condition),
        }
        self
    }

    /// For a guess that only reports: the guess that writes its first candidate, and true. For any
    /// other: the guess itself, and false.
    pub fn decided(&self) -> (Self, bool) {
        let mut guess = self.clone();
        if let Action::Text { effect, .. } = &mut guess.action
            && let Effect::Choose(templates, _) = effect
        {
            *effect = Effect::With(templates[0].clone());
        }
        let reports = guess != *self;
        (guess, reports)
    }

    /// For a guess that replaces text: its pattern, whether that is a regex, and its template.
    pub fn replacement(&self) -> Option<(&[Part], bool, &[Part])> {
        match &self.action {
            Action::Text { pattern, is_regex, effect: Effect::With(template) } => {
                Some((pattern, *is_regex, template))
            }
            _ => None,
        }
    }

    /// The passages in which its sites lie.
    pub fn scope(&self) -> Scope {
        let regions = Vec::from_iter(self.regions.iter().copied());
        Scope::of(self.languages.first().copied(), &regions)
    }

    /// The hole that conditions can ask about, and how many bytes of its token come before it. That
    /// is a hole which is the pattern's first token or ends it: for `@llvm.${name}`, `name` and 6.
    pub fn subject(&self) -> Option<(Name, usize)> {
        let Action::Text { pattern, is_regex: false, .. } = &self.action else { return None };
        let length = 1 + pattern[1..].iter().take_while(|part| part.gap == Gap::Glued).count();
        match &pattern[..length] {
            [Part { content: Content::Hole(name, Shape::Token), .. }] => Some((*name, 0)),
            [start @ .., Part { content: Content::Hole(name, Shape::InName(_)), .. }] => {
                let lengths = start.iter().map(|part| Some(part.text()?.len()));
                Some((*name, lengths.sum::<Option<usize>>()?))
            }
            _ => None,
        }
    }
}

/// Old spellings, and the new one for each.
pub type Table = BTreeMap<String, String>;
