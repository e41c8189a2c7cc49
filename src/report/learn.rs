//! What `llfix learn` says about a rule, and the patch of what the rule does not explain.

use std::cmp::Reverse;
use std::fmt::Write;

use itertools::Itertools;

use super::text::counted;
use super::{Palette, Patch, Versions};
use crate::edit::{Delta, Edit, Span};
use crate::learn::{Account, Leftover};
use crate::workspace::learn::Remark;

/// How many files a list names.
const MAX_LISTED: usize = 10;
const MAX_REMARKED: usize = 3;

/// A sentence for each kind of remark.
pub fn remarks(all: &[(Remark, String)]) -> Vec<String> {
    let sentence = |alike: &[(Remark, String)]| {
        let names = alike.iter().take(MAX_REMARKED).map(|(_, name)| name).join(", ");
        let names = if alike.len() > MAX_REMARKED { names + ", ..." } else { names };
        let files = |kind: &str| counted(alike.len(), kind);
        match alike[0].0 {
            Remark::Renamed => format!(
                "no rule renames files, so only the edits count in {}: {names}",
                files("renamed file")
            ),
            Remark::AddedOrDeleted => {
                format!("passed over {}: {names}", files("added or deleted file"))
            }
            Remark::Binary => format!("passed over {}: {names}", files("binary file")),
            Remark::NoTest => format!("passed over {} outside the tests: {names}", files("file")),
        }
    };
    all.chunk_by(|one, next| one.0 == next.0).map(sentence).collect()
}

/// How much of the change the rule explains, and where the rest is. `name` gives a file's name.
pub fn summary(account: &Account, name: impl Fn(usize) -> String, palette: Palette) -> String {
    let (strong, explained, extra) = (palette.strong, account.explained(), account.extra());
    let share = match explained == account.changed {
        true => "all".to_owned(),
        false => format!("{} of", indicatif::HumanCount(explained as u64)),
    };
    let mut text = format!(
        "{strong}The rule explains {share} {} in {}{strong:#}, with {}.\n",
        counted(account.changed, "changed line"),
        counted(account.files, "file"),
        counted(account.supports.len(), "rewrite"),
    );
    let _ = match extra {
        0 => writeln!(text, "It changes no other line."),
        _ => writeln!(
            text,
            "It would also change {} that the change left alone.",
            counted(extra, "line")
        ),
    };
    let (rest, spaced): (Vec<&Leftover>, Vec<_>) =
        account.leftovers.iter().partition(|one| one.lines() > 0);
    if !rest.is_empty() {
        let _ = writeln!(text, "The rest is in {}:", counted(rest.len(), "file"));
    }
    for one in rest.iter().sorted_by_key(|one| Reverse(one.lines())).take(MAX_LISTED) {
        let counts = [(one.missed, "not explained"), (one.extra, "changed by the rule alone")];
        let mut counts = counts
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, how)| format!("{} {how}", counted(count, "line")));
        let _ = writeln!(text, "  {}: {}", name(one.file), counts.join(", "));
    }
    if rest.len() > MAX_LISTED {
        let _ = writeln!(text, "  and {} more", rest.len() - MAX_LISTED);
    }
    if !spaced.is_empty() {
        let _ = writeln!(
            text,
            "In {}, the rule's result differs only in blanks or wrapping.",
            counted(spaced.len(), "file")
        );
    }
    text
}

/// The patch of the file `name`, from what the rule makes of it to what the change did.
pub fn residue(name: &[u8], ours: &[u8], theirs: &[u8], palette: Palette) -> Vec<u8> {
    let delta = Delta::of([&Edit::replace(Span::new(0, ours.len()), theirs.to_vec())]);
    Patch::new(Versions { old: ours, new: theirs, delta: &delta }, palette)
        .header(name, false)
        .hunks()
        .0
}
