use crate::case::{Case, with, with_rule};

fn in_mlir(arguments: &str) -> Case<'_> {
    with(arguments).in_file("t.mlir")
}

#[test]
fn an_op_has_one_name_in_both_forms() {
    in_mlir("-m acme.old -w acme.new").gives(
        r#"
         // RUN: acme-opt %s | FileCheck %s
        -// CHECK: %[[A:.*]] = acme.old %{{.*}} : i32
        +// CHECK: %[[A:.*]] = acme.new %{{.*}} : i32
        -// CHECK: "acme.old"
        +// CHECK: "acme.new"
        -%a = acme.old %acme.old : i32 // acme.old
        +%a = acme.new %acme.old : i32 // acme.old
        -%b = "acme.old"(%a) {note = "an acme.old // "} : (i32) -> !acme.old
        +%b = "acme.new"(%a) {note = "an acme.old // "} : (i32) -> !acme.old
         acme.old.other @acme.old, #acme.old
        "#,
    );
}

#[test]
fn a_hole_can_stand_within_the_quotes_of_the_generic_form() {
    in_mlir(r#"-m '"acme.${op}"(${operands:any}) : ${_:type}' -w 'acme.${op} ${operands}'"#).gives(
        r#"
        -"acme.print"(%a, %b) : (i32, i32) -> ()
        +acme.print %a, %b
         "other.print"(%a) : (i32) -> ()
        "#,
    );
}

#[test]
fn the_element_type_of_a_shape_is_a_token() {
    in_mlir("-m f32 -w bf16").gives(
        "
         // RUN: mlir-opt %s | FileCheck %s
        -// CHECK: memref<{{.*}}xf32>, vector<[[N]]x{{[0-9]+}}xf32>
        +// CHECK: memref<{{.*}}xbf16>, vector<[[N]]x{{[0-9]+}}xbf16>
        -func.func private @f(memref<?x4xf32>, tensor<*xf32>, vector<[4]xf32>, tensor<0xf32>)
        +func.func private @f(memref<?x4xbf16>, tensor<*xbf16>, vector<[4]xbf16>, tensor<0xbf16>)
         %0 = arith.maxf32 dense<0xf32>
        ",
    );
}

#[test]
fn a_hole_can_be_part_of_a_shape() {
    in_mlir("-m 'vector<${n:int}x${t:type}>' -w 'vector<1x${n}x${t}>'").gives(
        "
        -acme.use : vector<4xi8>, vector<2x2xi8>
        +acme.use : vector<1x4xi8>, vector<2x2xi8>
        ",
    );
}

#[test]
fn types_and_values_are_holes() {
    in_mlir(
        "-m 'acme.cast ${v:value} : ${a:type} to ${b:type}' -w 'acme.cast ${v} : ${b} from ${a}'",
    )
    .gives(
        "
         // RUN: mlir-opt %s | FileCheck %s
        -// CHECK: acme.cast %[[R]]#1 : [[T]] to !llvm.ptr<3>
        +// CHECK: acme.cast %[[R]]#1 : !llvm.ptr<3> from [[T]]
        -%0 = acme.cast %r#1 : memref<4xf8E5M2, affine_map<(d0) -> (d0)>> to (i1, index) -> si8
        +%0 = acme.cast %r#1 : (i1, index) -> si8 from memref<4xf8E5M2, affine_map<(d0) -> (d0)>>
         %1 = acme.cast @f : i32 to i64
        ",
    );
}

#[test]
fn an_attribute_is_a_hole_with_its_type() {
    in_mlir("-m 'hint = ${a:attribute}' -w 'hints = [${a}]'").gives(
        r#"
        -acme.op {hint = -1.5e-3 : f32} : i32
        +acme.op {hints = [-1.5e-3 : f32]} : i32
        -acme.op {hint = dense<[1, 2]> : tensor<2xi8>, a} {hint = @m::@f} {hint = "a.b"}
        +acme.op {hints = [dense<[1, 2]> : tensor<2xi8>], a} {hints = [@m::@f]} {hints = ["a.b"]}
        -acme.op {hint = affine_set<(d0) : (d0 <= 4, d0 >= 0)>} {hint = #acme.x<fast>}
        +acme.op {hints = [affine_set<(d0) : (d0 <= 4, d0 >= 0)>]} {hints = [#acme.x<fast>]}
        "#,
    );
}

#[test]
fn an_op_runs_over_its_lines_and_up_to_its_region() {
    in_mlir("-m 'acme.op ${rest:any}' -w 'acme.op ${rest} end'").gives(
        "
         func.func @f() {
           %a, %b = acme.op {
             acme.key = 1
           } ins(%x : i32)
           outs (%y : i32)
           to i64
        -    fast
        +    fast end
        -  %c:2 = acme.op %a {
        +  %c:2 = acme.op %a end {
           ^bb0(%i: index):
        -    acme.op %i
        +    acme.op %i end
           }
        -  acme.op %b
        +  acme.op %b end
           return
         }
        ",
    );
}

#[test]
fn a_bracket_that_a_test_of_errors_leaves_open_ends_at_the_separator() {
    in_mlir("-m 'acme.op ${rest:any}' -w 'acme.op ${rest} end'").gives(
        "
         func.func @f(
         // -----
        -acme.op %a
        +acme.op %a end
         acme.other
        ",
    );
}

const GUARD: &str = r#"
language = "mlir"
[[rewrite]]
match = "acme.op ${v:value}"
with = "acme.before\nacme.op ${v}\nacme.after"
"#;

#[test]
fn expected_diagnostics_keep_pointing_at_their_lines() {
    with_rule(GUARD).in_file("t.mlir").gives(
        "
        -  // expected-error @+2 {{far}}
        -  // expected-note@below {{near}}
        +  // expected-error @+3 {{far}}
        +  // expected-note@+2 {{near}}
        +  acme.before
           acme.op %a
        -  // expected-remark @above {{back}}
        +  acme.after
        +  // expected-remark @-2 {{back}}
           // expected-error @below {{kept}}
           acme.other
        -  acme.op %b // expected-warning-re {{same}}
        +  acme.before
        +  acme.op %b
        +  acme.after // expected-warning-re @-1 {{same}}
        ",
    );
}

#[test]
fn a_line_on_which_a_diagnostic_is_expected_is_not_deleted() {
    in_mlir("-m 'acme.op ${v:value}' -w ''").reports(
        "t.mlir:3:1: left: this would delete a line on which a diagnostic is expected",
        "
         acme.op %a // expected-remark {{seen}}
         // expected-error @+1 {{wrong}}
         acme.op %b
        -acme.op %c
         acme.other
        ",
    );
}

#[test]
fn the_expected_diagnostics_of_clang_do_too() {
    with_rule("language = 'cpp'\n[[rewrite]]\nmatch = 'old();'\nwith = ''").in_file("t.c").gives(
        "
         // RUN: %clang_cc1 -verify=both %s
        -// both-error@+3 {{a}} both-note@5 {{b}}
        +// both-error@+2 {{a}} both-note@4 {{b}}
         void f() {
        -  old();
           g();
         }
        ",
    );
}

#[test]
fn an_expected_diagnostic_follows_the_op_that_it_names() {
    in_mlir("-m acme.old -w acme.new").gives(
        "
        -// expected-error @+1 {{'acme.old' op is no acme.older}}
        +// expected-error @+1 {{'acme.new' op is no acme.older}}
        -acme.old
        +acme.new
        -acme.child // expected-error {{expects parent op acme.old.}}
        +acme.child // expected-error {{expects parent op acme.new.}}
        ",
    );
    in_mlir("-m 'acme.old 1' -w 'acme.new 1'").gives(
        "
        -acme.old 1 // expected-error {{'acme.old' op}}
        +acme.new 1 // expected-error {{'acme.new' op}}
         acme.old 2 // expected-error {{'acme.old' op}}
        ",
    );
}
