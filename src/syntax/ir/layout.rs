//! Sizes and alignments, as far as a test's data layout or its triples settle them.

use crate::syntax::Test;
use crate::syntax::ir::Setting;

/// From the module's data layout. Without one, only where the target cannot matter or is known.
pub fn abi_alignment<'t>(test: &'t Test<'t>, element: &str) -> Option<u64> {
    let (key, natural) = match element {
        "i1" | "i8" => return Some(1),
        "i16" | "f16" | "bf16" => (element.trim_start_matches('b'), 16),
        "i32" | "f32" => (element, 32),
        "i64" | "f64" => (element, 64),
        "p0" => ("p", 64),
        _ => return None,
    };
    let by_default = if key == "i64" { 32 } else { natural };
    let bits = match (
        test.module_settings(Setting::DataLayout).next(),
        test.module_settings(Setting::Triple).next(),
    ) {
        (Some(layout), _) => entry(layout, key).map_or(Some(by_default), |fields| {
            fields.get(1 + usize::from(key == "p"))?.parse().ok()
        })?,
        _ if natural < 64 => natural,
        (None, Some(triple)) => is_64_bit(&triple).then_some(natural)?,
        (None, None) if test.targets().is_empty() => by_default,
        // Tools that run without the RUN line's triple must agree.
        (None, None) => {
            (natural == by_default && test.triples().iter().all(is_64_bit)).then_some(natural)?
        }
    };
    Some(bits / 8)
}

/// The width of `ptr`, if all of the test's modules and targets agree on it.
pub fn pointer_bits<'t>(test: &'t Test<'t>) -> Option<u32> {
    pointer_width(test, |fields| fields.get(1).copied())
}

/// The width of an offset from a `ptr`, likewise.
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
    let has_wide_pointers = |triple: &&str| is_64_bit(triple) && !triple.ends_with("32");
    let is_known = !triples.is_empty() || test.targets().is_empty();
    (is_known && triples.iter().all(has_wide_pointers)).then_some(64)
}

/// The fields of the layout's entry for `key`, such as `i64` or `p`.
fn entry<'l>(layout: &'l str, key: &str) -> Option<Vec<&'l str>> {
    let mut entries = layout.split('-').map(|entry| entry.split(':').collect::<Vec<_>>());
    entries.find(|fields| fields[0] == key || (key, fields[0]) == ("p", "p0"))
}

fn is_64_bit(triple: &&str) -> bool {
    triple.split('-').next().is_some_and(|arch| arch.ends_with("64"))
}
