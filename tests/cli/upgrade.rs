//! `--to N`: the traps that the rules' own examples do not show.

use crate::case::with;
use crate::sandbox::{Sandbox, text};

#[test]
fn a_release_writes_only_what_it_reads() {
    with("--to 16").gives(
        r"
        -declare i32 @llvm.flt.rounds() readnone
        -declare i8* @llvm.stacksave()
        -declare void @llvm.lifetime.end.p0i8(i64, i8* nocapture)
        +declare i32 @llvm.get.rounding() memory(none)
        +declare ptr @llvm.stacksave()
        +declare void @llvm.lifetime.end.p0(i64, ptr nocapture)
        ",
    );
}

#[test]
fn every_shape_of_pointer_becomes_ptr() {
    with("--to 15").gives(
        r#"
        -@a = global <{ i8, %"x y"* }> * null
        -@b = global [2 x i8* (i32*, ...)*]addrspace(3)*null
        -@c = global <2 x i32addrspace(1)*> zeroinitializer
        -@d = alias i8, bitcast (i32* @e to i8*)
        +@a = global ptr null
        +@b = global ptr addrspace(3) null
        +@c = global <2 x ptr addrspace(1)> zeroinitializer
        +@d = alias i8, ptr @e
        -  %same = icmp eq i8* %p, bitcast (i32* @e to i8*)
        +  %same = icmp eq ptr %p, @e
        -  call i8* (i32*, ...) @f(i32* getelementptr (i32, i32* @e, i64 1))
        +  call ptr (ptr, ...) @f(ptr getelementptr (i32, ptr @e, i64 1))
        -declare i8* @llvm.preserve.union.access.index.p0s_union.us.p0a4i8(i8*, i32)
        +declare ptr @llvm.preserve.union.access.index.p0.p0(ptr, i32)
        "#,
    );
}

#[test]
fn pointers_in_check_lines_can_be_partly_hidden() {
    with("--to 15").gives(
        r"
        -; RUN: opt -S %s | not grep 'load i8\*'
        +; RUN: opt -S %s | not grep 'load ptr'
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: @f(i[[#N]]* %a, [{{[0-9]+}} x i8]* %b, %struct.{{.*}}* %c, {{.*}}* %d)
        -; CHECK: store i8* {{.*}} @g, {{(i32\*|i64\*)}}
        -; CHECK: load i8, {{.*}}@g to i8*), align 1
        +; CHECK: @f(ptr %a, ptr %b, ptr %c, {{.*}}ptr %d)
        +; CHECK: store ptr {{.*}}@g, {{(ptr|ptr)}}
        +; CHECK: load i8, {{.*}}@g, align 1
        ",
    );
}

#[test]
fn stars_in_the_output_of_analyses_are_no_pointers() {
    with("--to 15").gives(
        r"
         ; RUN: opt -passes=aa-eval -print-all-alias-modref-info %s 2>&1 | FileCheck %s
         ; RUN: opt -passes='print<scalar-evolution>' %s 2>&1 | FileCheck %s --check-prefix=SCEV
         ; CHECK: NoAlias: i8* %p, i8* %q
         ; SCEV: --> (%n * %m)
         ; SCEV: *** IR Dump of {{.*}} ***
         ; SCEV-NOT: [* x i8]
         ; SCEV-NOT: *** IR Dump of {{.*}}***
        -@g = global i8* null
        +@g = global ptr null
        ",
    );
}

#[test]
fn a_negative_check_that_would_forbid_more_is_left() {
    with("--to 15").reports(
        "t.ll:3:18: left",
        r"
         ; RUN: opt -S %s | FileCheck %s
         define void @f() {
         ; CHECK-NOT: phi i8*
        -; CHECK-NOT: load i8, i8*
        +; CHECK-NOT: load i8, ptr
        -  %p = phi i32* [ null, %0 ]
        +  %p = phi ptr [ null, %0 ]
         }
        ",
    );
}

#[test]
fn debug_checks_keep_the_part_of_the_call_that_they_show() {
    with("--to 19").gives(
        r"
         ; RUN: opt -S -passes=sroa %s | FileCheck %s
        -; CHECK: call {{.*}} @llvm.dbg.value({{.*}})
        -; CHECK: dbg.declare(metadata ptr %p, metadata !1, metadata !DIExpression())
        -; CHECK: @llvm.dbg.label({{.*}}), !dbg ![[L:[0-9]+]]
        -; CHECK: declare void @llvm.dbg.value(
        -; CHECK-NOT: @llvm.dbg.
        +; CHECK: #dbg_value({{.*}})
        +; CHECK: #dbg_declare(ptr %p, !1, !DIExpression(),
        +; CHECK: #dbg_label({{.*}}, ![[L:[0-9]+]])
        +; CHECK-NOT: #dbg_
         ; CHECK: !llvm.dbg.cu
        ",
    );
}

#[test]
fn a_node_of_one_item_is_unwrapped_for_a_record() {
    with("--to 19").gives(
        r"
        -  call void @llvm.dbg.value(metadata !{null}, metadata !1, metadata !2), !dbg !3
        -  call void @llvm.dbg.value(metadata !{i8 0}, metadata !1, metadata !2), !dbg !3
        +  #dbg_value(!{}, !1, !2, !3)
        +  #dbg_value(i8 0, !1, !2, !3)
        ",
    );
}

#[test]
fn a_test_that_asks_for_typed_pointers_keeps_them() {
    with("--to 15").in_file("t.c").reports(
        "the test asks for typed pointers",
        r"
         // RUN: %clang_cc1 -no-opaque-pointers -emit-llvm %s -o - | FileCheck %s
         // CHECK: ret i8* null
        ",
    );
}

#[test]
fn only_a_shuffles_mask_is_a_mask() {
    with("--to 20").reports(
"t.ll:6:",
        r"
         ; RUN: opt -S -passes=sroa %s | FileCheck %s
         ; CHECK: shufflevector <2 x i8> {{.*}}, <2 x i8> undef
        -; CHECK: @f(<2 x ptr> shufflevector (<2 x ptr> @a, <2 x ptr> undef, <2 x i32> undef), i8 0, <2 x i32> undef)
        +; CHECK: @f(<2 x ptr> shufflevector (<2 x ptr> @a, <2 x ptr> undef, <2 x i32> poison), i8 0, <2 x i32> undef)
         ; CHECK: shufflevector {{.*}} <i32 1, i32 1>
         ; CHECK: <2 x ptr> <ptr @a, ptr @a>
         ; CHECK: <4 x i8> <i8 1, i8 1,
        ",
    );
}

#[test]
fn a_marker_follows_its_alloca_across_address_spaces_or_goes() {
    with("--to 22").reports(
        "t.ll:5:13: note",
        r"
         define void @f(ptr %arg) {
           %a = alloca i8, addrspace(5)
           %c = addrspacecast ptr addrspace(5) %a to ptr
        -  call void @llvm.lifetime.start.p0(i64 1, ptr nonnull %c)
        -  call void @llvm.lifetime.start.p0(i64 1, ptr %arg)
        +  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
         }
        ",
    );
}

#[test]
fn tests_of_old_syntax_keep_their_input_and_are_counted() {
    with("--to 15").gives(
        r"
         ; RUN: llvm-dis < %s.bc | FileCheck %s
         ; CHECK: global i8* null
        ",
    );
    let kept = "3 tests of old or invalid syntax kept";
    with("--to 22").reports(
        kept,
        r"
         ; RUN: llvm-dis < %s.bc | FileCheck %s
        -; CHECK: global i8* null
        +; CHECK: global ptr null
         @g = global i8* null
        ",
    );
    with("--to 22").reports(
        kept,
        r"
         ; RUN: llvm-as < %s | llvm-dis | FileCheck %s
         ; CHECK: @f(ptr captures(none))
         declare void @f(ptr nocapture)
        ",
    );
    with("--to 22").reports(
        kept,
        r"
         ; RUN: not opt %s 2>&1 | FileCheck %s
         ; CHECK: [[@LINE+1]]:17: error: integer constant must have integer type
         @g = global i8* 1
        ",
    );
}

#[test]
fn a_feature_that_a_lit_config_may_define_stays() {
    let old = "; XFAIL: darwin, aix\n; REQUIRES: shell\n; RUN: %if shell %{ true %}\n";
    let sandbox = Sandbox::new(&[
        ("named/lit.cfg.py", "config.available_features.add('darwin')"),
        ("named/a/lit.local.cfg", "config.available_features.add('shell')"),
        ("named/a/t.ll", old),
        ("named/suite/lit.cfg", "if os == 'darwin': config.available_features.add(os + '-host')"),
        ("named/suite/t.ll", old),
        ("computed/lit.common.cfg.py", "config.available_features.add(os.lower())"),
        ("computed/suite/lit.cfg.py", ""),
        ("computed/suite/t.ll", old),
    ]);
    sandbox.run("apply --to 22 named", 0);
    let without_aix = old.replace("aix", "target={{.*aix.*}}");
    assert_eq!(sandbox.read("named/a/t.ll"), without_aix);
    assert_eq!(
        sandbox.read("named/suite/t.ll"),
        without_aix.replace("darwin", "target={{.*darwin.*}}").replace("shell", "!system-windows")
    );
    let report = text(&sandbox.run("apply --to 22 computed", 1).stderr);
    assert!(report.contains("no longer knows `darwin`, but a lit config computes"), "{report}");
    assert_eq!(sandbox.read("computed/suite/t.ll"), old);
}
