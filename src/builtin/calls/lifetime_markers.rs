//! Lifetime markers lose their size, and name the alloca itself.

use std::cell::LazyCell;

use bstr::ByteSlice;

use crate::edit::{Change, Edit, Span};
use crate::rule::{Draft, Native};
use crate::syntax::ir::Operand;
use crate::syntax::ir::{Definition, Definitions};
use crate::syntax::{Passage, Scope, Test, wildcard};

pub static RULE: Native = Native { needles: &["lifetime.start", "lifetime.end"], run };

fn run(draft: &mut Draft) {
    let test = draft.test;
    let definitions = LazyCell::new(|| Definitions::of(test));
    let keeps_attributes = may_infer_attributes(test);
    draft.read(Scope::IR, |passage, draft| {
        let Some(name) = old_marker(passage) else { return };
        let (site, mut edits) = (passage.span(name), remove_size(passage, name));
        let pointer = passage.arguments(name + 1).into_iter().nth(1);
        let pointer = pointer.and_then(|pointer| passage.operand(pointer));
        let Some(pointer) =
            pointer.filter(|one| !one.value.is_empty() && !passage.is(0, "declare"))
        else {
            let space = declared_space(passage, name);
            edits.extend(space.and_then(|space| with_suffix(passage, name, space)));
            return draft.change(Change::new(site, edits));
        };
        if passage.find("invoke").is_some() {
            return draft.leave(site, "a lifetime marker cannot be invoked", "make it a call");
        }
        if !(pointer.attributes.is_empty() || passage.is_check() && keeps_attributes) {
            edits.extend(passage.remove(pointer.attributes.clone()));
        }
        let value = wildcard::as_uses(passage.bytes_of(pointer.value.clone()));
        match definitions.origin(test, passage, &value) {
            (alloca, Some(Definition::Alloca(space))) => {
                edits.extend(point_at(passage, name, &pointer, alloca, space));
            }
            _ if passage.is_check() => {
                edits.extend(with_suffix(passage, name, passage.address_space(&pointer.ty)));
            }
            _ => {
                let why =
                    "this marker is deleted, as LLVM does on reading: its pointer is no alloca";
                draft.note(site, why);
                edits = passage.remove_statements(passage.all()).into_vec();
            }
        }
        draft.change(Change::new(site, edits));
    });
}

/// The name of a marker that still has its size.
fn old_marker(passage: &Passage) -> Option<usize> {
    let is_marker = |&index: &usize| {
        let name = passage.bytes(index).trim_start_with(|c| c == '@');
        let name = name.strip_prefix(b"llvm.").unwrap_or(name);
        name.starts_with(b"lifetime.") && passage.is(index + 1, "(")
    };
    let has_size = |&name: &usize| passage.is(name + 2, "i64") || has_hidden_size(passage, name);
    passage.all().find(is_marker).filter(has_size)
}

fn remove_size(passage: &Passage, name: usize) -> Vec<Edit> {
    let arguments = passage.arguments(name + 1);
    let end = arguments.get(1).map_or(passage.inside(name + 1).end, |pointer| pointer.start);
    // A regex may stand for the pointer too, and then has to stay.
    let hides_pointer = arguments.len() == 1 && wildcard::spans_tokens(passage.bytes(end - 1));
    passage.remove(name + 2..end - usize::from(hides_pointer)).into_vec()
}

/// LLVM drops the pointer's attributes when it reads an old marker, and only some passes bring any back.
fn may_infer_attributes(test: &Test) -> bool {
    let infers = |word: &str| {
        ["instcombine", "attributor", "openmp-opt", "-O", "<O", "%"]
            .iter()
            .any(|sign| word.contains(sign))
    };
    let words = || {
        test.script().commands().flat_map(|command| &command.words).map(|word| word.text.as_str())
    };
    words().filter(|word| !word.starts_with("%s") && !word.starts_with("%t")).any(infers)
}

/// `({{.*}}, ptr %a)` in a CHECK line.
fn has_hidden_size(passage: &Passage, name: usize) -> bool {
    let arguments = passage.arguments(name + 1);
    passage.is_check() && arguments.len() == 2 && wildcard::is_in(passage.bytes(name + 2))
}

fn declared_space<'t>(passage: &Passage<'t>, name: usize) -> Option<&'t [u8]> {
    Some(passage.address_space(&passage.operands_of(name)?.get(1)?.ty))
}

/// Very old markers have no suffix, and a cast may have changed the address space.
fn with_suffix(passage: &Passage, name: usize, space: &[u8]) -> Option<Edit> {
    let (token, span) = (passage.bytes(name), passage.span(name));
    let suffix = token.rfind(".p").map_or(span.end, |at| span.start + at);
    let new = [b".p", space].concat();
    (!wildcard::is_in(token) && !wildcard::is_in(space))
        .then(|| Edit::replace(Span::new(suffix, span.end), new))
}

fn point_at(
    passage: &Passage,
    name: usize,
    pointer: &Operand,
    alloca: &[u8],
    space: &[u8],
) -> Vec<Edit> {
    let mut edits = Vec::from_iter(with_suffix(passage, name, space));
    if *wildcard::as_uses(passage.bytes_of(pointer.value.clone())) != *alloca {
        let ty =
            if space == b"0" { b"ptr".to_vec() } else { [b"ptr addrspace(", space, b")"].concat() };
        edits.extend(passage.replace(pointer.ty.clone(), ty));
        edits.extend(passage.replace(pointer.value.clone(), alloca.to_vec()));
    }
    edits
}
