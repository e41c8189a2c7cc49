//! LLVM's passes, and the pipelines that name them.

pub mod pipeline;
mod table;

pub use table::{PIPELINES_ARE_THE_RULE, PassError, PassFlag, Passes};
