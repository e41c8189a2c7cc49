//! `llfix hook`: makes git run `llfix check --staged` before every commit, or use llfix for merges.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand};

use super::shared::RuleArguments;
use super::{Status, merge_driver};
use crate::files::{Tree, platform, replace, resolve};
use crate::report::text::{readable, shell_word};
use crate::report::{Hint, Streams};
use crate::workspace::repository;

/// Install or remove git's pre-commit hook, or its merge driver
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Hook {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Check what is staged before each commit; another hook is never overwritten
    #[command(
        after_help = "Examples:\n  llfix hook install\n  llfix hook install --merge-driver --to 22"
    )]
    Install {
        /// Install the merge driver instead: git then upgrades both sides of a test by the given
        /// rules before it merges them
        #[arg(long)]
        merge_driver: bool,
        #[command(flatten)]
        rules: Box<RuleArguments>,
    },
    /// Remove the hook that `install` wrote, and no other
    #[command(after_help = "Examples:\n  llfix hook uninstall")]
    Uninstall {
        /// Remove the merge driver, and leave the hook
        #[arg(long)]
        merge_driver: bool,
    },
}

const EXAMPLES: &str = "\
Examples:
  llfix hook install
  git commit --no-verify      Commit once without the hook
  llfix hook install --merge-driver --to 22
  llfix hook uninstall";

/// The hook is these two texts with the full path of llfix between them. The name alone would not
/// do, since an editor that commits may have another PATH.
const BEFORE_PROGRAM: &str = "#!/bin/sh
# Written by `llfix hook install`. `llfix hook uninstall` removes it.
exec ";
const AFTER_PROGRAM: &str = " check --staged --quiet\n";

/// Whose hook is in the place where llfix's goes.
enum Occupant {
    Nobody,
    Llfix(Vec<u8>),
    SomebodyElse,
}

impl Hook {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let tree = Tree::around(&[resolve(Path::new("."))?])?;
        let git = repository(&tree)?;
        let done = match self.action {
            Action::Install { merge_driver: true, rules } => {
                merge_driver::install(&program()?, *rules)?
            }
            Action::Install { rules, .. } if !rules.words().is_empty() => bail!(Hint::new(
                "only --merge-driver takes rules",
                "the hook checks what llfix.toml selects"
            )),
            Action::Uninstall { merge_driver: true } => match git.uninstall_driver()? {
                true => "the merge driver is removed".to_owned(),
                false => "there is no merge driver".to_owned(),
            },
            action => action.apply_to_hook(&git.hook("pre-commit")?, &tree)?,
        };
        streams.say(format!("{done}\n"));
        Ok(Status::Clean)
    }
}

impl Action {
    /// Returns what to tell the user.
    fn apply_to_hook(self, path: &Path, tree: &Tree) -> Result<String> {
        let shown = readable(tree.shown(path));
        let done = match (self, occupant(path).with_context(|| shown.clone())?) {
            (Self::Install { .. }, Occupant::Nobody) => create(path).map(|()| "installed"),
            (Self::Install { .. }, Occupant::Llfix(old)) => {
                replace(path, &old, script()?.as_bytes()).map(|()| "installed")
            }
            (Self::Install { .. }, Occupant::SomebodyElse) => bail!(Hint::new(
                format!("{shown}: another hook is there, and it stays as it is"),
                "add the line `llfix check --staged --quiet || exit` to it, \
                 or `llfix-check` to .pre-commit-config.yaml"
            )),
            (Self::Uninstall { .. }, Occupant::Nobody) => Ok("there is no hook"),
            (Self::Uninstall { .. }, Occupant::Llfix(_)) => {
                fs::remove_file(path).map(|()| "removed").map_err(Into::into)
            }
            (Self::Uninstall { .. }, Occupant::SomebodyElse) => {
                bail!("{shown}: this hook is not llfix's or has been edited, so it is not removed")
            }
        };
        Ok(format!("{shown}: {}", done.with_context(|| shown.clone())?))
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

fn program() -> Result<String> {
    let program = std::env::current_exe().context("cannot tell where llfix is")?;
    Ok(program.to_str().context("the path of llfix is not UTF-8")?.to_owned())
}

fn script() -> Result<String> {
    Ok(format!("{BEFORE_PROGRAM}{}{AFTER_PROGRAM}", shell_word(&program()?)))
}

fn create(path: &Path) -> Result<()> {
    let script = script()?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file =
        platform::executable(OpenOptions::new().write(true).create_new(true)).open(path)?;
    Ok(file.write_all(script.as_bytes())?)
}
