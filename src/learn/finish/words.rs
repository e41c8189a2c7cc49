//! The rule's summary, and the comment above each rewrite.

use itertools::Itertools;

use crate::learn::Support;
use crate::learn::guess::{
    Action, CallEdit, Content, Doubt, Effect, FlagEdit, Function, Gap, Guess, OperandChange, Part,
};

/// A summary shows about this many characters of a pattern.
const MAX_SHOWN: usize = 40;

/// Says what `main` does, and that there are `others`.
pub fn summary(main: &Guess, others: usize) -> String {
    let what = match &main.action {
        Action::Prefix { name, rename } => format!("Rename the prefix {name} to {rename}"),
        Action::Flag(edit) => of_flag(edit),
        Action::Call(CallEdit { function, change, .. }) => {
            let function = function.replace("${_}", "*").replace("${name}", "*");
            match change {
                OperandChange::Insert(at, operand) => {
                    format!("Give `{function}` the operand `{operand}` at place {at}")
                }
                OperandChange::Remove(at) => format!("Remove operand {at} of `{function}`"),
                OperandChange::Move(from, to) => {
                    format!("Move operand {from} of `{function}` to place {to}")
                }
            }
        }
        Action::Text { pattern, effect, .. } => {
            let old = shown(pattern);
            match effect {
                Effect::With(_) if pattern.iter().any(|part| part.table().is_some()) => {
                    format!("Replace {old} as the table says")
                }
                Effect::With(template) if template.is_empty() => format!("Remove {old}"),
                Effect::With(template) if template.iter().any(|part| part.gap == Gap::Line) => {
                    format!("Add a line beside {old}")
                }
                Effect::With(template) => format!("Replace {old} with {}", shown(template)),
                Effect::Choose(..) => format!("Report {old}"),
                Effect::DeleteLine => format!("Delete the lines with {old}"),
                Effect::Directive(kind) => {
                    format!("Turn the checks of {old} into {kind} directives")
                }
            }
        }
    };
    match others {
        0 => what,
        1 => format!("{what}, and make one more change"),
        _ => format!("{what}, and make {others} more changes"),
    }
}

fn of_flag(edit: &FlagEdit) -> String {
    let value =
        |text: &str| if matches!(text, "" | ".+") { String::new() } else { format!("={text}") };
    let name = edit.flags.iter().chain(edit.renames.keys()).take(3).join("|");
    let old = format!("`-{name}{}`", value(&edit.values.join("|"))).replace('\\', "");
    let tool = edit
        .tools
        .first()
        .map(|tool| format!(" for {}", tool.replace('\\', "")))
        .unwrap_or_default();
    let dashes = "-".repeat(edit.dashes.unwrap_or(1));
    let what = match edit {
        FlagEdit { add: Some(flag), .. } => format!("Add `{flag}`"),
        FlagEdit { removes: true, .. } => format!("Remove {old}"),
        FlagEdit { merges: true, .. } => format!("Merge repeated {old} into one list"),
        FlagEdit { rename: None, set: None, dashes: Some(_), .. } if edit.renames.is_empty() => {
            format!("Start flags with `{dashes}`")
        }
        FlagEdit { rename: None, set: None, .. } => format!("Change {old}"),
        FlagEdit { rename, set, .. } => {
            let new = rename.as_ref().unwrap_or(&name).replace("${value}", "VALUE");
            format!(
                "Replace {old} with `{dashes}{new}{}`",
                value(set.as_deref().unwrap_or_default())
            )
        }
    };
    what + &tool
}

/// A pattern as a summary shows it, such as `load TYPE*`: holes are in capitals, and optional ones
/// are left out.
fn shown(parts: &[Part]) -> String {
    let word = |part: &Part| {
        let text = match &part.content {
            Content::Text(text) => text.to_string(),
            Content::Hole(name, _) | Content::Use(name, _) if name.0 == "extra" => {
                return String::new();
            }
            Content::Use(name, Some(function)) if *function != Function::Lookup => {
                let name = name.0.to_uppercase();
                match function {
                    Function::Times(factor) => format!("{name}*{factor}"),
                    Function::Over(factor) => format!("{name}/{factor}"),
                    Function::Plus(step) => format!("{name}{step:+}"),
                    _ => format!("{}({name})", format!("{function:?}").to_lowercase()),
                }
            }
            Content::Hole(name, _) | Content::Use(name, _) if name.1 == 0 => name.0.to_uppercase(),
            Content::Hole(name, _) | Content::Use(name, _) => {
                format!("{}{}", name.0.to_uppercase(), name.1 + 1)
            }
            Content::Edge => String::new(),
        };
        if matches!(part.gap, Gap::Space | Gap::Line) { format!(" {text}") } else { text }
    };
    let text: String = parts.iter().map(word).collect();
    match text.trim().char_indices().nth(MAX_SHOWN + 3) {
        Some(_) => format!("`{}...`", text.trim().chars().take(MAX_SHOWN).collect::<String>()),
        None => format!("`{}`", text.trim()),
    }
}

pub fn comment(guess: &Guess, support: Support) -> String {
    let counted =
        |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let seen =
        format!("Seen in {} of {}", counted(support.lines, "line"), counted(support.files, "file"));
    match (&guess.action, support.against) {
        (Action::Text { effect: Effect::Choose(_, Doubt::Disputed), .. }, against) => {
            format!("{seen} with the first candidate, and in {against} without it.")
        }
        (_, 0) => format!("{seen}."),
        (_, against) => format!("{seen}; it gets {} wrong.", counted(against, "other line")),
    }
}
