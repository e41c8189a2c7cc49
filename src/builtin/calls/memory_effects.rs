//! `readnone`, `argmemonly` and their kin on a function merge into one `memory(...)`.

use super::move_attribute;
use crate::edit::{Change, Span};
use crate::rule::{Draft, Native};
use crate::syntax::ir::attribute_rank;
use crate::syntax::{Kind, Passage, Scope, wildcard};

const ACCESSES: [(&str, &str); 3] =
    [("readnone", "none"), ("readonly", "read"), ("writeonly", "write")];
const LOCATIONS: [(&str, &[&str]); 3] = [
    ("argmemonly", &["argmem"]),
    ("inaccessiblememonly", &["inaccessiblemem"]),
    ("inaccessiblemem_or_argmemonly", &["argmem", "inaccessiblemem"]),
];

pub static RULE: Native =
    Native { needles: &["readnone", "readonly", "writeonly", "memonly"], run };

fn run(draft: &mut Draft) {
    let (mut is_old, mut unclear) = (false, Vec::<Span>::new());
    draft.read(Scope::IR, |passage, draft| {
        let mut index = 0;
        while let Some(first) =
            (index..passage.len()).find(|&index| is_memory_attribute(passage, index))
        {
            let list = list_from(passage, first);
            index = list.last().map_or(first, |last| *last) + 1;
            let old: Vec<usize> =
                list.iter().copied().filter(|&index| is_memory_attribute(passage, index)).collect();
            let has_location = old.iter().any(|&index| passage.bytes(index).ends_with(b"memonly"));
            match (belongs_to_function(passage, first), spelling(passage, &old)) {
                (Some(false), _) if !has_location => index = first + 1,
                (None, _) if !has_location => unclear.push(passage.span(first)),
                (_, None) => draft.leave(
                    passage.span(first),
                    "these attributes contradict each other",
                    "keep one, and run again",
                ),
                (_, Some(memory)) => {
                    is_old = true;
                    let place = place_for_memory(passage, &list, old[old.len() - 1]);
                    draft.change(Change::new(
                        passage.span(first),
                        move_attribute(passage, &old, place, memory.into_bytes()),
                    ));
                }
            }
        }
    });
    // In a test with no old function attribute, these are about parameters.
    for span in unclear.into_iter().filter(|_| is_old) {
        let help = "for a function, write `memory(...)`; for a parameter, add its type";
        draft.leave(
            span,
            "this CHECK line does not show whether a function or a parameter is meant",
            help,
        );
    }
}

fn is_memory_attribute(passage: &Passage, index: usize) -> bool {
    ACCESSES.iter().any(|(name, _)| passage.is(index, name))
        || LOCATIONS.iter().any(|(name, _)| passage.is(index, name))
}

/// The first token of each attribute from `first` on, across wildcards that stand among them.
fn list_from(passage: &Passage, first: usize) -> Vec<usize> {
    let next = |&index: &usize| {
        let end = passage.after_attribute(index)?;
        let skips = passage.kind(end) == Some(Kind::Wild) && !passage.is_negative();
        Some(end + usize::from(skips)).filter(|&next| passage.after_attribute(next).is_some())
    };
    std::iter::successors(Some(first), next).collect()
}

fn place_for_memory(passage: &Passage, list: &[usize], last_old: usize) -> usize {
    let prints_earlier = |index: &&usize| attribute_rank(passage.bytes(**index)) == Some(0);
    let last_plain = list.iter().rfind(prints_earlier).map_or(last_old, |index| *index);
    let place = passage.place_for_attribute(last_plain, "memory");
    // `align` behind a function's attributes is the function's own, and prints after them all.
    (last_plain..place).find(|&index| passage.is(index, "align")).unwrap_or(place)
}

/// None where a CHECK pattern shows too little.
fn belongs_to_function(passage: &Passage, index: usize) -> Option<bool> {
    if let Some(open) = passage.parent(index) {
        return Some(passage.is(open, "{") && (passage.is_check() || passage.is(0, "attributes")));
    } else if !passage.is_check() {
        return Some(true);
    }
    let mut at = index;
    while let Some(previous) = at.checked_sub(1) {
        at = passage.partner(previous).map_or(previous, |open| open.saturating_sub(1));
        let is_attribute =
            attribute_rank(passage.bytes(at)).is_some() || passage.kind(at) == Some(Kind::Number);
        match passage.bytes(previous) {
            b"Attrs:" | b"attributes" | b"unnamed_addr" | b"local_unnamed_addr" => {
                return Some(true);
            }
            b"nounwind" | b"norecurse" | b"nosync" | b"noinline" | b"mustprogress" => {
                return Some(true);
            }
            b"*" | b"ptr" | b"," => return Some(false),
            b")" if !is_attribute => return Some(!passage.is(at, "addrspace")),
            token if is_attribute || wildcard::is_in(token) || passage.is(previous, "=") => {}
            _ if passage.kind(previous) == Some(Kind::Word) => return Some(false),
            _ => break,
        }
    }
    let end = passage.after_attributes(index);
    match passage.kind(end) {
        _ if passage.is(end, "}") || passage.is(end, "{") => Some(true),
        Some(Kind::Local | Kind::Close | Kind::Punctuation) => Some(false),
        _ => None,
    }
}

fn spelling(passage: &Passage, old: &[usize]) -> Option<String> {
    let has = |name: &str| old.iter().any(|&index| passage.is(index, name));
    let mut accesses = ACCESSES.iter().filter(|(name, _)| has(name)).map(|(_, access)| *access);
    let mut locations = LOCATIONS.iter().filter(|(name, _)| has(name)).map(|(_, places)| *places);
    let (access, places) = (accesses.next(), locations.next());
    if accesses.next().is_some() || locations.next().is_some() {
        return None;
    }
    let effects = match (access.unwrap_or("readwrite"), places) {
        (access @ "none", _) | (access, None) => access.to_owned(),
        (access, Some(places)) => {
            places.iter().map(|place| format!("{place}: {access}")).collect::<Vec<_>>().join(", ")
        }
    };
    Some(format!("memory({effects})"))
}
