//! `add_pass`: puts a pass into the pipeline that a flag's value holds.

use crate::rule::pattern::Name;
use crate::rule::template::Stuck;
use crate::syntax::passes::Passes;
use crate::syntax::passes::pipeline::{Level, Pass, Pipeline};

/// Where in a pipeline the pass goes.
#[derive(Debug)]
pub(super) enum Position {
    End,
    Before(Name),
    After(Name),
}

/// The pipeline `value` with `added` in it. None if it has that pass already, or lacks the pass
/// that `position` names.
pub(super) fn with_pass(
    value: &str,
    added: &str,
    position: &Position,
    table: &Passes,
) -> Result<Option<String>, Stuck> {
    let parse = |text: &str| {
        Pipeline::parse(text)
            .ok_or_else(|| Stuck(format!("the parentheses of `{text}` do not match")))
    };
    let (mut pipeline, added) = (parse(value)?, parse(added)?.0);
    if added.iter().all(|pass| is_in(pass, &pipeline)) {
        return Ok(None);
    }
    let is_added = match position {
        Position::End => append(&mut pipeline, &added, table).map(|()| true)?,
        Position::Before(name) => insert_beside(&mut pipeline, &added, name, 0, table)?,
        Position::After(name) => insert_beside(&mut pipeline, &added, name, 1, table)?,
    };
    Ok(is_added.then(|| pipeline.to_string()))
}

fn is_in(pass: &Pass, pipeline: &Pipeline) -> bool {
    match &pass.inner {
        Some(inner) => inner.0.iter().all(|pass| is_in(pass, pipeline)),
        // Their parameter names an analysis, so each is a pass of its own.
        None if matches!(pass.name(), "require" | "invalidate" | "print") => {
            pipeline.has(&pass.text)
        }
        None => pipeline.has(pass.name()),
    }
}

/// The first pass sets a pipeline's level. Later passes must run on the same unit of IR, or on a
/// smaller one.
fn append(pipeline: &mut Pipeline, added: &[Pass], table: &Passes) -> Result<(), Stuck> {
    pipeline.0.retain(|pass| !pass.text.is_empty());
    let own = pipeline.0.first().and_then(|first| table.level_around(first));
    let new = added.iter().filter_map(|pass| table.level_around(pass)).min();
    match own.zip(new) {
        Some((Level::Function | Level::Cgscc, Level::Module)) => {
            let level = own.unwrap_or(Level::Function);
            pipeline.0 = vec![Pass::adaptor(level, std::mem::take(&mut pipeline.0))];
        }
        Some((own, new)) if new < own => return Err(other_level(added)),
        _ => {}
    }
    pipeline.0.extend_from_slice(added);
    Ok(())
}

/// Inserts `added` beside the first pass that `name` matches, at any depth. `offset` is 0 for
/// before that pass and 1 for after.
fn insert_beside(
    pipeline: &mut Pipeline,
    added: &[Pass],
    name: &Name,
    offset: usize,
    table: &Passes,
) -> Result<bool, Stuck> {
    for index in 0..pipeline.0.len() {
        let pass = &mut pipeline.0[index];
        if name.is_match(pass.name().as_bytes()) {
            let differs = |new: &Pass| {
                table.level_around(pass).zip(table.level_around(new)).is_some_and(|(a, b)| a != b)
            };
            if added.iter().any(differs) {
                return Err(other_level(added));
            }
            pipeline.0.splice(index + offset..index + offset, added.iter().cloned());
            return Ok(true);
        } else if let Some(inner) = &mut pass.inner
            && insert_beside(inner, added, name, offset, table)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn other_level(added: &[Pass]) -> Stuck {
    Stuck(format!(
        "`{}` runs on another unit of IR than the passes beside it",
        Pipeline(added.to_vec())
    ))
}
