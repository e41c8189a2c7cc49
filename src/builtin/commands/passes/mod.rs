//! Brings the passes that `opt` is told to run up to a release, by the tables in `rules/data`.

mod changes;
mod clues;
mod legacy;

use std::cell::LazyCell;

use bstr::ByteSlice;

use super::aimed_release;
use crate::builtin::RELEASES;
use crate::edit::Span;
use crate::rule::{CommandEdit, Draft, Native};
use crate::syntax::Language;
use crate::syntax::lit::{Command, Flag, Word};
use crate::syntax::passes::pipeline::Pipeline;
use clues::Clues;
use legacy::{Legacy, Obstacle, PIPELINES_ARE_THE_RULE};

pub const RULE: Native = Native { needles: &[], run };
pub const TO_15: Native = Native { needles: &[], run: |draft| upgrade(draft, 15) };
pub const TO_16: Native = Native { needles: &[], run: |draft| upgrade(draft, 16) };
pub const TO_19: Native = Native { needles: &[], run: |draft| upgrade(draft, 19) };
pub const TO_22: Native = Native { needles: &[], run: |draft| upgrade(draft, 22) };
pub const NO_FIXPOINT: Native = Native { needles: &["instcombine"], run: excuse_from_fixpoint };

fn run(draft: &mut Draft) {
    if let Some(to) = aimed_release(draft) {
        upgrade(draft, to);
    }
}

fn upgrade(draft: &mut Draft, to: u32) {
    let (test, clues) = (draft.test, Clues::new(draft.test));
    // A test that expects `opt` to complain about `-passes` has to keep its spelling.
    let expects_complaint = LazyCell::new(|| {
        test.checks().any(|check| test.text[check.pattern].contains_str("-passes"))
    });
    let runs_passes = |command: &&Command| {
        matches!(command.tool(), "opt" | "llvm-lto2")
            && !(command.must_fail() && *expects_complaint)
    };
    for command in test.script().commands().filter(runs_passes) {
        match Legacy::of(command, &test.project.passes) {
            Some(legacy) => upgrade_flags(&legacy, &clues, to, draft),
            None => edit_pipeline(command, draft, |pipeline, flag, draft| {
                let absorbed = changes::apply(pipeline, command, &test.project.passes, None, to);
                report_removals(pipeline, flag.word.span, to, draft);
                absorbed
            }),
        }
    }
    note_unknown_tool(to, draft);
}

/// Names the first command that looks like a fork's own `opt` with an old pass flag.
fn note_unknown_tool(to: u32, draft: &mut Draft) {
    let test = draft.test;
    let is_old = |flag: &Flag| {
        let row = test.project.passes.get(flag.name).filter(|_| flag.attached.is_none());
        row.is_some_and(|row| to >= PIPELINES_ARE_THE_RULE && !row.codegen)
    };
    let mut unknown = test.script().commands().filter(|command| {
        test.kind == Language::Ir && !command.is_known() && command.program().contains("opt")
    });
    if let Some((command, flag)) =
        unknown.find_map(|command| Some((command, command.flags().find(is_old)?)))
    {
        let (tool, word) = (command.program(), flag.word);
        let message = format!(
            "`{}` is an old pass flag of `opt`; if `{tool}` is one, say `like = \"opt\"` in llfix.toml",
            word.text
        );
        draft.note(word.span, message);
    }
}

/// Converts the flags as of the first release that needs and allows a pipeline, so that the result
/// is the same as upgrading release by release.
fn upgrade_flags<'t>(legacy: &Legacy<'t>, clues: &Clues, to: u32, draft: &mut Draft<'t>) {
    let mut due = legacy.refused_from().into_iter().flat_map(|refused| refused..=to);
    if let Some((release, mut pipeline)) =
        due.find_map(|release| Some((release, legacy.pipeline(release).ok()?)))
    {
        let edit = legacy.convert(&mut pipeline, clues, release, to);
        if let Some((word, _)) = edit.edited.first() {
            report_removals(&pipeline, word.span, to, draft);
        }
        if let Some(flag) = legacy.old_manager_flag {
            draft.note(flag.word.span, "the old pass manager is gone; the new one runs these");
        }
        for Flag { word, .. } in legacy.unknown_flags() {
            let message = "is taken for an option, since `[passes]` does not list it";
            draft.note(word.span, format!("`{}` {message}", word.text));
        }
        return draft.edit_command(edit);
    }
    draft.edit_command(legacy.rename(draft.test.text, to));
    if legacy.outdated_from().is_some_and(|outdated| outdated <= to)
        && let Err(Obstacle { word, message, advice }) = legacy.pipeline(to)
    {
        match (to..=*RELEASES.end()).find(|later| legacy.pipeline(*later).is_ok()) {
            Some(later) => draft.leave(
                word.span,
                format!("{message} before LLVM {later}"),
                format!("run it in an `opt` of its own, or upgrade to LLVM {later}"),
            ),
            None => draft.leave(word.span, message, advice),
        }
    }
}

fn report_removals(pipeline: &Pipeline, at: Span, to: u32, draft: &mut Draft) {
    for changes::Removal { pass, release, advice } in changes::removals() {
        if release <= to && pipeline.has(pass) {
            draft.leave(at, format!("the pass `{pass}` is gone since LLVM {release}"), advice);
        }
    }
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

/// Lets `change` edit the command's pipeline, and writes the result back. The words that `change`
/// returns are removed from the command.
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
