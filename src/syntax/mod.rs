//! Reads the layers of a test: bytes become regions and tokens, on demand and without ever failing.

mod asm;
pub mod cpp;
pub mod filecheck;
pub mod ir;
mod language;
mod lexer;
pub mod lit;
pub mod mlir;
pub mod passes;
mod tablegen;
mod test;
mod text;

pub use language::*;
pub use lexer::*;
pub use test::*;
pub use text::*;
