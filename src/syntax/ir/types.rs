//! Reads IR types, typed pointers included. In a CHECK pattern a wildcard can be any part of one.

use std::ops::Range;

use crate::syntax::{Kind, Tokens};

/// A type that has a size. Widths are in bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Integer(u64),
    Float(u64),
    /// Holds the address space.
    Pointer(u64),
    Vector(u64, Box<Type>),
    Array(u64, Box<Type>),
    Structure {
        fields: Vec<Type>,
        is_packed: bool,
    },
    /// Holds the name with its `%`.
    Named(Vec<u8>),
}

#[rustfmt::skip]
pub fn is_primitive(word: &[u8]) -> bool {
    match word {
        [b'i' | b'b', digits @ ..] if digits.iter().all(u8::is_ascii_digit) => !digits.is_empty(),
        _ => matches!(word,
            b"ptr" | b"void" | b"float" | b"double" | b"half" | b"bfloat" | b"fp128" | b"x86_fp80"
            | b"ppc_fp128" | b"x86_mmx" | b"x86_amx" | b"label" | b"token" | b"metadata"),
    }
}

impl Tokens<'_> {
    /// None unless `range` is exactly one type with a fixed size, and has no wildcard where that
    /// matters.
    pub fn type_in(&self, range: Range<usize>) -> Option<Type> {
        self.nested_type(range, 0)
    }

    fn nested_type(&self, range: Range<usize>, depth: usize) -> Option<Type> {
        const MAX_DEPTH: usize = 64;
        let (start, number) = (range.start, |text: &[u8]| str::from_utf8(text).ok()?.parse().ok());
        if depth > MAX_DEPTH || self.after_type(start) != Some(range.end) {
            return None;
        } else if self.is_pointer(&range) {
            return number(self.address_space(&range)).map(Type::Pointer);
        } else if self.after_base_type(start) != Some(range.end) {
            return None;
        }
        let inner = |range| self.nested_type(range, depth + 1);
        let element = || inner(self.element_type(&range)?).map(Box::new);
        let structure = |open, is_packed| {
            let fields = self.arguments(open).into_iter().map(inner).collect::<Option<_>>()?;
            Some(Type::Structure { fields, is_packed })
        };
        Some(match self.bytes(start) {
            b"{" => structure(start, false)?,
            b"<" if self.is(start + 1, "{") => structure(start + 1, true)?,
            b"<" => Type::Vector(number(self.bytes(start + 1))?, element()?),
            b"[" => Type::Array(number(self.bytes(start + 1))?, element()?),
            b"half" | b"bfloat" => Type::Float(16),
            b"float" => Type::Float(32),
            b"double" => Type::Float(64),
            b"x86_fp80" => Type::Float(80),
            b"fp128" | b"ppc_fp128" => Type::Float(128),
            [b'i' | b'b', digits @ ..] => Type::Integer(number(digits)?),
            name @ [b'%', ..] => Type::Named(name.to_vec()),
            _ => return None,
        })
    }

    /// What the vector or array type `ty` holds.
    pub fn element_type(&self, ty: &Range<usize>) -> Option<Range<usize>> {
        let is_sequence = self.is_any(ty.start, &["<", "["]) && self.step(ty.start) == ty.end;
        let times = self.outermost(self.inside(ty.start)).filter(|&at| self.is(at, "x")).last()?;
        is_sequence.then(|| times + 1..ty.end - 1)
    }

    /// The index behind the type that starts at `index`.
    pub fn after_type(&self, index: usize) -> Option<usize> {
        let mut end = self.after_base_type(index)?;
        while let Some(next) = self.after_type_suffix(end) {
            end = next;
        }
        Some(end)
    }

    /// Like `after_type`, but stops before any `*` or parameter list.
    pub fn after_base_type(&self, index: usize) -> Option<usize> {
        let word = self.bytes(index);
        match self.kind(index)? {
            Kind::Word if word == b"ptr" => {
                Some(self.after_address_space(index + 1).unwrap_or(index + 1))
            }
            Kind::Word if word == b"target" => self.after_pair(index + 1, "("),
            Kind::Word => is_primitive(word).then_some(index + 1),
            Kind::Wild if self.is_optional_attribute(index) => None,
            Kind::Local | Kind::Wild => Some(index + 1),
            Kind::Open => {
                let first = self.kind(index + 1) == Some(Kind::Wild);
                let is_type = match word {
                    b"{" => self.holds_types(index),
                    b"<" if self.is(index + 1, "{") => self.holds_types(index + 1),
                    b"<" | b"[" => self.is(index + 2, "x") || (first && !self.holds_values(index)),
                    _ => false,
                };
                self.partner(index).filter(|_| is_type).map(|close| close + 1)
            }
            _ => None,
        }
    }

    /// The index behind a `*`, an `addrspace(N)*` or a list of parameter types at `index`.
    pub fn after_type_suffix(&self, index: usize) -> Option<usize> {
        match self.bytes(index) {
            b"*" => Some(index + 1),
            b"(" => self.after_pair(index, "(").filter(|_| self.holds_types(index)),
            _ => self
                .after_address_space(index)
                .filter(|&star| self.is(star, "*"))
                .map(|star| star + 1),
        }
    }

    pub fn after_address_space(&self, index: usize) -> Option<usize> {
        self.is(index, "addrspace").then(|| self.after_pair(index + 1, "("))?
    }

    /// Does the bracket at `open` hold types, and not values? Its first item decides.
    fn holds_types(&self, open: usize) -> bool {
        let inside = self.inside(open);
        let ends_item = |end: usize| {
            end == inside.end || self.is(end, ",") || self.kind(end) == Some(Kind::Wild)
        };
        inside.is_empty()
            || self.is(inside.start, "...")
            || self.kind(inside.start) == Some(Kind::Wild)
            || self.after_type(inside.start).is_some_and(ends_item)
    }

    fn holds_values(&self, open: usize) -> bool {
        self.outermost(self.inside(open)).any(|index| self.is(index, ","))
    }
}
