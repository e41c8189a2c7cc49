//! The alignment of a masked load, store, gather or scatter moves from an argument to the pointer.

use bstr::ByteSlice;

use crate::edit::{Change, Edit};
use crate::rule::{Draft, Native};
use crate::syntax::ir::Operand;
use crate::syntax::ir::layout;
use crate::syntax::{Kind, Passage, Scope};

/// Each intrinsic, and which of its arguments is the pointer. The alignment follows it.
const INTRINSICS: [(&str, usize); 4] = [
    ("llvm.masked.load", 0),
    ("llvm.masked.gather", 0),
    ("llvm.masked.store", 1),
    ("llvm.masked.scatter", 1),
];

const HELP: &str = "move the alignment to an `align` on the pointer by hand";

pub static RULE: Native = Native { needles: &["llvm.masked."], run };

fn run(draft: &mut Draft) {
    draft.read(Scope::IR, |passage, draft| {
        for (start, position) in INTRINSICS {
            for name in passage.names_starting(start).filter(|&name| passage.is(name + 1, "(")) {
                rewrite(passage, name, position, draft);
            }
        }
    });
}

fn rewrite(passage: &Passage, name: usize, position: usize, draft: &mut Draft) {
    let arguments = passage.arguments(name + 1);
    // In a CHECK line, a wildcard can hide some of the arguments before the alignment.
    let is_alignment = |at: &usize| passage.is(arguments[*at].start, "i32");
    let Some(at) = (1..arguments.len().min(position + 2)).find(is_alignment) else { return };
    let (site, Some(alignment)) = (passage.span(name), passage.operand(arguments[at].clone()))
    else {
        return;
    };
    let mut edits = passage.remove(arguments[at].start - 1..arguments[at].end).into_vec();
    if !passage.is(0, "declare") {
        let Some(pointer) =
            passage.operand(arguments[at - 1].clone()).filter(|pointer| !pointer.value.is_empty())
        else {
            let is_hidden =
                passage.is_check() && passage.kind(arguments[at - 1].start) == Some(Kind::Wild);
            return if is_hidden {
                draft.change(Change::new(site, edits))
            } else {
                draft.leave(site, "the pointer cannot be read", HELP)
            };
        };
        let bytes = match (
            passage.kind(alignment.value.start),
            passage.bytes_of(alignment.value.clone()),
        ) {
            (_, b"0") => element_type(passage.bytes(name))
                .and_then(|ty| layout::abi_alignment(draft.test, ty))
                .map(|n| n.to_string().into_bytes()),
            (Some(Kind::Number), number) => number
                .to_str_lossy()
                .parse()
                .is_ok_and(u64::is_power_of_two)
                .then(|| number.to_vec()),
            (Some(Kind::Wild), wildcard) => Some(wildcard.to_vec()),
            _ => None,
        };
        let Some(bytes) = bytes else {
            let why = "the alignment is no power of two, or depends on a target that the module does not name";
            return draft.leave(site, why, HELP);
        };
        edits.extend(set_alignment(passage, &pointer, &bytes));
    }
    draft.change(Change::new(site, edits));
}

fn set_alignment(passage: &Passage, pointer: &Operand, bytes: &[u8]) -> Vec<Edit> {
    match passage.attributes(pointer.attributes.start).find(|attribute| attribute.name == b"align")
    {
        Some(old) => passage.replace(old.tokens, [b"align ", bytes].concat()).into_vec(),
        None => {
            let place = passage.place_for_attribute(pointer.attributes.start, "align");
            vec![Edit::insert(passage.span(place - 1).end, [b" align ", bytes].concat())]
        }
    }
}

/// As the intrinsic's name spells it: `i16` for `@llvm.masked.gather.v2i16.v2p0`.
fn element_type(name: &[u8]) -> Option<&str> {
    let vector = name.to_str().ok()?.split('.').nth(3)?;
    Some(vector.trim_start_matches(|c: char| "nxv".contains(c) || c.is_ascii_digit()))
}
