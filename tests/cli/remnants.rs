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
    assert_snapshot!(said.join("\n"), @"");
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
    assert_snapshot!(sites.collect::<String>(), @"");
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
    assert_snapshot!(said, @"");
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
    assert_snapshot!(text(&sandbox.run("apply --to 22", 1).stderr), @"");
    assert_eq!(sandbox.read("Inputs/golden.ll"), "declare void @f(ptr)\n");
}

#[test]
fn conflict_markers_stop_a_rewrite_and_fail_a_check() {
    let conflicted = format!("<<<<<<< HEAD\n{OLD}=======\n>>>>>>> other\n");
    let sandbox = Sandbox::new(&[("t.ll", &conflicted)]);
    let refusal = text(&sandbox.run(&format!("apply {RENAME}"), 2).stderr);
    assert_eq!(sandbox.read("t.ll"), conflicted);
    let check = sandbox.run("check", 1);
    assert_snapshot!(refusal + &text(&check.stdout) + &text(&check.stderr), @"");
}
