//! An intrinsic's name loses the pointee types that were mangled into it: `.p0i8` becomes `.p0`.

use bstr::ByteSlice;

use crate::edit::{Edit, Span};
use crate::syntax::Passage;

/// Later releases do not know these, and take them for ordinary functions with the name that the
/// code gives. Earlier ones work the name out for themselves.
const REMOVED: [&str; 2] = ["@llvm.amdgcn.global.atomic.csub.", "@llvm.riscv.masked.strided."];

pub(super) fn rename(passage: &Passage, index: usize) -> Option<Edit> {
    let (token, span) = (passage.bytes(index), passage.span(index));
    let name = token.strip_prefix(b"@").unwrap_or(token);
    // Wildcards end what can be read of the name.
    let known = &token[..memchr::memchr2(b'{', b'[', token).unwrap_or(token.len())];
    let is_removed =
        || !passage.is_check() && REMOVED.iter().any(|start| token.starts_with_str(start));
    let new = (name.starts_with(b"llvm.") && !is_removed()).then(|| without_pointees(known))?;
    (new != known).then(|| Edit::replace(Span::new(span.start, span.start + known.len()), new))
}

pub(super) fn without_pointees(name: &[u8]) -> Vec<u8> {
    let mut kept: Vec<&[u8]> = Vec::new();
    let mut in_struct_name = false;
    for segment in name.split_str(".") {
        match pointer_length(segment) {
            Some(length) if starts_type(&segment[length..]) => {
                kept.push(&segment[..length]);
                in_struct_name = segment.contains_str("s_");
            }
            // The name of a struct can hold dots.
            _ if in_struct_name && !segment.is_empty() && !is_plain_type(segment) => {}
            _ => {
                kept.push(segment);
                in_struct_name = false;
            }
        }
    }
    kept.join(&b'.')
}

/// Of `p0`, `v4p0` or `nxv2p1` at the start of `segment`.
fn pointer_length(segment: &[u8]) -> Option<usize> {
    let element =
        after_counted(segment, "v").or_else(|| after_counted(segment, "nxv")).unwrap_or(segment);
    Some(segment.len() - after_counted(element, "p")?.len())
}

fn starts_type(text: &[u8]) -> bool {
    let is_named = ["s_", "sl_", "f_", "ppcf128", "x86mmx", "x86amx"]
        .iter()
        .any(|start| text.starts_with_str(start));
    let nested = || {
        ["p", "a", "v", "nxv"]
            .iter()
            .find_map(|letter| after_counted(text, letter))
            .is_some_and(starts_type)
    };
    is_named || is_plain_type(text) || nested()
}

fn is_plain_type(text: &[u8]) -> bool {
    let element = after_counted(text, "v").or_else(|| after_counted(text, "nxv")).unwrap_or(text);
    ["i", "f", "bf", "p"].iter().any(|letter| after_counted(element, letter) == Some(b""))
}

/// What follows `letters` and a number.
fn after_counted<'t>(text: &'t [u8], letters: &str) -> Option<&'t [u8]> {
    let rest = text.strip_prefix(letters.as_bytes())?;
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0).then(|| &rest[digits..])
}
