//! Code and its checks change together or not at all, and the result is valid.

use crate::case::{with, with_rule};

#[test]
fn a_check_that_stops_short_of_a_change_or_hides_it_is_left() {
    for check in ["alloca i32", "alloca {{i[0-9]+}}", "{{alloca i32.}}, align"] {
        with("--to 22").reports(
            "no longer does",
            &format!(
                r"
         ; RUN: opt -S -passes=dse %s | FileCheck %s
         define void @f() {{
         ; CHECK: {check}
        -  %a = alloca i32*, align 8
        +  %a = alloca ptr, align 8
           ret void
         }}
         define void @g() {{
           %b = alloca i32, align 4
           ret void
         }}
        "
            ),
        );
    }
}

#[test]
fn a_check_far_above_its_code_is_compared_with_it() {
    let remarks = "         ; a remark that keeps the check away from its code\n".repeat(200);
    let test = |other: &str| {
        format!(
            r"
         ; RUN: opt -S -passes=dse %s | FileCheck %s
         ; CHECK: alloca i32
{remarks}
         define void @f() {{
        -  %a = alloca i32*
        +  %a = alloca ptr
           %b = alloca {other}
           ret void
         }}
        "
        )
    };
    with("--to 22").reports("no longer does", &test("i8"));
    with("--to 22").gives(&test("i32"));
}

#[test]
fn a_check_that_another_line_of_its_function_meets_is_fine() {
    with("--to 22").gives(
        r"
         ; RUN: opt -S -passes=dse %s | FileCheck %s
         define void @f() {
         ; CHECK: alloca i32
        -  %a = alloca i32*
        +  %a = alloca ptr
           %b = alloca i32
           ret void
         }
        ",
    );
}

#[test]
fn code_stays_while_a_check_expects_it() {
    with("-r drop-noop-casts").reports(
        "a CHECK line expects the code",
        r"
         ; RUN: opt -S %s | FileCheck %s
         define ptr @f(ptr %p) {
         ; CHECK: bitcast ptr %p
           %q = bitcast ptr %p to ptr
           ret ptr %q
         }
        ",
    );
    with("-r drop-intrinsic-declarations").reports(
        "without a directive",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: declare void @llvm.donothing
         declare void @llvm.donothing()
        ",
    );
}

#[test]
fn a_check_stays_with_code_that_is_skipped() {
    with("-m undef -w poison").reports(
        "mirrors stays as it is",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: @a = global i8 undef
         ; llfix: skip
         @a = global i8 undef
        -; CHECK: @b = global i8 undef
        +; CHECK: @b = global i8 poison
        -@b = global i8 undef
        +@b = global i8 poison
        ",
    );
}

#[test]
fn an_atomic_rule_is_withheld_by_a_skip_comment_or_a_mend() {
    let rule = "atomic = true\n[[rewrite]]\nmatch = '@old'\nwith = '@new'\n";
    with_rule(rule).reports(
        "whole or not at all",
        r"
           call void @old()
         ; llfix: skip rule
           call void @old()
        ",
    );
    with_rule(&format!("{rule}[[rewrite]]\nmatch = 'undef'\nwith = 'poison'\n")).reports(
        "already declared, with another type",
        r"
         declare void @new(i8)
         declare void @old()
         @g = global i8 undef
        ",
    );
}

#[test]
fn a_negative_check_never_forbids_more() {
    with("-m 'fadd fast' -w fadd").reports(
        "would forbid more",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK-NOT: fadd fast
        ",
    );
    with("-m i16 -w i32").reports(
        "would forbid more",
        r"
         ; RUN: opt -S %s | FileCheck %s --implicit-check-not='add i16'
           %x = add i32 1, 2
        ",
    );
    with("--to 22").in_file("t.c").reports(
        "would forbid more",
        r"
         // RUN: %clang_cc1 -emit-llvm -o - %s | FileCheck %s
         // CHECK-NOT: alloca i8*
        -// CHECK-NOT: load i8, i8*
        +// CHECK-NOT: load i8, ptr
        ",
    );
}

#[test]
fn a_dead_negative_check_in_an_upgraded_test_is_not_switched_on() {
    with("--to 22").reports(
        "would forbid more",
        r"
         ; RUN: opt -passes=print-callgraph %s 2>&1 | FileCheck %s
         ; CHECK-NOT: calls 'llvm.memset.p0i8.i64'
         declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
        ",
    );
}

#[test]
fn an_emptied_attribute_group_goes_with_its_uses_unless_checks_show_the_groups() {
    with("-m cold -w ''").gives(
        r"
        -declare void @f() #0
        +declare void @f()
         declare void @g() #1
        -attributes #0 = { cold }
        -attributes #1 = { cold nounwind }
        +attributes #1 = { nounwind }
        ",
    );
    with("-m cold -w ''").reports(
        "would empty this attribute group",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: @f() #0
         declare void @f() #0
         attributes #0 = { cold }
        ",
    );
}

#[test]
fn a_global_in_a_memory_operand_has_no_quotes() {
    with("--to 22").in_file("t.mir").gives(
        r"
         body: |
        -  LOAD :: (load (s8) from `i8* bitcast (i32* @g to i8*)`), (load (s8) from `i8* null`)
        +  LOAD :: (load (s8) from @g), (load (s8) from `ptr null`)
        ",
    );
}

#[test]
fn each_part_of_a_split_file_has_its_own_kernels() {
    with("--to 22").gives(
        r#"
         ; RUN: split-file %s %t
         ;--- a.ll
        -declare void @f()
        +declare ptx_kernel void @f()
        -!nvvm.annotations = !{!0}
        -!0 = !{ptr @f, !"kernel", i32 1}
         ;--- b.ll
         declare void @f()
         !other = !{!0}
         !0 = !{i8 1}
        "#,
    );
}

#[test]
fn a_deletion_before_another_brace_is_no_emptied_attribute_group() {
    with_rule("[[rewrite]]\nmatch = 'null'\nwith = ''").gives(
        r"
        -!0 = { } !{null}
        +!0 = { } !{}
        ",
    );
}
