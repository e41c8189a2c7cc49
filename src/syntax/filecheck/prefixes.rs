//! The prefixes that RUN lines enable, and the output that each is matched against.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::{Check, CheckKind, LineRole, guess, role_of};
use crate::edit::Span;
use crate::syntax::lit::{Command, Flag, Output, Role, Script};
use crate::syntax::{Languages, lines};

#[derive(Clone, Debug, Default)]
pub struct Prefix {
    /// The languages of all the output that the prefix is matched against.
    pub languages: Languages,
    /// The commands that enable the prefix, as sorted indices among all commands of the script.
    pub checkers: SmallVec<[usize; 2]>,
    /// The commands whose output the prefix is matched against.
    pub printers: SmallVec<[usize; 2]>,
    /// One of the `printers` whose output language llfix does not know.
    pub unknown_printer: Option<usize>,
    /// Some of the output is standard error.
    pub reads_errors: bool,
    /// Only some branches of a `%if` enable the prefix, and the condition may test for an LLVM
    /// release.
    pub may_serve_other_release: bool,
}

impl Prefix {
    /// The languages of one pattern. A diagnostic counts as prose, unless it quotes code or a list
    /// of types with a pointer, such as `(i8*, i32)`.
    pub(super) fn languages_of(&self, pattern: &[u8]) -> Languages {
        let is_prose = self.reads_errors
            && guess::opens_diagnostic(pattern)
            && !pattern.array_windows().any(|pair| matches!(pair, [b'*', b',' | b')']))
            && !guess::is_plainly_in(self.languages, pattern);
        if is_prose { Languages::OTHER } else { self.languages }
    }

    /// Does some FileCheck run use both prefixes?
    pub fn runs_with(&self, other: &Prefix) -> bool {
        std::ptr::eq(self, other) || self.checkers.iter().any(|checker| other.is_read_by(checker))
    }

    /// Does every FileCheck run that uses `other` use this prefix too?
    pub fn covers(&self, other: &Prefix) -> bool {
        std::ptr::eq(self, other) || other.checkers.iter().all(|checker| self.is_read_by(checker))
    }

    fn is_read_by(&self, checker: &usize) -> bool {
        self.checkers.binary_search(checker).is_ok()
    }

    fn add(&mut self, checker: usize, input: Output) {
        let is_unknown = input.languages == Languages::NONE;
        self.languages =
            self.languages | if is_unknown { Languages::OTHER } else { input.languages };
        self.unknown_printer = self.unknown_printer.or(input.printer.filter(|_| is_unknown));
        self.reads_errors |= input.has_errors;
        self.checkers.push(checker);
        self.printers.extend(input.printer);
    }
}

#[derive(Debug, Default)]
pub struct Prefixes {
    named: BTreeMap<Vec<u8>, Prefix>,
    /// Prefixes of which only the start is known, such as `CHECK-%os`, by that start.
    stems: Vec<(Vec<u8>, Prefix)>,
    /// The patterns of `--implicit-check-not`, in the order of the file.
    implicit: Vec<(Span, Prefix)>,
    /// The union of all prefixes. It is cached because every rewrite asks for it.
    any: Prefix,
}

impl Prefixes {
    pub(in crate::syntax) fn of(text: &[u8], script: &Script, assumed: Languages) -> Self {
        let mut inputs = script.inputs(assumed);
        let mut prefixes = Self::reading(text, script, &inputs, assumed);
        if inputs.iter().any(|input| input.languages == Languages::NONE)
            && assumed != Languages::OTHER
        {
            let plain = prefixes.printers_plainly_of(assumed, text);
            let is_plain = |input: &&mut Output| {
                input.languages == Languages::NONE
                    && input.printer.is_some_and(|printer| plain.contains(&printer))
            };
            inputs.iter_mut().filter(is_plain).for_each(|input| input.languages = assumed);
            prefixes = Self::reading(text, script, &inputs, assumed);
        }
        prefixes.mark_those_of_one_branch(script);
        prefixes.sum_up();
        prefixes
    }

    /// The unknown commands whose CHECK lines clearly look like `languages`, and never like C.
    fn printers_plainly_of(&self, languages: Languages, text: &[u8]) -> HashSet<usize> {
        let mut signs: HashMap<&[u8], (&Prefix, bool, bool)> = HashMap::default();
        for line in lines::within(text, lines::content(text)) {
            if let LineRole::Check(check) = role_of(text, line, || self)
                && check.prefix.unknown_printer.is_some()
            {
                let (_, is_plain, is_c) =
                    signs.entry(&text[check.name]).or_insert((check.prefix, false, false));
                *is_plain = *is_plain || guess::is_plainly_in(languages, &text[check.pattern]);
                *is_c |= guess::is_plainly_c(&text[check.pattern]);
            }
        }
        let (mut plain, mut of_c) = (HashSet::default(), HashSet::default());
        for (prefix, is_plain, is_c) in signs.into_values() {
            plain.extend(prefix.printers.iter().filter(|_| is_plain));
            of_c.extend(prefix.printers.iter().filter(|_| is_c));
        }
        &plain - &of_c
    }

    fn mark_those_of_one_branch(&mut self, script: &Script) {
        if script.lines.iter().all(|line| line.ways_by_release.is_empty()) {
            return;
        }
        let mut always = HashSet::default();
        for line in &script.lines {
            let names = |way: &Range<usize>| -> HashSet<&str> {
                line.commands[way.clone()].iter().flat_map(enabled_by).collect()
            };
            let in_all_ways = line.ways_by_release.iter().map(names).reduce(|a, b| &a & &b);
            let enabled = in_all_ways.unwrap_or_else(|| names(&(0..line.commands.len())));
            always.extend(enabled.into_iter().map(str::as_bytes));
        }
        for (name, prefix) in &mut self.named {
            prefix.may_serve_other_release = !always.contains(name.as_slice());
        }
    }

    fn reading(text: &[u8], script: &Script, inputs: &[Output], assumed: Languages) -> Self {
        let mut prefixes = Self::default();
        let mut is_checked = false;
        for ((index, command), &input) in script.commands().enumerate().zip(inputs) {
            for name in enabled_by(command) {
                is_checked = true;
                prefixes.enable(name, index, input);
            }
            let negatives = command.flags_named(&["implicit-check-not"]);
            for span in negatives.filter_map(|flag| flag.value_span(text)) {
                let mut prefix = Prefix::default();
                prefix.add(index, input);
                prefixes.implicit.push((span, prefix));
            }
        }
        // Another test, or a substitution from `lit.cfg`, may well run FileCheck on this file.
        if !is_checked && (script.lines.is_empty() || script.commands().any(may_hide_checker)) {
            prefixes
                .stems
                .push((b"CHECK".to_vec(), Prefix { languages: assumed, ..Prefix::default() }));
        }
        prefixes.implicit.sort_by_key(|(span, _)| *span);
        prefixes.implicit.dedup_by_key(|(span, _)| *span);
        prefixes
    }

    fn enable(&mut self, name: &str, checker: usize, input: Output) {
        let Some((stem, _)) = name.split_once(['%', '$']) else {
            return self.named.entry(name.into()).or_default().add(checker, input);
        };
        let stem = if stem.is_empty() { "CHECK" } else { stem };
        let known = self.stems.iter().position(|(known, _)| known == stem.as_bytes());
        let index = known.unwrap_or_else(|| {
            self.stems.push((stem.into(), Prefix::default()));
            self.stems.len() - 1
        });
        self.stems[index].1.add(checker, input);
    }

    fn sum_up(&mut self) {
        let stems = self.stems.iter().map(|(_, prefix)| prefix);
        for prefix in
            self.named.values().chain(stems).chain(self.implicit.iter().map(|(_, prefix)| prefix))
        {
            let prose = if prefix.reads_errors { Languages::OTHER } else { Languages::NONE };
            self.any.languages = self.any.languages | prefix.languages | prose;
            self.any.reads_errors |= prefix.reads_errors;
            self.any.unknown_printer = self.any.unknown_printer.or(prefix.unknown_printer);
        }
    }

    /// The languages of all checked output. It includes `OTHER` if diagnostics are checked.
    pub fn languages(&self) -> Languages {
        self.any.languages
    }

    pub fn reads_errors(&self) -> bool {
        self.any.reads_errors
    }

    pub fn has_unknown_printer(&self) -> bool {
        self.any.unknown_printer.is_some()
    }

    pub fn get(&self, name: &[u8]) -> Option<&Prefix> {
        let by_stem =
            || self.stems.iter().find(|(stem, _)| name.starts_with(stem)).map(|(_, prefix)| prefix);
        self.named.get(name).or_else(by_stem)
    }

    /// Does a RUN line spell `name` in full?
    pub fn has_name(&self, name: &[u8]) -> bool {
        self.named.contains_key(name)
    }

    /// The prefixes that RUN lines spell in full, sorted.
    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.named.keys().map(Vec::as_slice)
    }

    /// The patterns of `--implicit-check-not`, in the order of the file.
    pub fn implicit_checks(&self) -> impl Iterator<Item = Check<'_>> {
        self.implicit.iter().map(implicit_check)
    }

    /// The first `--implicit-check-not` whose pattern ends after `offset`.
    pub(in crate::syntax) fn implicit_check_from(&self, offset: usize) -> Option<Check<'_>> {
        self.implicit
            .get(self.implicit.partition_point(|(span, _)| span.end <= offset))
            .map(implicit_check)
    }

    /// The last `--implicit-check-not` whose pattern ends by `offset`.
    pub(in crate::syntax) fn implicit_check_before(&self, offset: usize) -> Option<Check<'_>> {
        self.implicit[..self.implicit.partition_point(|(span, _)| span.end <= offset)]
            .last()
            .map(implicit_check)
    }
}

fn implicit_check((pattern, prefix): &(Span, Prefix)) -> Check<'_> {
    let nothing = Span::at(pattern.start);
    Check {
        kind: CheckKind::Not,
        prefix,
        languages: prefix.languages,
        name: nothing,
        suffix: nothing,
        pattern: *pattern,
        is_literal: false,
    }
}

/// The flags of `command` that name prefixes.
pub fn prefix_flags(command: &Command) -> impl Iterator<Item = Flag<'_>> {
    command.flags_named(&["check-prefix", "check-prefixes"])
}

/// Is the command's program a substitution from `lit.cfg` that may run FileCheck?
pub fn may_hide_checker(command: &Command) -> bool {
    command.program().starts_with('%')
        && (!command.is_known() || command.has_role(Role::RunsPrograms))
}

/// The prefixes that `command` hands to FileCheck.
pub fn enabled_by(command: &Command) -> Vec<&str> {
    let lists = prefix_flags(command).filter_map(|flag| flag.value());
    let named: Vec<&str> =
        lists.chain(passed_on_lists(command)).flat_map(|list| list.split(',')).collect();
    // Also `llvm-reduce --test FileCheck`, and wrappers that take it as an argument.
    let is_checker = command.tool() == "FileCheck"
        || command.words.iter().any(|word| word.text.ends_with("FileCheck"));
    if is_checker && named.is_empty() { vec!["CHECK"] } else { named }
}

/// The prefixes in `llvm-reduce --test-arg=--check-prefix=A`.
fn passed_on_lists(command: &Command) -> impl Iterator<Item = &str> {
    command.arguments().iter().filter_map(|word| {
        let (option, list) = word.text.strip_prefix("--test-arg=")?.split_once('=')?;
        option.trim_start_matches('-').starts_with("check-prefix").then_some(list)
    })
}
