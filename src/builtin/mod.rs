//! The rules written in Rust, a file each, and the catalogue that joins them to `rules/`.

mod catalogue;
mod ir;
mod lint;
mod order;
mod passes;
mod temporary_folder;
mod unused_prefixes;

pub use catalogue::{Catalogue, RELEASES, UpgradeError, first_upgrade};
pub use lint::DEFAULT_LINTS;
pub use order::in_declared_order;
