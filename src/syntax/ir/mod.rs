//! What IR looks like: its statements, types, values and symbols.

mod attribute_lists;
mod attributes;
mod calls;
mod casts;
mod constraints;
pub(super) mod description;
pub mod layout;
pub(super) mod lexer;
mod module;
mod names;
mod opcodes;
mod operands;
pub(super) mod settings;
pub(super) mod statement;
mod symbols;
mod types;
mod values;

pub use attribute_lists::Owner;
pub use attributes::{Attribute, attribute_order, attribute_rank};
pub use calls::Call;
pub use constraints::takes_argument;
pub use module::Module;
pub use opcodes::{is_constant_opcode, is_opcode};
pub use operands::Operand;
pub use settings::Setting;
pub use symbols::{Function, Symbols, bare_name};
pub use types::{Type, is_primitive};
