//! A test, whose layers are read when they are first asked for.

mod features;
mod parts;
mod place;
mod project;
mod reader;
mod scope;
mod strays;
mod subject;
mod targets;
mod unread;

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashMap;
use memchr::memmem::Finder;

use super::filecheck::{self, Check, CheckKind, LineRole, Prefixes};
use super::ir::{Setting, Symbols, settings};
use super::lit::{Command, Keyword, Script};
use super::{Language, Languages, Region, is_name_byte, lines};
use crate::edit::{Edit, Span};

pub use features::{Definition, Features};
pub use parts::Part;
pub use place::{Locator, Place};
pub use project::{Alone, Project, Surroundings};
pub use scope::Scope;
pub use strays::Stray;
pub use subject::Subject;
pub use targets::Target;
pub use unread::Unread;

/// Why a file is not rewritten at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub offset: Option<usize>,
    pub message: String,
    /// The cause is git's conflict markers.
    pub is_conflict: bool,
}

/// The parsed layers of a test that are still valid after some edits.
#[derive(Default)]
pub struct Unchanged {
    script: OnceCell<Script>,
    prefixes: OnceCell<Prefixes>,
}

pub struct Test<'t> {
    pub path: &'t Path,
    pub text: &'t [u8],
    pub kind: Language,
    pub project: &'t Project,
    pub surroundings: &'t dyn Surroundings,
    /// In a test made by `of_loose_lines`, the test that the lines came from.
    origin: Option<&'t Test<'t>>,
    script: OnceCell<Script>,
    prefixes: OnceCell<Prefixes>,
    strays: OnceCell<Vec<Stray>>,
    parts: OnceCell<Vec<Part>>,
    targets: OnceCell<Vec<Target>>,
    settings: OnceCell<Vec<(Setting, Span)>>,
    mentions: RefCell<Vec<(&'static str, bool)>>,
    in_code: RefCell<HashMap<Vec<u8>, bool>>,
    symbols: OnceCell<Symbols>,
    is_generated: OnceCell<bool>,
    refusal: OnceCell<Refusal>,
    unread: RefCell<unread::Log>,
}

impl<'t> Test<'t> {
    pub fn new(path: &'t Path, text: &'t [u8], kind: Language) -> Self {
        Self {
            path,
            text,
            kind,
            project: &project::LLVM,
            surroundings: &Alone,
            origin: None,
            script: OnceCell::new(),
            prefixes: OnceCell::new(),
            strays: OnceCell::new(),
            parts: OnceCell::new(),
            targets: OnceCell::new(),
            settings: OnceCell::new(),
            mentions: RefCell::default(),
            in_code: RefCell::default(),
            symbols: OnceCell::new(),
            is_generated: OnceCell::new(),
            refusal: OnceCell::new(),
            unread: RefCell::default(),
        }
    }

    /// Call this before any layer is read, since the layers are cached.
    pub fn in_project(self, project: &'t Project) -> Self {
        Self { project, ..self }
    }

    pub fn among(self, surroundings: &'t dyn Surroundings) -> Self {
        Self { surroundings, ..self }
    }

    /// Wraps lines taken from this test as a test of their own. It has the same targets, and its
    /// `CHECK` lines count as every language.
    pub fn of_loose_lines<'l>(&'l self, text: &'l [u8]) -> Test<'l> {
        let kind =
            if self.kind.assumed_output() == Languages::OTHER { Language::Ir } else { self.kind };
        let loose = Test::new(self.path, text, kind).in_project(self.project);
        loose.prefixes.get_or_init(|| Prefixes::of(text, &Script::default(), Languages::ALL));
        Test { origin: Some(self), ..loose.among(self.surroundings) }
    }

    /// The layers that `edits` leave valid. RUN lines mostly stand above all edits, and then need
    /// no second parse.
    pub fn into_unchanged<'e>(self, mut edits: impl Iterator<Item = &'e Edit>) -> Unchanged {
        let stays = |script: &Script| {
            let end = script.end();
            edits.all(|edit| edit.span.start > end && !Keyword::may_be_written_by(self.text, edit))
        };
        match self.script.get().is_some_and(stays) {
            true => Unchanged { script: self.script, prefixes: self.prefixes },
            false => Unchanged::default(),
        }
    }

    /// Reuses the layers from `into_unchanged`. This test's text must be the result of those edits.
    pub fn knowing(self, Unchanged { script, prefixes }: Unchanged) -> Self {
        Self { script, prefixes, ..self }
    }

    pub fn script(&self) -> &Script {
        self.script.get_or_init(|| Script::parse(self.text, &self.project.tools))
    }

    pub fn prefixes(&self) -> &Prefixes {
        let assumed = self.kind.assumed_output();
        self.prefixes.get_or_init(|| Prefixes::of(self.text, self.script(), assumed))
    }

    /// The comments that open like a directive and that nothing reads, in the order of the file.
    pub fn strays(&self) -> &[Stray] {
        self.strays.get_or_init(|| strays::within(self, lines::content(self.text)))
    }

    /// The stray comment on the line at `offset`. No other line is read.
    pub fn stray_at(&self, offset: usize) -> Option<Stray> {
        strays::within(self, lines::at(self.text, offset)).pop()
    }

    /// The parts in order. There is at least one.
    pub fn parts(&self) -> &[Part] {
        self.parts.get_or_init(|| parts::of(self))
    }

    /// Does a RUN line call `tool`? Most files answer without their script being read.
    pub(super) fn runs(&self, tool: &'static str) -> bool {
        let may_run = self.script.get().is_some() || self.mentions(tool);
        may_run && self.script().commands().any(|command| command.tool() == tool)
    }

    pub fn has_code_in(&self, language: Language) -> bool {
        self.parts().iter().any(|part| part.language == Some(language))
    }

    pub fn part_at(&self, offset: usize) -> &Part {
        let parts = self.parts();
        &parts[parts.partition_point(|part| part.span.start <= offset).saturating_sub(1)]
    }

    /// What the test is compiled for: by its triples or, where it names none, by its folder.
    pub fn targets(&self) -> &[Target] {
        let test = self.origin.unwrap_or(self);
        test.targets.get_or_init(|| targets::of(test))
    }

    /// The triples that the RUN lines give or, if they give none, those of the modules.
    pub fn triples(&'t self) -> Vec<&'t str> {
        targets::triples(self)
    }

    /// The triples and data layouts of all modules, in the order of the file.
    pub(in crate::syntax) fn settings(&'t self) -> &'t [(Setting, Span)] {
        self.settings.get_or_init(|| settings::of(self))
    }

    /// One value for each module that has the setting.
    pub fn module_settings(&'t self, wanted: Setting) -> impl Iterator<Item = &'t str> {
        self.settings()
            .iter()
            .filter(move |(setting, _)| *setting == wanted)
            .filter_map(|(_, value)| str::from_utf8(&self.text[*value]).ok())
    }

    /// Is `word` anywhere in the text? The answer is cached, so a rule may ask at every site.
    pub fn mentions(&self, word: &'static str) -> bool {
        let mut known = self.mentions.borrow_mut();
        known.iter().find(|(other, _)| *other == word).map(|(_, answer)| *answer).unwrap_or_else(
            || {
                let answer = memchr::memmem::find(self.text, word.as_bytes()).is_some();
                known.push((word, answer));
                answer
            },
        )
    }

    /// Is `text` in the code or in one of its strings, in whatever language? The answer is cached.
    pub fn code_contains(&self, text: &[u8]) -> bool {
        *self.in_code.borrow_mut().entry(text.to_vec()).or_insert_with(|| {
            let mut locator = Locator::new(self);
            memchr::memmem::find_iter(self.text, text)
                .any(|at| matches!(locator.place(at).region, Region::Code | Region::String))
        })
    }

    pub fn symbols(&self) -> &Symbols {
        self.symbols.get_or_init(|| Symbols::of(self))
    }

    pub fn role_of(&self, line: Span) -> LineRole<'_> {
        filecheck::role_of(self.text, line, || self.prefixes())
    }

    /// The directives that FileCheck reads within `window`, which starts a line.
    pub fn checks_within(&self, window: Span) -> impl Iterator<Item = Check<'_>> {
        lines::within(self.text, window).filter_map(|line| match self.role_of(line) {
            LineRole::Check(check) => Some(check),
            _ => None,
        })
    }

    pub fn checks(&self) -> impl Iterator<Item = Check<'_>> {
        self.checks_within(lines::content(self.text))
    }

    /// Did an update script write its checks? The scripts heed their note on the first line only.
    pub fn is_generated(&self) -> bool {
        const NOTE_ENDS_BY: usize = 100;
        static NOTE: LazyLock<Finder> =
            LazyLock::new(|| Finder::new("Assertions have been autogenerated by"));
        let start = &self.text[..self.text.len().min(NOTE_ENDS_BY)];
        *self.is_generated.get_or_init(|| NOTE.find(&start[..lines::end(start, 0)]).is_some())
    }

    /// The `-NOT` directives and the patterns of `--implicit-check-not`, in the order of the file.
    pub fn negative_checks(&self) -> Vec<Check<'_>> {
        static NOT: LazyLock<Finder> = LazyLock::new(|| Finder::new("-NOT"));
        let mut checks: Vec<Check> = self.prefixes().implicit_checks().collect();
        let mut from = 0;
        while let Some(at) = NOT.find(&self.text[from..]) {
            let line = lines::at(self.text, from + at);
            from = line.end;
            if let LineRole::Check(check @ Check { kind: CheckKind::Not, .. }) = self.role_of(line)
            {
                checks.push(check);
            }
        }
        checks.sort_by_key(|check| check.pattern);
        checks
    }

    /// Does a positive check hold a word that starts with one of `forms`?
    pub fn expects_any(&self, forms: &[String]) -> bool {
        let is_expected = |at: usize| {
            let starts_word = self.text[..at]
                .last()
                .is_none_or(|byte| !is_name_byte(*byte) && !b"%@".contains(byte));
            let is_positive = |check: Check| check.kind != CheckKind::Not;
            starts_word && Locator::new(self).place(at).check.is_some_and(is_positive)
        };
        forms.iter().any(|form| memchr::memmem::find_iter(self.text, form).any(is_expected))
    }

    /// The commands whose output `check` is matched against.
    pub fn printers<'s>(&'s self, check: &Check<'s>) -> impl Iterator<Item = &'s Command> {
        check.prefix.printers.iter().map(|&index| self.script().command(index))
    }

    pub fn region_at(&self, offset: usize) -> Region {
        Locator::new(self).place(offset).region
    }

    /// Gives up on the file. Readers go on harmlessly, and the engine discards what they found.
    pub fn refuse(&self, offset: usize, message: String) {
        self.refusal.get_or_init(|| Refusal { offset: Some(offset), message, is_conflict: false });
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        self.refusal.get()
    }
}
