; RUN: opt -mtriple=amdgcn -S %s | FileCheck %s

; CHECK-LABEL: define void @store_sum(
define void @store_sum(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  call void @store_one(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; CHECK-LABEL: define void @store_one(
define void @store_one(ptr addrspace(1) %out, i32 %value) {
  store i32 %value, ptr addrspace(1) %out
  ret void
}
