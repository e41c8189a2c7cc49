//! RUN lines that do exactly what an earlier one did.

use foldhash::HashMap;

use super::{Command, Role, RunLine, Script, Word};

impl Script {
    /// Pairs of indices into `lines`: a line, and a later duplicate that can safely be deleted.
    pub fn twins(&self) -> Vec<(usize, usize)> {
        let mut seen: HashMap<Vec<&str>, usize> = HashMap::default();
        let mut twins = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            if line.commands.iter().any(|command| command.has_role(Role::ChangesTheShell)) {
                seen.clear();
            } else if line.can_be_twin() {
                let first = seen.entry(line.meaning()).or_insert(index);
                // Any tool may write a file that it does not name, so only adjacent lines are sure
                // to see the same files.
                let sees_the_same = || {
                    !line.may_read_written_files() || (*first + 1 == index && line.only_checks())
                };
                if *first < index && sees_the_same() {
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

    fn can_be_twin(&self) -> bool {
        let mut words = self.commands.iter().flat_map(Command::all_words);
        !self.commands.is_empty()
            && !self.is_conditional
            && self.quoted_scripts.is_empty()
            && !self.commands.iter().any(writes_files)
            && !words.any(|word| word.text.contains("%(line"))
    }

    fn only_checks(&self) -> bool {
        self.commands.last().is_some_and(|command| command.tool() == "FileCheck")
    }

    /// False only if the line clearly starts from the test itself, and names only source files.
    fn may_read_written_files(&self) -> bool {
        let is_source =
            |word: &Word| ["%s", "%S", "%p"].iter().any(|path| word.text.starts_with(path));
        let is_plain = |word: &Word| {
            is_source(word)
                || (word.text.starts_with('-') && !is_temporary(word))
                || !word.text.contains(['%', '.', '/'])
                || word.text == "/dev/null"
        };
        let mut operands = self.commands.iter().flat_map(|command| {
            command.arguments().iter().chain(command.redirects.iter().map(|to| &to.target))
        });
        !self.commands[0].all_words().any(is_source) || !operands.all(is_plain)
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
    may_write || command.outputs().next().is_some() || command.has_role(Role::WritesFiles)
}
