//! An intrinsic's name loses the pointee types that were mangled into it: `.p0i8` becomes `.p0`.

use bstr::ByteSlice;

use crate::edit::{Edit, Span};
use crate::rule::Draft;
use crate::syntax::{Locator, Region, Scope, is_name_byte, name_length};

/// Intrinsics that keep their old names in code. Later releases treat them as ordinary functions
/// and print the name as written. Earlier releases remangle the name themselves.
const REMOVED: [&str; 2] = ["llvm.amdgcn.global.atomic.csub.", "llvm.riscv.masked.strided."];

/// Works on the raw text, which saves lexing every call of an intrinsic.
pub(super) fn rename(scope: Scope, draft: &mut Draft) {
    let (test, text, mut locator) = (draft.test, draft.test.text, Locator::new(draft.test));
    let starts_name = |at: &usize| {
        text[..*at].last().is_none_or(|byte| !is_name_byte(*byte) && !b"%!".contains(byte))
    };
    for start in text.find_iter("llvm.").filter(starts_name) {
        let name = &text[start..start + name_length(&text[start..])];
        if !name.array_windows().any(|pair| matches!(pair, [b'p', b'0'..=b'9'])) {
            continue;
        }
        let (new, place) = (without_pointees(name), locator.place(start));
        let stays = place.region == Region::Code
            && REMOVED.iter().any(|removed| name.starts_with_str(removed));
        if test.admits(scope, &place) && !stays {
            draft.change(Edit::replace(Span::new(start, start + name.len()), new));
        }
    }
}

fn without_pointees(name: &[u8]) -> Vec<u8> {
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

/// The length of the `p0`, `v4p0` or `nxv2p1` that `segment` starts with.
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
