//! The rule language: holes, templates, conditions, and what is mended after a rule's edits.

mod checks;
mod commands;
mod context;
mod loading;
mod operands;
mod templates;

use crate::case::{with, with_rule};
use crate::sandbox::{Sandbox, text};

const FNEG: &str = "--match 'fsub ${t:type} -0.0, ${v:value}' --with 'fneg ${t} ${v}'";

#[test]
fn a_match_spans_lines_and_keeps_spacing_and_comments() {
    with("--match 'insertvalue ${t:type} undef' --with 'insertvalue ${t} poison'").gives(
        r"
           %r = insertvalue  { i8,   ; the tag
        -                      [2 x i8*] }   undef, i8 undef, 0
        +                      [2 x i8*] }   poison, i8 undef, 0
        ",
    );
}

#[test]
fn a_match_crosses_statements_only_at_a_line_end_in_the_pattern() {
    with("--match 'fence ${o} ret void' --with 'ret void'").gives(
        r"
           fence acquire
           ret void
        ",
    );
    with("--match 'fence ${o}\nret void' --with 'ret void'").gives(
        r"
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: fence acquire
        -; CHECK-NEXT: ret void
        +; CHECK: ret void
        -  fence acquire
           ret void
        ",
    );
}

#[test]
fn a_line_end_in_a_template_starts_a_line_in_the_same_style() {
    with("--match 'ret void' --with 'fence release\nret void'").gives(
        r"
         ; RUN: opt -S %s | FileCheck %s
        -  ; CHECK: ret void
        +  ; CHECK: fence release
        +  ; CHECK-NEXT: ret void
        +    fence release
             ret void
        ",
    );
}

#[test]
fn a_repeated_hole_holds_the_same_and_a_use_equals_its_definition() {
    with("--match 'add ${t:type} ${x:value}, ${x}' --with 'shl ${t} ${x}, 1'").reports(
        "t.ll:3:10: left: this CHECK line concerns the rule, but it spells only the start",
        r"
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: add i8 [[X:%.*]], [[X]]
        +; CHECK: shl i8 [[X:%.*]], 1
         ; CHECK: add i8
        -  %a = add i8 %x, %x
        +  %a = shl i8 %x, 1
           %b = add i8 %x, %y
        ",
    );
}

#[test]
fn optional_parts_alternatives_regexes_and_tables_combine() {
    let rule = r"
        tables.wider = { i8 = 'i16', '<2 x i8>' = '<2 x i16>' }
        [[rewrite]]
        match = '${op:(add | sub)} ${flags:(nuw | nsw)*} ${t:wider} ${_:/%(?<name>[a-z])/}'
        with = '${op} ${flags} ${t|wider} %${name}.wide'";
    with_rule(rule).gives(
        r"
        -  %a = add nuw nsw i8 %x, 1
        -  %b = sub <2  x i8> %y, %y
        +  %a = add nuw nsw i16 %x.wide, 1
        +  %b = sub <2 x i16> %y.wide, %y
           %c = add i8 %long, 1
           %d = add i32 %x, 1
        ",
    );
}

#[test]
fn holes_can_change_places_with_the_matches_inside_them() {
    with("--lang cpp --match 'max(${a:argument}, ${b:argument})' --with 'min(${b}, ${a})'")
        .in_file("t.cpp")
        .gives(
            r"
        -int v = max(max(1, f(2, 3)), 4);
        +int v = min(4, min(f(2, 3), 1));
        ",
        );
}

#[test]
fn fragments_and_continued_checks_and_implicit_checks_follow() {
    with(FNEG).gives(
        r"
        -; RUN: opt -S %s | FileCheck %s --implicit-check-not='fsub half -0.0, %h'
        +; RUN: opt -S %s | FileCheck %s --implicit-check-not='fneg half %h'
        -; CHECK: fsub float -0.0
        +; CHECK: fneg float
        -; CHECK: fsub double
        -; CHECK-SAME: -0.0, %d
        +; CHECK: fneg double
        +; CHECK-SAME: %d
         ; CHECK: fsub float %x
        ",
    );
    with("--match @old --with '@new(i8'").gives(
        r"
        -; RUN: opt -S %s | FileCheck %s --implicit-check-not @old
        +; RUN: opt -S %s | FileCheck %s --implicit-check-not '@new(i8'
        ",
    );
}

#[test]
fn a_check_line_that_a_regex_obscures_is_reported() {
    let run = "\n         ; RUN: opt -S %s | FileCheck %s\n";
    with(FNEG).reports("t.ll:2:10: left", &format!("{run}         ; CHECK: fsub {{{{.*}}}}, %x\n"));
    with("--match undef --with poison").reports(
        "t.ll:2:10: left",
        &format!("{run}         ; CHECK: i8 {{{{undef[0-9]|undef+}}}}\n"),
    );
    with("--match undef --with poison")
        .gives(&format!("{run}         ; CHECK: i8 {{{{undef|poison}}}}\n"));
}

#[test]
fn a_definition_that_is_still_used_is_never_dropped() {
    with("--match 'freeze ${t:type} ${_:value}' --with 'freeze ${t} poison'").reports(
        "drop the definition of `[[A]]`",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: freeze i8 [[A:%.*]]
        -; CHECK: freeze i8 [[B:%.*]]
        +; CHECK: freeze i8 poison
         ; CHECK: ret i8 [[A]]
        ",
    );
}

#[test]
fn a_deleted_line_takes_what_hangs_on_it_and_line_numbers_stay_true() {
    with_rule("[[rewrite]]\nmatch = 'call void @trace('\ndelete_line = true").gives(
        r"
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: line [[@LINE+8]]
        +; CHECK: line [[@LINE+4]]
        -; CHECK: call void @trace(
        -; CHECK-SAME: i8 1)
        -; CHECK-NEXT: store
        +; CHECK: store
        -; CHECK-NEXT: call void @trace(i8 2)
         ; CHECK-NEXT: ret
         ; CHECK-NOT: call void @trace(
        -  call void @trace(i8 1)
           ret void
        ",
    );
}

#[test]
fn the_last_directive_of_a_prefix_stays() {
    with("--match 'fence acquire' --with ''").reports(
        "without a directive",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: fence acquire
           fence acquire
           ret void
        ",
    );
}

#[test]
fn conditions_ask_about_the_surroundings() {
    let rule = r"
        [[rewrite]]
        match = 'null'
        with = 'poison'
        when = [{ directly_inside = '@sink(', argument = 2, function = 'test_.*', file_has = 'declare void @sink' }]
        unless = [{ statement_has = 'tail' }, { path = 'old/*' }]";
    with_rule(rule).gives(
        r"
         declare void @sink(ptr, ptr)
         define void @test_a() {
        -  call void @sink(ptr null, ptr null)
        +  call void @sink(ptr null, ptr poison)
           tail call void @sink(ptr null, ptr null)
         }
         define void @helper() {
           call void @sink(ptr null, ptr null)
         }
        ",
    );
}

#[test]
fn an_undecided_choice_is_reported_with_its_candidates() {
    with("--rule inlinable-literal16").in_file("t.cpp").reports(
        "isInlinableLiteralBF16(V, true)",
        r"
         bool f(int V) { return isInlinableLiteral16(V, true); }
        ",
    );
}

#[test]
fn a_check_line_for_any_of_several_functions_is_changed_only_if_all_agree() {
    with("--rule amdgpu-kernel").in_file("AMDGPU/t.ll").reports(
        "t.ll:3:10: left",
        r"
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: define void @entry
        +; CHECK: define amdgpu_kernel void @entry
         ; CHECK: define void @{{.*}}(
         ; CHECK: define void @made_by_the_pass(
        -define void @entry_point() { call void @helper() ret void }
        +define amdgpu_kernel void @entry_point() { call void @helper() ret void }
         define void @helper() { ret void }
        ",
    );
}

#[test]
fn flags_change_in_any_spelling_and_wrapping_survives() {
    let rule = r"
        [[run]]
        tool = 'opt'
        flag = 'gone'
        value = '\d+'
        remove = true
        [[run]]
        tool = 'opt'
        flag = 'mode'
        value = '.+'
        rename = 'kind'
        set = '${value}<fast>'
        [[run]]
        tool = 'llc'
        add = '-new=a b'";
    with_rule(rule).gives(
        r#"
        -; RUN: opt --gone 3 -mode x %s \
        -; RUN:   -gone=4
        +; RUN: opt -kind 'x<fast>' %s
        -; RUN: opt "--mode=y" %s | llc | grep -e -gone=1
        +; RUN: opt "--kind=y<fast>" %s | llc -new='a b' | grep -e -gone=1
         ; RUN: llc -new=c %s
        "#,
    );
}

#[test]
fn a_flag_in_a_define_changes_only_if_all_its_users_agree() {
    with("--rule drop-verify-machineinstrs").reports(
        "is shared with commands that need it",
        r"
        -; DEFINE: %{own} = -O0 -verify-machineinstrs
        +; DEFINE: %{own} = -O0
         ; DEFINE: %{shared} = -verify-machineinstrs
         ; RUN: llc %{own} -O1 %s
         ; RUN: llc %{own} -O2 %s
         ; RUN: llc %{shared} %s
         ; RUN: not llc %{shared} %s
        ",
    );
}

#[test]
fn a_twin_run_line_stays_if_it_writes_or_reads_state() {
    with("--rule drop-verify-machineinstrs").gives(
        r"
         ; RUN: llc %s -o %t
        -; RUN: llc -verify-machineinstrs %s -o %t
        +; RUN: llc %s -o %t
         ; RUN: llc %t.ll -o -
         ; RUN: cp %s %t.ll
        -; RUN: llc -verify-machineinstrs %t.ll -o -
        +; RUN: llc %t.ll -o -
        ",
    );
}

#[test]
fn a_regex_stays_within_its_layer() {
    with(r"--regex 'i(?<bits>\d+) undef' --with 'i${bits} ${1}'").gives(
        r#"
        -@a = global i8 undef ; i8 undef
        +@a = global i8 8 ; i8 undef
         @b = constant [8 x i8] c"i8 undef"
        "#,
    );
}

#[test]
fn a_long_line_is_searched_in_one_go_and_runaway_backtracking_is_cut_off() {
    let line = format!("@g = global [30000 x i8] [{}i8 1]\n", "i8 0, ".repeat(29_999));
    let sandbox = Sandbox::new(&[("t.ll", &line)]);
    sandbox.run("diff --match 'i8 ${a:any}, ${b:any}, ${c:any} global' --with x", 0);
    let cut_off = sandbox.run("diff --match 'i8 ${a:any}, ${b:any}, ${a} global' --with x", 2);
    assert!(text(&cut_off.stderr).contains("backtracks too much"), "{}", text(&cut_off.stderr));
    let refused = sandbox.run("diff --match 'i8 ${a:any*} 1' --with x", 2);
    assert!(
        text(&refused.stderr).contains("--match:1:6: what is repeated"),
        "{}",
        text(&refused.stderr)
    );
}

#[test]
fn a_bad_rule_names_its_line_column_and_cause() {
    let errors = [
        "[[rewrite]]\nmatch = 'ret ${t:typo}'",
        "[[rewrite]]\nmatch = 'ret ${t}'\nwith = 'ret ${ty}'",
        "[[rewrite]]\nmatch = 'ret ${t:/(/}'",
        "[[rewrite]]\nmatch = '@f${n:type}'",
        "[[rewrite]]\nmatch = 'ret ${t'",
        "[[rewrite]]\nmatch = 'ret'\nwhen = [{ inside = 'f' }]",
        "[[rewrite]]\nwith = 'ret'",
        "[[run]]\ntool = 'llc'\nremove = true",
        "targets = ['z80']",
        "[rewrite]\nmatch = 'ret'",
        "[[rewrite]]\nregex = 'MOV(32)'\nwith = 'MOVi$1'",
        "format = 2\nnovelty = true",
        "params.name.help = 'a name'\n[[rewrite]]\nmatch = '@${name}'",
    ];
    let messages = errors.map(|rule| {
        let sandbox = Sandbox::new(&[("r.toml", &format!("summary = 'A rule'\n{rule}"))]);
        text(&sandbox.run("diff --rule r.toml", 2).stderr)
    });
    insta::assert_snapshot!(messages.concat(), @r"
    error: r.toml:3:18: unknown kind `typo`; expected a table's name or one of type, value, global, local, int, attribute, any, argument
    error: r.toml:4:15: unknown hole `ty`; the pattern has `t`
    error: r.toml:3:19: bad regex: unclosed group
    error: r.toml:3:14: a hole within a name takes `int`, a regex, words as in `(a | b)`, or with a name of its own a table
    error: r.toml:3:14: this `${` is never closed
    error: r.toml:4:20: the pattern must leave a bracket open, as in `Pat<` or `f(`
    error: r.toml:2:1: a rewrite needs either `match` or `regex`
    error: r.toml:2:1: without a `flag`, a `[[run]]` can only `add` one or report
    error: r.toml:2:11: unknown target `z80`, expected one of aarch64, amdgpu, arc, arm, avr, bpf, csky, directx, hexagon, lanai, loongarch, m68k, mips, msp430, nvptx, powerpc, riscv, sparc, spirv, systemz, ve, webassembly, x86, xcore, xtensa
    error: r.toml:2:1: invalid type: map, expected a sequence; it is a list: write `[[name]]`, or `name = [{ ... }]`
    error: r.toml:4:13: write `${1}` for the group; for the text `$1`, make the groups `(?:...)`
    error: r.toml:2:10: this llfix reads rule format 1; format 2 needs a later release
    error: r.toml:2:8: give `--set name=VALUE`: a name
    ");
}

#[test]
fn a_renamed_intrinsic_leaves_no_check_behind() {
    let rename = with("--match @llvm.acme.ld.i32 --with @llvm.acme.load.i32");
    rename.gives(
        r"
        -; CHECK-NOT: llvm.acme.ld.i32
        +; CHECK-NOT: llvm.acme.load.i32
         ; CHECK: call i32 @llvm.acme.{{.*}}(
         ; CHECK: call float @llvm.acme.ld.f32
        ",
    );
    for check in ["CHECK-NOT: llvm.acme.ld", "CHECK: call i32 @llvm.acme.ld.{{i32|f32}}(ptr %p)"] {
        rename.reports("it gives the name only in part", &format!("\n         ; {check}"));
    }
}

#[test]
fn a_check_that_hides_the_arguments_before_a_new_one_is_left_for_a_person() {
    let rule = "[[rewrite]]\nmatch = '@acme.load(ptr ${p:value}, i32 ${n:value})'\n\
                with = '@acme.load(ptr ${p}, i32 ${n}, i1 false)'";
    with_rule(rule).reports("a regex hides part", "\n         ; CHECK: @acme.load({{.*}}i32 4)");
    with_rule(rule).gives(
        r"
         ; CHECK: @acme.load({{.*}}i32 4, i1 false)
         ; CHECK: @acme.load({{.*}})
        ",
    );
}
