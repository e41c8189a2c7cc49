//! Tells the tokens that carry a statement's meaning from those that vary: types, values and names.

use std::ops::Range;

use super::Shape;
use crate::syntax::{Dialect, HoleKind, Kind, Languages, Passage, Region};

/// How far back to look for the start of a type, in tokens or pairs of brackets.
const LONGEST_TYPE: usize = 16;

/// Is it a name, a number or a constant, which varies between statements of the same kind?
pub fn is_variable(passage: &Passage, at: usize) -> bool {
    let spelled = passage.bytes(at);
    match passage.kind(at) {
        Some(Kind::Local) => passage.region != Region::Run,
        Some(Kind::Number | Kind::Wild | Kind::String) => true,
        Some(Kind::Global) => !spelled.starts_with(b"@llvm."),
        Some(Kind::Metadata) => !spelled.get(1).is_some_and(u8::is_ascii_alphabetic),
        Some(Kind::Word) => match passage.dialect {
            _ if passage.region == Region::Run => false,
            Dialect::Ir => {
                spelled.starts_with(b"#")
                    || (passage.after_hole(HoleKind::Value, at) == Some(at + 1)
                        && passage.kind(at + 1) != Some(Kind::Wild))
            }
            // After the mnemonic, a short word or one that ends in a digit is probably a register.
            Dialect::Asm => {
                at > passage.statement_at(at).start
                    && (spelled.len() <= 3 || spelled.last().is_some_and(u8::is_ascii_digit))
            }
            _ => false,
        },
        _ => false,
    }
}

/// Is it a landmark: a word that a pattern can be anchored on, such as an opcode, a keyword or a
/// function's name?
pub fn is_landmark(passage: &Passage, at: usize) -> bool {
    let letters = passage.bytes(at).iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    let is_word = match passage.kind(at) {
        Some(Kind::Global | Kind::String) => true,
        Some(Kind::Word | Kind::Label | Kind::Metadata) => !is_variable(passage, at),
        _ => false,
    };
    letters >= 2 && is_word && type_ends(passage, at).next().is_none()
}

/// Does it mean the same in every test? `load` and `%eax` do, while `%tmp` and `4` do not.
pub fn is_lasting(passage: &Passage, at: usize) -> bool {
    let has_registers = passage.languages.meets(Languages::MIR | Languages::ASM);
    let has_letters = passage.bytes(at).iter().any(u8::is_ascii_alphabetic);
    match passage.kind(at) {
        Some(Kind::Local) => has_letters && (has_registers || passage.region == Region::Run),
        Some(Kind::Word) => passage.bytes(at).len() > 2 && type_ends(passage, at).next().is_none(),
        _ => is_landmark(passage, at),
    }
}

/// Does the rest of an intrinsic's name start with a type, as `v4f32` or `p0i8.i64` do?
pub fn is_overload(rest: &str) -> bool {
    let digits = rest.trim_start_matches(|c: char| c.is_ascii_lowercase());
    digits.starts_with(|c: char| c.is_ascii_digit())
        && ["i", "f", "v", "p", "bf", "nxv"].contains(&&rest[..rest.len() - digits.len()])
}

/// Where a type that starts at `at` can end: `i8**` is also `i8*` and `i8`.
pub fn type_ends(passage: &Passage, at: usize) -> impl Iterator<Item = usize> {
    let has_types = match passage.dialect {
        Dialect::Ir => passage.region != Region::Run && passage.languages.meets(Languages::IR),
        Dialect::Mlir => true,
        _ => false,
    };
    let could_be_value = matches!(passage.kind(at), Some(Kind::Local | Kind::Wild));
    let is_type = |end: &usize| {
        !could_be_value
            || passage.is_any(*end, &["*", "addrspace"])
            || matches!(passage.kind(*end), Some(Kind::Local | Kind::Global))
    };
    let base = has_types.then(|| passage.after_hole(HoleKind::Type, at)).flatten().filter(is_type);
    std::iter::successors(base, |end| passage.after_suffix(HoleKind::Type, *end))
}

/// The longest type or value that starts `range`, if one does.
pub fn variable(passage: &Passage, range: Range<usize>) -> Option<(usize, Shape)> {
    let at = range.start;
    if let Some(end) = type_ends(passage, at).take_while(|end| *end <= range.end).last() {
        return Some((end, Shape::Type));
    }
    let fitting = |kind| passage.after_hole(kind, at).filter(|end| *end <= range.end);
    match passage.dialect {
        Dialect::Ir | Dialect::Mlir if passage.region != Region::Run => {
            let is_whole = |end: &usize| is_variable(passage, at) || *end > at + 1;
            let value = fitting(HoleKind::Value).filter(is_whole);
            let value = value
                .filter(|_| passage.kind(at) != Some(Kind::Metadata) || is_variable(passage, at));
            let is_count = passage.is(at + 1, "x") || passage.is(at.wrapping_sub(1), "(");
            match value {
                Some(end) if is_count && fitting(HoleKind::Int).is_some() => {
                    Some((end, Shape::Int))
                }
                Some(end) => Some((end, Shape::Value)),
                None => is_variable(passage, at).then_some((at + 1, Shape::Token)),
            }
        }
        _ => fitting(HoleKind::Token)
            .filter(|end| is_variable(passage, end - 1))
            .map(|end| (end, Shape::Token)),
    }
}

/// The start of the type, the pair of brackets or the token that ends at `end`.
pub fn start_before(passage: &Passage, floor: usize, end: usize) -> usize {
    let starts = passage.siblings_before(end).take(LONGEST_TYPE).take_while(|at| *at >= floor);
    let of_type = starts.filter(|at| type_ends(passage, *at).any(|one| one == end)).last();
    let of_pair = passage.partner(end - 1).filter(|open| (floor..end).contains(open));
    of_type.or(of_pair).unwrap_or(end - 1)
}

/// The end of the type, the value, the pair of brackets or the token that starts `range`.
pub fn end_after(passage: &Passage, range: Range<usize>) -> usize {
    let of_pair = passage.partner(range.start).filter(|close| range.contains(close));
    let whole = variable(passage, range.clone()).map(|(end, _)| end);
    whole.or(of_pair.map(|close| close + 1)).unwrap_or(range.start + 1)
}

pub fn tokens<'p>(passage: &'p Passage, range: Range<usize>) -> Vec<&'p [u8]> {
    range.map(|at| passage.bytes(at)).collect()
}
