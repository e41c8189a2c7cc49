//! What still spells a rule's old form is counted, with the reason.

use crate::sandbox::{Sandbox, text};

const TEST: &str = r#"; RUN: opt -S -passes=dce %s | FileCheck %s
; RUN: llc < %s | FileCheck %s --check-prefix=ASM
; RUN: acme-dump %s | FileCheck %s --check-prefix=DUMP
; The freeze stays, and so does a freezer.
; CHECK: freeze i8
; UNUSED: freeze i8
; ASM: freeze
; DUMP: freeze
  %a = freeze i8 0
; llfix: skip
  %b = freeze i16 0
!0 = !{!"freeze"}
"#;

fn summary(arguments: &str) -> String {
    text(&Sandbox::new(&[("t.ll", TEST)]).llfix(arguments).output().unwrap().stderr)
}

#[test]
fn each_reason_has_its_count() {
    insta::assert_snapshot!(summary("apply --lang ir -m freeze -w thaw"), @r#"
    one-off  2 sites in 1 file
    The old form remains (--remnants lists each site):
      1 site under a prefix that no RUN line enables [one-off]
      1 site in the output of the unknown tool `acme-dump` [one-off]
      1 site in comments, which the rule does not read [one-off]
      1 site in strings, which the rule does not read [one-off]
      1 site in assembly, which the rule does not read [one-off]
      1 site under a skip comment [one-off]
    1 file searched: 1 file changed
    hint: say in llfix.toml what each unknown tool prints:
      [tools.acme-dump]
      prints = "ir"  # or mir, asm, mlir, other
    "#);
}

#[test]
fn a_rule_for_code_alone_leaves_the_checks_and_says_so() {
    assert!(
        summary("diff --in code -m freeze -w thaw")
            .contains("in CHECK lines, which the rule does not read")
    );
}
