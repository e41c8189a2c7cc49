//! Brings the passes that `opt` is told to run up to a release, by the tables in `rules/data`.

mod changes;
mod flag_table;
mod legacy;

use std::cell::LazyCell;

use bstr::ByteSlice;

use crate::builtin::RELEASES;
use crate::rule::{CommandEdit, Draft, Native};
use crate::syntax::lit::{Command, Flag, Word};
use crate::syntax::passes::pipeline::Pipeline;
use legacy::{Legacy, Obstacle};

pub const TO_15: Native = Native { needles: &[], run: |draft| upgrade(draft, 15) };
pub const TO_16: Native = Native { needles: &[], run: |draft| upgrade(draft, 16) };
pub const TO_19: Native = Native { needles: &[], run: |draft| upgrade(draft, 19) };
pub const TO_22: Native = Native { needles: &[], run: |draft| upgrade(draft, 22) };
pub const NO_FIXPOINT: Native = Native { needles: &["instcombine"], run: excuse_from_fixpoint };

fn upgrade(draft: &mut Draft, release: u32) {
    let test = draft.test;
    // A test that expects `opt` to complain about `-passes` is about the very spelling that it uses.
    let expects_complaint = LazyCell::new(|| {
        test.checks().any(|check| test.text[check.pattern].contains_str("-passes"))
    });
    let runs_passes = |command: &&Command| {
        matches!(command.tool(), "opt" | "llvm-lto2")
            && !(command.must_fail() && *expects_complaint)
    };
    for line in &test.script().lines {
        for command in line.commands.iter().filter(runs_passes) {
            match Legacy::of(command).filter(|legacy| legacy.refused_from() <= release) {
                Some(legacy) if line.is_conditional && legacy.refused_from() == release => {
                    let at = test.script().directives[line.directive].pieces[0].body;
                    draft.leave(at, "`%if` may choose among these passes", "write `-passes=`");
                }
                Some(_) if line.is_conditional => {}
                Some(legacy) => convert(&legacy, release, draft),
                None => follow_changes(command, release, draft),
            }
        }
    }
}

fn convert<'t>(legacy: &Legacy<'t>, release: u32, draft: &mut Draft<'t>) {
    match legacy.convert(draft.test, release) {
        Ok(edit) => {
            if let Some(flag) = legacy.old_manager_flag() {
                draft.note(flag.word.span, "the old pass manager is gone; the new one runs these");
            }
            draft.edit_command(edit);
        }
        // The rule of the first release that refuses the command speaks for all.
        Err(_) if legacy.refused_from() < release => {}
        Err(Obstacle { word, message, advice }) => {
            if legacy.convert(draft.test, *RELEASES.end()).is_ok() {
                draft.note(word.span, format!("{message} in LLVM {release}; a later one has it"));
            } else {
                draft.leave(word.span, message, advice);
            }
        }
    }
}

fn follow_changes<'t>(command: &'t Command, release: u32, draft: &mut Draft<'t>) {
    edit_pipeline(command, draft, |pipeline, flag, draft| {
        let absorbed = changes::apply(pipeline, command, changes::Origin::Test, release);
        for removal in changes::removals() {
            if removal.release == release && pipeline.has(removal.pass) {
                let message = format!("the pass `{}` is gone by LLVM {release}", removal.pass);
                draft.leave(flag.word.span, message, removal.advice);
            }
        }
        absorbed
    });
}

fn excuse_from_fixpoint(draft: &mut Draft) {
    for command in draft.test.script().commands().filter(|command| command.tool() == "opt") {
        edit_pipeline(command, draft, |pipeline, _, _| {
            pipeline.for_each("instcombine", &mut |pass| {
                if !pass.parameters().any(|parameter| parameter.ends_with("verify-fixpoint")) {
                    pass.add_parameter("no-verify-fixpoint");
                }
            });
            Vec::new()
        });
    }
}

/// Writes back what `change` makes of the command's pipeline, and removes the words that it returns.
fn edit_pipeline<'t>(
    command: &'t Command,
    draft: &mut Draft<'t>,
    change: impl FnOnce(&mut Pipeline, Flag, &mut Draft<'t>) -> Vec<&'t Word>,
) {
    let Some(flag) =
        ["passes", "p", "opt-pipeline"].into_iter().find_map(|name| command.flag(name))
    else {
        return;
    };
    let Some((old, word)) = flag.value().and_then(Pipeline::parse).zip(flag.value_word()) else {
        return;
    };
    let mut new = old.clone();
    let mut edit = CommandEdit { removed: change(&mut new, flag, draft), ..CommandEdit::default() };
    if new != old {
        let text = new.to_string();
        let Some(written) = flag.set_value(draft.test.text, &text) else {
            let message = "this pipeline is pieced together from several lines";
            return draft.leave(word.span, message, format!("make it `{text}`"));
        };
        edit.edited.push((word, written));
    }
    draft.edit_command(edit);
}

/// The lines of a table that are neither empty nor comments.
fn rows(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|row| !row.is_empty() && !row.starts_with('#'))
}
