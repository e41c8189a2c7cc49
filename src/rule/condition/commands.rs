//! The questions about RUN lines, and the commands that a site belongs to.

use itertools::Itertools;

use super::answers::{Answers, Subject};
use super::{Answer, Condition, unanimous};
use crate::rule::pattern::Name;
use crate::rule::site::Site;
use crate::syntax::filecheck::CheckKind;
use crate::syntax::lit::{Command, KEYWORDS, Keyword};
use crate::syntax::{Region, Test, lines};

impl Name {
    /// Does the name match the command's program, or the tool that the program is `like`?
    pub fn names_tool_of(&self, command: &Command) -> bool {
        self.is_match(command.tool().as_bytes()) || self.is_match(command.program().as_bytes())
    }

    /// Does the name match a flag of `command`, either as `name` or as `name=value`?
    pub(super) fn names_flag_of(&self, command: &Command) -> bool {
        command.flags().any(|flag| {
            self.is_match(flag.name.as_bytes())
                || self.is_match(flag.word.text.trim_start_matches('-').as_bytes())
        })
    }
}

impl Condition {
    /// Asks about the commands that the site belongs to: its own in a RUN line, those whose output
    /// it checks in a CHECK line, and any command for a site in code.
    pub(super) fn for_commands(
        &self,
        site: &Site,
        answers: &mut Answers,
        ask: impl Fn(&Command) -> bool,
    ) -> Answer {
        let test = site.test;
        let of_one = |command: &Command, answers: &mut Answers| {
            let subject = Subject::Command(std::ptr::from_ref(command).addr());
            answers.once_for(self, subject, |_| Some(ask(command)))
        };
        match (site.command, site.passage().and_then(|passage| passage.checks.first())) {
            (Some(command), _) => of_one(command, answers),
            (None, Some(check)) => {
                let subject = Subject::Printers(std::ptr::from_ref(check.prefix).addr());
                answers.once_for(self, subject, |_| unanimous(test.printers(check).map(&ask)))
            }
            (None, None) if site.region() == Region::Run => {
                let commands = commands_at(test, site.span.start, answers);
                unanimous(commands.into_iter().filter_map(|command| of_one(command, answers)))
            }
            (None, None) => {
                answers.once_for(self, Subject::File, |_| Some(test.script().commands().any(&ask)))
            }
        }
    }
}

/// The commands that have the word at `offset`. A word of a `DEFINE` can be in several.
fn commands_at<'t>(test: &'t Test, offset: usize, answers: &mut Answers) -> Vec<&'t Command> {
    let (script, offset) = (test.script(), lines::skip_blanks(test.text, offset));
    let words = answers.words.get_or_insert_with(|| {
        let of = |(index, command): (usize, &'t Command)| {
            command.all_words().map(move |word| (word.span.start, index))
        };
        script.commands().enumerate().flat_map(of).sorted_unstable().collect()
    });
    let started = &words[..words.partition_point(|(start, _)| *start <= offset)];
    let directive =
        |offset| script.piece_at(offset).map(|(directive, _)| std::ptr::from_ref(directive));
    let word = started
        .last()
        .map(|(start, _)| *start)
        .filter(|start| directive(*start) == directive(offset));
    let same_word = started.iter().rev().take_while(|(start, _)| Some(*start) == word);
    same_word.map(|(_, index)| script.command(*index)).collect()
}

/// The keyword of lit's line that the site is on, or else the kind of its FileCheck directive.
pub(super) fn directive_of(site: &Site) -> Option<&'static str> {
    let Some(check) = site.check().filter(|check| !check.is_implicit()) else {
        let (directive, _) = site.test.script().piece_at(site.span.start)?;
        let (name, _) = KEYWORDS.iter().find(|(_, keyword)| *keyword == directive.keyword)?;
        return Some(name.trim_end_matches(':'));
    };
    Some(match check.kind {
        CheckKind::Plain => "plain",
        CheckKind::Next => "NEXT",
        CheckKind::Same => "SAME",
        CheckKind::Not => "NOT",
        CheckKind::Dag => "DAG",
        CheckKind::Label => "LABEL",
        CheckKind::Empty => "EMPTY",
        CheckKind::Count => "COUNT",
    })
}

/// What follows each `RUN:`, `DEFINE:` and `REDEFINE:`.
pub(super) fn script_lines<'t>(test: &'t Test) -> impl Iterator<Item = &'t [u8]> {
    let directives = test.script().directives.iter();
    let commands = directives
        .filter(|one| matches!(one.keyword, Keyword::Run | Keyword::Define | Keyword::Redefine));
    commands.flat_map(|directive| &directive.pieces).map(|piece| &test.text[piece.body])
}

/// For a site of a `[[run]]`: does its flag occur more than once in the command?
pub(super) fn is_repeated(site: &Site) -> bool {
    site.command.is_some_and(|command| {
        let own = command.flags().find(|flag| flag.word.span == site.span);
        own.is_some_and(|flag| command.flags_named(&[flag.name]).nth(1).is_some())
    })
}
