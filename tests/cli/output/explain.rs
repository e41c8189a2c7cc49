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
    assert_snapshot!(pages.join("\n"), @r"
    t.ll:2
        ; RUN: acme-dump %s | FileCheck %s --check-prefix=DUMP

    Region   run, from column 8
    Tokens   `acme-dump` word, `%s` local, `|` punctuation, `FileCheck` word, `%s` local, `--check-prefix` word, `=` punctuation, `DUMP` word
    Command  `acme-dump %s` in line 2 (an unknown tool; [tools] in llfix.toml can describe it)
    Command  `FileCheck %s --check-prefix=DUMP` in line 2 (known as FileCheck)

    one-off  [[rewrite]] 1 looks for `undef`, which is not on this line

    t.ll:3
        ; CHECK: @g = global i8 undef

    Region   check, from column 10, read as ir
    Tokens   `@g` global, `=` punctuation, `global` word, `i8` word, `undef` word
    Prefix   CHECK, which is enabled
    Checks   `opt -S %s` in line 1 (known as opt)

    one-off  changes it to: ; CHECK: @g = global i8 poison

    t.ll:4
        ; DUMP: value undef

    Region   check, from column 9, read as other
    Tokens   `value` word, `undef` word
    Prefix   DUMP, which is enabled
    Checks   `acme-dump %s` in line 2 (an unknown tool; [tools] in llfix.toml can describe it)

    one-off  would match, but it lies in the output of the unknown tool `acme-dump`

    t.ll:5
        ; OLD: i8 undef

    Region   comment, from column 1
    Tokens   `OLD:` label, `i8` word, `undef` word
    Prefix   OLD, which no RUN line enables, so the line is a comment

    one-off  would match, but it lies under a prefix that no RUN line enables

    t.ll:6
        @g = global i8 undef ; why

    Region   code, from column 1, read as ir
    Tokens   `@g` global, `=` punctuation, `global` word, `i8` word, `undef` word
    Region   comment, from column 22
    Tokens   `why` word

    one-off  changes it to: @g = global i8 poison ; why
    ");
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
    assert_snapshot!(errors.concat(), @r"
    error: t.ll: it has no line 0
    error: t.ll: it has no line 70
    error: t.yaml: no rule reads this kind of file
    hint: pass --ext, or list it in `extensions` of llfix.toml
    error: old.ll: no rule reads it
    hint: `exclude` in llfix.toml covers it
    error: .: it is a folder
    hint: name a file in it
    ");
}
