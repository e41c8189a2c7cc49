//! Reads `rules/data/pass-changes.txt`, and makes its changes to a pipeline.

use std::sync::LazyLock;

use crate::syntax::lit::{Command, Word};
use crate::syntax::passes::pipeline::{Level, Pass, Pipeline};
use crate::syntax::passes::{self, Passes};

#[derive(Debug)]
struct Change {
    release: u32,
    pass: &'static str,
    verb: Verb,
}

/// The comment at the top of `pass-changes.txt` explains each verb.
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

/// A pass that is gone.
pub struct Removal {
    pub pass: &'static str,
    pub release: u32,
    pub advice: &'static str,
}

static CHANGES: LazyLock<Vec<Change>> = LazyLock::new(|| rows().filter_map(parse).collect());

fn rows() -> impl Iterator<Item = &'static str> {
    passes::rows(include_str!("../../../../rules/data/pass-changes.txt"))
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

/// Applies the changes up to release `to`, and returns the words of `command` that became pass
/// parameters. If the pipeline was converted from pass flags, `flags_until` is the release of that
/// conversion.
pub fn apply<'t>(
    pipeline: &mut Pipeline,
    command: &'t Command,
    passes: &Passes,
    flags_until: Option<u32>,
    to: u32,
) -> Vec<&'t Word> {
    let mut absorbed = Vec::new();
    for &Change { release, pass: name, ref verb } in CHANGES.iter() {
        if release > to || !pipeline.has(name) {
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
                make_room(pipeline, name, level, passes);
            }
            Verb::Need(analysis) => run_first(pipeline, analysis, passes),
            Verb::Option { is_carried: true, .. } if flags_until < Some(release) => {}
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
pub fn run_first(pipeline: &mut Pipeline, analysis: &str, passes: &Passes) {
    if !pipeline.has(analysis) {
        pipeline.0.insert(0, Pass::new(analysis));
        *pipeline = nest_again(pipeline, analysis, Level::Module, passes);
    }
}

/// The first pass sets the level of a whole pipeline. If that is too deep for the pass that moved,
/// adds explicit adaptors.
fn make_room(pipeline: &mut Pipeline, moved: &str, level: Level, passes: &Passes) {
    let first = &pipeline.0[0];
    if !first.is(moved) && passes.level_around(first) > Some(level) {
        *pipeline = nest_again(pipeline, moved, level, passes);
    }
}

/// Wraps the outermost passes in explicit adaptors, given that the pass `name` runs at `level`.
fn nest_again(pipeline: &Pipeline, name: &str, level: Level, passes: &Passes) -> Pipeline {
    Pipeline::nesting(pipeline.0.iter().map(|pass| {
        let known = passes.level_around(pass).filter(|_| !pass.is(name));
        (known.unwrap_or(level), pass.clone())
    }))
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
