//! The constant loop counts that scalar evolution prints get their type.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::edit::{Change, Edit, Span};
use crate::rule::{Draft, Native};
use crate::syntax::ir::layout;
use crate::syntax::ir::{Function, bare_name};
use crate::syntax::{Kind, Needles, Passage, Scope, Test, is_name_byte};

pub static RULE: Native = Native { needles: &["scalar-evolution"], run };

fn run(draft: &mut Draft) {
    static COUNT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)(?:count is|exit count for [\w.]+:) (-?\d+|true|false)(?:$|, actual)")
            .expect("the regex is valid")
    });
    let test = draft.test;
    let (mut named, mut types) = (None, HashMap::new());
    let index_bits = layout::index_bits(test);
    for check in test.checks() {
        let pattern = test.text[check.pattern].trim_ascii_end();
        named = function_named(test, pattern).or(named);
        let Some(count) = COUNT.captures(pattern).and_then(|found| found.get(1)) else { continue };
        let site =
            Span::new(check.pattern.start + count.start(), check.pattern.start + count.end());
        let ty = match count.as_bytes() {
            b"true" | b"false" => Some("i1".to_owned()),
            _ => {
                let bodies = [named, test.symbols().function_at(site.start)].map(|one| one?.extent);
                types
                    .entry(bodies)
                    .or_insert_with(|| counter_type(test, bodies, index_bits))
                    .clone()
            }
        };
        match ty {
            Some(ty) => {
                let edit = Edit::insert(site.start, format!("{ty} ").into_bytes());
                draft.change(Change::new(site, [edit]));
            }
            None => draft.leave(
                site,
                "scalar evolution now prints a constant count with its type, and several are possible",
                "put the type of the loop's counter before the number, as in `i32 7`",
            ),
        }
    }
}

/// The function that a heading such as `for: @f` or `'f'` ends in.
fn function_named<'t>(test: &'t Test<'t>, pattern: &[u8]) -> Option<&'t Function> {
    let word = pattern.fields().last().filter(|word| !word.starts_with(b"%"))?;
    let name = bare_name(word).trim_with(|c| !u8::try_from(c).is_ok_and(is_name_byte));
    test.symbols().named(name).find(|function| function.extent.is_some())
}

/// The type of all counters and comparisons in `bodies`, or in the whole file if none is given.
/// None if they have several types.
fn counter_type<'t>(
    test: &'t Test<'t>,
    bodies: [Option<Span>; 2],
    index_bits: Option<u32>,
) -> Option<String> {
    static INSTRUCTIONS: LazyLock<Needles> = LazyLock::new(|| Needles::new(["=", "switch"]));
    let mut windows: Vec<Span> = bodies.into_iter().flatten().collect();
    if windows.is_empty() {
        windows.extend(test.symbols().functions.iter().filter_map(|one| one.extent));
    }
    let mut types = BTreeSet::new();
    for window in windows {
        test.read_within(window, Scope::IR_CODE, &INSTRUCTIONS, |statement| {
            types.extend(possible_type(statement, index_bits));
        });
    }
    types.pop_first().filter(|_| types.is_empty())?
}

/// None if this instruction cannot decide a count's type, and `Some(None)` if the type is unclear.
fn possible_type(statement: &Passage, index_bits: Option<u32>) -> Option<Option<String>> {
    let opcode = statement.instruction().map_or(0, |(opcode, _)| opcode);
    let ty = (opcode..statement.len()).find_map(|at| Some(at..statement.after_type(at)?));
    let ty = ty.map(|ty| statement.bytes_of(ty)).unwrap_or_default();
    let last = statement.len() - 1;
    // LLVM simulates a loop that has no counter or can jump past its bound, and counts in `i32`.
    let simulated = || Some(Some("i32".to_owned()));
    match (statement.bytes(opcode), ty) {
        // The count of a loop that includes its bound may need a wider type.
        (b"icmp", _) if statement.is_any(opcode + 1, &["ule", "sle", "uge", "sge"]) => Some(None),
        (b"icmp", b"ptr") => Some(index_bits.map(|bits| format!("i{bits}"))),
        (b"phi", [b'i', ..]) if !takes_variable(statement) => simulated(),
        (b"icmp" | b"switch" | b"phi", [b'i', ..]) => Some(Some(ty.to_str_lossy().into_owned())),
        (b"add" | b"sub", _) if statement.is_any(last, &["1", "-1"]) => None,
        (b"add" | b"sub", _) if statement.kind(last) == Some(Kind::Number) => simulated(),
        (b"and" | b"or" | b"select", b"i1") => None,
        (b"phi" | b"load" | b"alloca" | b"getelementptr" | b"bitcast", _) => None,
        (b"call" | b"tail", _) if statement.names_starting("llvm.").next().is_none() => None,
        _ => Some(None),
    }
}

fn takes_variable(phi: &Passage) -> bool {
    phi.all().any(|at| phi.is(at, "[") && phi.kind(at + 1) == Some(Kind::Local))
}
