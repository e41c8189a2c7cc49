//! The files of a patch. Git applies it to copies of them, so the tree stays as it is.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bstr::ByteSlice;

use super::{Entry, Remark, Stored, Touched};
use crate::files::{Git, Input, Tree, readable};

/// Where the patch lies, among the copies.
const PATCH: &str = ".git/patch";

/// The patch may be applied to the tree already, or not yet. The tree's other tests are no
/// counter-examples, since they may still need the change.
pub fn read(tree: &Tree, path: &Path) -> Result<Touched> {
    let text = if path == Path::new("-") { Input::read_stdin() } else { fs::read(path) };
    let folder = tempfile::tempdir()?;
    let (copies, git) = (folder.path(), Git { root: folder.path() });
    // A repository of its own keeps git from finding one further up.
    git.output(&["init", "--quiet", "--template="])?;
    fs::write(copies.join(PATCH), text.context("cannot read it")?)?;

    // Reversed, the patch has the old names, in the opposite order.
    let (news, olds) = (names(git, "--no-reverse")?, names(git, "--reverse")?);
    let (mut touched, mut pairs, mut options) = (Touched::default(), Vec::new(), Vec::new());
    for ((old, _), (new, is_binary)) in olds.into_iter().rev().zip(news) {
        if is_binary {
            // Git cannot apply a patch that only says "Binary files differ".
            let names = [&old, &new].map(|name| globset::escape(&name.to_string_lossy()));
            options.extend(names.map(|name| format!("--exclude={name}")));
            touched.remarks.insert((Remark::Binary, tree.root.join(new)));
        } else {
            pairs.push([old, new]);
        }
    }
    for name in pairs.iter().flatten().filter(|name| tree.root.join(name).is_file()) {
        let copy = copies.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(copies))?;
        let copied = fs::read(tree.root.join(name)).and_then(|text| fs::write(copy, text));
        copied.with_context(|| format!("cannot read {}", readable(name)))?;
    }
    let options: Vec<&str> = options.iter().map(String::as_str).collect();
    let (before, after) = match apply(git, &options) {
        Ok(_) => (tree.root.as_path(), copies),
        Err(_) if apply(git, &[&options[..], &["--reverse"]].concat()).is_ok() => {
            (copies, tree.root.as_path())
        }
        Err(cause) => bail!("it applies to the tree neither forwards nor backwards: {cause}"),
    };
    for [old, new] in pairs {
        let path = tree.root.join(&new);
        touched.remarks.extend((old != new).then(|| (Remark::Renamed, path.clone())));
        let (old, new) = (before.join(old), after.join(new));
        if [&old, &new].iter().all(|file| file.symlink_metadata().is_ok_and(|file| file.is_file()))
        {
            touched
                .entries
                .insert(path, Entry { old: Stored::Disk(old), new: Some(Stored::Disk(new)) });
        } else {
            touched.remarks.insert((Remark::AddedOrDeleted, path));
        }
    }
    Ok(Touched { _folder: Some(folder), ..touched })
}

/// The name that each file has after the patch, and whether it is binary.
fn names(git: Git, direction: &str) -> Result<Vec<(PathBuf, bool)>> {
    let counts =
        apply(git, &["--numstat", "-z", direction]).context("git cannot read it as a patch")?;
    let mut names = Vec::new();
    for line in counts.split_str("\0") {
        let [added, _, name] = line.splitn_str(3, "\t").collect::<Vec<_>>()[..] else { continue };
        let name = PathBuf::from(name.to_path_lossy());
        let is_plain =
            |one| matches!(one, Component::Normal(one) if !one.eq_ignore_ascii_case(".git"));
        ensure!(
            name.components().all(is_plain),
            "it names {}, which lies outside the tree",
            readable(&name)
        );
        names.push((name, added == b"-"));
    }
    Ok(names)
}

/// An error is the first line of git's complaint.
fn apply(git: Git, options: &[&str]) -> Result<Vec<u8>> {
    git.output(&[&["apply", "--whitespace=nowarn"], options, &[PATCH]].concat()).map_err(|error| {
        let complaint = error.to_string().replace("git apply: error: ", "");
        let first = complaint.lines().next().unwrap_or_default();
        anyhow!("{}", first.split(" (allow with").next().unwrap_or(first))
    })
}
