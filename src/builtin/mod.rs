//! The rules written in Rust, a file each, and the catalogue that joins them to `rules/`.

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
pub use releases::{RELEASES, Releases};

use crate::rule::Native;

/// Rules that are implemented in Rust, each with the id of its file in `rules/`.
type Natives = &'static [(&'static str, &'static Native)];

/// These have to run other rules, which only the engine can do, so their code is in `engine::range`.
static OF_THE_ENGINE: Natives = &[(BOTH_SPELLINGS, &EVERY_TEST), (DROP_OLD_SPELLINGS, &EVERY_TEST)];
const EVERY_TEST: Native = Native { needles: &[], run: |_| {} };

fn native(id: &str) -> Option<&'static Native> {
    let all = [commands::NATIVES, constants::NATIVES, ir::NATIVES, lint::NATIVES, OF_THE_ENGINE];
    all.into_iter().flatten().find(|(known, _)| *known == id).map(|(_, native)| *native)
}
