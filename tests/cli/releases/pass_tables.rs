//! Each row of the tables of passes is what `opt` says.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Deserialize;

use super::llvm::Llvm;
use crate::sandbox::text;

#[derive(Deserialize)]
struct PassFlag {
    name: Option<String>,
    level: Option<String>,
    since: Option<u32>,
    gone: Option<u32>,
    #[serde(default)]
    codegen: bool,
    printer: Option<String>,
}

fn rows(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|row| !row.is_empty() && !row.starts_with('#'))
}

fn with_opt() -> impl Iterator<Item = Llvm> {
    Llvm::all().filter(|llvm| llvm.has("opt"))
}

fn table() -> BTreeMap<String, PassFlag> {
    let file = include_str!("../../../rules/data/passes.toml");
    toml::from_str::<BTreeMap<String, _>>(file).unwrap().remove("passes").unwrap()
}

/// A word in the names of a back end's passes, and a triple that brings them in.
const TARGETS: [(&str, &str); 7] = [
    ("amdgpu", "amdgcn"),
    ("si-annotate", "amdgcn"),
    ("bpf", "bpf"),
    ("hexagon", "hexagon"),
    ("nvptx", "nvptx64"),
    ("nvvm", "nvptx64"),
    ("riscv", "riscv64"),
];

/// Can a pipeline hold `pass` at `level`? The last name is never known, so that nothing runs.
fn knows_at(llvm: Llvm, pass: &str, level: &str) -> bool {
    let triple = TARGETS.iter().find(|(word, _)| pass.contains(word)).map_or("x86_64", |row| row.1);
    let outer = if level.starts_with("loop") { "function" } else { "module" };
    let arguments = format!("-mtriple={triple} '-passes=verify,{outer}({level}({pass})),the-end'");
    text(&llvm.run("opt", &arguments, "").stderr).contains("'the-end'")
}

fn knows(llvm: Llvm, pass: &str) -> bool {
    ["module", "function"].into_iter().any(|level| knows_at(llvm, pass, level))
}

#[test]
#[ignore = "needs .ci/install-llvm"]
fn pass_flags_go_and_come_to_pipelines_when_the_table_says() {
    let listed = with_opt().map(|llvm| (llvm, llvm.listed_flags("opt").1)).collect_vec();
    let mut faults = Vec::new();
    for (flag, row) in table() {
        let from_first =
            listed.iter().skip_while(|(_, flags)| !flags.contains(&flag)).collect_vec();
        let gone = from_first.iter().find(|(_, flags)| !flags.contains(&flag));
        if from_first.is_empty() || gone.map(|(llvm, _)| llvm.0) != row.gone {
            faults.push(format!("{flag}: `gone`"));
        }
        let alone = from_first.iter().find(|(llvm, flags)| llvm.0 >= 16 && flags.contains(&flag));
        if let Some((llvm, _)) = alone.filter(|(llvm, _)| row.gone.is_none_or(|gone| llvm.0 < gone))
        {
            let output = llvm.run("opt", &format!("-{flag} -disable-output"), "");
            if text(&output.stderr).contains("syntax for the new pass manager") == row.codegen {
                faults.push(format!("{flag}: `codegen`"));
            }
        }
        let name = row.name.as_deref().unwrap_or(&flag);
        let Some(level) = &row.level else { continue };
        let names = [Some(name), row.printer.as_deref()].into_iter().flatten();
        let names = names.filter(|name| !name.is_empty()).collect_vec();
        let are_known = |release| names.iter().all(|name| knows_at(Llvm(release), name, level));
        let since = row.since.unwrap_or(14);
        if !names.is_empty() && (!are_known(since) || (since > 14 && are_known(since - 1))) {
            faults.push(format!("{flag}: `since` or `level`"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs .ci/install-llvm"]
fn a_pass_is_renamed_or_removed_in_the_release_of_its_row() {
    let mut faults = Vec::new();
    for row in rows(include_str!("../../../rules/data/pass-changes.txt")) {
        let words = row.split_whitespace().collect_vec();
        let llvm = Llvm(words[0].parse().unwrap());
        let had = |pass| knows(Llvm(llvm.0 - 1), pass) || table().contains_key(pass);
        let holds = match words[1..] {
            // Without `opt`, only the names of the release before can be asked for.
            [_, pass, ..] if !llvm.has("opt") => had(pass),
            ["rename", old, new] => had(old) && !knows(llvm, old) && knows(llvm, new),
            // It holds other passes, so its name alone is never known.
            [_, "repeat", ..] => {
                knows(Llvm(llvm.0 - 1), "repeat<2>(dce)") && !knows(llvm, "repeat<2>(dce)")
            }
            ["remove" | "drop", pass, ..] => had(pass) && !knows(llvm, pass),
            [verb @ ("option" | "carry"), flag, pass, on, _] => {
                let with_parameter =
                    format!("{pass}<{on}{}>", if on.ends_with('=') { "1" } else { "" });
                knows(llvm, &with_parameter)
                    && Llvm(llvm.0 - 1).takes("opt", flag)
                    && llvm.takes("opt", flag) == (verb == "carry")
            }
            [_, pass, other] => knows(llvm, pass) && (words[1] == "move" || knows(llvm, other)),
            _ => false,
        };
        faults.extend((!holds).then_some(row));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs .ci/install-llvm"]
fn every_option_of_opt_is_known_and_none_is_a_pass() {
    let file = include_str!("../../../rules/data/opt-options.txt");
    let known: BTreeSet<&str> = rows(file).flat_map(str::split_whitespace).collect();
    let mut wrong = BTreeSet::new();
    for llvm in with_opt() {
        let (options, pass_flags) = llvm.listed_flags("opt");
        // Only Debian builds these in.
        let is_optional = |name: &String| name.contains("polly") || name.contains("m68k");
        wrong.extend(
            options.into_iter().filter(|name| !known.contains(name.as_str()) && !is_optional(name)),
        );
        wrong.extend(pass_flags.into_iter().filter(|name| known.contains(name.as_str())));
    }
    assert!(wrong.is_empty(), "{}", wrong.iter().join(" "));
}
