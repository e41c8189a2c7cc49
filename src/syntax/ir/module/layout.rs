//! Sizes and alignments, as far as a module's data layout or the test's triples tell them.

use super::{Module, Setting};
use crate::syntax::ir::Type;
use crate::syntax::{Test, Tokens};

/// Named types can refer to each other in a cycle, or double in size at each level.
const MAX_TYPES_READ: usize = 100_000;
const MAX_DEPTH: usize = 64;

pub struct DataLayout<'t> {
    module: Module<'t>,
    /// Each `target datalayout` in the module's span. There can be several if the span is the whole
    /// file.
    specifications: Vec<&'t str>,
}

/// A type's size and alignment, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    /// Includes the padding that the type has as an array element.
    pub size: u64,
    pub alignment: u64,
}

impl Measure {
    fn new(bits: u64, alignment: u64) -> Option<Self> {
        Some(Self { size: bits.div_ceil(8).checked_next_multiple_of(alignment)?, alignment })
    }
}

impl<'t> DataLayout<'t> {
    pub(super) fn of(module: Module<'t>) -> Self {
        Self { specifications: module.settings(Setting::DataLayout).collect(), module }
    }

    /// Measures the type that `text` spells. None if that depends on a target that the test does
    /// not name.
    pub fn measure(&self, text: &[u8]) -> Option<Measure> {
        let tokens = Tokens::of_ir(text);
        let ty = tokens.type_in(0..tokens.len())?;
        let measure = |specification| {
            Reader { module: self.module, specification, budget: MAX_TYPES_READ }.measure(&ty, 0)
        };
        let mut all = self.specifications.iter().map(|one| measure(Some(one)));
        let first = all.next().unwrap_or_else(|| measure(None));
        first.filter(|_| all.all(|other| other == first))
    }
}

struct Reader<'t> {
    module: Module<'t>,
    specification: Option<&'t str>,
    budget: usize,
}

impl Reader<'_> {
    fn measure(&mut self, ty: &Type, depth: usize) -> Option<Measure> {
        self.budget = self.budget.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        match ty {
            Type::Integer(bits) => Measure::new(*bits, self.integer_alignment(*bits)?),
            Type::Float(bits) => Measure::new(*bits, self.alignment('f', *bits)?),
            Type::Pointer(space) => self.pointer(*space),
            Type::Vector(length, element) => {
                let width = match **element {
                    Type::Integer(bits) | Type::Float(bits) => bits,
                    _ => self.measure(element, depth + 1)?.size * 8,
                };
                let bits = length.checked_mul(width)?;
                Measure::new(bits, self.alignment('v', bits)?)
            }
            Type::Array(length, element) => {
                let one = self.measure(element, depth + 1)?;
                Some(Measure { size: one.size.checked_mul(*length)?, ..one })
            }
            Type::Structure { fields, is_packed } => self.structure(fields, *is_packed, depth),
            Type::Named(name) => {
                let body = self.module.definition(name, |statement, keyword| {
                    statement.type_in(keyword + 1..statement.len())
                })?;
                self.measure(&body, depth + 1)
            }
        }
    }

    fn structure(&mut self, fields: &[Type], is_packed: bool, depth: usize) -> Option<Measure> {
        let (mut size, mut alignment) = (0u64, 1);
        for field in fields {
            let field = self.measure(field, depth + 1)?;
            let wanted = if is_packed { 1 } else { field.alignment };
            size = size.checked_next_multiple_of(wanted)?.checked_add(field.size)?;
            alignment = alignment.max(wanted);
        }
        // The entry `a` aligns a structure further, and adds no padding within it.
        let least = self.number("a", 1).filter(|_| !is_packed).unwrap_or(0) / 8;
        Measure::new(
            size.checked_next_multiple_of(alignment)?.checked_mul(8)?,
            alignment.max(least),
        )
    }

    /// A width without an entry is aligned like the next larger one that has one, or else the
    /// largest.
    fn integer_alignment(&self, bits: u64) -> Option<u64> {
        let entries = self.specification.unwrap_or_default().split('-');
        let listed =
            entries.filter_map(|one| one.strip_prefix('i')?.split(':').next()?.parse().ok());
        let widths = || listed.clone().chain([8, 16, 32, 64]);
        let width = widths().filter(|width| *width >= bits).min().or(widths().max())?;
        self.alignment('i', width).filter(|_| bits <= 64 || self.is_certain())
    }

    fn alignment(&self, letter: char, bits: u64) -> Option<u64> {
        let natural = bits.div_ceil(8).checked_next_power_of_two()?;
        let by_default = if (letter, bits) == ('i', 64) { 4 } else { natural };
        match self.number(&format!("{letter}{bits}"), 1) {
            Some(listed) => Some(listed / 8),
            None if self.is_certain() || (bits < 64 && letter != 'v') => Some(by_default),
            // A triple in a RUN line is not enough: a tool that runs without it uses the default,
            // so the two must agree.
            None if bits == 64 && letter != 'v' && self.is_for_64_bits() => {
                (natural == by_default || self.has_triple()).then_some(natural)
            }
            None => None,
        }
    }

    fn pointer(&self, space: u64) -> Option<Measure> {
        let keys = [format!("p{space}"), "p".to_owned()];
        match keys.iter().find_map(|key| self.number(key, 1).zip(self.number(key, 2))) {
            Some((bits, alignment)) => Measure::new(bits, alignment / 8),
            None if self.is_certain() || (space == 0 && self.is_for_64_bits()) => {
                Measure::new(64, 8)
            }
            None => None,
        }
    }

    fn number(&self, key: &str, field: usize) -> Option<u64> {
        entry(self.specification?, key)?.get(field)?.parse().ok()
    }

    /// Do LLVM's defaults apply to missing entries? Not if there is a target and no data layout,
    /// since the tool then uses the target's layout.
    fn is_certain(&self) -> bool {
        self.specification.is_some()
            || (self.module.test.targets().is_empty() && !self.has_triple())
    }

    fn has_triple(&self) -> bool {
        self.module.settings(Setting::Triple).next().is_some()
    }

    fn is_for_64_bits(&self) -> bool {
        let own = self.module.settings(Setting::Triple).collect();
        let triples: Vec<&str> = if self.has_triple() { own } else { self.module.test.triples() };
        !triples.is_empty() && triples.iter().all(has_wide_pointers)
    }
}

/// The width of `ptr`, if all of the test's modules and targets agree on it.
pub fn pointer_bits<'t>(test: &'t Test<'t>) -> Option<u32> {
    pointer_width(test, |fields| fields.get(1).copied())
}

/// The width of an offset from a `ptr`, if all modules and targets agree on it.
pub fn index_bits<'t>(test: &'t Test<'t>) -> Option<u32> {
    pointer_width(test, |fields| fields.get(4).or(fields.get(1)).copied())
}

fn pointer_width<'t>(
    test: &'t Test<'t>,
    field: impl Fn(&[&'t str]) -> Option<&'t str>,
) -> Option<u32> {
    let width = |layout| entry(layout, "p").map_or(Some(64), |fields| field(&fields)?.parse().ok());
    let mut widths = test.module_settings(Setting::DataLayout).map(width);
    if let Some(first) = widths.next() {
        return first.filter(|_| widths.all(|other| other == first));
    }
    let triples = test.triples();
    let is_known = !triples.is_empty() || test.targets().is_empty();
    (is_known && triples.iter().all(has_wide_pointers)).then_some(64)
}

/// The fields of the layout's entry for `key`, such as `i64` or `p`.
fn entry<'l>(layout: &'l str, key: &str) -> Option<Vec<&'l str>> {
    let mut entries = layout.split('-').map(|entry| entry.split(':').collect::<Vec<_>>());
    entries.find(|fields| fields[0] == key || (key, fields[0]) == ("p", "p0"))
}

fn has_wide_pointers(triple: &&str) -> bool {
    triple.split('-').next().is_some_and(|arch| arch.ends_with("64")) && !triple.ends_with("32")
}
