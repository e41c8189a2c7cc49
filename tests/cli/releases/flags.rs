//! Each flag that a rule renames, removes or reports is gone in the very release that the rule says.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use llfix::rules::model::{RuleFile, RunRewrite};

use super::llvm::Llvm;

const RULES: [&str; 3] = [
    include_str!("../../../rules/clang-flags.toml"),
    include_str!("../../../rules/dead-flags.toml"),
    include_str!("../../../rules/renamed-flags.toml"),
];

/// These flags live on, and only some of their values went. The rules' examples judge those.
const LIVING_FLAGS: [&str; 3] = ["aa-pipeline", "amdhsa-code-object-version", "run-pass"];

fn alternatives(regex: &str) -> Vec<String> {
    regex.trim_start_matches("(?x)").split('|').map(|name| name.trim().replace('\\', "")).collect()
}

fn tools(rewrite: &RunRewrite) -> Vec<String> {
    let tools = rewrite.tool.as_ref().expect("a flag belongs to a tool");
    if tools.contains("clang") { vec!["clang".into()] } else { alternatives(tools) }
}

/// The options that the help of each tool lists, by release.
#[derive(Default)]
struct Help(HashMap<(u32, String), BTreeSet<String>>);

impl Help {
    fn lists(&mut self, llvm: Llvm, tool: &str, flag: &str) -> bool {
        let options = self.0.entry((llvm.0, tool.to_owned()));
        llvm.has(tool)
            && tool != "clang"
            && options.or_insert_with(|| llvm.listed_flags(tool).0).contains(flag)
    }

    /// The first of `tools` that has `flag`. They share their unlisted options, so one is asked.
    fn owner<'t>(&mut self, llvm: Llvm, tools: &'t [String], flag: &str) -> Option<&'t String> {
        let listing = tools.iter().find(|tool| self.lists(llvm, tool, flag));
        listing.or_else(|| tools.first().filter(|tool| llvm.takes(tool, flag)))
    }
}

#[test]
#[ignore = "needs .ci/install-llvm"]
fn a_flag_is_gone_in_its_release_and_its_successor_is_there() {
    let (mut help, mut faults) = (Help::default(), Vec::new());
    for rule in RULES.map(|text| RuleFile::from_toml("rule", text).unwrap()) {
        for rewrite in &rule.run_rewrites {
            let flags = rewrite.flag.iter().flat_map(|flag| alternatives(flag)).collect_vec();
            if flags.iter().any(|flag| LIVING_FLAGS.contains(&flag.as_str())) {
                continue;
            }
            let (since, tools) = (rewrite.since.or(rule.since).unwrap(), tools(rewrite));
            for flag in flags {
                if help.owner(Llvm(since - 1), &tools, &flag).is_none() {
                    faults.push(format!("`{flag}` is gone before {since}"));
                }
                if let Some(tool) = help.owner(Llvm(since), &tools, &flag) {
                    faults.push(format!("{tool} {since} still has `{flag}`"));
                }
                let successor = rewrite.rename.as_ref().map(|name| match name.starts_with('$') {
                    true => &rule.tables["successor"][&flag],
                    false => &**name,
                });
                let with_value = if tools == ["clang"] && rewrite.set.is_some() { "=" } else { "" };
                if let Some(new) = successor
                    && help.owner(Llvm(since), &tools, &format!("{new}{with_value}")).is_none()
                {
                    faults.push(format!("LLVM {since} lacks `{new}`"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
