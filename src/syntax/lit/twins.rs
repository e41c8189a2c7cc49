//! RUN lines that do exactly what an earlier one did.

use std::collections::HashMap;

use super::{Command, RunLine, Script, Word};

/// Commands that change how every later line runs.
const SHELL_STATE_TOOLS: [&str; 6] = ["cd", "export", "pushd", "popd", "umask", "ulimit"];
const FILE_TOOLS: [&str; 12] = [
    "rm",
    "mkdir",
    "cp",
    "mv",
    "ln",
    "touch",
    "chmod",
    "tee",
    "split-file",
    "llvm-ar",
    "llvm-objcopy",
    "llvm-strip",
];

impl Script {
    /// Pairs of indices into `lines`: a line, and a later one that can go without loss.
    pub fn twins(&self) -> Vec<(usize, usize)> {
        let mut seen: HashMap<Vec<&str>, usize> = HashMap::new();
        let (mut last_write, mut twins) = (None, Vec::new());
        for (index, line) in self.lines.iter().enumerate() {
            if line.commands.iter().any(|command| SHELL_STATE_TOOLS.contains(&command.tool())) {
                seen.clear();
            } else if line.commands.iter().any(writes_files) {
                last_write = Some(index);
            } else if !line.commands.is_empty() && !line.is_conditional {
                let first = seen.entry(line.meaning()).or_insert(index);
                if *first < index && (last_write < Some(*first) || !line.may_read_written_files()) {
                    twins.push((*first, index));
                } else {
                    *first = index;
                }
            }
        }
        twins
    }
}

impl RunLine {
    /// Equal for lines that differ only in spacing, quoting, wrapping and the number of dashes.
    pub fn meaning(&self) -> Vec<&str> {
        let mut words = Vec::new();
        for command in &self.commands {
            words.push(if command.is_piped_into { "|" } else { ";" });
            let one_dash = |word: &'_ Word| usize::from(word.text.starts_with("--"));
            words.extend(command.words.iter().map(|word| &word.text[one_dash(word)..]));
            words.extend(
                command
                    .redirects
                    .iter()
                    .flat_map(|to| [to.operator.as_str(), to.target.text.as_str()]),
            );
        }
        words
    }

    fn may_read_written_files(&self) -> bool {
        let is_plain = |word: &Word| {
            word.text.starts_with("%s") || (word.text.starts_with('-') && !is_temporary(word))
        };
        self.commands.iter().any(|command| {
            let mut operands =
                command.arguments().iter().chain(command.redirects.iter().map(|to| &to.target));
            operands.any(|word| !is_plain(word) && word.text.contains(['%', '.', '/']))
        })
    }
}

fn is_temporary(word: &Word) -> bool {
    ["%t", "%T", "%/t", "%:t"].iter().any(|name| word.text.contains(name))
}

/// Any flag that names a temporary file may write it, as `-pass-remarks-output` does.
fn writes_files(command: &Command) -> bool {
    let may_write = command
        .flags()
        .any(|flag| flag.name != "input-file" && flag.value_word().is_some_and(is_temporary));
    may_write || command.outputs().next().is_some() || FILE_TOOLS.contains(&command.tool())
}
