//! The script that lit finds in a test, and what its commands feed to FileCheck.

mod branches;
mod command;
mod directive;
mod editing;
mod output;
mod run_line;
mod script;
mod shell;
mod tools;
mod twins;

pub use command::{Command, Flag, Redirect};
pub use directive::{Directive, KEYWORDS, Keyword, Piece};
pub use editing::{quote, quote_in_place};
pub use output::Output;
pub use run_line::RunLine;
pub use script::Script;
pub use shell::Word;
pub use tools::{Prints, Role, Tool, Tools};

/// By convention, lit runs nothing below a folder named `Inputs`.
pub fn is_in_inputs(path: &std::path::Path) -> bool {
    path.iter().any(|folder| folder == "Inputs")
}
