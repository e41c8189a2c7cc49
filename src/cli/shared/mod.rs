//! What several subcommands have in common: groups of arguments, and the printing of patches.

mod arguments;
mod printer;

pub use arguments::{FileArguments, OutputArguments, ReportArguments, RuleArguments};
pub use printer::Printer;
