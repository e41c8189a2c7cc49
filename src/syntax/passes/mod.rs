//! LLVM's passes, and the pipelines that name them.

pub mod pipeline;
