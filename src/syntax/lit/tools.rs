//! The table of tools: `rules/data/tools.toml`, and what a project adds to it.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use crate::syntax::{Language, Languages};

/// What a tool prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Prints {
    Ir,
    Mir,
    Asm,
    Mlir,
    Cpp,
    TableGen,
    Other,
    /// The same language as its input, as for `sort` and `grep`.
    Input,
}

impl Prints {
    /// None for a filter.
    pub fn languages(self) -> Option<Languages> {
        Some(match self {
            Self::Ir => Languages::IR,
            // A MIR file starts with its IR.
            Self::Mir => Languages::MIR | Languages::IR,
            Self::Asm => Languages::ASM,
            Self::Mlir => Languages::MLIR,
            Self::Cpp => Languages::only(Language::Cpp),
            // TableGen prints its own records, or the C++ that it generates.
            Self::TableGen => Languages::only(Language::TableGen) | Languages::only(Language::Cpp),
            Self::Other => Languages::OTHER,
            Self::Input => return None,
        })
    }
}

/// Something that a tool does, and that changes how its test is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Takes LLVM's own options, such as `-debug` and `-march`, with no `-mllvm` before them.
    TakesLlvmOptions,
    /// Reads IR and writes it again, with no pass in between.
    Reprints,
    /// Its arguments hold patterns for the text that it reads.
    MatchesText,
    /// Writes files that no `-o` names.
    WritesFiles,
    /// Changes how every later command runs.
    ChangesTheShell,
    /// Runs other programs, which may be FileCheck.
    RunsPrograms,
    /// None of its arguments is the name of a program.
    RunsNoProgram,
}

/// One `[tools.NAME]`. The head of `rules/data/tools.toml` says what each key means.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Tool {
    pub like: Option<String>,
    pub prints: Option<Prints>,
    pub prints_with: Vec<PrintsWith>,
    pub complains_in: Option<Prints>,
    pub old_form_flags: Vec<String>,
    pub old_form: bool,
    pub roles: Vec<Role>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PrintsWith {
    pub flags: Vec<String>,
    pub prints: Prints,
}

#[derive(Debug, thiserror::Error)]
#[error("the tool `{name}` is like `{like}`, which is no known tool")]
pub struct ToolError {
    pub name: String,
    pub like: String,
}

/// The default is the built-in table, which is read on first use.
#[derive(Clone, Debug, Default)]
pub struct Tools(Option<Arc<Table>>);

/// Each tool's `like` is resolved to the end of its chain. It is None only for a name with a `*`.
#[derive(Clone, Debug, Default)]
struct Table {
    named: BTreeMap<String, &'static Tool>,
    /// The names with a `*`. A project's entries come before the built-in ones.
    starred: Vec<(String, &'static Tool)>,
}

static BUILT_IN: LazyLock<Table> = LazyLock::new(|| {
    let mut file: BTreeMap<String, BTreeMap<String, Tool>> =
        toml::from_str(include_str!("../../../rules/data/tools.toml")).expect("the table is valid");
    let mut table = Table::default();
    table.extend(file.remove("tools").unwrap_or_default()).expect("each `like` names a tool");
    table
});

impl Tools {
    /// A tool that is known already keeps the keys that its new entry leaves out.
    pub fn extend(&mut self, tools: BTreeMap<String, Tool>) -> Result<(), ToolError> {
        if tools.is_empty() {
            return Ok(());
        }
        Arc::make_mut(self.0.get_or_insert_with(|| Arc::new(BUILT_IN.clone()))).extend(tools)
    }

    /// `program` has no folder. `%opt`, `%{opt}` and `opt-14` all find `opt`.
    pub(super) fn find(&self, program: &str) -> Option<&'static Tool> {
        self.0.as_deref().unwrap_or_else(|| &BUILT_IN).find(program)
    }
}

impl Table {
    fn find(&self, program: &str) -> Option<&'static Tool> {
        let plain = plain_name(program);
        let fits = |(pattern, _): &&(String, _)| match pattern.strip_prefix('*') {
            Some(rest) if rest.ends_with('*') => plain.contains(rest.trim_end_matches('*')),
            Some(end) => plain.ends_with(end),
            None => plain.starts_with(pattern.trim_end_matches('*')),
        };
        let named = self.named.get(program).or_else(|| self.named.get(plain));
        named.or_else(|| Some(&self.starred.iter().find(fits)?.1)).copied()
    }

    fn extend(&mut self, tools: BTreeMap<String, Tool>) -> Result<(), ToolError> {
        let mut waiting = Vec::from_iter(tools);
        while !waiting.is_empty() {
            let is_ready = |(name, tool): &(String, Tool)| {
                waiting.iter().all(|(other, _)| other == name || Some(other) != tool.like.as_ref())
            };
            // In a cycle of `like`s, the first entry finds no tool and is reported.
            let (name, tool) = waiting.remove(waiting.iter().position(is_ready).unwrap_or(0));
            self.add(name, tool)?;
        }
        Ok(())
    }

    fn add(&mut self, name: String, tool: Tool) -> Result<(), ToolError> {
        let (unknown, is_starred) = (Tool::default(), name.contains('*'));
        let base = match &tool.like {
            Some(like) => self
                .find(like)
                .ok_or_else(|| ToolError { name: name.clone(), like: like.clone() })?,
            None => self.named.get(&name).copied().unwrap_or(&unknown),
        };
        let inherited = base.prints_with.iter().filter(|_| tool.prints.is_none()).cloned();
        let tool = Tool {
            like: base.like.clone().or(tool.like).or((!is_starred).then(|| name.clone())),
            prints: tool.prints.or(base.prints),
            prints_with: tool.prints_with.into_iter().chain(inherited).collect(),
            complains_in: tool.complains_in.or(base.complains_in),
            old_form_flags: [tool.old_form_flags, base.old_form_flags.clone()].concat(),
            old_form: tool.old_form || base.old_form,
            roles: [tool.roles, base.roles.clone()].concat(),
        };
        // Leaked so that every command can point at its tool. A run builds only a few tables.
        let tool = Box::leak(Box::new(tool));
        match is_starred {
            true => self.starred.insert(0, (name, tool)),
            false => drop(self.named.insert(name, tool)),
        }
        Ok(())
    }
}

/// Reduces `%opt`, `%{opt}` and `opt-14` to `opt`.
fn plain_name(program: &str) -> &str {
    let name = program.strip_prefix("%{").and_then(|rest| rest.strip_suffix('}'));
    let name = name.or(program.strip_prefix('%')).unwrap_or(program);
    let is_release = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    name.rsplit_once('-').filter(|(_, tail)| is_release(tail)).map_or(name, |(name, _)| name)
}
