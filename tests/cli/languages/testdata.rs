//! `testdata/` is a small tree in the syntax of LLVM 14, with a test of each kind.

use std::fs;

use walkdir::WalkDir;

use crate::sandbox::{Sandbox, text};

fn tree() -> Sandbox {
    let (sandbox, root) = (Sandbox::new(&[]), concat!(env!("CARGO_MANIFEST_DIR"), "/testdata"));
    for file in WalkDir::new(root).into_iter().flatten().filter(|file| file.path().is_file()) {
        sandbox.write(file.path().strip_prefix(root).unwrap(), fs::read(file.path()).unwrap());
    }
    sandbox
}

#[test]
fn upgrade() {
    let sandbox = tree();
    let patch = text(&sandbox.run("diff --to 22", 1).stdout);
    insta::assert_snapshot!(patch);
    sandbox.run("apply --to 22", 0);
    sandbox.run("check --to 22", 0);
}

/// The tests that fail under LLVM 22.
#[cfg(unix)]
fn failures(sandbox: &Sandbox) -> Vec<String> {
    let options = "--param tools=/usr/lib/llvm-22/bin .";
    let output = sandbox.command("/usr/lib/llvm-22/bin/lit", options).output().unwrap();
    let report = text(&output.stdout);
    assert!(report.contains("Total Discovered Tests: 8"), "{report}{}", text(&output.stderr));
    report.lines().filter(|line| line.starts_with("FAIL: ")).map(String::from).collect()
}

#[cfg(unix)]
#[test]
#[ignore = "needs LLVM 22, with clang and MLIR"]
fn the_upgrade_makes_the_tree_pass_under_lit() {
    let sandbox = tree();
    assert_eq!(failures(&sandbox).len(), 5);
    sandbox.run("apply --to 22", 0);
    assert_eq!(failures(&sandbox), [""; 0]);
}
