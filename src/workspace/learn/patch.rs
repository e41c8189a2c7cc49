//! The files of a patch. Git applies it to copies of them, so the tree stays as it is.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;

use super::{Entry, Listing, Remark, Stored};
use crate::files::{Git, Input, Tree, readable};

/// The tree may be from before the patch or after it. Its other tests are no part of the change,
/// since they may still need it.
pub fn read(tree: &Tree, path: &Path) -> Result<Listing> {
    let text = if path == Path::new("-") { Input::read_stdin() } else { fs::read(path) }
        .context("cannot read it")?;
    let folder = tempfile::tempdir()?;
    // A repository of its own keeps git from finding one further up.
    let (copies, git) = (folder.path().to_owned(), Git { root: folder.path() });
    git.output(&["init", "--quiet", "--template="])?;
    fs::write(copies.join(".git/patch"), text)?;
    let apply = |options: &[&str]| {
        git.output(&[&["apply", "--whitespace=nowarn"], options, &[".git/patch"]].concat())
    };

    let (mut listing, mut names, mut options) = (Listing::default(), BTreeSet::new(), Vec::new());
    // A renamed file has its other name in the reversed patch.
    for direction in ["--no-reverse", "--reverse"] {
        let counts = apply(&["--numstat", "-z", direction]).context("this is no patch")?;
        for line in counts.split_str("\0") {
            let [added, _, name] = line.splitn_str(3, "\t").collect::<Vec<_>>()[..] else {
                continue;
            };
            let name = PathBuf::from(name.to_path_lossy());
            let is_inside = name.components().all(
                |one| matches!(one, Component::Normal(one) if !one.eq_ignore_ascii_case(".git")),
            );
            ensure!(is_inside, "it names {}, which lies outside the tree", readable(&name));
            if added == b"-" {
                // Git cannot apply what the patch only mentions.
                options.push(format!("--exclude={}", globset::escape(&name.to_string_lossy())));
                listing.remarks.insert((Remark::Binary, tree.root.join(name)));
            } else {
                names.insert(name);
            }
        }
    }
    for name in names.iter().filter(|name| tree.root.join(name).is_file()) {
        let copy = copies.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(&copies))?;
        fs::copy(tree.root.join(name), copy)
            .with_context(|| format!("cannot read {}", readable(name)))?;
    }
    let options: Vec<&str> = options.iter().map(String::as_str).collect();
    let is_applied = match apply(&options) {
        Ok(_) => false,
        Err(_) if apply(&[&options[..], &["--reverse"]].concat()).is_ok() => true,
        Err(complaint) => {
            let complaint = complaint.to_string();
            let cause =
                complaint.lines().next().unwrap_or_default().replace("git apply: error: ", "");
            bail!(
                "it does not apply to {}, forwards or backwards: {cause}",
                readable(tree.shown(&tree.root))
            );
        }
    };
    for name in names {
        let (path, copy) = (tree.root.join(&name), copies.join(&name));
        if !path.is_file() || !copy.symlink_metadata().is_ok_and(|copy| copy.is_file()) {
            listing.remarks.insert((Remark::AddedOrDeleted, path));
            continue;
        }
        let (old, new) = if is_applied { (copy, path.clone()) } else { (path.clone(), copy) };
        listing
            .entries
            .insert(path, Entry { old: Stored::Disk(old), new: Some(Stored::Disk(new)) });
    }
    Ok(Listing { _folder: Some(folder), ..listing })
}
