//! The merge of one file, when git calls llfix as its merge driver.

use std::path::Path;

use anyhow::Result;

use super::Merge;
use crate::files::Git;
use crate::files::merge::{Markers, Sides};
use crate::syntax::Language;
use crate::workspace::config::FILE_NAME;
use crate::workspace::{Config, FileOptions, Job, RuleOptions, Workspace};

/// The files for which git is to call the driver, as patterns of `.gitattributes`.
pub fn driver_patterns(workspace: &Workspace) -> Vec<String> {
    let known = Language::ALL.into_iter().flat_map(|language| {
        // Most files with these extensions are no tests.
        let is_narrowed = language.is_source() || language == Language::Other;
        let folder = if is_narrowed { "**/*[Tt]est*/**/" } else { "" };
        language.extensions().iter().map(move |extension| format!("{folder}*.{extension}"))
    });
    let is_plain = |name: &&String| name.bytes().all(|byte| byte.is_ascii_graphic());
    let added = workspace.filter.extensions.iter().filter(is_plain);
    known.chain(added.map(|extension| format!("*.{extension}"))).collect()
}

/// Merges the versions of `file`. None if the rules do not read it.
pub fn drive(
    rules: &RuleOptions,
    git: Git,
    file: &Path,
    texts: &Sides<Vec<u8>>,
    markers: &Markers,
) -> Result<Option<Merge>> {
    let buffer = Some((file.to_owned(), Vec::new()));
    let workspace = Workspace::unconfigured(&FileOptions { buffer, ..FileOptions::default() })?;
    let config = config_of(&workspace, git)?;
    let workspace = workspace.under(config)?;
    let selection = workspace.library()?.select(rules)?;
    let job = Job::with_selection(workspace, selection);
    let files = job.workspace.paths.iter();
    let mut listing = job.workspace.filter.list_among(files, &[git.root.to_owned()]);
    let Some(input) = listing.next() else { return Ok(None) };
    let plain = git.merge_texts(texts, markers)?;
    Ok(Some(match plain.has_conflicts {
        true => job.merge(git, &input, texts, markers)?,
        false => Merge::Clean(job.upgrade_merged(&input, plain.text)?),
    }))
}

/// The `llfix.toml` to use. During a rebase it is that of the branch's last commit, since the work
/// tree lacks what later commits add or change.
fn config_of(workspace: &Workspace, git: Git) -> Result<Config> {
    let folders = workspace.paths[0].ancestors().skip(1);
    let folders = folders.take_while(|folder| folder.starts_with(git.root));
    let rebased = git.rebased_branch().and_then(|branch| {
        let mut files = folders.map(|folder| folder.join(FILE_NAME));
        files.find_map(|file| Some((git.text_in(&branch, &file)?, file)))
    });
    Ok(match rebased {
        Some((text, file)) => Config::parse(workspace.tree.shown(&file).to_owned(), text)?,
        None => Config::find(&workspace.paths, &workspace.tree)?,
    })
}
