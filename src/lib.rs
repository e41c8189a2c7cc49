//! Rewrites LLVM test trees by rules. Each module imports only those listed above it.

pub mod edit;
