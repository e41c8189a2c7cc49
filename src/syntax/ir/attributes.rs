//! Reads lists of parameter and function attributes, and knows the order in which LLVM prints them.

use std::ops::Range;

use crate::syntax::{Kind, Tokens};

/// Attributes without an argument print first, then those with a type, then these, then strings.
#[rustfmt::skip]
const ORDERED: [&str; 14] = [
    "align", "allockind", "allocsize", "captures", "denormal_fpenv", "dereferenceable", "dereferenceable_or_null", "memory",
    "nofpclass", "alignstack", "uwtable", "vscale_range", "range", "initializes",
];
const TYPED: [&str; 6] = ["byref", "byval", "elementtype", "inalloca", "preallocated", "sret"];

#[derive(Clone, Debug)]
pub struct Attribute<'t> {
    pub name: &'t [u8],
    pub tokens: Range<usize>,
}

/// Of two attributes, the one with the lower rank prints first. None if `name` is not an attribute.
pub fn attribute_rank(name: &[u8]) -> Option<usize> {
    let position = |names: &[&str]| names.iter().position(|known| known.as_bytes() == name);
    match name {
        [b'"', ..] | [b'#', b'0'..=b'9' | b'[' | b'{', ..] => Some(2 + ORDERED.len()),
        _ if is_plain(name) => Some(0),
        _ => position(&TYPED).map(|_| 1).or_else(|| Some(2 + position(&ORDERED)?)),
    }
}

/// Attributes print in the order of these keys.
pub fn attribute_order(name: &[u8]) -> Option<(usize, &[u8])> {
    // LLVM sorts by its own names for them, such as `NoUndef` before `NonNull`.
    let key: &[u8] = match name {
        b"coro_only_destroy_when_complete" => b"coro_d",
        b"inreg" => b"inR",
        b"nonlazybind" => b"nozlazybind",
        b"nonnull" => b"noznull",
        b"optdebug" => b"optg",
        b"optsize" => b"opth",
        b"signext" => b"sE",
        [b'#', ..] => b"\xFF",
        [b'"', key @ .., b'"'] => key,
        _ => name,
    };
    Some((attribute_rank(name)?, key))
}

impl<'t> Tokens<'t> {
    /// The index behind the attribute at `index`.
    pub fn after_attribute(&self, index: usize) -> Option<usize> {
        if self.is_optional_attribute(index) {
            return Some(index + 1);
        }
        let rank = attribute_rank(self.bytes(index))?;
        Some(match self.bytes(index + 1) {
            b"(" if rank > 0 && self.kind(index) == Some(Kind::Word) => self.step(index + 1),
            b"=" if rank > 0 && !self.bytes(index).starts_with(b"#") => (index + 3).min(self.len()),
            _ if self.is(index, "align")
                && matches!(self.kind(index + 1), Some(Kind::Number | Kind::Wild)) =>
            {
                index + 2
            }
            _ => index + 1,
        })
    }

    /// Is token `index` a regex such as `{{( noundef)?}}`, which stands for attributes or for
    /// nothing?
    pub fn is_optional_attribute(&self, index: usize) -> bool {
        self.optional_attribute(index).is_some()
    }

    /// The name of the first attribute in a regex such as `{{( noundef)?}}`.
    fn optional_attribute(&self, index: usize) -> Option<&'t [u8]> {
        let inside = match self.bytes(index) {
            [b'{', b'{', b'(', inside @ .., b')', b'?' | b'*', b'}', b'}'] => inside.trim_ascii(),
            _ => return None,
        };
        let word = inside.iter().take_while(|byte| byte.is_ascii_lowercase() || **byte == b'_');
        Some(&inside[..word.count()]).filter(|name| attribute_rank(name).is_some())
    }

    /// The attributes from `index` on.
    pub fn attributes(&self, index: usize) -> impl Iterator<Item = Attribute<'t>> {
        let at = |start: usize| {
            let name = self.optional_attribute(start).unwrap_or(self.bytes(start));
            Some(Attribute { name, tokens: start..self.after_attribute(start)? })
        };
        std::iter::successors(at(index), move |previous| at(previous.tokens.end))
    }

    pub fn after_attributes(&self, index: usize) -> usize {
        self.attributes(index).last().map_or(index, |last| last.tokens.end)
    }

    /// The attribute that ends before token `index`.
    pub fn attribute_before(&self, index: usize) -> Option<Attribute<'t>> {
        let last = index.checked_sub(1)?;
        let name =
            self.partner(last).filter(|open| *open < last).and_then(|open| open.checked_sub(1));
        // `"key"="value"` and `align 4` are tried before their last tokens alone.
        let starts = [name, index.checked_sub(3), index.checked_sub(2), Some(last)];
        let start =
            starts.into_iter().flatten().find(|&at| self.after_attribute(at) == Some(index))?;
        self.attributes(start).next()
    }
}

#[rustfmt::skip]
fn is_plain(name: &[u8]) -> bool {
    matches!(name,
        b"allocalign" | b"allocptr" | b"alwaysinline" | b"argmemonly" | b"builtin" | b"cold" | b"convergent"
        | b"coro_elide_safe" | b"coro_only_destroy_when_complete" | b"dead_on_return" | b"dead_on_unwind"
        | b"disable_sanitizer_instrumentation" | b"fn_ret_thunk_extern" | b"hot" | b"hybrid_patchable" | b"immarg"
        | b"inaccessiblemem_or_argmemonly" | b"inaccessiblememonly" | b"inlinehint" | b"inreg" | b"jumptable"
        | b"minsize" | b"mustprogress" | b"naked" | b"nest" | b"noalias" | b"nobuiltin" | b"nocallback"
        | b"nocapture" | b"nocf_check" | b"nocreateundeforpoison" | b"nodivergencesource" | b"noduplicate"
        | b"noext" | b"nofree" | b"noimplicitfloat" | b"noinline" | b"nomerge" | b"nonlazybind" | b"nonnull" | b"nooutline"
        | b"noprofile" | b"norecurse" | b"noredzone" | b"noreturn" | b"nosanitize_bounds"
        | b"nosanitize_coverage" | b"nosync" | b"noundef" | b"nounwind" | b"null_pointer_is_valid" | b"optdebug"
        | b"optforfuzzing" | b"optnone" | b"optsize" | b"presplitcoroutine" | b"readnone" | b"readonly"
        | b"returned" | b"returns_twice" | b"safestack" | b"shadowcallstack" | b"signext" | b"skipprofile"
        | b"speculatable" | b"speculative_load_hardening" | b"ssp" | b"sspreq" | b"sspstrong" | b"strictfp"
        | b"swiftasync" | b"swifterror" | b"swiftself" | b"willreturn" | b"writable" | b"writeonly" | b"zeroext")
        || name.starts_with(b"sanitize_")
}
