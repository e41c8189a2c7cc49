//! Tests are read as lit and FileCheck read them, and by their structure alone.

use crate::case::with;
use crate::sandbox::{Sandbox, text};

#[test]
fn every_way_to_call_opt_is_a_command_of_opt() {
    with("--to 22").reports(
        "if `acme-opt` is one",
        r#"
        -; RUN: %opt -dce -S %s && %{opt} -adce -S %s
        +; RUN: %opt -passes=dce -S %s && %{opt} -passes=adce -S %s
        -; RUN: if true; then opt-14 -dce -S %s; else bin/opt.exe -adce -S %s; fi
        +; RUN: if true; then opt-14 -passes=dce -S %s; else bin/opt.exe -passes=adce -S %s; fi
        -; RUN: (cd %S && opt -S %s -dce) | cat
        +; RUN: (cd %S && opt -S %s -passes=dce) | cat
        -; RUN: bash -c 'opt -dce -globaldce -S %s | cat'
        +; RUN: bash -c 'opt -passes="function(dce),globaldce" -S %s | cat'
        -; RUN: %if asserts %{opt -dce -S %s%} %else %{ opt -adce -S %s %} | cat
        +; RUN: %if asserts %{opt -passes=dce -S %s%} %else %{ opt -passes=adce -S %s %} | cat
         ; RUN: acme-opt -dce -S %s
        "#,
    );
}

#[test]
fn a_run_line_goes_on_across_other_keywords_and_a_modifier_may_have_blanks() {
    with("--to 22").gives(
        r"
         ; RUN: opt -S -passes=dce %s \
         ; REQUIRES: asserts
         ; RUN:   | FileCheck %s --check-prefixes=A,B
        -; A{ LITERAL }: @f(i8* %p)
        +; A{ LITERAL }: @f(ptr %p)
         ; B{LITERAL, LITERAL}: ret
        ",
    );
}

#[test]
fn an_unknown_tool_prints_ir_only_where_its_checks_show_it() {
    with("--to 22").reports(
        "acme-cc",
        r"
         ; RUN: acme-cc %s | FileCheck %s --check-prefix=C
         ; RUN: acme-lower %s | FileCheck %s --check-prefix=IR
         ; C: void f(float* p)
        -; IR: define void @f(float* %p)
        +; IR: define void @f(ptr %p)
        ",
    );
}

#[test]
fn a_tool_that_is_asked_for_the_old_form_keeps_it() {
    let test = "; RUN: acme-opt --typed -dce -S %s | FileCheck %s\n; CHECK: @f(i8*)\ndeclare void @f(i8*)\n";
    let sandbox = Sandbox::new(&[
        (
            "llfix.toml",
            "[tools.acme-opt]\nlike = 'opt'\nold-form-flags = ['typed']\n[tools.'*_typed']\nold-form = true\n",
        ),
        ("by-name.ll", &test.replace("acme-opt --typed -dce", "%opt_typed")),
        ("typed.ll", test),
        ("off.ll", &test.replace("--typed", "--typed=0")),
    ]);
    sandbox.llfix("apply --to 22").output().unwrap();
    assert_eq!(sandbox.read("typed.ll"), test.replace("-dce", "-passes=dce"));
    assert_eq!(sandbox.read("by-name.ll").matches("i8*").count(), 2);
    assert!(!sandbox.read("off.ll").contains("i8*"));
}

#[test]
fn a_check_that_one_branch_enables_may_be_for_another_release() {
    with("--to 22").reports(
        "may be for an older release",
        r"
         ; RUN: opt -S -passes=dce %s | FileCheck %s --check-prefixes=ALL,%if llvm-21 %{NEW%} %else %{OLD%}
         ; RUN: %if x86-registered-target %{ opt -S -passes=adce %s | FileCheck %s --check-prefix=X86 %}
        -; ALL: @f(ptr nocapture)
        +; ALL: @f(ptr captures(none))
        -; X86: @g(ptr nocapture)
        +; X86: @g(ptr captures(none))
         ; OLD: @g(ptr nocapture)
         ; NEW: @g(ptr captures(none))
        ",
    );
}

#[test]
fn the_prose_of_a_message_is_not_ir() {
    with("--lang ir -m undef -w poison").gives(
        r"
         ; RUN: opt -passes=lint -S %s 2>&1 | FileCheck %s
         ; CHECK: warning: an undef pointer is read
        -; CHECK: warning: cannot fold i8 %x into undef
        +; CHECK: warning: cannot fold i8 %x into poison
        -; CHECK: error: in function f void (float*, half): undef
        +; CHECK: error: in function f void (float*, half): poison
        -; CHECK: ptr undef
        +; CHECK: ptr poison
        ",
    );
    with("--to 22").gives(
        r"
         ; RUN: opt -passes=check-debugify -S %s 2>&1 | FileCheck %s
         ; CHECK: Missing dbg.value for variable 1
        -; CHECK-NOT: dbg.declare
        +; CHECK-NOT: #dbg_declare
        ",
    );
}

#[test]
fn a_test_of_a_message_about_a_debug_intrinsic_keeps_the_intrinsic() {
    with("--to 22").reports(
        "expects a message about the intrinsic",
        r"
         ; RUN: llvm-as -disable-output %s 2>&1 | FileCheck %s
         ; CHECK: bad llvm.dbg.value intrinsic operand
           call void @llvm.dbg.value(metadata i8 0, metadata !1, metadata !2), !dbg !3
        ",
    );
}

#[test]
fn a_quote_of_the_source_changes_only_with_the_source() {
    with("--to 22").in_file("t.s").gives(
        r"
         # RUN: not llvm-mc -triple=x86_64 %s 2>&1 | FileCheck %s
         .set a, b c
         # CHECK: error: expected newline
         # CHECK-NEXT: .set a, b c
        ",
    );
}

#[test]
fn what_a_failing_reader_is_expected_to_say_tells_whether_its_input_stays() {
    for folder in ["Verifier", "Assembler", "Other"] {
        with("--to 22").in_file(&format!("{folder}/t.ll")).gives(
            r"
         ; RUN: not llvm-as %s 2>&1 | FileCheck %s
         ; CHECK: Attribute does not fit its type
        -; CHECK-NEXT: void (i8*)* @f
        +; CHECK-NEXT: ptr @f
        -declare void @f(i8* zeroext)
        +declare void @f(ptr zeroext)
        ",
        );
        with("--to 22").in_file(&format!("{folder}/t.ll")).gives(
            r"
         ; RUN: not opt -S %s 2>&1 | FileCheck %s
         ; CHECK: error: this type does not fit
         declare void @f(i8* zeroext)
        ",
        );
    }
}

#[test]
fn conflict_markers_are_refused_unless_the_test_is_about_them() {
    let conflict =
        "<<<<<<< ours\n@a = global i8* null\n=======\n@b = global i8* null\n>>>>>>> theirs\n";
    let about = format!("// expected-error@+1 {{{{conflict marker in file}}}}\n{conflict}");
    let sandbox = Sandbox::new(&[("t.ll", conflict), ("about.c", &about)]);
    assert!(
        text(&sandbox.run("apply --to 22", 2).stderr)
            .contains("t.ll:1:1: the file has conflict markers")
    );
    assert_eq!(sandbox.read("t.ll"), conflict);
    sandbox.run("apply --to 22 about.c", 0);
}

#[test]
fn a_folder_above_the_repository_decides_nothing() {
    let rule = "summary = 's'\ntests_only = true\n[[rewrite]]\nmatch = 'undef'\nwith = 'poison'\n";
    let sandbox = Sandbox::new(&[("r.toml", rule), ("Inputs/repo/t.ll", crate::sandbox::OLD)]);
    sandbox.git("init -q Inputs/repo");
    sandbox.run("apply -r r.toml Inputs/repo", 0);
    assert_eq!(sandbox.read("Inputs/repo/t.ll"), crate::sandbox::NEW);
}
