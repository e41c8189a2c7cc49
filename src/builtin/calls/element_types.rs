//! Operands whose meaning lay in their pointee type get it as `elementtype`, before pointers lose it.

use crate::edit::{Change, Edit};
use crate::rule::{Draft, Native};
use crate::syntax::ir::{Operand, takes_argument};
use crate::syntax::{Kind, Passage, Scope, wildcard};

/// The starts of intrinsics' names, and which argument needs the attribute.
const INTRINSICS: [(&str, usize); 11] = [
    ("@llvm.aarch64.ldxr.", 0),
    ("@llvm.aarch64.ldaxr.", 0),
    ("@llvm.aarch64.stxr.", 1),
    ("@llvm.aarch64.stlxr.", 1),
    ("@llvm.arm.ldrex.", 0),
    ("@llvm.arm.ldaex.", 0),
    ("@llvm.arm.strex.", 1),
    ("@llvm.arm.stlex.", 1),
    ("@llvm.experimental.gc.statepoint.", 2),
    ("@llvm.preserve.array.access.index.", 0),
    ("@llvm.preserve.struct.access.index.", 0),
];

pub static RULE: Native = Native {
    needles: &[
        "asm ",
        "aarch64.ldxr",
        "aarch64.ldaxr",
        "aarch64.stxr",
        "aarch64.stlxr",
        "arm.ldrex",
        "arm.ldaex",
        "arm.strex",
        "arm.stlex",
        "gc.statepoint.",
        "access.index.",
    ],
    run,
};

fn run(draft: &mut Draft) {
    draft.read(Scope::IR, |passage, draft| {
        if passage.is(0, "declare") {
            return;
        }
        for index in passage.all().filter(|&index| passage.is(index + 1, "(")) {
            let needing = match passage.kind(index) {
                Some(Kind::String) if passage.is(index.wrapping_sub(1), ",") => {
                    indirect_arguments(passage.bytes(index))
                }
                _ => INTRINSICS
                    .iter()
                    .filter(|(name, _)| passage.bytes(index).starts_with(name.as_bytes()))
                    .map(|(_, at)| *at)
                    .collect(),
            };
            let arguments =
                if needing.is_empty() { Vec::new() } else { passage.arguments(index + 1) };
            for operand in
                needing.iter().filter_map(|&at| passage.operand(arguments.get(at)?.clone()))
            {
                add_element_type(passage, &operand, draft);
            }
        }
    });
}

/// The positions of the arguments through which the assembly reads or writes memory.
fn indirect_arguments(constraints: &[u8]) -> Vec<usize> {
    constraints[1..]
        .split(|byte| *byte == b',')
        .filter(|one| takes_argument(one))
        .enumerate()
        .filter(|(_, one)| one.starts_with(b"*") || one.starts_with(b"=*"))
        .map(|(index, _)| index)
        .collect()
}

fn add_element_type(passage: &Passage, operand: &Operand, draft: &mut Draft) {
    let has_it = passage
        .attributes(operand.attributes.start)
        .any(|attribute| attribute.name == b"elementtype");
    let hides_it = passage.kind(operand.value.start) == Some(Kind::Wild)
        && wildcard::spans_tokens(passage.bytes(operand.value.start));
    if let Some(pointee) = passage.pointee(&operand.ty).filter(|_| !has_it && !hides_it) {
        let place = passage.place_for_attribute(operand.attributes.start, "elementtype");
        let text =
            [b" elementtype(", &*wildcard::as_uses(&passage.one_line(pointee)), b")"].concat();
        draft.change(Change::new(
            passage.span_of(operand.tokens()),
            [Edit::insert(passage.span(place - 1).end, text)],
        ));
    }
}
