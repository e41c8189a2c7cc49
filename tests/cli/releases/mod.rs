//! What each LLVM release takes.
