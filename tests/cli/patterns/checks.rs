//! CHECK lines that have regexes, or that stop early.

use crate::case::{with, with_rule};

#[test]
fn a_regex_fills_a_hole_only_where_the_pattern_shows_its_ends() {
    with("-m '@f(${a:argument}, ${rest:any})' -w '@f(${a}, i1 true, ${rest})'").reports(
        "t.ll:2:10: left: a regex here may stand for more",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: @f({{.*}}, i8 3)
        -; CHECK: @f(i8 [[A:%.*]], {{.*}})
        +; CHECK: @f(i8 [[A:%.*]], i1 true, {{.*}})
        ",
    );
    with("-m '@f(${a:argument}, ${b:argument})' -w '@f(${b}, ${a})'").gives(
        r"
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: @f({{.*}}, i8 3)
        +; CHECK: @f(i8 3, {{.*}})
        ",
    );
}

#[test]
fn a_regex_for_an_attribute_or_a_name_is_no_number() {
    with("-m 'i32 ${n:int}' -w 'i32 inreg ${n}'").gives(
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: @f(i32{{( immarg)?}} 8, i32 [[X:%.*]])
        -; CHECK: @g(i32 [[N:[0-9]+]])
        +; CHECK: @g(i32 inreg [[N:[0-9]+]])
        ",
    );
}

#[test]
fn literal_tokens_in_a_regex_are_rewritten_and_parts_of_tokens_are_not() {
    with("-m fadd -w 'fadd.x'").gives(
        r"
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: {{fadd|fsub}} [[OP:(fmul|fadd)]] {{.* fadd .*}}
        +; CHECK: {{fadd\.x|fsub}} [[OP:(fmul|fadd\.x)]] {{.* fadd\.x .*}}
         ; CHECK: {{fadd|fadd\.x}}
        ",
    );
    with("-m fadd -w sum").reports(
        "t.ll:2:10: left",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: {{(fadd|fsub)[0-9]}}
         ; CHECK: v_{{fadd|fsub}}
         ; CHECK: {{fadd?}}
         ; CHECK: {{[ fadd ]}}
        ",
    );
}

#[test]
fn a_line_that_spells_the_start_of_a_changed_site_is_left() {
    let fneg = "-m 'fsub ${t:type} -0.0, ${v:value}' -w 'fneg ${t} ${v}'";
    with(fneg).reports(
        "t.ll:2:15: left: this CHECK line concerns the rule, but it spells only the start",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: %a = fsub float
        -%a = fsub float -0.0, %x
        +%a = fneg float %x
        ",
    );
    with(fneg).gives(
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: fsub double
        -%a = fsub float -0.0, %x
        +%a = fneg float %x
         %b = fsub double 1.0, %y
        ",
    );
}

#[test]
fn a_fragment_never_loses_what_it_shows() {
    with("-m '@f(${a:argument}, ${b:argument}, ${c:argument})' -w '@f(${c}, ${a}, ${b})'").reports(
        "leaves out a part that the rewrite needs",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: @f(i8 1, i8 2
        ",
    );
}

#[test]
fn a_directive_changes_its_kind_unless_filecheck_would_refuse_it() {
    let rule = r"
        language = 'asm'
        in = ['check']
        [[rewrite]]
        regex = '(?<name>\S+:)'
        directive = 'LABEL'
        when = [{ directive = 'plain', whole = true, defined = 'name' }]";
    with_rule(rule).reports(
        "no variable in a label",
        r"
         ; RUN: llc < %s | FileCheck %s
        -; CHECK: _f:
        +; CHECK-LABEL: _f:
         ; CHECK: loop:
         ; CHECK-NEXT: f:
         ; CHECK: f: nop
         ; CHECK: f[[N]]:
         define void @f() {
           ret void
         }
        ",
    );
}

#[test]
fn a_regex_that_runs_to_the_end_of_a_line_leaves_its_line_end_alone() {
    with(r"--regex 'ret (?<rest>[^\n]*)' -w 'yield (${rest})'").gives(
        r"
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: ret i8 0
        +; CHECK: yield (i8 0)
        -ret i8 0
        +yield (i8 0)
        ",
    );
}
