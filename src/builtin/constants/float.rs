//! A floating-point constant: its bits, from the old hexadecimal forms, and its new spelling.

use std::cell::RefCell;

use foldhash::HashMap;
use rustc_apfloat::{Float as ApFloat, FloatConvert, ieee, ppc};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

/// Each type with its name, and the letter after `0x` in its old form, as in `0xH3C00`.
const TYPES: [(Type, &str, Option<u8>); 7] = [
    (Type::Half, "half", Some(b'H')),
    (Type::BFloat, "bfloat", Some(b'R')),
    (Type::Float, "float", None),
    (Type::Double, "double", None),
    (Type::X86Fp80, "x86_fp80", Some(b'K')),
    (Type::Fp128, "fp128", Some(b'L')),
    (Type::PpcFp128, "ppc_fp128", Some(b'M')),
];

impl Type {
    pub fn named(word: &[u8]) -> Option<Self> {
        TYPES.iter().find(|(_, name, _)| name.as_bytes() == word).map(|(kind, ..)| *kind)
    }

    fn digits(self) -> usize {
        match self {
            Self::Half | Self::BFloat => 4,
            Self::Float => 8,
            Self::Double => 16,
            Self::X86Fp80 => 20,
            Self::Fp128 | Self::PpcFp128 => 32,
        }
    }
}

/// An old literal. One without a letter gives the bits of a `double`, whatever its type.
#[derive(Clone, Copy, Debug)]
pub struct OldLiteral<'t> {
    /// The type that its letter stands for.
    pub own_type: Option<Type>,
    digits: &'t str,
}

impl<'t> OldLiteral<'t> {
    pub fn parse(text: &'t [u8]) -> Option<Self> {
        let rest = text.strip_prefix(b"0x")?;
        let lettered =
            TYPES.iter().find(|(.., letter)| letter.is_some() && *letter == rest.first().copied());
        let own_type = lettered.map(|(kind, ..)| *kind);
        let digits = str::from_utf8(&rest[usize::from(own_type.is_some())..]).ok()?;
        let literal = Self { own_type, digits };
        let fits = (1..=literal.full_length()).contains(&digits.len());
        (fits && digits.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(literal)
    }

    fn full_length(self) -> usize {
        self.own_type.unwrap_or(Type::Double).digits()
    }

    pub fn has_all_digits(self) -> bool {
        self.digits.len() == self.full_length()
    }

    /// None if LLVM rejects this literal for the type `kind`.
    pub fn value(self, kind: Type) -> Option<Float> {
        if self.own_type.is_some_and(|own| own != kind) {
            return None;
        }
        let number = |digits: &str| u128::from_str_radix(digits, 16).unwrap_or(0);
        let bits = match (kind, self.own_type) {
            (Type::Half, None) => narrow::<ieee::Half>(number(self.digits))?,
            (Type::BFloat, None) => narrow::<ieee::BFloat>(number(self.digits))?,
            (Type::Float, _) => narrow::<ieee::Single>(number(self.digits))?,
            (Type::Half | Type::BFloat | Type::Double, _) => number(self.digits),
            (_, None) => return None,
            // LLVM reads these digits in two groups, so a short literal is not padded with zeros.
            (Type::X86Fp80, _) => {
                let (high, low) = self.digits.split_at(self.digits.len().min(4));
                number(high) << 64 | number(low)
            }
            (Type::Fp128 | Type::PpcFp128, _) => {
                let (low, high) = self.digits.split_at_checked(16).unwrap_or(("", self.digits));
                number(high) << 64 | number(low)
            }
        };
        Some(Float { kind, bits })
    }
}

/// The bits of a `double` in a smaller type, if nothing is lost. A signalling NaN stays one.
fn narrow<F: ApFloat>(bits: u128) -> Option<u128>
where
    ieee::Double: FloatConvert<F>,
{
    let (wide, mut is_lossy) = (ieee::Double::from_bits(bits), false);
    let narrow: F = wide.convert(&mut is_lossy).value;
    let quiet_bit = if wide.is_signaling() { 1 << (F::PRECISION - 2) } else { 0 };
    (!is_lossy).then(|| narrow.to_bits() & !quiet_bit)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    kind: Type,
    bits: u128,
}

/// A spelling for people: a short decimal, an infinity or a NaN.
#[derive(Clone)]
struct Readable {
    text: String,
    /// Some `x86_fp80` and `ppc_fp128` values have several encodings, and `text` gives only one.
    gives_same_bits: bool,
}

impl Float {
    /// As LLVM 23 prints it.
    pub fn printed(self) -> String {
        self.readable().map_or_else(|| self.as_bits(), |readable| readable.text)
    }

    /// As LLVM 23 prints it, or as `f0x...` if the printed form would read back as other bits.
    pub fn exact(self) -> String {
        let readable = self.readable().filter(|readable| readable.gives_same_bits);
        readable.map_or_else(|| self.as_bits(), |readable| readable.text)
    }

    fn as_bits(self) -> String {
        format!("f0x{:01$X}", self.bits, self.kind.digits())
    }

    /// A wide type's smallest values take 15 ms each to spell, and tests repeat the same few.
    fn readable(self) -> Option<Readable> {
        thread_local!(static WIDE: RefCell<HashMap<Float, Option<Readable>>> = RefCell::default());
        if self.kind.digits() <= Type::Double.digits() {
            return self.spell();
        }
        WIDE.with_borrow_mut(|known| known.entry(self).or_insert_with(|| self.spell()).clone())
    }

    fn spell(self) -> Option<Readable> {
        let bits = self.bits;
        match self.kind {
            Type::Half => readable::<ieee::Half>(bits),
            Type::BFloat => readable::<ieee::BFloat>(bits),
            Type::Float => readable::<ieee::Single>(bits),
            Type::Double => readable::<ieee::Double>(bits),
            Type::Fp128 => readable::<ieee::Quad>(bits),
            Type::X86Fp80 => readable::<ieee::X87DoubleExtended>(bits),
            Type::PpcFp128 => match [bits as u64, (bits >> 64) as u64].map(f64::from_bits) {
                [high, _] if !high.is_finite() && bits >> 64 == 0 => readable::<ieee::Double>(bits)
                    .map(|readable| Readable {
                        // LLVM reads no payload for this type.
                        gives_same_bits: !readable.text.ends_with(')'),
                        ..readable
                    }),
                // A decimal only parses to a pair whose low half is the high one's rounding error.
                [high, low] if high.is_finite() && high + low == high => {
                    readable::<ppc::DoubleDouble>(bits)
                }
                _ => None,
            },
        }
    }
}

fn readable<F: ApFloat>(bits: u128) -> Option<Readable> {
    let value = F::from_bits(bits);
    let sign = if value.is_negative() { '-' } else { '+' };
    let (text, read_back) = if value.is_infinite() {
        (format!("{sign}inf"), value)
    } else if value.is_nan() {
        let quiet_bit = 1 << (F::PRECISION - 2);
        let payload = bits & (quiet_bit - 1);
        let (name, nan) = match (bits & quiet_bit != 0, payload) {
            (true, 0) => ("qnan".to_owned(), F::qnan(None)),
            (true, _) => (format!("nan({payload:#X})"), F::qnan(Some(payload))),
            (false, _) => (format!("snan({payload:#X})"), F::snan(Some(payload))),
        };
        (format!("{sign}{name}"), nan.copy_sign(value))
    } else {
        // Six digits, always with an exponent and with the zeros at the end.
        let text = format!("{value:#width$.6}", width = 0);
        let read_back = text.parse::<F>().ok().filter(|read_back| *read_back == value)?;
        (text, read_back)
    };
    Some(Readable { text, gives_same_bits: read_back.to_bits() == bits })
}
