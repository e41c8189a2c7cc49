; RUN: llvm-link -S %s %S/Inputs/counter.ll | FileCheck %s

; CHECK: @counter = global i64 0
; CHECK-LABEL: define void @reset(
; CHECK: call void @llvm.memset.p0i8.i64(i8* %bytes, i8 0, i64 8, i1 false)
; CHECK-LABEL: define i64* @counter_address(
define void @reset(i8* %bytes) {
  call void @llvm.memset.p0i8.i64(i8* %bytes, i8 0, i64 8, i1 false)
  %counter = call i64* @counter_address()
  store i64 0, i64* %counter
  ret void
}

declare i64* @counter_address()
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
