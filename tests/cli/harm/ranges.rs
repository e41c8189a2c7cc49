//! `--to LOW..HIGH`, and the way back to one release.

use crate::case::with;
use crate::sandbox::Sandbox;

const OLD: &str = "\
; RUN: opt -S -passes=dce %s | FileCheck %s --implicit-check-not=nocapture
; CHECK: @f(ptr nocapture readonly [[P:%.*]], <2 x i1> %m)
; CHECK: call void @llvm.lifetime.start.p0(i64 {{[0-9]+}}, ptr [[A:%a]])
; CHECK: @llvm.masked.load.v2i8.p0(ptr [[P]], i32 1, <2 x i1> %m, <2 x i8> <i8 3, i8 3>)
; CHECK: attributes #0 = { nounwind }
define void @f(ptr nocapture readonly %p, <2 x i1> %m) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, i32 1, <2 x i1> %m, <2 x i8> <i8 3, i8 3>)
  ret void
}
";

#[test]
fn checks_accept_each_spelling_and_code_stays() {
    let sandbox = Sandbox::new(&[("t.ll", OLD)]);
    sandbox.run("apply --to 19..22", 0);
    let new = sandbox.read("t.ll");
    let (checks, code) = new.split_at(new.find("define").unwrap());
    assert!(OLD.ends_with(code));
    insta::assert_snapshot!(checks, @r"
    ; RUN: opt -S -passes=dce %s | FileCheck %s --implicit-check-not='{{nocapture|captures\(none\)}}'
    ; CHECK: @f(ptr {{nocapture readonly|readonly captures\(none\)}} [[P:%.*]], <2 x i1> %m)
    ; CHECK: call void @llvm.lifetime.start.p0({{i64 ([0-9]+), ptr|ptr}} [[A:%a]])
    ; CHECK: @llvm.masked.load.v2i8.p0({{ptr|ptr align 1}} [[P]]{{, i32 1,|,}} <2 x i1> %m, <2 x i8> {{<i8 3, i8 3>|splat \(i8 3\)}})
    ; CHECK: attributes #0 = { nounwind }
    ");
    sandbox.run("diff --to 19..22", 0);
}

#[test]
fn dropping_the_old_spellings_gives_what_one_upgrade_gives() {
    let sandbox = Sandbox::new(&[("direct.ll", OLD), ("by-range.ll", OLD)]);
    sandbox.run("apply --to 22 direct.ll", 0);
    sandbox.run("apply --to 19..21 by-range.ll", 0);
    sandbox.run("apply --to 19..22 by-range.ll", 0);
    sandbox.run("apply --to 22 --rule drop-old-spellings by-range.ll", 0);
    assert_eq!(
        sandbox.read("by-range.ll"),
        sandbox.read("direct.ll"),
        "{}",
        sandbox.read("by-range.ll")
    );
}

#[test]
fn a_range_starts_with_the_upgrade_to_its_first_release() {
    with("--to 16..21").gives(
        r"
        -; RUN: opt -S -dce %s | FileCheck %s
        +; RUN: opt -S -passes=dce %s | FileCheck %s
        -; CHECK: @f(i8* nocapture)
        +; CHECK: @f(ptr {{nocapture|captures\(none\)}})
        -declare void @f(i8* nocapture)
        +declare void @f(ptr nocapture)
        ",
    );
}

#[test]
fn what_no_one_spelling_serves_is_left() {
    with("--to 19..22").reports(
        "no one pattern accepts",
        r"
         ; RUN: opt -S -passes=dce %s | FileCheck %s
         ; CHECK{LITERAL}: @f(ptr nocapture)
        ",
    );
    with("--to 15..22").reports(
        "later releases of the range need another spelling",
        r"
         ; RUN: opt -S -passes=lowerswitch %s
        ",
    );
}
