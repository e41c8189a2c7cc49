//! One `[[run]]`: which commands and flags it is for.

use std::collections::BTreeMap;

use super::flag_edit::FlagEdit;
use super::pipeline::Position;
use crate::edit::Severity;
use crate::rule::condition::{Decision, Guards, Reason};
use crate::rule::error::Fault;
use crate::rule::load::Compiler;
use crate::rule::model::{self, Placed, Section};
use crate::rule::pattern::{Holes, Name};
use crate::rule::site::Site;
use crate::rule::template::{Stuck, Template};
use crate::rule::{CommandEdit, Draft};
use crate::syntax::lit::{Command, Flag};
use crate::syntax::{Needles, Scope};

const HOLES: [&str; 3] = ["tool", "flag", "value"];

#[derive(Debug)]
pub(in crate::rule) struct RunRewrite {
    pub section: Section,
    /// The rewrite's `flag` or else its `tool`, as written.
    pub source: String,
    tool: Option<Name>,
    flag: Option<Name>,
    value: Option<Name>,
    pub(super) actions: Actions,
    /// False if the rewrite only reports.
    acts: bool,
    guards: Guards,
    reason: Reason,
    slots: usize,
    /// Set if the rewrite needs a later release than its rule does.
    pub since: Option<u32>,
    /// The possible starts of the flag's name. Tool names are not used, as they have too many
    /// spellings.
    pub needles: Needles,
}

#[derive(Debug)]
pub(super) struct Actions {
    pub add: Option<Template>,
    pub remove: bool,
    pub rename: Option<Template>,
    pub dashes: Option<usize>,
    pub set: Option<Template>,
    /// The replacement for each item of a comma-separated value.
    pub replace: BTreeMap<String, String>,
    pub drop_value: bool,
    pub merge: bool,
    pub add_pass: Option<(Template, Position)>,
}

impl RunRewrite {
    pub fn compile(
        keys: &Placed<model::RunRewrite>,
        index: usize,
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        let of_value = [
            keys.set.is_some(),
            !keys.replace.is_empty(),
            keys.drop_value,
            keys.merge,
            keys.add_pass.is_some(),
        ];
        let of_value = of_value.into_iter().filter(|is_given| *is_given).count();
        let changes_flag = of_value > 0 || keys.rename.is_some() || keys.dashes.is_some();
        if let Some(message) = misuse(keys, changes_flag, of_value) {
            return Err(Fault::at(keys.offset(), message));
        }
        if let Some((flag, rename)) = keys.flag.as_ref().zip(keys.rename.as_ref())
            && [flag.trim_start_matches('-'), "${flag}"].contains(&rename.trim_start_matches('-'))
        {
            compiler.warn(rename, 0, "this `rename` changes nothing; `dashes = 2` sets the dashes");
        }
        let mut holes = Holes::of_words(HOLES.map(String::from).into());
        let guards = Guards::compile(&keys.when, &keys.unless, &mut holes, compiler)?;
        let template = |text| compiler.optional_template(text, &holes);
        let position = match (
            compiler.optional_name(&keys.before_pass)?,
            compiler.optional_name(&keys.after_pass)?,
        ) {
            (Some(name), _) => Position::Before(name),
            (_, name) => name.map_or(Position::End, Position::After),
        };
        let actions = Actions {
            add: template(&keys.add)?,
            remove: keys.remove,
            rename: template(&keys.rename)?,
            dashes: keys.dashes,
            set: template(&keys.set)?,
            replace: keys.replace.clone(),
            drop_value: keys.drop_value,
            merge: keys.merge,
            add_pass: template(&keys.add_pass)?.map(|pass| (pass, position)),
        };
        let tool = compiler.optional_name(&keys.tool)?;
        let flag = keys.flag.as_ref().map(|flag| compiler.flag(flag)).transpose()?;
        Ok(Self {
            section: Section::Run(index),
            source: keys
                .flag
                .as_ref()
                .or(keys.tool.as_ref())
                .map(|text| text.to_string())
                .unwrap_or_default(),
            needles: Needles::union(flag.as_ref().map(Name::openings)),
            since: keys.since,
            tool,
            flag,
            value: compiler.optional_name(&keys.value)?,
            acts: changes_flag || keys.remove || keys.add.is_some(),
            reason: Reason::compile(&keys.because, &keys.todo, &holes, compiler)?,
            slots: holes.needed(),
            actions,
            guards,
        })
    }

    /// Is the next word the flag's value, as in `-flag value`? Only if the rewrite needs a value
    /// that cannot be empty.
    pub(super) fn takes_next_word(&self, flag: Flag) -> bool {
        let Actions { replace, merge, add_pass, .. } = &self.actions;
        let refuses_empty = || self.value.as_ref().is_some_and(|value| !value.is_match(b""));
        flag.attached.is_none()
            && (!replace.is_empty() || *merge || add_pass.is_some() || refuses_empty())
    }

    pub(super) fn value_of<'c>(&self, flag: Flag<'c>) -> &'c str {
        if self.takes_next_word(flag) { flag.value() } else { flag.attached }.unwrap_or_default()
    }

    pub fn has_flag(&self) -> bool {
        self.flag.is_some()
    }

    pub fn is_for(&self, command: &Command) -> bool {
        self.tool.as_ref().is_none_or(|tool| tool.names_tool_of(command))
    }

    pub fn fits(&self, flag: Flag) -> bool {
        let (replace, value) = (&self.actions.replace, || self.value_of(flag));
        self.flag.as_ref().is_some_and(|name| name.is_match(flag.name.as_bytes()))
            && (replace.is_empty() || value().split(',').any(|item| replace.contains_key(item)))
            && self.value.as_ref().is_none_or(|wanted| wanted.is_match(value().as_bytes()))
    }

    /// Returns whether the rewrite took the site, by changing or by reporting it. With `merge`,
    /// `repeats` are the later flags to merge into this one.
    pub fn handle<'t>(
        &self,
        command: &'t Command,
        flag: Option<Flag<'t>>,
        repeats: &[Flag<'t>],
        edit: &mut CommandEdit<'t>,
        draft: &mut Draft<'t>,
    ) -> bool {
        let Some(word) = flag.map(|flag| flag.word).or(command.tool_word()) else { return false };
        let words = [
            command.program(),
            flag.map_or("", |flag| flag.name),
            flag.map_or("", |flag| self.value_of(flag)),
        ];
        let words = words.map(|text| Some(text.as_bytes()));
        let mut site = Site::new(draft.test, word.span, Scope::IR, &[], self.slots);
        (site.command, site.words) = (Some(command), &words);
        let decision = self.guards.judge(self.section, &site, draft);
        if decision != Decision::Go {
            return decision == Decision::Stop;
        } else if !self.acts {
            self.reason.report(Severity::Left, &site, None, Vec::new(), draft);
            return true;
        }
        match (FlagEdit { rewrite: self, command, site: &site }).make(flag, repeats) {
            Ok(made) => {
                edit.removed.extend(made.removed);
                edit.edited.extend(made.edited);
            }
            Err(Stuck(why)) => draft.leave(word.span, why, "change it by hand"),
        }
        true
    }
}

/// What is wrong with this combination of keys. `of_value` counts the keys that set the flag's
/// value.
fn misuse(keys: &model::RunRewrite, changes_flag: bool, of_value: usize) -> Option<&'static str> {
    let positions = [&keys.before_pass, &keys.after_pass].into_iter().flatten().count();
    Some(match (&keys.tool, &keys.flag) {
        (None, None) => "a `[[run]]` needs a `tool` or a `flag`",
        (_, None) if changes_flag || keys.remove || keys.value.is_some() => {
            "without a `flag`, a `[[run]]` can only `add` one or report"
        }
        _ if changes_flag && keys.remove => "`remove` goes with no other change of the flag",
        _ if of_value > 1 => {
            "`set`, `replace`, `drop_value`, `merge` and `add_pass` all give the value; choose one"
        }
        _ if !matches!(keys.dashes, None | Some(1 | 2)) => "`dashes` is 1 or 2",
        _ if positions > usize::from(keys.add_pass.is_some()) => {
            "`add_pass` takes one of `before_pass` and `after_pass`"
        }
        _ => return None,
    })
}
