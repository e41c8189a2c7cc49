//! Rewrites LLVM test trees by rules, code and CHECK lines together.
//!
//! A [`Rewriter`] upgrades one text:
//!
//! ```
//! use llfix::{Rewriter, RuleOptions};
//!
//! let upgrade = Rewriter::new(&RuleOptions { to: Some(22.into()), ..Default::default() })?;
//! let result = upgrade.rewrite("t.ll", b"declare void @f(i8* nocapture)\n")?;
//! assert_eq!(result.text.unwrap(), b"declare void @f(ptr captures(none))\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`rewrite_tree`] runs over files and folders:
//!
//! ```
//! use llfix::{FileOptions, Mode, RuleOptions, rewrite_tree};
//!
//! # let tree = tempfile::tempdir()?;
//! # let tests = tree.path().to_owned();
//! std::fs::write(tests.join("t.ll"), "@p = global i8* null ; was i8*\n")?;
//! let rules = RuleOptions { rules: vec!["opaque-pointers".into()], ..Default::default() };
//! let files = FileOptions { paths: vec![tests.clone()], ..Default::default() };
//!
//! rewrite_tree(&rules, &files, Mode::Write, |result| match result {
//!     Ok((path, file)) => {
//!         for site in file.kept {
//!             println!("{}:{}: {}", path.display(), site.position, site.message);
//!         }
//!     }
//!     Err(error) => eprintln!("{error}"),
//! })?;
//! assert_eq!(std::fs::read(tests.join("t.ll"))?, b"@p = global ptr null ; was i8*\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each module imports only those above it. The blank lines keep rustfmt from sorting them.
mod edit;

mod syntax;

mod rule;

mod builtin;

mod engine;

mod learn;

mod files;

mod verify;

mod workspace;

mod api;

mod report;

mod cli;

#[cfg(test)]
mod promises;

pub use api::{FileError, KeptSite, Mode, Rewriter, Rewritten, rewrite_tree};
pub use builtin::Releases;
pub use cli::main as run_command_line;
pub use rule::{OneOff, Search};
pub use syntax::{Language, Position, Region};
pub use workspace::{Error, FileOptions, RuleOptions};

/// The built-in rules, and rule files as data.
pub mod rules {
    pub use crate::builtin::{Catalogue, RELEASES, first_upgrade};
    pub use crate::rule::{Example, Params, Rule, RuleError, RuleSource, model};
}
