//! What IR looks like: its statements, types, values and symbols.

mod attribute_lists;
mod attributes;
mod calls;
mod casts;
pub(super) mod description;
pub(super) mod lexer;
mod module;
mod opcodes;
mod operands;
pub(super) mod statement;
mod types;
mod values;

pub use attribute_lists::Owner;
pub use attributes::{Attribute, attribute_order, attribute_rank};
pub use calls::{Call, takes_argument};
pub(super) use module::settings;
pub use module::{Function, Module, Setting, Symbols, bare_name, layout};
pub use opcodes::{is_constant_opcode, is_opcode};
pub use operands::Operand;
pub use types::{Type, is_primitive};
