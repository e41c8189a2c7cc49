//! `llfix hook`: puts `llfix check --staged` before every commit, or takes it away.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand};

use super::Status;
use crate::files::{Tree, platform, replace, resolve};
use crate::report::text::{readable, shell_word};
use crate::report::{Hint, Streams};
use crate::workspace::repository;

/// Install or remove git's pre-commit hook
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Hook {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Check what is staged before each commit; another hook is never overwritten
    #[command(after_help = "Examples:\n  llfix hook install")]
    Install,
    /// Remove the hook that `install` wrote, and no other
    #[command(after_help = "Examples:\n  llfix hook uninstall")]
    Uninstall,
}

const EXAMPLES: &str = "\
Examples:
  llfix hook install
  git commit --no-verify      Commit once without the hook
  llfix hook uninstall";

/// The hook is these two with the path of llfix between them: editors commit with a PATH of their own.
const BEFORE_PROGRAM: &str = "#!/bin/sh
# Written by `llfix hook install`. `llfix hook uninstall` removes it.
exec ";
const AFTER_PROGRAM: &str = " check --staged --quiet\n";

enum Occupant {
    Nobody,
    Llfix(Vec<u8>),
    SomebodyElse,
}

impl Hook {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let tree = Tree::around(&[resolve(Path::new("."))?])?;
        let path = repository(&tree)?.hook("pre-commit")?;
        let shown = readable(tree.shown(&path));
        let done = match (self.action, occupant(&path).with_context(|| shown.clone())?) {
            (Action::Install, Occupant::Nobody) => create(&path).map(|()| "installed"),
            (Action::Install, Occupant::Llfix(old)) => {
                replace(&path, &old, script()?.as_bytes()).map(|()| "installed")
            }
            (Action::Install, Occupant::SomebodyElse) => bail!(Hint::new(
                format!("{shown}: another hook is there, and it stays as it is"),
                "add the line `llfix check --staged --quiet || exit` to it, \
                 or `llfix-check` to .pre-commit-config.yaml"
            )),
            (Action::Uninstall, Occupant::Nobody) => Ok("there is no hook"),
            (Action::Uninstall, Occupant::Llfix(_)) => {
                fs::remove_file(&path).map(|()| "removed").map_err(Into::into)
            }
            (Action::Uninstall, Occupant::SomebodyElse) => {
                bail!("{shown}: llfix did not write this hook as it is now, so it stays")
            }
        };
        streams.say(format!("{shown}: {}\n", done.with_context(|| shown.clone())?));
        Ok(Status::Clean)
    }
}

/// A link is somebody else's, and so is a hook of llfix that was edited.
fn occupant(path: &Path) -> Result<Occupant> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Occupant::Nobody),
        found if !found.as_ref().is_ok_and(|file| file.is_file()) => {
            return Ok(found.map(|_| Occupant::SomebodyElse)?);
        }
        _ => {}
    }
    let text = fs::read(path)?;
    let program = str::from_utf8(&text)
        .ok()
        .and_then(|text| text.strip_prefix(BEFORE_PROGRAM)?.strip_suffix(AFTER_PROGRAM));
    let is_ours = program.and_then(shlex::split).is_some_and(|words| words.len() == 1);
    Ok(if is_ours { Occupant::Llfix(text) } else { Occupant::SomebodyElse })
}

fn script() -> Result<String> {
    let program = std::env::current_exe().context("cannot tell where llfix is")?;
    let program = program.to_str().context("the path of llfix is not UTF-8")?;
    Ok(format!("{BEFORE_PROGRAM}{}{AFTER_PROGRAM}", shell_word(program)))
}

fn create(path: &Path) -> Result<()> {
    let script = script()?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file =
        platform::executable(OpenOptions::new().write(true).create_new(true)).open(path)?;
    Ok(file.write_all(script.as_bytes())?)
}
