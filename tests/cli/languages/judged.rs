//! LLVM's own tools judge how assembly and MLIR are read.

use crate::sandbox::{Sandbox, expect, text};

const TOOLS: &str = "/usr/lib/llvm-22/bin";

#[test]
#[ignore = "needs LLVM 22"]
fn comments_start_where_the_assembler_starts_them() {
    let triples = "x86_64 i386-apple-darwin armv7 thumbv7-windows-msvc aarch64 aarch64-windows-msvc \
        arm64-apple-macos amdgcn avr bpf hexagon lanai loongarch64 m68k mips msp430 powerpc64 \
        riscv64 sparc s390x ve wasm32 xcore xtensa";
    for triple in triples.split_whitespace() {
        let lines = ["#", "@", ";", "!", "//"].map(|sign| format!("op 1 {sign} old\n")).concat();
        let sandbox =
            Sandbox::new(&[("t.s", &format!("// RUN: llvm-mc -triple={triple} %s\n{lines}"))]);
        sandbox.run("apply -m old -w new t.s", 0);
        let mut lexer =
            sandbox.command(format!("{TOOLS}/llvm-mc"), &format!("-triple={triple} --as-lex t.s"));
        let tokens = text(&expect(&mut lexer, 0).stdout);
        let count = |name| tokens.matches(&format!("identifier: {name}")).count();
        let renamed = sandbox.read("t.s").matches("new").count();
        assert_eq!((count("old"), count("new")), (0, renamed), "{triple}");
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn mlir_opt_finds_its_expected_diagnostics_after_a_rewrite() {
    let sandbox = Sandbox::new(&[(
        "t.mlir",
        "func.func @f(%p: memref<i32>, %a: i32) {\n\
         \x20 // expected-error @below {{'memref.dealloc' op operand #0 must be}}\n\
         \x20 \"memref.dealloc\"(%a) : (i32) -> ()\n\
         \x20 return\n\
         }\n\
         // -----\n\
         func.func @g(%a: f32) {\n\
         \x20 %0 = \"arith.addi\"(%a, %a) : (f32, f32) -> f32 // expected-error {{'arith.addi' op}}\n\
         \x20 return\n\
         }\n",
    )]);
    let before = sandbox.read("t.mlir");
    sandbox.run("apply -m arith.addi -w arith.muli t.mlir", 0);
    sandbox.run(
        "apply -m '\"memref.dealloc\"' -w 'cf.br ^next\n^next:\n\"memref.dealloc\"' t.mlir",
        0,
    );
    assert_eq!(sandbox.read("t.mlir").lines().count(), before.lines().count() + 2);
    assert_eq!(sandbox.read("t.mlir").matches("arith.muli").count(), 2);
    let options = "-split-input-file -verify-diagnostics t.mlir";
    expect(&mut sandbox.command(format!("{TOOLS}/mlir-opt"), options), 0);
}
