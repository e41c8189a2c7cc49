//! Merges three texts as git does, and reads the markers of a conflict.

use std::fs;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use crate::files::Git;

/// `git merge-file` counts the conflicts in its exit code, up to this many.
const MOST_COUNTED: i32 = 127;
const UNKNOWN_OPTION: i32 = 129;

/// The two versions that a merge joins, and their common ancestor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sides<T> {
    pub ours: T,
    pub base: T,
    pub theirs: T,
}

impl<T> Sides<T> {
    /// In the order that `git merge-file` takes.
    pub fn each(&self) -> [&T; 3] {
        [&self.ours, &self.base, &self.theirs]
    }

    pub fn zip<'s, U>(&'s self, other: &'s Sides<U>) -> Sides<(&'s T, &'s U)> {
        Sides {
            ours: (&self.ours, &other.ours),
            base: (&self.base, &other.base),
            theirs: (&self.theirs, &other.theirs),
        }
    }

    pub fn try_map<U>(&self, mut map: impl FnMut(&T) -> Result<U>) -> Result<Sides<U>> {
        Ok(Sides { ours: map(&self.ours)?, base: map(&self.base)?, theirs: map(&self.theirs)? })
    }
}

/// How conflicts are marked. Whether the base is shown is left to `merge.conflictStyle`.
#[derive(Clone, Debug)]
pub struct Markers {
    /// The length of a marker: 7 for `<<<<<<<`.
    pub size: usize,
    pub labels: Sides<String>,
}

pub struct Merged {
    pub text: Vec<u8>,
    pub has_conflicts: bool,
}

impl Markers {
    const USUAL_SIZE: usize = 7;

    /// The markers of the first conflict in `text`.
    pub fn of(text: &[u8]) -> Option<Self> {
        let count = |line: &[u8]| line.iter().take_while(|byte| **byte == b'<').count();
        let size = text.lines().map(count).find(|size| *size >= Self::USUAL_SIZE)?;
        let label = |sign| {
            let label = text.lines().find_map(|line| behind_marker(line, sign, size))?;
            Some(label.trim_ascii().to_str_lossy().into_owned())
        };
        let base = label(b'|').unwrap_or_else(|| "base".to_owned());
        Some(Self { size, labels: Sides { ours: label(b'<')?, base, theirs: label(b'>')? } })
    }

    /// `text` with each conflict decided for our side, and for theirs.
    pub fn choices(&self, text: &[u8]) -> [Vec<u8>; 2] {
        let sections =
            [(b'<', [true, false]), (b'|', [false; 2]), (b'=', [false, true]), (b'>', [true; 2])];
        let (mut choices, mut belongs) = ([Vec::new(), Vec::new()], [true; 2]);
        for line in text.lines_with_terminator() {
            match sections.iter().find(|(sign, _)| behind_marker(line, *sign, self.size).is_some())
            {
                Some((_, next)) => belongs = *next,
                None => (choices.iter_mut().zip(belongs))
                    .for_each(|(choice, has_it)| choice.extend(line.iter().filter(|_| has_it))),
            }
        }
        choices
    }
}

fn behind_marker(line: &[u8], sign: u8, size: usize) -> Option<&[u8]> {
    let (marker, rest) = line.split_at_checked(size)?;
    let is_marker = marker.iter().all(|byte| *byte == sign);
    (is_marker && rest.first().is_none_or(u8::is_ascii_whitespace)).then_some(rest)
}

impl Git<'_> {
    /// git's own merge, line by line.
    pub fn merge_texts(self, texts: &Sides<Vec<u8>>, markers: &Markers) -> Result<Merged> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let files = ["ours", "base", "theirs"].map(|name| folder.path().join(name));
        for (file, text) in files.iter().zip(texts.each()) {
            fs::write(file, text).context("cannot write a temporary file")?;
        }
        let run = |options: &[&str]| {
            let mut command = self.command(&["merge-file", "--stdout"]);
            command.args(options).arg(format!("--marker-size={}", markers.size));
            command.args(markers.labels.each().into_iter().flat_map(|label| ["-L", label]));
            command.args(&files).output().context("cannot run git")
        };
        // `git merge` uses this algorithm, which `merge-file` has had since git 2.44.
        let mut output = run(&["--diff-algorithm=histogram"])?;
        if output.status.code() == Some(UNKNOWN_OPTION) {
            output = run(&[])?;
        }
        match output.status.code() {
            Some(count @ 0..=MOST_COUNTED) => {
                Ok(Merged { text: output.stdout, has_conflicts: count > 0 })
            }
            _ if output.stderr.contains_str("binary") => bail!("git merges no binary files"),
            _ => bail!("git merge-file: {}", output.stderr.trim_ascii().as_bstr()),
        }
    }
}
