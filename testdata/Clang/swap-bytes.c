// RUN: %clang_cc1 -triple x86_64-linux-gnu -emit-llvm -o - %s | FileCheck %s

// The C keeps its pointers, and the IR in the CHECK lines loses their types.

// CHECK-LABEL: define{{.*}} void @swap_bytes(i32* noundef %{{.*}})
// CHECK: [[OLD:%.*]] = load i32, i32* %{{.*}}, align 4
// CHECK: [[NEW:%.*]] = call i32 @llvm.bswap.i32(i32 [[OLD]])
// CHECK: store i32 [[NEW]], i32* %{{.*}}, align 4
void swap_bytes(unsigned *word) { *word = __builtin_bswap32(*word); }
