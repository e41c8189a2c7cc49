//! What IR looks like: its statements, types, values and symbols.

mod attributes;
mod casts;
mod constraints;
mod definitions;
pub(super) mod description;
pub mod layout;
pub(super) mod lexer;
mod opcodes;
mod operands;
pub(super) mod settings;
pub(super) mod statement;
mod symbols;
mod types;
mod values;

pub use attributes::{Attribute, attribute_rank};
pub use constraints::takes_argument;
pub use definitions::{Definition, Definitions};
pub use opcodes::{is_constant_opcode, is_opcode};
pub use operands::Operand;
pub use settings::Setting;
pub use symbols::{Function, Symbols, bare_name};
pub use types::is_primitive;
