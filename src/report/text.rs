//! Names, numbers and other people's text, made fit to print.

use std::ffi::OsStr;

pub use crate::files::{git_quoted, readable};

/// `text` with its control characters escaped, so that it can neither start a new line nor control
/// a terminal.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\t' {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

/// `word` quoted for a POSIX shell. Only NUL cannot be quoted, and no argument or path has one.
pub fn shell_word(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
}

/// A command line that a shell splits into these `words`.
pub fn shell_command(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let words = words.into_iter().map(|word| shell_word(&word.as_ref().to_string_lossy()));
    one_line(&words.collect::<Vec<_>>().join(" "))
}

/// "1 file", or "21,034 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count as u64), plural(count))
}

pub fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}
