//! Deletes `bitcast ptr to ptr`, and updates its uses, value numbers, CHECK lines and MIR's `%ir.x`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use bstr::ByteSlice;

use crate::edit::{Change, Edit, Span};
use crate::rule::{Draft, Native};
use crate::syntax::filecheck::{CheckKind, Prefix};
use crate::syntax::ir::Function;
use crate::syntax::{
    Dialect, Kind, Language, Languages, Needles, Passage, Region, Scope, wildcard,
};

pub static RULE: Native = Native { needles: &["bitcast"], run };

/// The casts of one function, by name, each with the value that it casts.
#[derive(Default)]
struct Casts {
    sources: HashMap<Vec<u8>, Vec<u8>>,
    /// The numbers of the unnamed casts, in order.
    numbers: Vec<u64>,
    /// The edits for all these casts, which apply together or not at all.
    edits: Vec<Edit>,
    first: Span,
    obstacle: Option<&'static str>,
}

fn run(draft: &mut Draft) {
    static EVERYWHERE: LazyLock<Needles> = LazyLock::new(Needles::default);
    let test = draft.test;
    let mut functions: BTreeMap<usize, Casts> = BTreeMap::new();
    let key =
        |function: Option<&Function>| function.map_or(usize::MAX, |function| function.header.start);
    draft.read(Scope::IR_CODE, |statement, _| {
        if let Some((function, source)) =
            test.symbols().function_at(statement.span(0).start).zip(source_of(statement))
        {
            functions.entry(key(Some(function))).or_default().add(statement, source);
        }
    });
    let (mut types, mut variables, mut mir_function) = (HashSet::new(), Variables::default(), None);
    let scope =
        Scope::new(Languages::IR | Languages::MIR, Dialect::Ir, &[Region::Code, Region::Check]);
    test.read(scope, &EVERYWHERE, |passage| {
        let offset = passage.span(0).start;
        if passage.is(2, "type") {
            types.insert(passage.bytes(0));
        } else if passage.languages == Languages::MIR && passage.is(0, "name:") {
            mir_function = test.symbols().named(passage.bytes(1)).next();
        }
        let function = match passage.region {
            _ if test.part_at(offset).language == Some(Language::Mir) => mir_function,
            Region::Code => test.symbols().function_at(offset),
            _ => test.symbols().function_near(offset),
        };
        if passage.is_check()
            && !passage.is_negative()
            && let Some(source) = source_of(passage).filter(|_| wildcard::is_in(passage.bytes(0)))
        {
            let source = variables.resolve(passage, source);
            variables.drop_cast(passage, source, functions.entry(key(function)).or_default());
        } else {
            let casts = functions.entry(key(function)).or_default();
            variables.follow(passage, casts);
            casts.follow(passage, &types);
        }
    });
    let takes_block_addresses = test.text.contains_str("blockaddress");
    for casts in functions.into_values() {
        let renumbers_blocks = takes_block_addresses && !casts.numbers.is_empty();
        match casts
            .obstacle
            .or(renumbers_blocks
                .then_some("a block address may depend on the numbers of these casts"))
        {
            Some(why) => draft.leave(casts.first, why, "drop this function's casts by hand"),
            None => draft.change(Change::new(casts.first, casts.edits)),
        }
    }
}

/// For `%name = bitcast ptr value to ptr`, the value.
fn source_of(statement: &Passage) -> Option<Vec<u8>> {
    let (opcode, operands) =
        statement.instruction().filter(|(opcode, _)| statement.is(*opcode, "bitcast"))?;
    let source = statement.unmoved_pointer(opcode, operands)?;
    let target = source.value.end + 1..statement.after_type(source.value.end + 1)?;
    let is_noop = statement.is(source.ty.start, "ptr")
        && statement.one_line(source.ty) == statement.one_line(target);
    (is_noop && !source.value.is_empty() && !statement.is(source.value.start, "{{.*}}"))
        .then(|| statement.one_line(source.value))
}

fn number(name: &[u8]) -> Option<u64> {
    name.strip_prefix(b"%")?.to_str().ok()?.parse().ok()
}

impl Casts {
    fn add(&mut self, statement: &Passage, source: Vec<u8>) {
        if self.sources.is_empty() {
            self.first = statement.span_of(statement.all());
        }
        self.numbers.extend(number(statement.bytes(0)));
        self.sources.insert(statement.bytes(0).to_vec(), source);
    }

    /// What replaces the local `name` once the casts are gone.
    fn renamed(&mut self, name: &[u8]) -> Vec<u8> {
        let mut chain =
            std::iter::successors(Some(name), |name| self.sources.get(*name).map(Vec::as_slice));
        let value = chain.by_ref().take(self.sources.len() + 1).last().unwrap_or(name);
        if chain.next().is_some() {
            self.obstacle = Some("these casts go round in a circle");
        }
        match number(value) {
            Some(old) => {
                format!("%{}", old - self.numbers.partition_point(|gone| *gone < old) as u64)
                    .into_bytes()
            }
            None => value.to_vec(),
        }
    }

    fn follow(&mut self, passage: &Passage, types: &HashSet<&[u8]>) {
        if self.sources.is_empty() {
            return;
        } else if passage.is(0, "uselistorder") {
            self.obstacle = Some("a use-list order may depend on these casts");
        } else if self.sources.contains_key(passage.bytes(0))
            && source_of(passage).is_some()
            && !passage.is_negative()
        {
            return self.edits.extend(passage.remove_statements(passage.all()));
        }
        for index in passage.all() {
            let token = passage.bytes(index);
            let (sigil, name) = match (passage.kind(index), token.split_once_str(".")) {
                (Some(Kind::Number), _) if index == 0 && passage.is(1, ":") => (&b""[..], token),
                (Some(Kind::Local), Some((sigil @ (b"%ir" | b"%ir-block"), name))) => {
                    (&token[..=sigil.len()], name)
                }
                (Some(Kind::Local), _) if !passage.languages.meets(Languages::MIR) => {
                    token.split_at(1)
                }
                _ => continue,
            };
            let old = [b"%", name].concat();
            let new = self.renamed(&old);
            match new.strip_prefix(b"%") {
                _ if new == old => {}
                _ if types.contains(old.as_slice()) => {
                    self.obstacle = Some("a type has the same name as a value that would change")
                }
                Some(name) => {
                    self.edits.push(Edit::replace(passage.span(index), [sigil, name].concat()))
                }
                None if sigil == b"%" || new.starts_with(b"@") => {
                    self.edits.push(Edit::replace(passage.span(index), new))
                }
                None => self.obstacle = Some("MIR names a cast of a constant"),
            }
        }
    }
}

/// The FileCheck variables that captured the results of deleted casts.
#[derive(Default)]
struct Variables<'t> {
    /// For each variable, the cast's operand, which replaces it. That can differ by prefix.
    sources: HashMap<Vec<u8>, Vec<(&'t Prefix, Vec<u8>)>>,
    /// The operands that have replaced a variable once. Later copies must not define variables again.
    written: HashSet<Vec<u8>>,
}

impl<'t> Variables<'t> {
    fn get(&self, check: &Passage<'t>, token: &[u8]) -> Option<Vec<u8>> {
        let prefix = check.checks.first()?.prefix;
        let (_, source) =
            self.sources.get(token)?.iter().rfind(|(owner, _)| owner.runs_with(prefix))?;
        Some(if self.written.contains(source) {
            wildcard::as_uses(source).into()
        } else {
            source.clone()
        })
    }

    fn resolve(&self, check: &Passage<'t>, source: Vec<u8>) -> Vec<u8> {
        self.get(check, &source).unwrap_or(source)
    }

    fn drop_cast(&mut self, check: &Passage<'t>, source: Vec<u8>, casts: &mut Casts) {
        if casts.edits.is_empty() && casts.sources.is_empty() {
            casts.first = check.span_of(check.all());
        }
        casts.edits.extend(check.remove_statements(check.all()));
        let source = casts.renamed(&source);
        let prefix = check.checks[0].prefix;
        let known = self.sources.entry(wildcard::as_uses(check.bytes(0)).into()).or_default();
        known.retain(|(owner, _)| !prefix.covers(owner));
        self.written.remove(&source);
        known.push((prefix, source));
    }

    fn follow(&mut self, check: &Passage<'t>, casts: &mut Casts) {
        let Some(directive) = check.checks.first().filter(|_| !self.sources.is_empty()) else {
            return;
        };
        for index in check.all() {
            let token = check.bytes(index);
            if let Some(source) = self.get(check, token) {
                // If the deleted line defined the operand's variable, its first use now defines it.
                if directive.kind != CheckKind::Not {
                    self.written.insert(source.clone());
                }
                casts.edits.push(Edit::replace(check.span(index), source));
            } else if let Some(known) = self.sources.get_mut(&*wildcard::as_uses(token)) {
                known.retain(|(owner, _)| !owner.runs_with(directive.prefix));
            }
        }
    }
}
