//! A `"kernel"` entry in `!nvvm.annotations` becomes the calling convention `ptx_kernel`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use crate::edit::{Change, Edit, Span};
use crate::rule::{Draft, Native};
use crate::syntax::{Kind, Language, Needles, Passage, Scope};

pub static RULE: Native = Native { needles: &["!nvvm.annotations"], run };

static METADATA: LazyLock<Needles> = LazyLock::new(|| Needles::new(["!"]));
static HEADERS: LazyLock<Needles> = LazyLock::new(|| Needles::new(["define", "declare"]));

/// An annotation: a function, then pairs of key and value.
struct Annotation<'t> {
    function: &'t [u8],
    is_kernel: bool,
    /// The tokens of the `"kernel"` pair with the comma before it; none if the node has no other pair.
    pair: Option<Range<usize>>,
}

fn run(draft: &mut Draft) {
    let modules = draft.test.parts().iter().filter(|part| part.language == Some(Language::Ir));
    let kernels = modules.flat_map(|module| in_module(module.span, draft)).collect();
    in_checks(&kernels, draft);
}

/// Returns the module's kernels.
fn in_module<'t>(module: Span, draft: &mut Draft<'t>) -> HashSet<&'t [u8]> {
    let test = draft.test;
    let (mut listed, mut used_elsewhere, mut annotations) =
        (HashSet::new(), HashSet::new(), HashMap::new());
    test.read_within(module, Scope::IR_CODE, &METADATA, |statement| {
        let mentions =
            if statement.is(0, "!nvvm.annotations") { &mut listed } else { &mut used_elsewhere };
        mentions.extend(
            (1..statement.len())
                .filter(|&index| statement.kind(index) == Some(Kind::Metadata))
                .map(|index| statement.bytes(index)),
        );
        annotations
            .extend(annotation(statement).map(|annotation| (statement.bytes(0), annotation)));
    });
    annotations.retain(|node, annotation| {
        listed.contains(node) && (annotation.pair.is_none() || !used_elsewhere.contains(node))
    });
    let kernels: HashSet<&[u8]> =
        annotations.values().filter(|one| one.is_kernel).map(|one| one.function).collect();
    let is_emptied =
        |node: &[u8]| annotations.get(node).is_some_and(|annotation| annotation.pair.is_none());

    test.read_within(module, Scope::IR_CODE, &HEADERS, |header| mark(header, &kernels, draft));
    test.read_within(module, Scope::IR_CODE, &METADATA, |node| {
        let edits = match annotations.get(node.bytes(0)) {
            Some(Annotation { pair: Some(pair), .. }) => node.remove(pair.clone()).into_vec(),
            Some(_) if !used_elsewhere.contains(node.bytes(0)) => {
                node.remove_statements(node.all()).into_vec()
            }
            None if node.is(0, "!nvvm.annotations") => without_nodes(node, is_emptied),
            _ => return,
        };
        draft.change(Change::new(node.span(0), edits));
    });
    kernels
}

fn in_checks(kernels: &HashSet<&[u8]>, draft: &mut Draft) {
    let test = draft.test;
    test.read(Scope::IR_CHECKS, &HEADERS, |header| mark(header, kernels, draft));
    test.read(Scope::IR_CHECKS, &METADATA, |check| {
        let shown =
            annotation(check).filter(|one| !check.is_negative() && kernels.contains(one.function));
        let edits = match shown {
            Some(Annotation { pair: Some(pair), .. }) => check.remove(pair),
            Some(_) => check.remove_statements(check.all()),
            None => return,
        };
        draft.change(Change::new(check.span(0), edits));
    });
}

fn mark(header: &Passage, kernels: &HashSet<&[u8]>, draft: &mut Draft) {
    if let Some(name) = header.function_name().filter(|&name| kernels.contains(header.bytes(name)))
    {
        draft.change(Change::new(header.span(name), set_convention(header, name)));
    }
}

fn annotation<'t>(statement: &Passage<'t>) -> Option<Annotation<'t>> {
    let items = (statement.is(2, "!") && statement.is(3, "{")).then(|| statement.arguments(3))?;
    let (function, pairs) = items.split_first().filter(|(function, _)| !function.is_empty())?;
    let pair = pairs.chunks_exact(2).find(|pair| statement.is(pair[0].start + 1, "\"kernel\""))?;
    Some(Annotation {
        function: Some(statement.bytes(function.end - 1)).filter(|name| name.starts_with(b"@"))?,
        is_kernel: !statement.is(pair[1].end - 1, "0"),
        pair: (pairs.len() > 2).then(|| pair[0].start - 1..pair[1].end),
    })
}

/// The convention goes after the linkage, and before the result's attributes and type.
fn set_convention(header: &Passage, name: usize) -> Vec<Edit> {
    let is_result =
        |&index: &usize| header.after_type(header.after_attributes(index)) == Some(name);
    let Some(result) =
        (1..name).find(is_result).filter(|&index| header.kind(index) != Some(Kind::Wild))
    else {
        return Vec::new();
    };
    let word = header.bytes(result - 1);
    let is_named = word.ends_with(b"cc")
        || [&b"ptx_"[..], b"spir_", b"amdgpu_"].iter().any(|start| word.starts_with(start));
    match result.checked_sub(2).filter(|&index| header.is(index, "cc")) {
        Some(numbered) => header.replace(numbered..result, b"ptx_kernel").into_vec(),
        None if is_named => header.replace(result - 1..result, b"ptx_kernel").into_vec(),
        None if header.kind(result - 1) == Some(Kind::Wild) => Vec::new(),
        None => vec![Edit::insert(header.span(result).start, b"ptx_kernel ")],
    }
}

fn without_nodes(list: &Passage, goes: impl Fn(&[u8]) -> bool) -> Vec<Edit> {
    let items = list.arguments(3);
    let kept: Vec<&[u8]> =
        items.iter().map(|item| list.bytes_of(item.clone())).filter(|node| !goes(node)).collect();
    match kept.len() {
        length if length == items.len() => Vec::new(),
        0 => list.remove_statements(list.all()).into_vec(),
        _ => list.replace(list.inside(3), kept.join(&b", "[..])).into_vec(),
    }
}
