//! What `check` finds, how it shows it, and the command that it offers.

use insta::assert_snapshot;
use serde_json::Value;

use crate::sandbox::{LLFIX, OLD, RENAME, Sandbox, expect, holding, text};

pub const SOUND: &str = "\
; RUN: opt -S %s | FileCheck %s
; CHECK: define void @f(
define void @f() {
  ret void
}
";

pub const SLIP: &str = "; CHECK-NXET: ret void\n";

const FAULTY: &str = "\
; RUN: opt -S -debug-only=licm %s 2>&1 | FileCheck %s --check-prefixes=CHECK,GONE
; RUN: opt -S -O1 %s || FileCheck %s
; CHECK-LABEL: define void @f(
; CHECK-NXET: ret void
; SLOW-LABEL: define void @f(
; SLOW-NEXT: ret void
";

/// Runs `check`, and gives each finding as `path:line:column rule`.
#[track_caller]
pub fn findings(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let output = sandbox.llfix(&format!("check --format json {arguments}")).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", text(&output.stderr)));
    let brief = |finding: &Value| {
        let (start, name) = (&finding["start"], |key: &str| finding[key].as_str().unwrap());
        format!("{}:{}:{} {}", name("path"), start["line"], start["column"], name("rule"))
    };
    let found: Vec<_> = report["findings"].as_array().unwrap().iter().map(brief).collect();
    assert_eq!(
        output.status.code(),
        Some(i32::from(!found.is_empty())),
        "{}",
        text(&output.stderr)
    );
    found
}

/// Runs the command in the last line of `stderr` through a shell, in `folder`.
#[cfg(unix)]
pub fn follow_advice(sandbox: &Sandbox, stderr: &[u8], folder: &str) {
    let advice = text(stderr).lines().last().unwrap().to_owned();
    let mut shell = sandbox.command("sh", "-c");
    let output = shell.arg(&advice).current_dir(sandbox.path(folder)).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{advice}\n{}", text(&output.stderr));
}

#[cfg(unix)]
#[test]
fn each_finding_shows_its_place_rule_source_and_fix() {
    use std::os::unix::process::CommandExt;
    let sandbox = Sandbox::new(&[("faulty.ll", FAULTY), ("sound.ll", SOUND)]);
    let before = sandbox.files();
    let output = expect(sandbox.llfix("check").arg0("llfix"), 1);
    assert_snapshot!(format!(
        "{}----- stderr -----\n{}",
        text(&output.stdout),
        text(&output.stderr)
    ));
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_sound_tree_passes_and_says_so_unless_quiet() {
    let sandbox = Sandbox::new(&[("sound.ll", SOUND), ("notes.rst", SLIP)]);
    let output = sandbox.run("check", 0);
    assert_eq!(text(&output.stdout), "");
    assert_eq!(text(&output.stderr), "1 file checked: 11 rules passed\n");
    assert_eq!(sandbox.run("check --quiet sound.ll notes.rst", 0).stderr, b"");
}

#[test]
fn line_ends_and_a_byte_order_mark_change_no_finding() {
    let plain = findings(&Sandbox::new(&[("t.ll", FAULTY)]), "");
    assert_eq!(plain.len(), 5);
    for saved in
        [FAULTY.replace('\n', "\r\n"), format!("\u{feff}{FAULTY}"), FAULTY.trim_end().into()]
    {
        assert_eq!(findings(&Sandbox::new(&[("t.ll", &saved)]), ""), plain);
    }
}

#[test]
fn a_site_far_into_a_long_line_keeps_its_column_and_is_shown_briefly() {
    let line = format!("@g = global [9001 x i8] [{}i8 undef]\n", "i8 0, ".repeat(9000));
    let shown = text(&Sandbox::new(&[("t.ll", &line)]).run(&format!("check {RENAME}"), 1).stdout);
    assert!(shown.contains("--> t.ll:1:54029\n") && shown.len() < 2000, "{shown}");
}

#[test]
fn a_fix_that_switches_a_check_on_needs_its_rule_named() {
    let slipped = format!("{SOUND}{SLIP}");
    let sandbox = Sandbox::new(&[("t.ll", &slipped), ("llfix.toml", "to = 22")]);
    assert_eq!(findings(&sandbox, ""), ["t.ll:6:3 misspelled-directive"]);
    sandbox.run("apply", 0);
    assert_eq!(sandbox.read("t.ll"), slipped);
    sandbox.run("apply --rule misspelled-directive", 0);
    assert_eq!(sandbox.read("t.ll"), slipped.replace("NXET", "NEXT"));
}

#[test]
fn a_configured_release_keeps_the_tree_upgraded_and_finds_dead_negative_checks() {
    let test = format!("{SOUND}; CHECK-NOT: load i8, i8* %p\n@g = global i8* null\n");
    let sandbox = Sandbox::new(&[("t.ll", &test)]);
    assert_eq!(findings(&sandbox, ""), [""; 0]);
    assert_eq!(findings(&sandbox, "--set release=22"), ["t.ll:6:23 dead-negative-check"]);
    assert!(text(&sandbox.run("check --set release=next", 2).stderr).contains("15 to 23"));
    sandbox.write("llfix.toml", "to = 22");
    assert_eq!(
        findings(&sandbox, ""),
        ["t.ll:6:23 dead-negative-check", "t.ll:7:13 opaque-pointers"]
    );
}

#[test]
fn the_configuration_chooses_the_lints_and_a_named_rule_replaces_them() {
    let sandbox = Sandbox::new(&[("t.ll", &format!("{SOUND}{SLIP}{OLD}"))]);
    let (slip, undef) = ("t.ll:6:3 misspelled-directive", "t.ll:7:16 undef-value");
    assert_eq!(findings(&sandbox, ""), [slip]);
    assert_eq!(findings(&sandbox, "--rule undef-value"), [undef]);
    sandbox.write("llfix.toml", r#"lints = ["default", "undef-value"]"#);
    assert_eq!(findings(&sandbox, ""), [slip, undef]);
    sandbox.write("llfix.toml", r#"lints = ["undef-value"]"#);
    assert_eq!(findings(&sandbox, ""), [undef]);
    sandbox.write("llfix.toml", "lints = []");
    assert!(text(&sandbox.run("check", 2).stderr).contains("no rules are selected"));
}

#[test]
fn a_comment_an_inputs_folder_or_the_lit_configuration_excuses_a_test() {
    let needy = SOUND
        .replace("-S", "-S -debug")
        .replace("| FileCheck %s", "| FileCheck %s --check-prefixes=CHECK,A");
    let sandbox = Sandbox::new(&[
        ("Inputs/t.ll", &needy),
        ("lenient/deep/t.ll", &needy),
        (
            "lenient/lit.local.cfg",
            "# --allow-unused-prefixes\nconfig.unsupported = 'asserts' not in features\n",
        ),
        ("skip.ll", &format!("{SOUND}; llfix: skip misspelled-directive\n{SLIP}")),
        ("strict/t.ll", &needy),
    ]);
    assert_eq!(
        findings(&sandbox, ""),
        ["strict/t.ll:1:15 missing-asserts", "strict/t.ll:1:40 unused-prefixes"]
    );
}

#[test]
fn a_file_that_fails_does_not_hide_the_findings_of_others() {
    let sandbox = Sandbox::new(&[("b.ll", &format!("{SOUND}{SLIP}"))]);
    sandbox.write("a.ll", b"\xFF\xFE;\0");
    let output = sandbox.run("check", 2);
    assert!(text(&output.stderr).starts_with("error: a.ll: the file is UTF-16"));
    assert!(text(&output.stdout).contains("b.ll:6:3"));
}

#[test]
fn standard_input_is_checked_in_the_place_of_its_file() {
    let sandbox = Sandbox::new(&[("t.ll", SOUND)]);
    let mut command = sandbox.command(LLFIX, "check --stdin-path t.ll -");
    let output = expect(command.stdin(holding(format!("{SOUND}{SLIP}").as_bytes())), 1);
    assert!(text(&output.stdout).contains("t.ll:6:3"));
}

#[cfg(unix)]
#[test]
fn the_offered_command_fixes_all_that_is_fixable_whatever_the_names() {
    let own_rule = "summary = 'No undef'\n[[rewrite]]\nmatch = 'undef'\nwith = 'poison'\n";
    let faulty = format!("{SOUND}; CHECK-NXET: ret i8* null\n{OLD}@p = global i8* null\n");
    let config = "to = 22\nrules = ['my rules/own.toml']";
    let one_off = "--match 'global ${t:type} undef' --with 'global ${t} 0' --in code --lang ir";
    for (arguments, files) in [("", 1), ("", 40), (one_off, 1)] {
        let sandbox = Sandbox::new(&[("llfix.toml", config), ("my rules/own.toml", own_rule)]);
        (0..files).for_each(|index| sandbox.write(format!("-it's $(odd) {index}.ll"), &faulty));
        follow_advice(&sandbox, &sandbox.run(&format!("check {arguments}"), 1).stderr, "");
        assert_eq!(findings(&sandbox, arguments), [""; 0]);
    }
}

#[test]
fn a_prefix_that_another_test_enables_on_the_file_is_no_mistake() {
    let user = "\
; RUN: opt -S %s | FileCheck %S/b.ll --check-prefixes=A,CHECKS
; RUN: opt -S %s | FileCheck %S/c.ll --check-prefix=B
";
    let shared = format!("{SOUND}; A-LABEL: @f(\n; CHECKS: ret void\n; B-LABEL: @f(\n");
    let unchecked = "; RUN: opt -S %s\n; B-LABEL: @f(\n";
    let sandbox = Sandbox::new(&[("a.ll", user), ("b.ll", &shared), ("c.ll", unchecked)]);
    for paths in ["", "b.ll"] {
        assert_eq!(findings(&sandbox, paths), ["b.ll:8:3 unknown-prefix"]);
    }
}
