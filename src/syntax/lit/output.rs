//! Follows what each tool prints, through pipes and temporary files, to the command that reads it.

use foldhash::HashMap;

use super::{Command, Prints, Script};
use crate::syntax::Languages;

/// What a command prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output {
    /// Empty if the table of tools does not say what the program prints.
    pub languages: Languages,
    /// The index, among all commands of the script, of the one that made the text.
    pub printer: Option<usize>,
    /// The output includes the printer's standard error.
    pub has_errors: bool,
}

impl Script {
    /// The input of each command, in the order of `commands`. Input that no command is seen to
    /// print is taken to be in the `assumed` languages.
    pub fn inputs(&self, assumed: Languages) -> Vec<Output> {
        let mut files: HashMap<&str, Output> = HashMap::default();
        let mut piped = Output::unseen(assumed);
        let mut inputs = Vec::new();
        for (index, command) in self.commands().enumerate() {
            let input = match input_file(command, &files) {
                Some(file) => {
                    files.get(file).copied().unwrap_or_else(|| by_extension(file, assumed))
                }
                None if command.is_piped_into => piped,
                None => Output::unseen(assumed),
            };
            let output = |has_errors| match is_filter(command) {
                true => input,
                false => Output {
                    languages: printed_by(command, has_errors),
                    printer: Some(index),
                    has_errors,
                },
            };
            piped = output(command.merges_errors());
            for file in command.outputs() {
                let is_errors =
                    command.redirects.iter().any(|r| r.operator == "2>" && r.target.text == file);
                files.insert(file, if is_errors { output(true) } else { piped });
            }
            inputs.push(input);
        }
        inputs
    }
}

impl Output {
    fn unseen(languages: Languages) -> Self {
        Self { languages, printer: None, has_errors: false }
    }
}

fn is_filter(command: &Command) -> bool {
    command.known.is_some_and(|tool| tool.prints == Some(Prints::Input))
}

fn input_file<'c>(command: &'c Command, files: &HashMap<&str, Output>) -> Option<&'c str> {
    let named = || {
        let mut words = command.arguments().iter().map(|word| word.text.as_str());
        words.rfind(|word| files.contains_key(word) || word.starts_with("%t"))
    };
    let filtered = || (is_filter(command) && !command.is_piped_into).then(named)?;
    let by_flag = command.flag("input-file").and_then(|flag| flag.value());
    by_flag.or_else(|| command.redirected_input()).or_else(filtered).filter(|file| *file != "-")
}

/// Guesses the language of a file that no command is seen to write.
fn by_extension(file: &str, assumed: Languages) -> Output {
    let languages = match file.rsplit_once('.').map(|(_, extension)| extension) {
        Some("ll") => Languages::IR,
        Some("mir") => Languages::MIR | Languages::IR,
        Some("mlir") => Languages::MLIR,
        Some("s") => Languages::ASM,
        Some("yaml" | "json" | "dot" | "map" | "txt") => Languages::OTHER,
        _ => assumed,
    };
    Output::unseen(languages)
}

fn printed_by(command: &Command, has_errors: bool) -> Languages {
    let languages = |prints: Option<Prints>| prints.and_then(Prints::languages).unwrap_or_default();
    let Some(tool) = command.known.filter(|tool| tool.prints.is_some()) else {
        // A project's own compiler usually keeps the flags with which clang and flang emit IR.
        let asks_for_ir = command.has_flag(&["emit-llvm", "emit-ir", "mlir-to-llvmir"]);
        return languages(asks_for_ir.then_some(Prints::Ir));
    };
    let by_flag = tool
        .prints_with
        .iter()
        .find(|with| command.flags().any(|flag| with.flags.iter().any(|name| name == flag.name)));
    languages(by_flag.map(|with| with.prints).or(tool.prints))
        | languages(tool.complains_in.filter(|_| has_errors))
}
