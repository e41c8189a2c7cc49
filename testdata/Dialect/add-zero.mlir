// RUN: mlir-opt %s -canonicalize -split-input-file -verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @add_zero(
// CHECK-NOT: arith.addi
func.func @add_zero(%v: vector<4xi32>) -> vector<4xi32> {
  %zero = arith.constant dense<0> : vector<4xi32>
  %sum = arith.addi %v, %zero : vector<4xi32>
  return %sum : vector<4xi32>
}

// -----

func.func @add_floats(%x: f32) {
  // expected-error @+1 {{'arith.addi' op operand #0 must be}}
  %sum = "arith.addi"(%x, %x) : (f32, f32) -> f32
  return
}
