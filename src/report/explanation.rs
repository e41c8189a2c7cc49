//! What `llfix explain` says about one line.

use std::fmt::Write;

use bstr::ByteSlice;
use itertools::Itertools;

use super::Palette;
use super::text::one_line;
use crate::edit::Span;
use crate::engine::{Explanation, PrefixUse, Program, Stretch};
use crate::syntax::{Position, Region};

/// `line` lies in `text`, and `place` is its file and number.
pub fn explanation(
    place: &str,
    text: &[u8],
    line: Span,
    of: &Explanation,
    palette: Palette,
) -> String {
    let Palette { strong, hunk, .. } = palette;
    let mut page = format!("{strong}{place}{strong:#}\n    {}\n\n", quoted(text, line));
    let mut fact = |name: &str, value: String| {
        _ = writeln!(page, "{strong}{name:9}{strong:#}{}", one_line(&value))
    };
    for stretch in &of.stretches {
        fact("Region", region(stretch, text));
        let tokens = stretch
            .tokens
            .iter()
            .map(|(kind, span)| format!("`{}` {}", quoted(text, *span), name(kind)));
        fact("Tokens", tokens.format(", ").to_string());
    }
    if of.stretches.is_empty() {
        fact("Region", "none: the line holds nothing that a rule reads".to_owned());
    }
    if let Some(prefix) = &of.prefix {
        fact("Prefix", prefix_state(prefix));
        prefix.printers.iter().for_each(|printer| fact("Checks", program(printer, text)));
    }
    of.commands.iter().for_each(|command| fact("Command", program(command, text)));

    let width = of.rules.iter().map(|(id, _)| id.chars().count()).max().unwrap_or_default();
    page += if of.rules.is_empty() { "" } else { "\n" };
    for (id, sentences) in &of.rules {
        for (index, sentence) in sentences.iter().enumerate() {
            let id = if index == 0 { one_line(id) } else { String::new() };
            let _ = writeln!(page, "{hunk}{id:width$}{hunk:#}  {}", one_line(sentence));
        }
    }
    page
}

fn quoted(text: &[u8], span: Span) -> String {
    one_line(text[span].to_str_lossy().trim())
}

/// The name of a variant as rule files spell it.
fn name(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

fn region(Stretch { span, region, languages, .. }: &Stretch, text: &[u8]) -> String {
    let mut said =
        format!("{}, from column {}", name(region), Position::of(text, span.start).column);
    if !languages.is_empty() && *region != Region::Comment {
        let _ = write!(said, ", read as {}", languages.iter().map(name).join(" or "));
    }
    said
}

fn prefix_state(PrefixUse { name, is_enabled, .. }: &PrefixUse) -> String {
    match (name.is_empty(), is_enabled) {
        (true, _) => "none: this is an --implicit-check-not".to_owned(),
        (false, true) => format!("{name}, which is enabled"),
        (false, false) => format!("{name}, which no RUN line enables, so the line is a comment"),
    }
}

fn program(Program { offset, command, tool }: &Program, text: &[u8]) -> String {
    let known = match tool {
        Some(tool) => format!("known as {tool}"),
        None => "an unknown tool; [tools] in llfix.toml can describe it".to_owned(),
    };
    format!("`{command}` in line {} ({known})", Position::of(text, *offset).line)
}
