//! The functions that `${x|name}` applies.

use bstr::ByteSlice;

use super::Stuck;
use crate::edit::Span;
use crate::rule::site::Site;
use crate::syntax::{Tokens, wildcard};

#[derive(Clone, Copy, Debug)]
pub(in crate::rule) enum Function {
    Lower,
    Upper,
    Log2,
    Type,
    Element,
    AddressSpace,
    Size,
    Alignment,
    Origin,
}

const NAMES: [(&str, Function); 9] = [
    ("lower", Function::Lower),
    ("upper", Function::Upper),
    ("log2", Function::Log2),
    ("type", Function::Type),
    ("element", Function::Element),
    ("addrspace", Function::AddressSpace),
    ("size", Function::Size),
    ("align", Function::Alignment),
    ("origin", Function::Origin),
];

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| *known == name).map(|(_, function)| *function)
    }

    pub fn names() -> String {
        NAMES.map(|(name, _)| name).join(", ")
    }

    /// `place` is where `text` stands in the file, if it is what a hole holds.
    pub fn apply(self, text: &[u8], place: Option<Span>, site: &Site) -> Result<Vec<u8>, Stuck> {
        let number = |number: u64| number.to_string().into_bytes();
        let measure = || site.module().layout().measure(text);
        let (result, complaint) = match self {
            Self::Lower | Self::Upper if wildcard::is_in(text) => {
                (None, "holds a regex or a variable")
            }
            Self::Lower => return Ok(text.to_ascii_lowercase()),
            Self::Upper => return Ok(text.to_ascii_uppercase()),
            Self::Origin => return Ok(site.module().origin(text).into_owned()),
            Self::Log2 => {
                let power = u128::try_from(integer(text)?).ok().filter(|n| n.is_power_of_two());
                (power.map(|power| number(power.ilog2().into())), "is no power of two")
            }
            Self::Type => (type_of(text, place, site), "has no type that the test spells"),
            Self::Element => {
                let tokens = Tokens::of_ir(text);
                let element = tokens.element_type(&(0..tokens.len()));
                (element.map(|ty| tokens.bytes_of(ty).to_vec()), "is no vector or array type")
            }
            Self::AddressSpace => {
                let tokens = Tokens::of_ir(text);
                let ty = Some(0..tokens.len()).filter(|ty| !ty.is_empty() && tokens.is_pointer(ty));
                let space =
                    ty.filter(|_| !wildcard::is_in(text)).map(|ty| tokens.address_space(&ty));
                (space.map(<[u8]>::to_vec), "is no pointer type that is spelled out")
            }
            Self::Size => {
                (measure().map(|all| number(all.size)), "has no size that the module tells")
            }
            Self::Alignment => (
                measure().map(|all| number(all.alignment)),
                "has no alignment that the module tells",
            ),
        };
        result.ok_or_else(|| Stuck(format!("`{}` {complaint}", text.as_bstr())))
    }
}

/// Parses a decimal integer, or a hexadecimal one with `0x`.
pub(super) fn integer(text: &[u8]) -> Result<i128, Stuck> {
    let spelled = text.to_str().unwrap_or_default();
    let (sign, digits) = spelled.strip_prefix('-').map_or((1, spelled), |digits| (-1, digits));
    let magnitude = match digits.strip_prefix("0x") {
        Some(digits) => u128::from_str_radix(digits, 16),
        None => digits.parse(),
    };
    let value = magnitude.ok().and_then(|magnitude| i128::try_from(magnitude).ok());
    value
        .map(|value| sign * value)
        .ok_or_else(|| Stuck(format!("`{}` is no integer", text.as_bstr())))
}

/// The type of `text`, which is an operand such as `i32 %x`, or a value alone.
fn type_of(text: &[u8], place: Option<Span>, site: &Site) -> Option<Vec<u8>> {
    let spelled_here = |place: Span| {
        site.read_around(place, |passage| {
            let tokens = passage.index_at(place.start)..passage.index_at(place.end);
            let own = passage.operand(tokens.clone()).filter(|operand| !operand.value.is_empty());
            let ty = own.map(|operand| operand.ty).or_else(|| passage.type_before(tokens.start))?;
            Some(wildcard::as_uses(&passage.one_line(ty)).into_owned())
        })?
    };
    place.and_then(spelled_here).or_else(|| Some(site.module().type_of(text)?.into_owned()))
}
