//! What IR looks like: its statements, types, values and symbols.

pub(super) mod statement;
mod symbols;
mod types;
mod values;

pub use symbols::{Function, Symbols, bare_name};
pub use types::is_primitive;
