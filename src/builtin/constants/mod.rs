//! The rule `floats`: how floating-point constants and classes are spelled.

mod float;
mod float_classes;
mod float_literals;

use crate::rule::{Draft, Native};
use crate::syntax::{Languages, Scope};

pub(super) static NATIVES: super::Natives =
    &[("floats", &Native { needles: &["0x", float_classes::INTRINSIC], run })];

fn run(draft: &mut Draft) {
    let mut scope = Scope::IR;
    // MIR's printer spells a float as IR's does.
    scope.output = Languages::IR | Languages::MIR;
    draft.read(scope, |passage, draft| {
        float_literals::respell(passage, draft);
        float_classes::name_masks(passage, draft);
    });
}
