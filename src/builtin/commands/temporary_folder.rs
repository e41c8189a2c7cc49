//! The rule is all in `rules/temporary-folder.toml`.

use crate::rule::Native;

pub const RULE: Native = Native { needles: &["%T"], run: |_| {} };
