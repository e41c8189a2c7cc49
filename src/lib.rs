//! Rewrites LLVM test trees by rules. Each module imports only those listed above it.

pub mod edit;

pub mod syntax;

pub mod rule;

pub mod builtin;

pub mod engine;

pub mod learn;

pub mod files;

pub mod verify;

pub mod workspace;

pub mod report;

pub mod cli;
