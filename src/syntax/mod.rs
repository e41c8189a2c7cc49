//! Reads the layers of a test: bytes become regions and tokens, on demand and without ever failing.

pub mod cpp;
pub mod filecheck;
pub mod ir;
mod language;
mod lexer;
pub mod lines;
pub mod lit;
mod needles;
mod parts;
mod passage;
pub mod pipeline;
mod place;
mod position;
mod reader;
mod scope;
mod strays;
mod targets;
mod test;
mod token;

pub use language::{Dialect, FileKind, Language, Languages, Region};
pub use lexer::{is_name_byte, lex_pattern, name_length, wildcard};
pub use needles::Needles;
pub use parts::Part;
pub use passage::Passage;
pub use place::{Locator, Place};
pub use position::Position;
pub use scope::Scope;
pub use strays::Stray;
pub use targets::Target;
pub use test::{Refusal, Test, Unchanged};
pub use token::{Kind, MAX_NESTING, Token, Tokens};
