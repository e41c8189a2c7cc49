//! The files of a commit, of a range of commits, or of the uncommitted change.

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::{Entry, Remark, Stored, Touched};
use crate::files::{Difference, Git, is_regular};

/// Unedited tests are left out. They are no counter-examples, as they may just be waiting for the
/// change.
pub fn uncommitted(git: Git) -> Result<Touched> {
    let head = commit(git, "HEAD").context("there is no commit to compare the files with")?;
    differences(git, &head, None)
}

/// `name` is a commit, `A..B` or `A...B`. The files that it left alone are included, as
/// counter-examples.
pub fn between(git: Git, name: &str) -> Result<Touched> {
    let end = |end: &str| commit(git, if end.is_empty() { "HEAD" } else { end });
    let (old, new) = match (name.split_once("..."), name.split_once("..")) {
        _ if name.starts_with("../") => bail!("there is no file {name}"),
        (Some((one, other)), _) => {
            (line(git, &["merge-base", &end(one)?, &end(other)?])?, end(other)?)
        }
        (None, Some((old, new))) => (end(old)?, end(new)?),
        (None, None) => {
            let new = commit(git, name)?;
            match line(git, &["rev-parse", &format!("{new}^@")])?.lines().collect::<Vec<_>>()[..] {
                [parent] => (parent.to_owned(), new),
                [] => bail!(
                    "{name} has no parent to compare it with; a shallow clone may have cut that off"
                ),
                _ => bail!(
                    "{name} is a merge; for all that it brought in, pass --from {name}^..{name}"
                ),
            }
        }
    };
    let mut touched = differences(git, &old, Some(&new))?;
    for entry in git.output(&["ls-tree", "-r", "-z", &new])?.split_str("\0") {
        if let Some((header, name)) = entry.split_once_str("\t")
            && let [mode, _, id] = header.to_str_lossy().split(' ').collect::<Vec<_>>()[..]
            && is_regular(mode)
        {
            let path = git.root.join(name.to_path_lossy());
            if !touched.remarks.contains(&(Remark::AddedOrDeleted, path.clone())) {
                touched
                    .entries
                    .entry(path)
                    .or_insert(Entry { old: Stored::Blob(id.to_owned()), new: None });
            }
        }
    }
    Ok(touched)
}

/// From the commit `old` to the commit `new`, or else to the work tree.
fn differences(git: Git, old: &str, new: Option<&str>) -> Result<Touched> {
    let (files, is_committed) = (git.differences([old].into_iter().chain(new))?, new.is_some());
    let mut touched = Touched { blobs: Some(git.blobs()?), ..Touched::default() };
    for Difference { path, old, new, is_renamed, .. } in files {
        let remark =
            if old.is_some() || new.is_some() { Remark::AddedOrDeleted } else { Remark::NoTest };
        let Some((old, new)) = old.zip(new) else {
            touched.remarks.insert((remark, path));
            continue;
        };
        touched.remarks.extend(is_renamed.then(|| (Remark::Renamed, path.clone())));
        if old != new {
            let new = if is_committed { Stored::Blob(new) } else { Stored::Disk(path.clone()) };
            touched.entries.insert(path, Entry { old: Stored::Blob(old), new: Some(new) });
        }
    }
    Ok(touched)
}

fn commit(git: Git, name: &str) -> Result<String> {
    let arguments =
        ["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")];
    line(git, &arguments)
        .ok()
        .with_context(|| format!("`{name}` names neither a commit nor a patch file"))
}

fn line(git: Git, arguments: &[&str]) -> Result<String> {
    Ok(git.output(arguments)?.trim_ascii().to_str_lossy().into_owned())
}
