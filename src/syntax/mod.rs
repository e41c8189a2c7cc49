//! Reads the layers of a test: bytes become regions and tokens, on demand and without ever failing.

pub mod cpp;
pub mod filecheck;
pub mod ir;
mod language;
mod lexer;
pub mod lit;
pub mod passes;
mod test;
mod text;

pub use language::*;
pub use lexer::*;
pub use test::*;
pub use text::*;
