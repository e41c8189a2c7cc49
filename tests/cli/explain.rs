//! `llfix explain`.

use insta::assert_snapshot;

use crate::sandbox::{RENAME, Sandbox, text};

const TEST: &str = "\
; RUN: opt -S %s | FileCheck %s
; RUN: acme-dump %s | FileCheck %s --check-prefix=DUMP
; CHECK: @g = global i8 undef
; DUMP: value undef
; OLD: i8 undef
@g = global i8 undef ; why
";

#[test]
fn it_shows_regions_tokens_prefixes_and_what_each_rule_does() {
    let sandbox = Sandbox::new(&[("t.ll", TEST)]);
    let places = ["t.ll:2", "t.ll:3:25:", "t.ll:4", "t.ll:5", "t.ll:6"];
    let pages = places
        .map(|place| text(&sandbox.run(&format!("explain {RENAME} --lang ir {place}"), 0).stdout));
    assert_snapshot!(pages.join("\n"), @"");
}

#[test]
fn it_needs_no_rule_and_says_why_a_place_is_not_read() {
    let sandbox = Sandbox::new(&[
        ("t.ll", TEST),
        ("t.yaml", TEST),
        ("old.ll", TEST),
        ("llfix.toml", "exclude = ['old.ll']"),
    ]);
    assert!(
        text(&sandbox.run("explain --ext yaml t.yaml:3", 0).stdout)
            .contains("CHECK, which is enabled")
    );
    let errors = ["t.ll:0", "t.ll:70", "t.yaml:3", "old.ll:1", ".:1"]
        .map(|place| text(&sandbox.run(&format!("explain {place}"), 2).stderr));
    assert_snapshot!(errors.concat(), @"");
}
