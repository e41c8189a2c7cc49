//! Expressions in templates, holes within a name, named patterns and `repeat`.

use crate::case::{with, with_rule};
use crate::sandbox::{Sandbox, text};

#[test]
fn arithmetic_has_the_usual_precedence_and_leaves_what_it_cannot_work_out() {
    with("-m 'align ${n:int}' -w 'align ${(n|log2) + 2 * (n - 1) / 3 << 1}'").reports(
        "`12` is no power of two",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: align [[N:[0-9]+]]
        -@a = global i8 0, align 16
        +@a = global i8 0, align 28
         @b = global i8 0, align 12
        ",
    );
    with("-m 'ret i8 ${n:int}' -w 'ret i8 ${-1 % n}'").reports(
        "`-1 % 0` has no result",
        r"
        -ret i8 0x10
        +ret i8 -1
         ret i8 0
        ",
    );
}

#[test]
fn a_number_alone_is_a_group_of_the_regex() {
    with("--regex 'W([A-Z]+)(?<n>[0-9])' -w '${1|lower}${n * 8}'").gives(
        r"
        -@WIDE2 = global i8 0
        +@ide16 = global i8 0
        ",
    );
}

#[test]
fn a_hole_takes_part_of_a_name_and_a_variable_keeps_its_case() {
    with("-m '%${r:/[A-Z]+/}' -w '${$}${r|lower}'").in_file("t.mir").gives(
        r"
         body: |
        -  %EAX = COPY %0
        +  $eax = COPY %0
        ",
    );
    with("-m '@llvm.old.${op}.i${bits:int}' -w '@llvm.new.${op|upper}.b${bits / 8}'").reports(
        "holds a regex or a variable",
        r"
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: llvm.old.add.i32
        +; CHECK: llvm.new.ADD.b4
         ; CHECK: @llvm.old.[[OP]].i32
        -declare void @llvm.old.add.sat.i64()
        +declare void @llvm.new.ADD.SAT.b8()
         declare void @llvm.old.add.f32()
        ",
    );
}

#[test]
fn types_and_their_sizes_come_from_the_module() {
    with("-m '@size(${x:argument})' -w '@size(i64 ${x|type|size}, i64 ${x|type|align})'").gives(
        r#"
         ; RUN: split-file %s %t
         ;--- a.ll
         target datalayout = "p:32:32-i64:64"
         %pair = type { i8, i64, ptr }
        -call void @size(%pair zeroinitializer)
        +call void @size(i64 24, i64 8)
        -call void @size([3 x <3 x i16>] %v)
        +call void @size(i64 24, i64 8)
         ;--- b.ll
         %pair = type <{ i8, i64, ptr }>
        -call void @size(%pair zeroinitializer)
        +call void @size(i64 17, i64 1)
        -call void @size({ i8, i64 } poison)
        +call void @size(i64 12, i64 4)
        "#,
    );
    with("-m 'load ${t:type}' -w 'load align ${t|align} ${t}'").reports(
        "`ptr` has no alignment that the module tells",
        r"
         ; RUN: llc -mtriple=arm < %s
         %p = load ptr
        ",
    );
}

#[test]
fn a_value_has_the_type_that_stands_before_it() {
    with("-m '${v:(undef)}' -w 'zero(${v|type|element})'").gives(
        r"
        -%r = add nsw <2 x i8> %a, undef
        +%r = add nsw <2 x i8> %a, zero(i8)
        ",
    );
}

#[test]
fn a_named_pattern_shares_its_holes() {
    let rule = r"
        patterns.cast = 'zext ${from:type} | sext ${_:(nneg)?} i1'
        [[rewrite]]
        match = '${_:cast} ${v:value}'
        with = 'widen ${from} ${v}'";
    with_rule(rule).gives(
        r"
        -%a = zext i8 %x to i32
        +%a = widen i8 %x to i32
        -%b = sext i1 %y to i32
        +%b = widen %y to i32
        ",
    );
}

#[test]
fn a_rewrite_repeats_until_nothing_changes_or_the_file_is_refused() {
    let rule = r"
        [[rewrite]]
        match = '!{${a:int}, ${b:int}'
        with = '!{${a + b}'
        repeat = true
        [[rewrite]]
        match = 'null'
        with = 'null null'";
    with_rule(rule).gives(
        r"
        -!0 = !{1, 2, 3, 4, null}
        +!0 = !{10, null null}
        ",
    );
    let endless = "summary = 's'\n[[rewrite]]\nmatch = 'i8'\nwith = 'i8 i8'\nrepeat = true";
    let sandbox = Sandbox::new(&[("r.toml", endless), ("t.ll", "ret i8 0\n")]);
    assert!(text(&sandbox.run("apply -r r.toml", 2).stderr).contains("never stops changing"));
    assert_eq!(sandbox.read("t.ll"), "ret i8 0\n");
}

#[test]
fn the_first_rewrite_wins_whether_pattern_or_regex() {
    let (regex, pattern) = (
        "[[rewrite]]\nregex = 'un.ef'\nwith = 'poison'\n",
        "[[rewrite]]\nmatch = 'undef'\nwith = '0'\n",
    );
    with_rule(&format!("{regex}{pattern}"))
        .gives("\n        -ret i8 undef\n        +ret i8 poison\n");
    with_rule(&format!("{pattern}{regex}")).gives("\n        -ret i8 undef\n        +ret i8 0\n");
    with_rule(&format!("{regex}[[rewrite]]\nmatch = 'ret ${{x:any}}'\nwith = 'yield ${{x}}'"))
        .gives("\n        -ret i8 undef\n        +yield i8 poison\n");
}
