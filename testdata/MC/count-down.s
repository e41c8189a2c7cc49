# RUN: llvm-mc -triple=x86_64 %s | FileCheck %s

# CHECK-LABEL: count_down:
# CHECK-NEXT: decl %edi
# CHECK-NEXT: jne count_down
count_down:
  decl %edi       # count_down stops at zero
  jne count_down
  retq
