//! What a rewrite does beside replacing its match: `set`, `add_attributes`, `directive`,
//! `run_before` and `note`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::attributes;
use crate::edit::{Edit, Span};
use crate::rule::Draft;
use crate::rule::error::Fault;
use crate::rule::load::Compiler;
use crate::rule::model::{self, Section, Text};
use crate::rule::pattern::{Holes, NOWHERE};
use crate::rule::site::Site;
use crate::rule::template::{Stuck, Template};
use crate::syntax::filecheck::{CheckKind, SUFFIXES};
use crate::syntax::{Kind, Passage, Region, Scope, wildcard};

#[derive(Debug)]
pub(super) struct Effects {
    set: Vec<Target>,
    add_attributes: Vec<Target>,
    /// The new suffix of the site's directive.
    directive: Option<&'static str>,
    run_before: Option<Template>,
    note: Option<Template>,
    /// `with` writes attributes, which have to go where LLVM prints them.
    pub keeps_print_order: bool,
}

/// A hole, and what to write there.
#[derive(Debug)]
struct Target {
    slot: usize,
    is_part_of_token: bool,
    template: Template,
}

impl Effects {
    pub fn compile(
        keys: &model::Rewrite,
        scope: Scope,
        holes: &Holes,
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        let targets = |templates: &BTreeMap<String, Text>| {
            let each = templates.iter().map(|(name, text)| {
                let slot = compiler.hole(&text.in_its_place(name.clone()), holes)?;
                Ok(Target {
                    slot,
                    is_part_of_token: holes.is_part(slot),
                    template: compiler.template(text, holes)?,
                })
            });
            each.collect::<Result<Vec<_>, Fault>>()
        };
        let suffix = |name: &Text| {
            let mut suffixes = SUFFIXES
                .iter()
                .filter(|(_, kind)| *kind != CheckKind::Empty)
                .map(|(suffix, _)| *suffix);
            let suffix = if name.as_str() == "plain" {
                Some("")
            } else {
                suffixes.find(|suffix| suffix[1..] == **name)
            };
            let message = match suffix {
                Some(suffix) if scope.reads(Region::Check) => return Ok(suffix),
                Some(_) => "`directive` changes CHECK lines, and `in` leaves those out",
                None => "expected `plain`, `NEXT`, `SAME`, `NOT`, `DAG` or `LABEL`",
            };
            Err(Fault::at(name.offset(), message))
        };
        Ok(Self {
            set: targets(&keys.set)?,
            add_attributes: targets(&keys.add_attributes)?,
            directive: keys.directive.as_ref().map(suffix).transpose()?,
            run_before: compiler.optional_template(&keys.run_before, holes)?,
            note: compiler.optional_template(&keys.note, holes)?,
            keeps_print_order: keys.print_order,
        })
    }

    pub fn are_none(&self) -> bool {
        self.set.is_empty()
            && self.add_attributes.is_empty()
            && self.directive.is_none()
            && self.run_before.is_none()
            && self.note.is_none()
    }

    /// For `print_order`: the edits that put `with` in the place of the match.
    pub fn in_print_order(&self, with: &Template, site: &Site) -> Result<Vec<Edit>, Stuck> {
        let (passage, tokens) =
            site.tokens.clone().ok_or_else(|| Stuck("no attribute stands here".to_owned()))?;
        let emptied = self.set.iter().filter_map(|target| self.removed_attribute(target, site));
        let removed: Vec<_> = emptied.chain([tokens.clone()]).collect();
        attributes::place(passage, tokens.start, &removed, &with.fill(site)?)
    }

    /// The tokens that `target` deletes under `print_order`. `in_print_order` removes them along
    /// with the match, since adjacent attributes have to go in one edit.
    fn removed_attribute(&self, target: &Target, site: &Site) -> Option<Range<usize>> {
        let span = site
            .span_of(target.slot)
            .filter(|_| self.keeps_print_order && target.template.is_empty())?;
        tokens_at(site.passage()?, span).filter(|tokens| !tokens.is_empty())
    }

    /// No edits for a hole that the site does not have.
    fn edits_at(&self, target: &Target, site: &Site, write: Write) -> Result<Vec<Edit>, Stuck> {
        let Some(span) = site.span_of(target.slot).filter(|span| *span != NOWHERE) else {
            return Ok(Vec::new());
        };
        let text =
            target.template.fill_from(site, &|slot| self.copy_of(slot, site).map(Into::into))?;
        site.read_around(span, |passage| write(target, passage, span, text.clone()))
            .unwrap_or_else(|| Ok(vec![Edit::replace(span, text)]))
    }

    /// The text of a hole, on one line. A FileCheck definition in it becomes a use, unless `set`
    /// removes the original.
    fn copy_of(&self, slot: usize, site: &Site) -> Option<Vec<u8>> {
        let span = site.span_of(slot)?;
        let on_one_line =
            site.passage().and_then(|passage| Some(passage.one_line(tokens_at(passage, span)?)));
        let text = on_one_line.unwrap_or_else(|| site.test.text[span].to_vec());
        let mut replaced = self.set.iter().filter_map(|target| site.span_of(target.slot));
        let is_moved = replaced.any(|old| old.start <= span.start && span.end <= old.end);
        Some(if is_moved { text } else { wildcard::as_uses(&text).into_owned() })
    }

    /// Adds the edits of these effects to those of the rewrite's main action.
    pub fn add_to(
        &self,
        section: Section,
        edits: &mut Vec<Edit>,
        site: &Site,
        draft: &mut Draft,
    ) -> Result<(), Stuck> {
        let mut own = Vec::new();
        for target in
            self.set.iter().filter(|target| self.removed_attribute(target, site).is_none())
        {
            own.extend(self.edits_at(target, site, Target::set)?);
        }
        for target in &self.add_attributes {
            own.extend(self.edits_at(target, site, Target::add_attributes)?);
        }
        own.extend(self.directive.map(|suffix| set_suffix(site, suffix)).transpose()?.flatten());
        let command = self.run_before.as_ref().map(|command| command.text(site)).transpose()?;
        edits.extend(draft.without_repeats(site.span, own)?);
        draft.preparations.extend(command.map(|command| (site.span, section, command)));
        if let Some(message) = self.note.as_ref().and_then(|note| note.message(site)) {
            draft.note(site.span, message);
        }
        Ok(())
    }
}

type Write = fn(&Target, &Passage, Span, Vec<u8>) -> Result<Vec<Edit>, Stuck>;

impl Target {
    fn set(&self, passage: &Passage, span: Span, text: Vec<u8>) -> Result<Vec<Edit>, Stuck> {
        // A hole that holds nothing leaves a blank at the template's edge.
        let text = if self.is_part_of_token { text } else { text.trim_ascii().to_vec() };
        Ok(match tokens_at(passage, span).filter(|_| !self.is_part_of_token) {
            _ if passage.text[span] == *text => Vec::new(),
            None => vec![Edit::replace(span, text)],
            Some(tokens) if text.is_empty() => passage.remove(tokens).into_vec(),
            Some(tokens) if !tokens.is_empty() => passage.replace(tokens, text).into_vec(),
            Some(at) if at.start == 0 || passage.kind(at.start - 1) == Some(Kind::Open) => {
                let ends_list = passage.kind(at.start) == Some(Kind::Close);
                vec![Edit::insert(
                    span.start,
                    [&text[..], if ends_list { &b""[..] } else { b" " }].concat(),
                )]
            }
            Some(at) => {
                let blank = if text.starts_with(b",") { &b""[..] } else { b" " };
                vec![Edit::insert(passage.span(at.start - 1).end, [blank, &text].concat())]
            }
        })
    }

    /// The hole holds an operand, or any part of a list of attributes.
    fn add_attributes(
        &self,
        passage: &Passage,
        span: Span,
        text: Vec<u8>,
    ) -> Result<Vec<Edit>, Stuck> {
        let unread = || Stuck("the operand that is to get an attribute cannot be read".to_owned());
        let tokens = tokens_at(passage, span).ok_or_else(unread)?;
        let is_wild = tokens.len() == 1 && passage.kind(tokens.start) == Some(Kind::Wild);
        let anchor = match passage.operand(tokens.clone()) {
            _ if tokens.is_empty() || passage.after_attribute(tokens.start).is_some() => {
                tokens.start
            }
            // The regex matches the new attribute too.
            _ if is_wild && wildcard::spans_tokens(passage.bytes(tokens.start)) => {
                return Ok(Vec::new());
            }
            Some(operand) if !is_wild => operand.attributes.start,
            _ => return Err(unread()),
        };
        attributes::place(passage, anchor, &[], &text)
    }
}

/// The tokens that `span` covers. None if it starts or ends inside a token.
fn tokens_at(passage: &Passage, span: Span) -> Option<Range<usize>> {
    let tokens = passage.index_at(span.start)..passage.index_at(span.end);
    (passage.span_of(tokens.clone()) == span).then_some(tokens)
}

fn set_suffix(site: &Site, suffix: &'static str) -> Result<Option<Edit>, Stuck> {
    let Some(check) =
        site.check().filter(|check| site.test.text[check.suffix] != *suffix.as_bytes())
    else {
        return Ok(None);
    };
    let has_variable = || {
        wildcard::within(site.test.text, check.pattern).any(|(_, found)| found.variable.is_some())
    };
    let why = if check.is_implicit() {
        "`--implicit-check-not` has no other kinds"
    } else if check.kind == CheckKind::Count {
        "the directive would lose its count"
    } else if suffix == "-LABEL" && !check.is_literal && has_variable() {
        "FileCheck allows no variable in a label"
    } else {
        return Ok(Some(Edit::replace(check.suffix, suffix.as_bytes())));
    };
    Err(Stuck(why.to_owned()))
}
