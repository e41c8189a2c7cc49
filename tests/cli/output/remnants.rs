//! llfix is never silent: what keeps the old form is reported, or counted with its reason.

use insta::assert_snapshot;
use serde_json::Value;

use crate::sandbox::{OLD, RENAME, Sandbox, text};

fn tree() -> Sandbox {
    let dead =
        format!("; RUN: opt -S %s | FileCheck %s\n; OLD-NEXT: i8 undef\n; about undef\n{OLD}");
    let other_kind = "# RUN: opt -S %s | FileCheck %s\n# CHECK: i8 undef\n";
    Sandbox::new(&[
        ("t.ll", &dead),
        ("t.yaml", other_kind),
        ("clean.yaml", "a: 1\n"),
        ("t.o", "\0 undef"),
    ])
}

#[test]
fn the_summary_counts_them_by_reason_whether_or_not_anything_changes() {
    let sandbox = tree();
    let said = ["", "--remnants"]
        .map(|option| text(&sandbox.run(&format!("apply {RENAME} {option}"), 0).stderr));
    assert_snapshot!(said.join("\n"), @r"
    one-off  1 site in 1 file
    The old form remains (--remnants lists each site):
      1 site under a prefix that no RUN line enables [one-off]
      1 site in comments, which the rule does not read [one-off]
      1 site in .yaml files, which are not read without --ext [one-off]
    1 file searched: 1 file changed

    t.ll:2:16: remnant: the old form stays under a prefix that no RUN line enables [one-off]
    t.ll:3:9: remnant: the old form stays in comments, which the rule does not read [one-off]
    t.yaml:2:13: remnant: the old form stays in .yaml files, which are not read without --ext [one-off]
    The old form remains (--remnants lists each site):
      1 site under a prefix that no RUN line enables [one-off]
      1 site in comments, which the rule does not read [one-off]
      1 site in .yaml files, which are not read without --ext [one-off]
    1 file searched: 0 files changed
    hint: passed over 3 files (.yaml, .o); to read such files, pass --ext or list their `extensions` in llfix.toml
    hint: part of a token takes --regex, and RUN lines, strings and comments take --in
    ");
    assert!(sandbox.read("t.yaml").contains("undef"));
}

#[test]
fn every_report_holds_them() {
    let sandbox = tree();
    let names = ["r.json", "r.sarif", "r.xml", "r.md", "r.log", "github=r.out"];
    sandbox.run(&format!("diff {RENAME} --report {}", names.join(" --report ")), 1);
    let [json, sarif] = ["r.json", "r.sarif"]
        .map(|name| serde_json::from_str::<Value>(&sandbox.read(name)).unwrap());
    let sites = json["remnants"].as_array().unwrap().iter();
    let sites = sites
        .map(|site| format!("{} {} {}\n", site["path"], site["start"]["line"], site["reason"]));
    assert_snapshot!(sites.collect::<String>(), @r#"
    "t.ll" 2 "dead-prefix"
    "t.ll" 3 "unread-region"
    "t.yaml" 2 "unread-file"
    "#);
    assert_eq!(sarif["runs"][0]["properties"]["remnants"], json["remnants"]);
    for name in ["r.xml", "r.md", "r.log", "r.out"] {
        assert!(sandbox.read(name).contains("1 site in .yaml files"), "{name}");
    }
}

#[test]
fn an_unknown_tool_is_named_with_settings_that_work() {
    let test = "// RUN: %acme_clc %s | FileCheck %s\n// CHECK: float* %p\n";
    let sandbox = Sandbox::new(&[("t.cl", test)]);
    let said = text(&sandbox.run("apply --to 22", 0).stderr);
    assert_snapshot!(said, @r#"
    The old form remains (--remnants lists each site):
      1 site in the output of the unknown tool `%acme_clc` [opaque-pointers]
    1 file searched: 0 files changed
    hint: the code of 1 C, C++ or TableGen file is read only by a rule for its language: pass --lang, or name the files
    hint: say in llfix.toml what each unknown tool prints:
      [tools."%acme_clc"]
      prints = "ir"  # or mir, asm, mlir, other
    "#);
    sandbox.write("llfix.toml", said.split_once("prints:\n").unwrap().1);
    sandbox.run("apply --to 22", 0);
    assert_eq!(sandbox.read("t.cl"), test.replace("float*", "ptr"));
}

#[test]
fn a_check_file_and_a_golden_file_follow_their_test_or_are_reported() {
    let test = "; RUN: opt -S %s | FileCheck %S/Inputs/t.txt --check-prefix=OUT\n\
                ; RUN: opt -S %s | FileCheck \\\n; RUN:   %s.checks\n\
                ; RUN: opt -S %s | diff - %p/Inputs/t.expected\n\
                ; RUN: opt -S %s | diff - %p/Inputs/golden.ll\n";
    let old = "declare void @f(i8*)\n";
    let sandbox = Sandbox::new(&[
        ("t.ll", &format!("{test}{old}")),
        ("t.ll.checks", &format!("CHECK: {old}")),
        ("Inputs/t.txt", &format!("OUT: {old}")),
        ("Inputs/t.expected", old),
        ("Inputs/golden.ll", old),
        ("Inputs/unused.expected", old),
    ]);
    assert_snapshot!(text(&sandbox.run("apply --to 22", 1).stderr), @r"
    Inputs/t.expected:1:17: left: this has the old form, and t.ll compares its output with this file [opaque-pointers]
      help: update it together with that test
    Inputs/t.txt:1:22: left: this has the old form, and t.ll takes its CHECK lines from this file [opaque-pointers]
      help: update it together with that test
    t.ll.checks:1:24: left: this has the old form, and t.ll takes its CHECK lines from this file [opaque-pointers]
      help: update it together with that test
    opaque-pointers  2 sites in 2 files, 3 sites left
    3 files searched: 2 files changed, 3 sites left for a person
    ");
    assert_eq!(sandbox.read("Inputs/golden.ll"), "declare void @f(ptr)\n");
}

#[test]
fn conflict_markers_stop_a_rewrite_and_fail_a_check() {
    let conflicted = format!("<<<<<<< HEAD\n{OLD}=======\n>>>>>>> other\n");
    let sandbox = Sandbox::new(&[("t.ll", &conflicted)]);
    let refusal = text(&sandbox.run(&format!("apply {RENAME}"), 2).stderr);
    assert_eq!(sandbox.read("t.ll"), conflicted);
    let check = sandbox.run("check --rule twin-run-line", 1);
    assert_snapshot!(refusal + &text(&check.stdout) + &text(&check.stderr), @r"
    error: t.ll:1:1: the file has conflict markers; resolve the conflict, and run again
    1 file searched: 0 files changed, 1 file failed
    error[conflict-markers]: the file has conflict markers; resolve the conflict, and run again
     --> t.ll:1:1
      |
    1 | <<<<<<< HEAD
      | ^^^^^^^^^^^^

    FAIL  conflict-markers  1 finding in 1 file
    1 file checked: 1 rule passed, 1 rule failed, 1 finding
    ");
}
