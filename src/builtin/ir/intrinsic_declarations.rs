//! Deletes declarations of intrinsics, their CHECK lines and the attribute groups that only they used.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use crate::edit::{Change, Span};
use crate::rule::{Draft, Native};
use crate::syntax::ir::bare_name;
use crate::syntax::{Kind, Language, Needles, Passage, Scope};

pub static RULE: Native = Native { needles: &["@llvm."], run };

/// Some releases upgrade a call with an old signature only if it is declared. The intrinsics whose
/// names start like this once had other operand types.
#[rustfmt::skip]
const RETYPED: [&str; 34] = [
    "aarch64.neon.bf", "aarch64.sve.ld2.nx", "aarch64.sve.ld3.nx", "aarch64.sve.ld4.nx", "arm.neon.bf",
    "arm.cde.vcx", "arm.mve.", "riscv.aes32", "riscv.sha256", "riscv.sm3", "riscv.sm4", "x86.avx.dp.",
    "x86.avx2.mpsadbw", "x86.avx2.vpdp", "x86.avx10.vpdp", "x86.avx512.mask.cmp.p", "x86.avx512.vpdp", "x86.avx512bf16.",
    "x86.rdtscp", "x86.sse41.dpp", "x86.sse41.insertps", "x86.sse41.mpsadbw", "x86.sse41.ptest", "x86.xop.vfrcz",
    "x86.xop.vpermil2", "nvvm.abs.bf16", "nvvm.fma.rn.", "nvvm.fmax.", "nvvm.fmin.", "nvvm.neg.bf16",
    "nvvm.cp.async.bulk.", "nvvm.mapa.shared.cluster", "x86.avx512.sqrt.p", "dbg.",
];
/// These once had another number of operands. Each is listed with its current number.
const OPERANDS: [(&str, usize); 10] = [
    ("coro.end", 3),
    ("ctlz.", 2),
    ("cttz.", 2),
    ("memcpy.p", 4),
    ("memmove.p", 4),
    ("memset.p", 4),
    ("objectsize.", 4),
    ("prefetch", 4),
    ("ptr.annotation", 5),
    ("var.annotation", 5),
];

fn run(draft: &mut Draft) {
    let test = draft.test;
    for module in test.parts().iter().filter(|part| part.language == Some(Language::Ir)) {
        in_module(module.span, draft);
    }
    // A CHECK line for a deleted declaration is deleted too.
    let dropped: HashSet<&[u8]> =
        draft.changes().iter().map(|change| &test.text[change.at]).collect();
    draft.read(Scope::IR_CHECKS, |check, draft| {
        if let Some(name) = declared(check)
            .filter(|&name| !check.is_negative() && dropped.contains(check.bytes(name)))
        {
            draft.change(Change::new(check.span(name), check.remove_declaration()));
        }
    });
}

fn in_module(module: Span, draft: &mut Draft) {
    static NAMES: LazyLock<Needles> = LazyLock::new(|| Needles::new(["@llvm.", "#"]));
    let test = draft.test;
    let (mut freed, mut still_used, mut groups) = (HashSet::new(), HashSet::new(), Vec::new());
    test.read_within(module, Scope::IR_CODE, &NAMES, |statement| {
        if statement.is(0, "attributes") {
            let removal =
                Change::new(statement.span(1), statement.remove_statements(statement.all()));
            return groups.push((statement.bytes(1), removal));
        }
        // LLVM infers a declaration from a call, and from nothing else.
        let goes = declared(statement).filter(|&name| {
            let function = test.symbols().function_at(statement.span(name).start);
            is_current(statement, name) && function.is_some_and(|one| !one.is_address_taken(test))
        });
        if let Some(name) = goes {
            draft.change(Change::new(statement.span(name), statement.remove_declaration()));
        }
        let tokens = statement.all().map(|index| statement.bytes(index));
        let users = if goes.is_some() { &mut freed } else { &mut still_used };
        users.extend(tokens.filter(|token| token.starts_with(b"#")));
    });
    let orphans =
        groups.into_iter().filter(|(name, _)| freed.contains(name) && !still_used.contains(name));
    orphans.for_each(|(_, change)| draft.change(change));
}

fn declared(statement: &Passage) -> Option<usize> {
    statement.function_name().filter(|_| statement.is(0, "declare"))
}

/// Does it declare an intrinsic that still exists, with its current signature?
fn is_current(declaration: &Passage, name: usize) -> bool {
    let call = declaration.call_at(name);
    let Some((call, name)) = call.zip(bare_name(declaration.bytes(name)).strip_prefix(b"llvm."))
    else {
        return false;
    };
    let has_old_operands = |(start, count): &(&str, usize)| {
        name.starts_with_str(start) && call.arguments().len() != *count
    };
    // Intrinsics now return only unnamed structs.
    let returns_named_struct =
        call.result_type().is_some_and(|ty| declaration.kind(ty.start) == Some(Kind::Local));
    is_intrinsic(name)
        && !returns_named_struct
        && !OPERANDS.iter().any(has_old_operands)
        && !RETYPED.iter().any(|start| name.starts_with_str(start))
}

/// Does LLVM know `name`, which lacks its `llvm.`? Tests also declare removed and made-up intrinsics.
fn is_intrinsic(name: &[u8]) -> bool {
    /// Each name, and whether it is overloaded.
    static NAMES: LazyLock<HashMap<Vec<u8>, bool>> = LazyLock::new(|| {
        let lines = include_str!("../../../rules/data/intrinsics.txt").lines();
        let (mut names, mut start) = (HashMap::new(), "");
        for word in lines.filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace) {
            match word.strip_prefix("llvm.") {
                Some(rest) => start = rest,
                None => {
                    let whole = [start, word.trim_end_matches('*')].concat();
                    names.insert(whole.into_bytes(), word.ends_with('*'));
                }
            }
        }
        names
    });
    static TYPE: LazyLock<Regex> = LazyLock::new(|| {
        let scalar_or_vector = r"(nx)?(v\d+)?([if]\d+|bf16|ppcf128|p\d\w*)(\.|$)";
        Regex::new(&format!(r"(?-u)^\.({scalar_or_vector}|a\d|sl?_|t(aarch64|dx|riscv|spirv)\.)"))
            .expect("the regex is valid")
    });
    // Only types may follow a known name: `nvvm.fabs.f32` is an overload, `nvvm.fabs.f` an old name.
    let is_overload =
        |end: usize| NAMES.get(&name[..end]) == Some(&true) && TYPE.is_match(&name[end..]);
    NAMES.contains_key(name) || name.find_iter(".").any(is_overload)
}
