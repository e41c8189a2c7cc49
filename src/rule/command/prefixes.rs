//! Renames FileCheck prefixes, in RUN lines and directives together.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use crate::edit::{Change, Edit, Span, apart, in_order, splice, within};
use crate::rule::Draft;
use crate::rule::condition::{Decision, Guards};
use crate::rule::error::Fault;
use crate::rule::load::Compiler;
use crate::rule::model::{self, Placed, Section};
use crate::rule::pattern::{Holes, LazyRegex, Name};
use crate::rule::site::Site;
use crate::rule::template::{Stuck, Template};
use crate::syntax::filecheck::{enabled_by, is_prefix_byte, prefix_flags};
use crate::syntax::{Scope, Test};

/// One `[[prefix]]`.
#[derive(Debug)]
pub(in crate::rule) struct PrefixRewrite {
    pub section: Section,
    name: Name,
    /// The numbers of the regex's named groups. They fill the holes after `${prefix}`.
    groups: Vec<usize>,
    rename: Template,
    guards: Guards,
    slots: usize,
}

/// For each prefix, where the RUN lines name it. None stands for a mention that cannot be edited,
/// and an empty span for the place after a `FileCheck` that uses `CHECK` by default.
type Mentions<'t> = BTreeMap<&'t str, Vec<Option<Span>>>;

impl PrefixRewrite {
    pub fn compile(
        keys: &Placed<model::PrefixRewrite>,
        index: usize,
        compiler: &Compiler,
    ) -> Result<Self, Fault> {
        if keys.name.is_empty() || keys.rename.is_empty() {
            return Err(Fault::at(keys.offset(), "a `[[prefix]]` needs a `name` and a `rename`"));
        } else if keys.name == keys.rename {
            compiler.warn(&keys.rename, 0, "this `rename` changes nothing");
        }
        let name = compiler.name(&keys.name)?;
        let (groups, names): (_, Vec<_>) =
            name.regex().into_iter().flat_map(LazyRegex::named_groups).unzip();
        let mut holes = Holes::of_words(["prefix".to_owned()].into_iter().chain(names).collect());
        let guards = Guards::compile(&keys.when, &keys.unless, &mut holes, compiler)?;
        let rename = compiler.template(&keys.rename, &holes)?;
        Ok(Self {
            section: Section::Prefix(index),
            name,
            groups,
            rename,
            guards,
            slots: holes.needed(),
        })
    }

    /// The new name of the prefix `old`, which a RUN line enables at `span`. None if this rewrite
    /// does not apply to it.
    fn new_name(&self, old: &str, span: Span, draft: &mut Draft) -> Option<Result<String, Stuck>> {
        let old = Some(old.as_bytes()).filter(|old| self.name.is_match(old))?;
        let captures =
            self.name.regex().and_then(LazyRegex::compiled).and_then(|regex| regex.captures(old));
        let group = |number: &usize| {
            Some(captures.as_ref()?.get(*number).map_or(&b""[..], |found| found.as_bytes()))
        };
        let words: Vec<_> = [Some(old)].into_iter().chain(self.groups.iter().map(group)).collect();
        let mut site = Site::new(draft.test, span, Scope::IR, &[], self.slots);
        site.words = &words;
        match self.guards.judge(self.section, &site, draft) {
            Decision::Go => Some(self.rename.text(&site)),
            Decision::Stop => Some(Ok(old.to_str_lossy().into_owned())),
            Decision::PassOver => None,
        }
    }
}

pub(in crate::rule) fn rename_prefixes(rewrites: &[PrefixRewrite], draft: &mut Draft) {
    let test = draft.test;
    let (mut directives, mut new_names) = (None, HashSet::default());
    for (old, spans) in mentions(test) {
        let at = spans.iter().flatten().next().copied().unwrap_or_default();
        let Some(new) = rewrites.iter().find_map(|rewrite| rewrite.new_name(old, at, draft)) else {
            continue;
        };
        let edits = new.and_then(|new| {
            let spans: Option<Vec<Span>> = spans.into_iter().collect();
            let why = match spans {
                _ if new == old => return Ok(Vec::new()),
                _ if !is_valid(&new) => format!("`{new}` cannot be the name of a prefix"),
                _ if is_in_use(test, new.as_bytes()) || !new_names.insert(new.clone()) => {
                    format!("the test has a prefix `{new}` already")
                }
                None => format!("a RUN line enables `{old}` without spelling it plainly"),
                Some(spans) => {
                    let spelled = |span: Span| {
                        if span.is_empty() { format!(" --check-prefix={new}") } else { new.clone() }
                    };
                    let names =
                        directives.get_or_insert_with(|| directive_names(test)).get(old.as_bytes());
                    let all = spans.into_iter().chain(names.into_iter().flatten().copied());
                    return Ok(apart(
                        all.map(|span| Edit::replace(span, spelled(span).into_bytes())),
                    ));
                }
            };
            Err(Stuck(why))
        });
        match edits {
            Ok(edits) => draft.change(Change::new(at, edits)),
            Err(Stuck(why)) => draft.leave(at, why, "rename it by hand"),
        }
    }
}

/// If other rewrites rename a prefix in every RUN line, renames its directives too.
pub(in crate::rule) fn follow_run_lines(draft: &mut Draft) {
    let (test, changes) = (draft.test, &mut draft.proposal.changes);
    let (end, mut directives) = (test.script().end(), None);
    let edits: Vec<Edit> = apart(in_order(changes))
        .into_iter()
        .filter(|edit| edit.span.start < end)
        .cloned()
        .collect();
    let mut renamed: BTreeMap<&[u8], Vec<(Span, Vec<u8>)>> = BTreeMap::new();
    for flag in test.script().commands().filter(|_| !edits.is_empty()).flat_map(prefix_flags) {
        let Some((list, word)) = flag.value_span(test.text).zip(flag.value_word()) else {
            continue;
        };
        let new_word = splice(test.text, word.span, within(&edits, word.span));
        let new_list = new_word
            .rsplit_str("=")
            .next()
            .unwrap_or_default()
            .trim_with(|c| c == '"' || c == '\'');
        let (old, new): (Vec<_>, Vec<_>) =
            (test.text[list].split_str(",").collect(), new_list.split_str(",").collect());
        for (index, name) in old.iter().enumerate() {
            let new = new.get(index).filter(|_| new.len() == old.len()).unwrap_or(name);
            renamed.entry(name).or_default().push((word.span, new.to_vec()));
        }
    }
    renamed.retain(|old, places| places.iter().any(|(_, new)| new != old));
    let enabled = if renamed.is_empty() { Mentions::new() } else { mentions(test) };
    for (old, places) in renamed {
        let (word, new) = &places[0];
        let count = enabled.get(&*old.to_str_lossy()).map_or(0, Vec::len);
        let is_whole = places.len() == count && places.iter().all(|(_, other)| other == new);
        let names = directives.get_or_insert_with(|| directive_names(test)).get(old);
        let touches = |change: &&mut Change| {
            change
                .edits
                .iter()
                .any(|edit| word.start <= edit.span.start && edit.span.end <= word.end)
        };
        if let Some(change) = changes.iter_mut().find(touches)
            && is_whole
            && is_valid(&new.to_str_lossy())
            && !is_in_use(test, new)
        {
            change
                .edits
                .extend(names.into_iter().flatten().map(|name| Edit::replace(*name, new.clone())));
        }
    }
}

fn mentions<'t>(test: &'t Test) -> Mentions<'t> {
    let mut all = Mentions::new();
    for command in test.script().commands() {
        let mut spelled: Vec<(&[u8], Span)> = Vec::new();
        for list in prefix_flags(command).filter_map(|flag| flag.value_span(test.text)) {
            let mut at = list.start;
            for name in test.text[list].split_str(",") {
                spelled.push((name, Span::new(at, at + name.len())));
                at += name.len() + 1;
            }
        }
        let by_default = prefix_flags(command).next().is_none() && command.tool() == "FileCheck";
        let behind_tool = command
            .tool_word()
            .filter(|word| by_default && word.is_whole)
            .map(|word| Span::at(word.span.end));
        let mut spelled = spelled.into_iter().peekable();
        for name in enabled_by(command) {
            let span = spelled.next_if(|(text, _)| *text == name.as_bytes()).map(|(_, span)| span);
            all.entry(name).or_default().push(span.or(behind_tool).filter(|_| is_valid(name)));
        }
    }
    all
}

/// By prefix, where each directive spells it.
fn directive_names<'t>(test: &'t Test) -> HashMap<&'t [u8], Vec<Span>> {
    let mut names: HashMap<&[u8], Vec<Span>> = HashMap::default();
    test.checks()
        .for_each(|check| names.entry(&test.text[check.name]).or_default().push(check.name));
    names
}

fn is_valid(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(is_prefix_byte) && !matches!(name, "RUN" | "COM")
}

/// Is `name` taken? A comment such as `; NAME: ...` counts, since the renaming would turn it into a
/// check.
fn is_in_use(test: &Test, name: &[u8]) -> bool {
    test.prefixes().has_name(name)
        || test.strays().iter().any(|stray| stray.has_colon && stray.prefix(test.text).0 == name)
}
