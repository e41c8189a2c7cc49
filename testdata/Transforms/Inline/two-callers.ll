; RUN: split-file %s %t
; RUN: opt -S -always-inline %t/inlined.ll | FileCheck %s --check-prefix=INLINED
; RUN: opt -S -always-inline %t/kept.ll | FileCheck %s --check-prefix=KEPT

;--- inlined.ll
; INLINED-LABEL: define i8 @caller(i8* %p)
; INLINED-NEXT: load i8, i8* %p
define i8 @caller(i8* %p) {
  %v = call i8 @read(i8* %p)
  ret i8 %v
}

define internal i8 @read(i8* %p) alwaysinline {
  %v = load i8, i8* %p
  ret i8 %v
}

;--- kept.ll
; KEPT: call i8 @read(i8* %p)
; KEPT: attributes #0 = { argmemonly readonly }
define i8 @caller(i8* %p) {
  %v = call i8 @read(i8* %p)
  ret i8 %v
}

declare i8 @read(i8*) argmemonly readonly
