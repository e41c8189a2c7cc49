//! Lists the clues of a site: facts that a condition could ask for, such as "it follows `load`" or
//! "the tool is `llc`". A clue costs less the more likely it is to be the true reason for a change.

use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;

use crate::edit::Span;
use crate::learn::guess::{Action, Guess, Key, escape, is_variable, literal};
use crate::syntax::ir::{Setting, bare_name};
use crate::syntax::lit::Command;
use crate::syntax::{Dialect, HoleKind, Kind, Languages, Passage, Region, Test};

/// How many tokens on each side of a site are looked at.
const REACH: usize = 64;
const MAX_TOKEN_LENGTH: usize = 80;

/// The kind of condition, its pattern or regex, and its cost.
pub type Clue = (Key, String, f32);

/// The clues of each of `sites`, which are in order.
pub fn at<'t>(test: &'t Test<'t>, guess: &Guess, sites: &[Span]) -> Vec<Vec<Clue>> {
    let mut all = vec![of_file(test); sites.len()];
    let first_from = |offset: usize| sites.partition_point(|site| site.start < offset);
    let next_site = |from| sites.get(first_from(from)).map(|site| site.start);
    if let Action::Text { .. } = guess.action {
        test.read_hits(guess.scope(), next_site, |passage| {
            let extent = passage.span_of(passage.all());
            for index in first_from(extent.start)..first_from(extent.end) {
                let (site, clues) = (sites[index], &mut all[index]);
                let first = passage.index_at(site.start);
                // A comment within a statement is a passage of its own.
                if passage.span(first).start <= site.start {
                    let last = passage.index_at(site.end.saturating_sub(1)).max(first);
                    of_neighbours(passage, first..last + 1, clues);
                    of_statement(passage, first..last + 1, clues);
                    of_subject(test, guess, passage.bytes(first), clues);
                    of_printers(
                        passage
                            .checks
                            .iter()
                            .take(1)
                            .flat_map(|check| test.printers(check))
                            .collect(),
                        clues,
                    );
                }
            }
        });
    }
    for (site, clues) in sites.iter().zip(&mut all).filter(|_| guess.regions.contains(&Region::Run))
    {
        let starts_before = |command: &&Command| {
            command.words.first().is_some_and(|word| word.span.start <= site.start)
        };
        if let Some(command) = test.script().commands().filter(starts_before).last() {
            of_command(command, *site, matches!(guess.action, Action::Flag(_)), clues);
        }
    }
    all
}

/// The tool and flags that are common to all the commands whose output a CHECK line reads.
fn of_printers(commands: Vec<&Command>, clues: &mut Vec<Clue>) {
    let flags = commands.iter().map(|command| {
        command.flags().map(|flag| flag.word.text.trim_start_matches('-')).collect_vec()
    });
    let shared =
        flags.reduce(|all, own| all.into_iter().filter(|flag| own.contains(flag)).collect());
    clues.extend(shared.iter().flatten().map(|flag| (Key::Flag, escape(flag), 1.5)));
    let tool = commands.iter().map(|command| command.tool()).all_equal_value().ok();
    clues.extend(tool.map(|tool| (Key::Tool, escape(tool), 1.3)));
}

fn of_file<'t>(test: &'t Test<'t>) -> Vec<Clue> {
    let target = test.targets().iter().exactly_one().ok().and_then(|target| target.name());
    let extension = test.path.extension().and_then(|extension| extension.to_str());
    let has_triple = test.module_settings(Setting::Triple).next().is_some();
    let clues = [
        target.map(|name| (Key::Target, name.to_lowercase(), 1.1)),
        extension
            .filter(|one| one.bytes().all(|byte| byte.is_ascii_alphanumeric()))
            .map(|one| (Key::Path, format!("*.{one}"), 1.6)),
        has_triple.then(|| (Key::FileHas, "target triple".to_owned(), 1.4)),
    ];
    // The vendor, the system or the object format, which decide much of the assembly.
    let triples = test.triples();
    let systems = triples.iter().flat_map(|triple| triple.split('-').skip(1));
    let systems = systems
        .map(|word| word.trim_end_matches(|c: char| !c.is_alphabetic()))
        .filter(|word| word.len() > 2);
    let systems = systems.map(|word| (Key::FileMatches, format!("-{}", escape(word)), 1.2));
    clues.into_iter().flatten().chain(systems).collect()
}

fn of_command(command: &Command, site: Span, is_about_flag: bool, clues: &mut Vec<Clue>) {
    clues.push((Key::Tool, escape(command.tool()), 0.4));
    clues.extend(command.must_fail().then(|| (Key::MustFail, String::new(), 0.5)));
    for flag in command.flags() {
        let name = escape(flag.name);
        if flag.word.span.contains(site.start) && is_about_flag {
            clues.push((Key::Subject, name.clone(), 0.6));
            let is_repeated = command.flags_named(&[flag.name]).nth(1).is_some();
            clues.extend(is_repeated.then(|| (Key::Repeated, String::new(), 0.5)));
        }
        clues.extend(
            flag.attached.map(|value| (Key::Flag, format!("{name}={}", escape(value)), 1.0)),
        );
        clues.push((Key::Flag, name, 0.9));
    }
}

fn of_subject(test: &Test, guess: &Guess, token: &[u8], clues: &mut Vec<Clue>) {
    let Some(held) = guess.subject().and_then(|(_, skipped)| token.get(skipped..)?.to_str().ok())
    else {
        return;
    };
    clues.push((Key::Subject, escape(held), 1.0));
    clues.extend(starts(held).map(|start| (Key::Subject, format!("{}.*", escape(start)), 1.05)));
    let name = bare_name(held.trim_end_matches(':').as_bytes());
    let names = [Some(name), name.strip_prefix(b"_")].into_iter().flatten();
    let is_defined =
        names.flat_map(|name| test.symbols().named(name)).any(|function| function.extent.is_some());
    clues.extend(is_defined.then(|| (Key::SubjectIsDefined, String::new(), 0.5)));
}

fn of_neighbours(passage: &Passage, site: Range<usize>, clues: &mut Vec<Clue>) {
    let statement = passage.statement_at(site.start);
    let likes =
        |at: usize| if statement.contains(&at) { likes(passage, at, true) } else { Vec::new() };
    let sides = [
        (Key::PrecededBy, site.start.wrapping_sub(1), site.start.wrapping_sub(2)),
        (Key::FollowedBy, site.end, site.end + 1),
    ];
    for (key, near, far) in sides {
        let (mut nears, fars) = (likes(near), likes(far));
        nears.extend(statement.contains(&near).then(|| ("${_}".to_owned(), 0.1)));
        for ((near, near_cost), (far, far_cost)) in nears.iter().cartesian_product(&fars) {
            let (first, second) = if key == Key::PrecededBy { (far, near) } else { (near, far) };
            let is_tight =
                first.ends_with(['(', '[']) || second.starts_with(['(', ')', ']', ',', '*']);
            let text = format!("{first}{}{second}", if is_tight { "" } else { " " });
            clues.push((key, text, 0.9 + near_cost + far_cost));
        }
        clues.extend(nears.into_iter().map(|(text, cost)| (key, text, 0.7 + cost)));
    }
    if passage.dialect != Dialect::Asm && passage.after_hole(HoleKind::Type, site.end).is_some() {
        clues.push((Key::FollowedBy, "${_:type}".to_owned(), 0.85));
    }
    let Some(open) = passage.parent(site.start).filter(|open| statement.contains(open)) else {
        return;
    };
    let arguments = passage.arguments(open);
    let argument = arguments.iter().position(|one| one.contains(&site.start));
    let numbers = argument
        .into_iter()
        .flat_map(|at| [at as isize + 1, at as isize - arguments.len() as isize]);
    let bracket = passage.bytes(open).as_bstr();
    for (callee, cost) in likes(open.wrapping_sub(1)).into_iter().chain([(String::new(), 0.05)]) {
        let text = format!("{callee}{bracket}");
        clues.extend(
            numbers
                .clone()
                .map(|number| (Key::DirectlyInside(Some(number)), text.clone(), 1.1 + cost)),
        );
        clues.push((Key::DirectlyInside(None), text, 0.8 + cost));
    }
}

fn of_statement(passage: &Passage, site: Range<usize>, clues: &mut Vec<Clue>) {
    let statement = passage.statement_at(site.start);
    clues.push((Key::Region(passage.region), String::new(), 0.3));
    clues.extend(passage.is_negative().then(|| (Key::Negative, String::new(), 1.0)));
    let around =
        statement.start.max(site.start.saturating_sub(REACH))..statement.end.min(site.end + REACH);
    // The first word is mostly the opcode.
    let opcode = around.clone().find(|at| passage.kind(*at) == Some(Kind::Word));
    for at in around.clone() {
        let base = match passage.region {
            Region::Run => 1.7,
            _ if Some(at) == opcode => 0.9,
            _ => 1.2,
        };
        clues.extend(
            likes(passage, at, false)
                .into_iter()
                .map(|(text, cost)| (Key::StatementHas, text, base + cost)),
        );
        if passage.kind(at) == Some(Kind::Label)
            && around.contains(&(at + 1))
            && passage.kind(at + 1) == Some(Kind::Word)
        {
            let field = passage.one_line(at..at + 2);
            clues.push((Key::StatementHas, literal(&field.to_str_lossy()), 1.1));
        }
    }
}

/// Patterns that match the token, such as `%xmm0` and `%xmm${_:/\d+/}`, and what each adds to the
/// cost of a clue.
fn likes(passage: &Passage, at: usize, is_neighbour: bool) -> Vec<(String, f32)> {
    let (Some(kind), Ok(text)) = (passage.kind(at), passage.bytes(at).to_str()) else {
        return Vec::new();
    };
    let is_register = passage.languages.meets(Languages::MIR | Languages::ASM)
        && matches!(kind, Kind::Local | Kind::Word)
        && text.contains(char::is_alphabetic);
    let is_name = is_register
        || kind == Kind::Global
        || (matches!(kind, Kind::Word | Kind::Metadata) && !is_variable(passage, at));
    let mut found = Vec::new();
    let cost = match kind {
        _ if text.len() > MAX_TOKEN_LENGTH
            || text.contains('\n')
            || text.contains("{{")
            || text.contains("[[") =>
        {
            None
        }
        Kind::Open | Kind::Close | Kind::Punctuation => Some(if is_neighbour { 0.0 } else { 0.3 }),
        _ if !is_variable(passage, at) => Some(0.0),
        Kind::Number => is_neighbour.then_some(0.5),
        _ => (is_name || kind == Kind::String).then_some(0.5),
    };
    found.extend(cost.map(|cost| (literal(text), cost)));
    if is_name && !text.contains(['"', '{', '[']) {
        let sigil_and_letter =
            text.get(..2).filter(|_| is_register && text.starts_with(['%', '$']));
        // A longer start of a name is more specific, so it costs less.
        let starts = starts(text).chain(sigil_and_letter);
        found.extend(
            starts.map(|start| (format!("{start}${{_}}"), 0.15 + 0.4 / start.len() as f32)),
        );
        let digits = text.find(|c: char| c.is_ascii_digit()).filter(|_| is_register);
        found.extend(digits.map(|at| {
            let end = text[at..].trim_start_matches(|c: char| c.is_ascii_digit());
            (format!(r"{}${{_:/\d+/}}{end}", &text[..at]), 0.3)
        }));
    }
    if is_neighbour && passage.region != Region::Run {
        let kinds = [
            (HoleKind::Value, "value", 0.1),
            (HoleKind::Global, "global", 0.12),
            (HoleKind::Local, "local", 0.12),
            (HoleKind::Int, "int", 0.12),
        ];
        let fitting =
            kinds.into_iter().filter(|(kind, ..)| passage.after_hole(*kind, at) == Some(at + 1));
        found.extend(fitting.map(|(_, name, cost)| (format!("${{_:{name}}}"), cost)));
    }
    found
}

/// The starts of a name that end in a dot or an underscore: `@llvm.` and `@llvm.x86.` for
/// `@llvm.x86.crc`.
fn starts(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.match_indices(['.', '_']).map(|(at, _)| at + 1);
    ends.filter(|end| (3..name.len()).contains(end)).take(6).map(|end| &name[..end])
}
