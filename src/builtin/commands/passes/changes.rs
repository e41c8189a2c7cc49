//! Reads `rules/data/pass-changes.txt`, and makes its changes to a pipeline.

use std::sync::LazyLock;

use super::flag_table::PassFlag;
use crate::syntax::lit::{Command, Word};
use crate::syntax::passes::pipeline::{Level, Pass, Pipeline};

#[derive(Debug)]
struct Change {
    release: u32,
    pass: &'static str,
    verb: Verb,
}

/// The table's head says what each means.
#[derive(Debug)]
enum Verb {
    Rename(&'static str),
    Drop,
    Unroll,
    Move(Level),
    Need(&'static str),
    Remove(String),
    Option { flag: &'static str, on: &'static str, off: &'static str, is_carried: bool },
}

/// Where a pipeline comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Just made from flags, so it has the oldest names and all changes so far are due.
    Flags,
    /// The test's own, which the rules of earlier releases have seen.
    Test,
}

/// A pass that is gone.
pub struct Removal {
    pub pass: &'static str,
    pub release: u32,
    pub advice: &'static str,
}

static CHANGES: LazyLock<Vec<Change>> = LazyLock::new(|| rows().filter_map(parse).collect());

fn rows() -> impl Iterator<Item = &'static str> {
    super::rows(include_str!("../../../../rules/data/pass-changes.txt"))
}

fn parse(row: &'static str) -> Option<Change> {
    let words: Vec<&str> = row.split_ascii_whitespace().collect();
    let (pass, verb) = match words[1..] {
        ["rename", old, new] => (old, Verb::Rename(new)),
        ["drop", pass] => (pass, Verb::Drop),
        ["unroll", pass] => (pass, Verb::Unroll),
        ["move", pass, level] => (pass, Verb::Move(Level::of_adaptor(level)?)),
        ["need", pass, analysis] => (pass, Verb::Need(analysis)),
        ["remove", pass, ref advice @ ..] => (pass, Verb::Remove(advice.join(" "))),
        [verb @ ("option" | "carry"), flag, pass, on, off] => {
            (pass, Verb::Option { flag, on, off, is_carried: verb == "carry" })
        }
        _ => return None,
    };
    Some(Change { release: words[0].parse().ok()?, pass, verb })
}

pub fn removals() -> impl Iterator<Item = Removal> {
    CHANGES.iter().filter_map(|Change { release, pass, verb }| match verb {
        Verb::Remove(advice) => Some(Removal { pass, release: *release, advice }),
        _ => None,
    })
}

/// Makes the changes due at `to`. Returns the words of `command` that became parameters.
pub fn apply<'t>(
    pipeline: &mut Pipeline,
    command: &'t Command,
    origin: Origin,
    to: u32,
) -> Vec<&'t Word> {
    let mut absorbed = Vec::new();
    for &Change { release, pass: name, ref verb } in CHANGES.iter() {
        let is_due = release == to || (release < to && origin == Origin::Flags);
        if !is_due || !pipeline.has(name) {
            continue;
        }
        match *verb {
            Verb::Rename(new) => {
                pipeline.for_each(name, &mut |pass| pass.text.replace_range(..name.len(), new));
            }
            Verb::Drop => pipeline.remove(name),
            Verb::Unroll => pipeline.unroll(name),
            Verb::Move(level) => {
                pipeline.hoist(name, level);
                make_room(pipeline, name, level);
            }
            Verb::Need(analysis) => run_first(pipeline, analysis),
            Verb::Option { is_carried: true, .. } if origin == Origin::Test => {}
            Verb::Option { flag, on, off, .. } => {
                let Some(flag) = command.flag(flag) else { continue };
                let takes_value = on.ends_with('=');
                let parameter = match flag.value() {
                    Some(value) if takes_value => format!("{on}{value}"),
                    _ => if flag.is_on() { on } else { off }.to_owned(),
                };
                if parameter != "-" {
                    pipeline.for_each(name, &mut |pass| pass.add_parameter(&parameter));
                }
                absorbed.extend(flag.words_with_value().take(1 + usize::from(takes_value)));
            }
            Verb::Remove(_) => {}
        }
    }
    absorbed
}

/// Puts a module analysis at the start, unless the pipeline has it.
pub fn run_first(pipeline: &mut Pipeline, analysis: &str) {
    if !pipeline.has(analysis) {
        pipeline.0.insert(0, Pass::new(analysis));
        *pipeline = nest_again(pipeline, analysis, Level::Module);
    }
}

/// The first pass sets the level of a whole pipeline, which may be too deep for the one that moved.
fn make_room(pipeline: &mut Pipeline, moved: &str, level: Level) {
    let first = &pipeline.0[0];
    if !first.is(moved) && level_of(first) > Some(level) {
        *pipeline = nest_again(pipeline, moved, level);
    }
}

/// The outermost passes in explicit adaptors, given that the one called `name` runs at `level`.
fn nest_again(pipeline: &Pipeline, name: &str, level: Level) -> Pipeline {
    Pipeline::nesting(pipeline.0.iter().map(|pass| {
        let known = level_of(pass).filter(|_| !pass.is(name));
        (known.unwrap_or(level), pass.clone())
    }))
}

/// The level of the pipelines in which `pass` can stand as it is.
fn level_of(pass: &Pass) -> Option<Level> {
    match (Level::of_adaptor(pass.name()), pass.name()) {
        (Some(Level::Loop | Level::LoopMssa), _) => Some(Level::Function),
        (Some(_), _) => Some(Level::Module),
        (None, "require" | "print") => PassFlag::named(pass.parameters().next()?)?.level,
        (None, name) => PassFlag::named(name)?.level,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_read_and_in_order() {
        let releases: Vec<u32> = rows().map(|row| parse(row).expect(row).release).collect();
        assert!(releases.is_sorted());
    }
}
