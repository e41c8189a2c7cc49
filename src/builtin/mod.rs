//! The rules written in Rust, a file each, and the catalogue that joins them to `rules/`.

mod calls;
mod catalogue;
mod commands;
mod constants;
mod ir;
mod lint;
mod order;
mod releases;

pub use catalogue::*;
pub use lint::DEFAULT_LINTS;
pub use order::*;
pub use releases::{BadReleases, RELEASES, Releases};

use crate::rule::Native;

/// The Rust of some rules, each by the id of its file in `rules/`.
type Natives = &'static [(&'static str, &'static Native)];

fn native(id: &str) -> Option<&'static Native> {
    let all = [calls::NATIVES, commands::NATIVES, constants::NATIVES, ir::NATIVES, lint::NATIVES];
    all.into_iter().flatten().find(|(known, _)| *known == id).map(|(_, native)| *native)
}
