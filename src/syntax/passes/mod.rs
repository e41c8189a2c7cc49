//! LLVM's passes, and the pipelines that name them.

pub mod pipeline;
mod table;

pub use table::{PassFlag, Passes, rows};
