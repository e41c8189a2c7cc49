//! Follows what each tool prints, through pipes and temporary files, to the command that reads it.

use std::collections::HashMap;

use super::{Command, Script};
use crate::syntax::{Language, Languages};

/// Tools that pass their input on in the same language.
const FILTERS: [&str; 13] = [
    "cat",
    "grep",
    "egrep",
    "fgrep",
    "sed",
    "sort",
    "uniq",
    "head",
    "tail",
    "tee",
    "tr",
    "cut",
    "llvm-cxxfilt",
];

/// Tools that print IR, or messages that quote it.
const IR_TOOLS: [&str; 14] = [
    "opt",
    "llvm-as",
    "llvm-dis",
    "llvm-link",
    "llvm-extract",
    "llvm-diff",
    "llvm-reduce",
    "llvm-split",
    "llvm-stress",
    "llvm-c-test",
    "llvm-modextract",
    "llvm-lto",
    "llvm-lto2",
    "bugpoint",
];

/// What a command prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output {
    pub languages: Languages,
    /// The index, among all commands of the script, of the one that made the text.
    pub printer: Option<usize>,
}

impl Script {
    /// What each command reads, in the order of `commands`. Text from a tool that is not known is
    /// taken to be in `assumed`.
    pub fn inputs(&self, assumed: Languages) -> Vec<Output> {
        let mut files: HashMap<&str, Output> = HashMap::new();
        let mut piped = Output { languages: assumed, printer: None };
        let mut inputs = Vec::new();
        for (index, command) in self.commands().enumerate() {
            let input = match input_file(command, &files) {
                Some(file) => {
                    files.get(file).copied().unwrap_or_else(|| by_extension(file, assumed))
                }
                None if command.is_piped_into => piped,
                None => Output { languages: assumed, printer: None },
            };
            piped = if FILTERS.contains(&command.tool()) {
                input
            } else {
                Output { languages: printed_by(command).unwrap_or(assumed), printer: Some(index) }
            };
            for file in command.outputs() {
                let is_errors =
                    command.redirects.iter().any(|r| r.operator == "2>" && r.target.text == file);
                let quoted = if is_errors { quoted_in_errors(command) } else { Languages::NONE };
                files.insert(file, Output { languages: piped.languages | quoted, ..piped });
            }
            inputs.push(input);
        }
        inputs
    }
}

fn input_file<'c>(command: &'c Command, files: &HashMap<&str, Output>) -> Option<&'c str> {
    let named = || {
        let mut words = command.arguments().iter().map(|word| word.text.as_str());
        words.rfind(|word| files.contains_key(word) || word.starts_with("%t"))
    };
    let filtered = || (FILTERS.contains(&command.tool()) && !command.is_piped_into).then(named)?;
    let by_flag = command.flag("input-file").and_then(|flag| flag.value());
    by_flag.or_else(|| command.redirected_input()).or_else(filtered).filter(|file| *file != "-")
}

/// For a file that no command is seen to write.
fn by_extension(file: &str, assumed: Languages) -> Output {
    let languages = match file.rsplit_once('.').map(|(_, extension)| extension) {
        Some("ll") => Languages::IR,
        Some("mir") => Languages::MIR | Languages::IR,
        Some("s") => Languages::ASM,
        Some("yaml" | "json" | "dot" | "map" | "txt") => Languages::OTHER,
        _ => assumed,
    };
    Output { languages, printer: None }
}

fn printed_by(command: &Command) -> Option<Languages> {
    let tool = command.tool();
    Some(match tool {
        "llc" => {
            let prints = if command.has_flag(&["stop-after", "stop-before", "run-pass", "passes"]) {
                Languages::MIR | Languages::IR
            } else {
                Languages::ASM
            };
            if command.merges_errors() { prints | quoted_in_errors(command) } else { prints }
        }
        "llvm-mc" | "llvm-objdump" => Languages::ASM,
        "llvm-tblgen" => Languages::only(Language::TableGen) | Languages::only(Language::Cpp),
        _ if IR_TOOLS.contains(&tool) => Languages::IR,
        _ if command.has_flag(&["emit-llvm", "emit-ir", "mlir-to-llvmir"]) => Languages::IR,
        _ if tool.contains("clang") && command.has_flag(&["S"]) => Languages::ASM,
        _ if tool.contains("clang") && command.has_flag(&["E", "ast-print"]) => {
            Languages::only(Language::Cpp)
        }
        _ if tool.contains("clang") || tool.starts_with("llvm-") => Languages::OTHER,
        "lli" | "obj2yaml" | "dsymutil" | "od" | "ls" | "spirv-dis" | "dxil-dis" => {
            Languages::OTHER
        }
        _ => return None,
    })
}

/// `llc` dumps and complains in both IR and MIR.
fn quoted_in_errors(command: &Command) -> Languages {
    if command.tool() == "llc" { Languages::IR | Languages::MIR } else { Languages::NONE }
}
