//! RUN lines that need a real shell, and that lit's own cannot run.

use bstr::ByteSlice;

use crate::builtin::lint::intent;
use crate::edit::{Change, Edit, Span};
use crate::rule::{Draft, Native};
use crate::syntax::lit::{Command, RunLine, Word};
use crate::syntax::{is_name_byte, lines};

pub const RULE: Native = Native { needles: &[], run };

/// Shell keywords and built-ins that lit lacks, and that do not exist as programs either.
const SHELL_WORDS: [&str; 16] = [
    ".", "[[", "case", "command", "eval", "exec", "exit", "for", "if", "set", "source", "type",
    "unset", "until", "while", "{",
];

/// lit runs these itself, and refuses them after `env`.
const LIT_COMMANDS: [&str; 7] = ["cd", "echo", "export", "mkdir", "popd", "pushd", "rm"];

fn run(draft: &mut Draft) {
    let (test, script) = (draft.test, draft.test.script());
    if intent::names_feature(test, |feature| feature == b"shell") {
        return;
    }
    for line in script.lines.iter().filter(|line| !line.has_unclosed_quote) {
        let commands = || line.commands.iter().filter(|command| is_run_by_lit(command, line));
        if let Some((span, what)) = commands().find_map(|command| shell_syntax(test.text, command))
        {
            let help = "write it without, or hand the line to `bash -c`";
            draft.leave(span, format!("lit's own shell does not know {what}"), help);
            continue;
        }
        // The branches of a `%if` share words, so an assignment can turn up twice.
        let mut assignments: Vec<Span> =
            commands().filter_map(assignment).map(|word| word.span).collect();
        assignments.sort();
        assignments.dedup();
        for span in assignments {
            let change = Change::new(span, [Edit::insert(span.start, b"env ")]);
            draft.change(change.because("lit's own shell sets a variable only through `env`"));
        }
    }
}

fn is_run_by_lit(command: &Command, line: &RunLine) -> bool {
    let Some(first) = command.words.first() else { return false };
    let scripts = &line.quoted_scripts;
    let started = scripts.partition_point(|script| script.start <= first.span.start);
    scripts[..started].last().is_none_or(|script| script.end <= first.span.start)
}

/// The word that a shell would run as the program.
fn first_word(command: &Command) -> Option<&Word> {
    command.words.iter().find(|word| !matches!(&*word.text, "not" | "!" | "--crash"))
}

/// The `A=1` of `A=1 tool`.
fn assignment(command: &Command) -> Option<&Word> {
    let word = first_word(command)?;
    let (name, _) = word.text.split_once('=')?;
    let is_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    (!name.is_empty() && name.bytes().all(is_name)).then_some(word)
}

fn shell_syntax(text: &[u8], command: &Command) -> Option<(Span, String)> {
    let (opening, first) = (command.words.first()?, first_word(command)?);
    let is_in_parentheses = [opening, first]
        .iter()
        .any(|word| text[..lines::skip_blanks_back(text, word.span.start)].ends_with(b"("));
    let cannot_take_env = command.tool_word().is_none() || LIT_COMMANDS.contains(&command.tool());
    if is_in_parentheses {
        Some((first.span, "subshells".to_owned()))
    } else if SHELL_WORDS.contains(&&*first.text) {
        Some((first.span, format!("`{}`", first.text)))
    } else if assignment(command).is_some() && cannot_take_env {
        Some((first.span, "variables".to_owned()))
    } else {
        let whole = command.all_words().filter(|word| word.is_whole);
        whole
            .into_iter()
            .find_map(|word| Some((word.span, expansion(&text[word.span])?.to_owned())))
    }
}

/// What a shell would expand in a word as it is `spelled`.
fn expansion(spelled: &[u8]) -> Option<&'static str> {
    spelled.find_byteset("`$")?;
    let (mut rest, mut quote) = (spelled, None);
    while let [byte, tail @ ..] = rest {
        rest = tail;
        match (quote, *byte, tail) {
            (Some(open), ..) if open == *byte => quote = None,
            (Some(b'\''), ..) => {}
            (None, b'\'' | b'"', _) => quote = Some(*byte),
            (_, b'\\', [_, tail @ ..]) => rest = tail,
            (_, b'$', [b'(', ..]) => return Some("`$(...)`"),
            (None, b'`', _) => return Some("backticks"),
            // In quotes, or in lower case, it is more likely a register or a symbol.
            (None, b'$', [b'{' | b'A'..=b'Z', next, ..]) if is_name_byte(*next) => {
                return Some("variables");
            }
            _ => {}
        }
    }
    None
}
