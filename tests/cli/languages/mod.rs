//! What a token, a hole and a statement are in each language.

mod asm;
mod ir;
#[cfg(unix)]
mod judged;
mod mlir;
mod testdata;
