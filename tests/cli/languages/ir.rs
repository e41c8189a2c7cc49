use crate::case::with;
use crate::sandbox::{Sandbox, text};

#[test]
fn each_float_of_llvm_23_is_one_value() {
    with("-m 'fadd float ${a:value}, ${b:value}' -w 'fadd float ${b}, ${a}'").gives(
        "
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: fadd float f0x3EAA{{[0-9A-F]+}}, +snan(0x1)
        +; CHECK: fadd float +snan(0x1), f0x3EAA{{[0-9A-F]+}}
        -  %a = fadd float f0x3EAAAAAB, +inf
        +  %a = fadd float +inf, f0x3EAAAAAB
        -  %b = fadd float -nan(0x1), -qnan
        +  %b = fadd float -qnan, -nan(0x1)
        -  %c = fadd float 0x1.8p+1, +1.5e+3
        +  %c = fadd float +1.5e+3, 0x1.8p+1
        -  %d = fadd float -0x1.8p-1, -inf
        +  %d = fadd float -inf, -0x1.8p-1
        ",
    );
}

#[test]
fn a_float_is_no_integer() {
    with("-m '${t:type} ${n:int}' -w '${t} 0'").gives(
        "
         @a = global [3 x float] [float f0x3EAAAAAB, float -inf, float 0x1.8p1]
        -@b = global b8 7
        +@b = global b8 0
        ",
    );
}

#[test]
fn a_sum_and_a_label_are_no_floats() {
    with("-m '${f:/inf|f0x1:/}' -w other").gives(
        "
        -f0x1:
        +other
        -; CHECK: limit+inf
        +; CHECK: limit+other
        ",
    );
}

#[test]
fn an_attribute_with_an_argument_makes_no_constant_expression_of_a_statement() {
    with("-m 'old ${rest:any}' -w old").gives(
        "
        -declare void @f() old gone
        +declare void @f() old
         declare dereferenceable(12) ptr @g()
        -  call void @f() old gone
        +  call void @f() old
           tail call range(i8 0, 2) i8 @h()
        -  store old gone,
        -    getelementptr inbounds (i8, ptr @a, i64 1),
        -    target(\"gone\")
        +  store old
        ",
    );
}

#[test]
fn a_directive_that_nothing_reads_is_found_with_blanks_in_its_modifier() {
    let test = "; RUN: opt -S %s | FileCheck %s\n; CHECK{ LITERAL }: a\n; OLD-NEXT{ LITERAL }: b\n";
    let report = text(&Sandbox::new(&[("t.ll", test)]).run("check", 1).stdout);
    assert!(report.contains("t.ll:3:") && report.contains("unknown-prefix"), "{report}");
    assert!(!report.contains("t.ll:2:") && !report.contains("misspelled"), "{report}");
}
