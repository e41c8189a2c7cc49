//! `testdata/` is a small tree in the syntax of LLVM 14, with a test of each kind.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::sandbox::{Sandbox, text};

/// The path and the text of each, sorted.
pub fn files() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata");
    let entries = WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
    let read = |path: &Path| {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        (name.to_owned(), fs::read_to_string(path).unwrap())
    };
    entries.filter(|entry| entry.file_type().is_file()).map(|file| read(file.path())).collect()
}

fn tree() -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    files().into_iter().for_each(|(path, text)| sandbox.write(path, text));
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
