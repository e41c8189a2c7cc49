//! What changes from one release of LLVM to the next. Most of these tests ask LLVM itself.

#[cfg(unix)]
mod flags;
#[cfg(unix)]
mod floats;
#[cfg(unix)]
pub mod llvm;
#[cfg(unix)]
mod pass_tables;
mod passes;
