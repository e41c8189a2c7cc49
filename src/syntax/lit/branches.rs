//! `%if feature %{ a %} %else %{ b %}`, which lit replaces as text before the shell splits words.

use std::ops::Range;

use bstr::ByteSlice;

use super::shell::Traced;

/// Once a line has this many expansions, each further `%if` takes only its first branch.
const MAX_WAYS: usize = 64;

/// Each text that `line` can expand to, starting with the one that takes every first branch.
pub(super) fn ways_through(line: &Traced) -> Vec<Traced> {
    let (mut done, mut pending) = (Vec::new(), vec![line.clone()]);
    while let Some(line) = pending.pop() {
        let Some((whole, branches)) = first_choice(&line.bytes) else {
            done.push(line);
            continue;
        };
        let count = if done.len() + pending.len() + 1 < MAX_WAYS { 2 } else { 1 };
        for branch in branches.into_iter().take(count).rev() {
            let mut way = Traced::default();
            for range in [0..whole.start, branch, whole.end..line.bytes.len()] {
                way.push_traced(&line, range);
            }
            pending.push(way);
        }
    }
    done
}

/// The first `%if` as a whole, and its two branches. Without `%else`, the second is empty.
fn first_choice(line: &[u8]) -> Option<(Range<usize>, [Range<usize>; 2])> {
    let start = line.find("%if ")?;
    let first = branch(line, start)?;
    let rest = line[first.end + 2..].trim_ascii_start();
    let second = rest.starts_with(b"%else").then(|| branch(line, line.len() - rest.len()));
    let second = second.unwrap_or(Some(first.end..first.end))?;
    Some((start..second.end + 2, [first, second]))
}

/// What lies between the next `%{` and its `%}`.
fn branch(line: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + line[from..].find("%{")? + 2;
    let mut depth = 0;
    for at in line[start..].find_iter("%").map(|at| start + at) {
        match &line[at + 1..] {
            [b'}', ..] if depth == 0 => return Some(start..at),
            [b'}', ..] => depth -= 1,
            rest => depth += usize::from(rest.starts_with(b"if ") || rest.starts_with(b"else")),
        }
    }
    None
}

/// Could a `%if` of `line` test for an LLVM release, as `llvm-21-plus` does? The features that lit
/// and LLVM's own configuration define never do.
pub(super) fn may_ask_for_release(line: &[u8]) -> bool {
    const OF_THE_BUILD: [&str; 12] = [
        "-registered-target",
        "asserts",
        "target=",
        "target-",
        "system-",
        "host-",
        "have_",
        "ptxas",
        "spirv-tools",
        "zlib",
        "zstd",
        "default_triple",
    ];
    let conditions = line.split_str("%if ").skip(1).filter_map(|rest| rest.split_str("%{").next());
    conditions
        .flat_map(|condition| condition.fields_with(|c| c.is_whitespace() || "!&|()".contains(c)))
        .any(|feature| !OF_THE_BUILD.iter().any(|known| feature.contains_str(known)))
}
