//! One `[[run]]`: adds, renames, sets or removes a flag of a tool in RUN lines.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::edit::{Edit, Severity};
use crate::rule::condition::Site;
use crate::rule::condition::{Decision, Guards, Reason};
use crate::rule::error::Fault;
use crate::rule::load::Compiler;
use crate::rule::model::{self, Placed, Text};
use crate::rule::pattern::Name;
use crate::rule::template::{Stuck, Template};
use crate::rule::{CommandEdit, Draft};
use crate::syntax::lit::{Command, Flag, quote};
use crate::syntax::{Needles, Scope};

const HOLES: [&str; 3] = ["tool", "flag", "value"];
/// Flags of a driver that hand the next word on to another tool.
const FORWARDERS: [&str; 2] = ["-Xclang", "-mllvm"];

#[derive(Debug)]
pub(in crate::rule) struct RunRewrite {
    tool: Option<Name>,
    flag: Option<Name>,
    value: Option<Name>,
    rename: Option<Template>,
    set: Option<Template>,
    /// For the items of a value that is a list.
    replace: BTreeMap<String, String>,
    add: Option<Template>,
    remove: bool,
    guards: Guards,
    reason: Reason,
    /// A later release than the rule's own.
    pub since: Option<u32>,
    /// What the name of the flag starts with, or without a `flag` that of the tool.
    pub needles: Needles,
}

impl RunRewrite {
    pub fn compile(table: &Placed<model::RunRewrite>, compiler: &Compiler) -> Result<Self, Fault> {
        let (keys, holes) = (&**table, HOLES.map(String::from));
        let changes_flag = keys.rename.is_some() || keys.set.is_some() || !keys.replace.is_empty();
        let misuse = match (&keys.tool, &keys.flag) {
            (None, None) => Some("a `[[run]]` needs a `tool` or a `flag`"),
            (_, None) if changes_flag || keys.remove || keys.value.is_some() => {
                Some("`value`, `rename`, `set`, `replace` and `remove` need a `flag`")
            }
            _ if changes_flag && keys.remove => {
                Some("`remove` goes with none of `rename`, `set` and `replace`")
            }
            _ if keys.set.is_some() && !keys.replace.is_empty() => {
                Some("`set` and `replace` both give the value; choose one")
            }
            _ => None,
        };
        if let Some(message) = misuse {
            return Err(Fault::at(table.offset(), message));
        }
        let name = |text: &Option<Text>| text.as_ref().map(|text| compiler.name(text)).transpose();
        let template = |text: &Option<Text>| {
            text.as_ref().map(|text| compiler.template(text, &holes)).transpose()
        };
        let (tool, flag) =
            (name(&keys.tool)?, keys.flag.as_ref().map(|flag| compiler.flag(flag)).transpose()?);

        Ok(Self {
            needles: Needles::union(flag.as_ref().or(tool.as_ref()).map(Name::openings)),
            since: keys.since,
            replace: keys.replace.clone(),
            tool,
            flag,
            value: name(&keys.value)?,
            rename: template(&keys.rename)?,
            set: template(&keys.set)?,
            add: template(&keys.add)?,
            remove: keys.remove,
            guards: Guards::compile(&keys.when, &keys.unless, &holes, compiler)?,
            reason: Reason::compile(&keys.because, &keys.todo, &holes, compiler)?,
        })
    }

    /// The next word is a flag's value only where the rewrite asks for a value that cannot be empty.
    fn takes_next_word(&self, flag: Flag) -> bool {
        let refuses_empty = || self.value.as_ref().is_some_and(|value| !value.is_match(b""));
        flag.attached.is_none() && (!self.replace.is_empty() || refuses_empty())
    }

    fn value_of<'c>(&self, flag: Flag<'c>) -> &'c str {
        if self.takes_next_word(flag) { flag.value() } else { flag.attached }.unwrap_or_default()
    }

    /// The flag's value after `replace`, if that changes it.
    fn replaced(&self, flag: Flag) -> Option<String> {
        let items = || self.value_of(flag).split(',');
        items().any(|item| self.replace.contains_key(item)).then(|| {
            let items = items().map(|item| self.replace.get(item).map_or(item, String::as_str));
            items.collect::<Vec<_>>().join(",")
        })
    }

    pub fn has_flag(&self) -> bool {
        self.flag.is_some()
    }

    pub fn is_for(&self, command: &Command) -> bool {
        self.tool.as_ref().is_none_or(|tool| tool.is_match(command.tool().as_bytes()))
    }

    pub fn fits(&self, flag: Flag) -> bool {
        let has_value = |value: &Name| value.is_match(self.value_of(flag).as_bytes());
        self.flag.as_ref().is_some_and(|name| name.is_match(flag.name.as_bytes()))
            && (self.replace.is_empty() || self.replaced(flag).is_some())
            && self.value.as_ref().is_none_or(has_value)
    }

    /// Returns whether the rewrite took the site, by changing or by reporting it.
    pub fn handle<'t>(
        &self,
        command: &'t Command,
        flag: Option<Flag<'t>>,
        edit: &mut CommandEdit<'t>,
        draft: &mut Draft<'t>,
    ) -> bool {
        let Some(word) = flag.map(|flag| flag.word).or(command.tool_word()) else { return false };
        let holes = [
            command.tool(),
            flag.map_or("", |flag| flag.name),
            flag.map_or("", |flag| self.value_of(flag)),
        ];
        let holes = holes.map(|text| Some(text.as_bytes()));
        let site = Site {
            span: word.span,
            holes: &holes,
            tokens: None,
            command: Some(command),
            scope: Scope::IR,
        };
        let decision = self.guards.judge(&site, draft);
        if decision != Decision::Go {
            return decision == Decision::Stop;
        }
        let writes = [&self.rename, &self.set, &self.add].into_iter().any(Option::is_some);
        if !writes && self.replace.is_empty() && !self.remove {
            self.reason.report(Severity::Left, &site, None, Vec::new(), draft);
            return true;
        }
        match self.edits(command, flag, &site, draft.test.text) {
            Ok(made) => {
                edit.removed.extend(made.removed);
                edit.edited.extend(made.edited);
            }
            Err(Stuck(why)) => draft.leave(word.span, why, "change it by hand"),
        }
        true
    }

    fn edits<'t>(
        &self,
        command: &'t Command,
        flag: Option<Flag<'t>>,
        site: &Site,
        text: &[u8],
    ) -> Result<CommandEdit<'t>, Stuck> {
        let fill = |template: &Option<Template>| {
            let filled = template
                .as_ref()
                .map(|template| template.fill(|slot| site.holes[slot].map(Cow::Borrowed)));
            filled
                .transpose()
                .map(|text| text.map(|text| String::from_utf8_lossy(&text).into_owned()))
        };
        let unspelled = || Stuck("quotes or a continuation break this flag up".to_owned());
        let mut edit = CommandEdit::default();
        if let Some((added, tool)) = fill(&self.add)?.zip(command.tool_word()) {
            let (name, value) = added
                .split_once('=')
                .map_or((added.as_str(), None), |(name, value)| (name, Some(value)));
            if !command.has_flag(&[name.trim_start_matches('-')]) {
                let value = value.map(|value| format!("={}", quote(value))).unwrap_or_default();
                edit.edited.push((
                    tool,
                    Edit::insert(tool.span.end, format!(" {}{value}", quote(name)).into_bytes()),
                ));
            }
        }
        let Some(flag) = flag else { return Ok(edit) };
        if self.remove {
            let before = command.words.iter().take_while(|word| !std::ptr::eq(*word, flag.word));
            edit.removed.extend(before.last().filter(|word| FORWARDERS.contains(&&*word.text)));
            edit.removed.push(flag.word);
            edit.removed.extend(flag.next.filter(|_| self.takes_next_word(flag)));
        }
        if let Some(name) = fill(&self.rename)? {
            let span = flag.name_span(text).ok_or_else(unspelled)?;
            edit.edited.push((
                flag.word,
                Edit::replace(span, name.trim_start_matches('-').as_bytes().to_vec()),
            ));
        }
        if let Some(value) = fill(&self.set)?.or_else(|| self.replaced(flag)) {
            edit.edited.push(
                match flag
                    .value_word()
                    .filter(|_| flag.attached.is_some() || self.takes_next_word(flag))
                {
                    Some(word) => (word, flag.set_value(text, &value).ok_or_else(unspelled)?),
                    None => (
                        flag.word,
                        Edit::insert(
                            flag.word.span.end,
                            format!("={}", quote(&value)).into_bytes(),
                        ),
                    ),
                },
            );
        }
        Ok(edit)
    }
}
