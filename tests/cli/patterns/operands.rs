//! `[[call]]`, and attributes in LLVM's print order.

use crate::case::with_rule;

const CALL: &str = "[[call]]\nfunction = '@llvm.acme.${kind}'\noperands = 2\n";

#[test]
fn an_operand_is_inserted_in_calls_declarations_and_checks() {
    with_rule(&format!("{CALL}insert = {{ at = 2, operand = 'i1 zeroext false' }}")).gives(
        r"
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: llvm.acme.get(ptr [[P:%.*]], i8
        +; CHECK: llvm.acme.get(ptr [[P:%.*]], i1 zeroext false, i8
         ; CHECK: @llvm.acme.get({{.*}})
        -call void @llvm.acme.get(ptr %p, i8 1)
        +call void @llvm.acme.get(ptr %p, i1 zeroext false, i8 1)
         call void @llvm.acme.put(ptr %p, i1 true, i8 1)
        -declare void @llvm.acme.get(ptr, i8)
        +declare void @llvm.acme.get(ptr, i1 zeroext, i8)
        ",
    );
}

#[test]
fn an_operand_is_removed_or_moved() {
    with_rule(&format!("{CALL}remove = 1\nrename = '@llvm.new.${{kind}}'")).gives(
        r"
        -call void @llvm.acme.get(ptr %p, i8 1)
        +call void @llvm.new.get(i8 1)
        ",
    );
    with_rule(&format!("{CALL}move = {{ from = 2, to = 1 }}")).gives(
        r"
        -call void @llvm.acme.get(ptr %p, <2 x i8> <i8 1, i8 2>)
        +call void @llvm.acme.get(<2 x i8> <i8 1, i8 2>, ptr %p)
        ",
    );
}

#[test]
fn a_call_that_cannot_be_changed_alone_is_left() {
    let rule = "[[call]]\nfunction = '@f'\noperands = 3\nremove = 2";
    with_rule(rule).reports(
        "spells the function's type",
        "\n         call void (i8, ...) @f(i8 1, i8 2, i8 3)\n",
    );
    with_rule(rule).reports(
        "the test defines this function",
        r"
         define void @f(i8 %a, i8 %b, i8 %c) {
           call void @f(i8 1, i8 2, i8 3)
         }
        ",
    );
    with_rule(rule).reports(
        "a regex hides which operand is which",
        r"
         ; RUN: opt -S %s | FileCheck %s
         ; CHECK: @f({{.*}}, i8 3)
        ",
    );
}

#[test]
fn a_new_attribute_goes_where_llvm_prints_it() {
    with_rule("[[rewrite]]\nmatch = '@f(${p:argument}'\nadd_attributes.p = 'align 8 noundef'")
        .gives(
            r"
         ; RUN: opt -S %s | FileCheck %s
        -; CHECK: @f(ptr{{( nonnull)?}} %p)
        +; CHECK: @f(ptr noundef{{( nonnull)?}} align 8 %p)
         ; CHECK: @f({{.*}})
        -call void @f(ptr noalias nonnull align 4 dereferenceable(4) %p)
        +call void @f(ptr noalias noundef nonnull align 8 dereferenceable(4) %p)
        -declare void @f(ptr)
        +declare void @f(ptr noundef align 8)
        ",
        );
    with_rule("[[rewrite]]\nmatch = '\"cold\"=${_}'\nwith = 'cold'\nprint_order = true").gives(
        r#"
        -attributes #0 = { builtin nounwind memory(none) "a" "cold"="1" "z" }
        +attributes #0 = { builtin cold nounwind memory(none) "a" "z" }
        "#,
    );
}
