; RUN: opt < %s -instcombine -S | FileCheck %s

define void @add_twice(<2 x i32>* nocapture %p, <2 x i32> %v) {
; CHECK-LABEL: @add_twice(<2 x i32>* nocapture %p,
; CHECK-NEXT: [[SUM:%.*]] = add <2 x i32> %v, <i32 2, i32 2>
; CHECK-NEXT: store <2 x i32> [[SUM]], <2 x i32>* %p
  %once = add <2 x i32> %v, <i32 1, i32 1>
  %twice = add <2 x i32> %once, <i32 1, i32 1>
  store <2 x i32> %twice, <2 x i32>* %p
  ret void
}
