//! Which parts of a test a rule sees, and in which language.

use crate::case::{with, with_rule};
use crate::sandbox::RENAME;

const IR_ONLY: &str = "--lang ir --match undef --with poison";

#[test]
fn names_labels_strings_and_comments_are_not_keywords() {
    with(RENAME).gives(
        r#"
         ; undef, in prose
         @undef = constant [8 x i8] c"; undef
         undef"
        -@"undef;" = global i8 undef ; undef
        +@"undef;" = global i8 poison ; undef
         /* undef
            undef */
         undef:
        -  store i8 undef, ptr %undef.addr
        +  store i8 poison, ptr %undef.addr
        "#,
    );
}

#[test]
fn other_regions_are_read_on_request() {
    with("--in comment,string,run --match undef --with poison").gives(
        r#"
        -; RUN: opt -S %s | not grep undef
        +; RUN: opt -S %s | not grep poison
        -@s = constant [5 x i8] c"undef", align undef ; undef
        +@s = constant [5 x i8] c"poison", align undef ; poison
        "#,
    );
}

#[test]
fn only_enabled_prefixes_are_directives() {
    with(RENAME).gives(
        r"
         ; DEFINE: %{check} = FileCheck %s \
         ; DEFINE:   --check-prefixes=A,B-2
         ; RUN: opt -S %s | %{check} -check-prefix C --check-prefix=OS-%os
        -; A-COUNT-2: i8 undef
        +; A-COUNT-2: i8 poison
        -; B-2-NEXT{LITERAL}: [[undef]]
        +; B-2-NEXT{LITERAL}: [[poison]]
        -  ret void ; C: i8 undef
        +  ret void ; C: i8 poison
        -; OS-linux: i8 undef
        +; OS-linux: i8 poison
         ; CHECK: i8 undef
         ; XA: i8 undef
         ; COM: A: i8 undef
         ; TODO: undef
        ",
    );
}

#[test]
fn a_prefix_has_the_language_of_the_output_that_it_checks() {
    with(IR_ONLY).gives(
        r"
         ; RUN: opt -S %s -o %t.out
         ; RUN: llc %s -o - | FileCheck %s --check-prefix=ASM
         ; RUN: llc -filetype=obj %s -o - | llvm-dwarfdump - | FileCheck %s --check-prefix=DUMP
         ; RUN: sort %t.out | FileCheck %s --check-prefix=IR
         ; ASM: undef
         ; DUMP: undef
        -; IR: undef
        +; IR: poison
        ",
    );
}

#[test]
fn split_file_parts_have_their_own_languages() {
    with(RENAME).in_file("t.test").gives(
        r"
         # RUN: split-file %s %t
         undef
         #--- a.ll
        -@g = global i8 undef
        +@g = global i8 poison
         //--- b.c
         int undef;
         #--- notes.txt
         undef
        ",
    );
}

#[test]
fn mir_holds_ir_and_has_two_kinds_of_comment() {
    let test = r"
         # undef
         --- |
        -  @g = global i8 undef
        +  @g = global i8 poison
         ...
         ---
         body: |
           RET implicit undef $r0 ; undef
        ";
    with(IR_ONLY).in_file("t.mir").gives(test);
    with("--lang mir --match 'undef $r0' --with '$r0'").in_file("t.mir").gives(
        r"
         name: f # undef $r0
         body: |
        -  RET implicit undef $r0 ; undef $r0
        +  RET implicit $r0 ; undef $r0
        ",
    );
}

#[test]
fn cpp_has_comments_strings_and_raw_strings() {
    with("--lang cpp --match old --with new").in_file("t.cpp").gives(
        r#"
         // old \
            old
        -auto a = R"x(old )" old)x" + old + '"' + "\" old" /* old */ + 1'0 + old;
        +auto a = R"x(old )" old)x" + new + '"' + "\" old" /* old */ + 1'0 + new;
        "#,
    );
}

#[test]
fn tablegen_comments_nest_and_its_code_blocks_are_strings() {
    with("--lang tablegen --match Old --with New").in_file("t.td").gives(
        r"
         /* /* Old */ Old */
        -def A : Old<[{ return Old; }], $Old>;
        +def A : New<[{ return Old; }], $Old>;
        ",
    );
}

#[test]
fn a_target_comes_from_run_lines_then_the_module_then_the_folder() {
    let rule = "targets = ['arm']\n[[rewrite]]\nmatch = 'undef'\nwith = 'poison'";
    with_rule(rule).in_file("X86/t.ll").gives(
        r#"
         ; RUN: llc -mtriple thumbv7 < %s
         target triple = "x86_64"
        -@g = global i8 undef
        +@g = global i8 poison
        "#,
    );
    with_rule(rule).in_file("ARM/t.ll").gives(
        r#"
         target triple = "arm64-apple-ios"
         @g = global i8 undef
        "#,
    );
}

#[test]
fn skip_comments_spare_a_line_or_a_file() {
    with("--rule undef-to-poison").gives(
        r"
         ; llfix: skip undef-to-poison -- the test is about undef
           %a = insertvalue {i8} undef, i8 0, 0
         ; llfix: skip another-rule
        -  %b = insertvalue {i8} undef, i8 0, 0
        +  %b = insertvalue {i8} poison, i8 0, 0
        ",
    );
    with("--rule undef-to-poison").gives(
        r"
           %a = insertvalue {i8} undef, i8 0, 0
         ; llfix: skip-file other, undef-to-poison
        ",
    );
}

#[test]
fn a_skip_comment_spares_a_whole_run_line() {
    with_rule("[[run]]\nflag = '--old'\nremove = true").gives(
        r"
         ; llfix: skip rule
         ; RUN: llc %s \
         ; RUN:   -old
        -; RUN: opt -old %s
        +; RUN: opt %s
        ",
    );
}

#[test]
fn a_rule_without_a_language_keeps_mir_and_its_checks_together() {
    with_rule("[[rewrite]]\nmatch = 'MOVold'\nwith = 'MOVnew'").in_file("t.mir").gives(
        r"
         # RUN: llc -run-pass=none -o - %s | FileCheck %s
         body: |
        -  ; CHECK: %0:gr32 = MOVold 1
        -  %0:gr32 = MOVold 1
        +  ; CHECK: %0:gr32 = MOVnew 1
        +  %0:gr32 = MOVnew 1
        ",
    );
}

#[test]
fn a_string_and_the_check_that_mirrors_it_change_together_or_not_at_all() {
    for search in ["--match", "--regex"] {
        with(&format!("{search} slow --with fast --in string,check")).gives(
            r#"
        -; CHECK: attributes #0 = { "mode"="+slow,{{.*}}" }
        -attributes #0 = { "mode"="+slow,+x" }
        +; CHECK: attributes #0 = { "mode"="+fast,{{.*}}" }
        +attributes #0 = { "mode"="+fast,+x" }
        "#,
        );
        with(&format!("{search} slow --with fast")).gives(
            r#"
         ; CHECK: attributes #0 = { "mode"="+slow,{{.*}}" }
         attributes #0 = { "mode"="+slow,+x" }
        "#,
        );
    }
}
