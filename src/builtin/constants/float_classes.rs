//! The comment with which LLVM 23 prints the mask of `llvm.is.fpclass`.

use bstr::ByteSlice;
use itertools::Itertools;

use crate::edit::{Change, Edit};
use crate::rule::Draft;
use crate::syntax::{Languages, Passage, wildcard};

pub const INTRINSIC: &str = "llvm.is.fpclass";

/// LLVM goes through these in order, and prints each whose bits are set and not yet printed.
const CLASSES: [(&str, u32); 16] = [
    ("all", 0x3ff),
    ("nan", 0x003),
    ("snan", 0x001),
    ("qnan", 0x002),
    ("inf", 0x204),
    ("ninf", 0x004),
    ("pinf", 0x200),
    ("zero", 0x060),
    ("nzero", 0x020),
    ("pzero", 0x040),
    ("sub", 0x090),
    ("nsub", 0x010),
    ("psub", 0x080),
    ("norm", 0x108),
    ("nnorm", 0x008),
    ("pnorm", 0x100),
];

pub fn name_masks(passage: &Passage, draft: &mut Draft) {
    if !passage.is_check() || !passage.languages.meets(Languages::IR) {
        return;
    }
    for callee in passage.all().filter(|index| passage.bytes(*index).contains_str(INTRINSIC)) {
        let open = (callee + 1..callee + 3).find(|index| passage.is(*index, "("));
        let Some(mask) = open.and_then(|open| passage.arguments(open).get(1).cloned()) else {
            continue;
        };
        let at = passage.span(mask.start);
        let is_named = passage.text[passage.gap_before(mask.start)].contains_str("*/");
        if is_named || !passage.is(mask.start, "i32") {
            continue;
        }
        let value = passage.bytes(mask.start + 1);
        if let Some(bits) = value.to_str().ok().and_then(|bits| bits.parse().ok()) {
            let comment = format!("/* ({}) */ ", names(bits));
            draft.change(Change::new(at, [Edit::insert(at.start, comment.into_bytes())]));
        } else if wildcard::is_in(value) {
            let message =
                "LLVM 23 prints the classes of this mask before it, and the check hides it";
            draft.leave(at, message, "write what LLVM 23 prints");
        }
    }
}

fn names(mut mask: u32) -> String {
    if mask == 0 {
        return "none".to_owned();
    }
    let is_taken = |(_, bits): &&(&str, u32)| {
        let is_whole = mask & bits == *bits;
        mask &= if is_whole { !bits } else { u32::MAX };
        is_whole
    };
    CLASSES.iter().filter(is_taken).map(|(name, _)| name).join(" ")
}
