//! The edits that a `[[run]]` makes in one command.

use itertools::Itertools;

use super::{RunRewrite, pipeline};
use crate::edit::{Edit, Span};
use crate::rule::CommandEdit;
use crate::rule::site::Site;
use crate::rule::template::{Stuck, Template};
use crate::syntax::lit::{Command, Flag, Word, quote};

/// Flags of a driver that hand the next word on to another tool.
const FORWARDERS: [&str; 2] = ["-Xclang", "-mllvm"];

pub(super) struct FlagEdit<'e, 't> {
    pub rewrite: &'e RunRewrite,
    pub command: &'t Command,
    pub site: &'e Site<'e>,
}

fn unspelled() -> Stuck {
    Stuck("quotes or a continuation break this flag up".to_owned())
}

impl<'t> FlagEdit<'_, 't> {
    pub fn make(
        &self,
        flag: Option<Flag<'t>>,
        repeats: &[Flag<'t>],
    ) -> Result<CommandEdit<'t>, Stuck> {
        let (actions, mut edit) = (&self.rewrite.actions, CommandEdit::default());
        edit.edited.extend(self.addition()?);
        let Some(flag) = flag else { return Ok(edit) };
        for gone in repeats.iter().copied().chain(actions.remove.then_some(flag)) {
            edit.removed.extend(self.forwarder_of(gone.word).into_iter().chain([gone.word]));
            edit.removed.extend(self.value_apart(gone));
        }
        edit.edited.extend(self.new_name(flag)?.map(|new| (flag.word, new)));
        if actions.drop_value {
            edit.removed.extend(self.value_apart(flag));
            edit.edited.extend(self.without_attached_value(flag)?.map(|new| (flag.word, new)));
        }
        if let Some(value) = self.new_value(flag, repeats)? {
            edit.edited.push(match flag.attached.map(|_| flag.word).or(self.value_apart(flag)) {
                Some(word) => {
                    (word, flag.set_value(self.site.test.text, &value).ok_or_else(unspelled)?)
                }
                None => (
                    flag.word,
                    Edit::insert(flag.word.span.end, format!("={}", quote(&value)).into_bytes()),
                ),
            });
        }
        Ok(edit)
    }

    fn fill(&self, template: &Option<Template>) -> Result<Option<String>, Stuck> {
        template.as_ref().map(|template| template.text(self.site)).transpose()
    }

    fn addition(&self) -> Result<Option<(&'t Word, Edit)>, Stuck> {
        let added = self.fill(&self.rewrite.actions.add)?.zip(self.command.tool_word());
        Ok(added.and_then(|(added, tool)| {
            let (name, value) =
                added.split_once('=').map_or((&*added, None), |(name, value)| (name, Some(value)));
            let value = value.map(|value| format!("={}", quote(value))).unwrap_or_default();
            let edit = Edit::insert(tool.span.end, format!(" {}{value}", quote(name)).into_bytes());
            (!self.command.has_flag(&[name.trim_start_matches('-')])).then_some((tool, edit))
        }))
    }

    fn forwarder_of(&self, word: &Word) -> Option<&'t Word> {
        let words = &self.command.words;
        let before = words.get(words.element_offset(word)?.checked_sub(1)?)?;
        FORWARDERS.contains(&&*before.text).then_some(before)
    }

    fn value_apart(&self, flag: Flag<'t>) -> Option<&'t Word> {
        flag.next.filter(|_| self.rewrite.takes_next_word(flag))
    }

    fn new_name(&self, flag: Flag) -> Result<Option<Edit>, Stuck> {
        let (text, actions) = (self.site.test.text, &self.rewrite.actions);
        let name = self.fill(&actions.rename)?;
        if name.is_none() && actions.dashes.is_none() {
            return Ok(None);
        }
        let mut span = flag.name_span(text).ok_or_else(unspelled)?;
        let mut name = name.as_deref().unwrap_or(flag.name).trim_start_matches('-').to_owned();
        if let Some(dashes) = actions.dashes {
            span.start -= text[flag.word.span.start..span.start]
                .iter()
                .rev()
                .take_while(|byte| **byte == b'-')
                .count();
            name.insert_str(0, &"-".repeat(dashes));
        }
        Ok(Some(Edit::replace(span, name.into_bytes())))
    }

    fn without_attached_value(&self, flag: Flag) -> Result<Option<Edit>, Stuck> {
        let (text, word) = (self.site.test.text, flag.word.span);
        let removal = |_| {
            let name = flag.name_span(text).ok_or_else(unspelled)?;
            let is_quoted = text[word.start] != b'-' && text[word.start] == text[word.end - 1];
            Ok(Edit::delete(Span::new(name.end, word.end - usize::from(is_quoted))))
        };
        flag.attached.map(removal).transpose()
    }

    fn new_value(&self, flag: Flag, repeats: &[Flag]) -> Result<Option<String>, Stuck> {
        let (actions, value) = (&self.rewrite.actions, self.rewrite.value_of(flag));
        if let Some((pass, position)) = &actions.add_pass {
            pipeline::with_pass(
                value,
                &pass.text(self.site)?,
                position,
                &self.site.test.project.passes,
            )
        } else if actions.merge {
            Ok(Some(
                [value]
                    .into_iter()
                    .chain(repeats.iter().map(|one| self.rewrite.value_of(*one)))
                    .join(","),
            ))
        } else if !actions.replace.is_empty() {
            Ok(Some(
                value
                    .split(',')
                    .map(|item| actions.replace.get(item).map_or(item, String::as_str))
                    .join(","),
            ))
        } else {
            self.fill(&actions.set)
        }
    }
}
