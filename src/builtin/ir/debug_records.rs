//! Calls of `llvm.dbg.*` become `#dbg_*` records.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;

use super::regexes;
use crate::edit::{Change, Edit, Span};
use crate::rule::{Draft, Native};
use crate::syntax::{Kind, Passage, Region, Scope, wildcard};

/// Each kind of record: its name, which arguments must be metadata nodes, and how many it takes.
const KINDS: [(&str, &[usize], usize); 4] = [
    ("value", &[1, 2], 3),
    ("declare", &[1, 2], 3),
    ("assign", &[1, 2, 3, 5], 6),
    ("label", &[0], 1),
];

pub static RULE: Native =
    Native { needles: &["llvm.dbg", "dbg.value", "dbg.declare", "dbg.assign", "dbg.label"], run };

fn run(draft: &mut Draft) {
    let mut complaint = None;
    draft.read(Scope::IR, |passage, draft| {
        let names =
            passage.all().filter_map(|index| Some((index, record_name(passage.bytes(index))?)));
        for (name, record) in names {
            if is_in_prose(passage, name) {
                // Messages of passes still call a record `dbg.value`. Only those of the verifier,
                // which say `llvm.dbg.value`, have changed.
                let is_expected = !passage.is_negative() && passage.bytes(name).starts_with(b"llvm.");
                complaint = complaint.or(is_expected.then(|| passage.span(name)));
                continue;
            }
            let edits = if passage.is(0, "declare") && !passage.is_negative() {
                Ok(passage.remove_declaration().into_vec())
            } else if passage.is(0, "uselistorder") {
                Ok(passage.remove_statements(passage.all()).into_vec())
            } else if record.ends_with(b"addr") {
                if !passage.is_check() {
                    let help = "call `llvm.dbg.value` with a `DW_OP_deref` behind the expression, and run again";
                    draft.leave(passage.span(name), "no record stands for `llvm.dbg.addr`", help);
                }
                continue;
            } else if passage.is_check() {
                Ok(in_check(passage, name, record))
            } else {
                in_code(passage, name, &record)
            };
            match edits {
                Ok(edits) => draft.change(Change::new(passage.span(name), edits)),
                Err(why) => {
                    draft.leave(passage.span(name), why, "repair or delete it, and run again")
                }
            }
        }
        regexes::rewrite(passage, &[], draft, |regex| {
            let old = ["@llvm.dbg.", "@llvm\\.dbg\\.", "llvm.dbg.", "llvm\\.dbg\\."]
                .into_iter()
                .find(|old| regex.contains_str(old))?;
            let is_plain = !["call", "metadata", "#dbg_", "dbg.cu"]
                .iter()
                .any(|word| regex.contains_str(word));
            is_plain.then(|| regex.replace(old, "#dbg_").into())
        });
    });
    if let Some(site) = complaint.filter(|_| !draft.changes().is_empty()) {
        let help = "write the record and the message about it by hand, or delete the test";
        let code = draft
            .changes()
            .iter()
            .map(|change| change.at)
            .find(|at| draft.test.region_at(at.start) == Region::Code);
        draft.leave(code.unwrap_or(site), "the test expects a message about the intrinsic", help);
    }
    let commands = draft.test.script().commands();
    let mut flags = commands.filter_map(|command| command.flag("write-experimental-debuginfo"));
    draft.yield_to(flags.find(|flag| !flag.is_on()), "debug intrinsics");
}

/// Is the name at `index` part of an error message, and not of IR?
fn is_in_prose(passage: &Passage, index: usize) -> bool {
    let is_plain_word = |at: usize| {
        matches!(passage.kind(at), Some(Kind::Word | Kind::Label))
            && !passage.is_any(at, &["tail", "call", "void", "declare", "metadata"])
    };
    let is_spaced_word = |at: usize| is_plain_word(at) && !passage.gap_before(at).is_empty();
    passage.checks.first().is_some_and(|check| check.prefix.reads_errors)
        && !passage.bytes(index).starts_with(b"@")
        && ((0..index).any(is_plain_word) || is_spaced_word(index + 1))
}

/// The new text for a token such as `@llvm.dbg.value`, or for `@llvm.dbg`, which covers them all.
fn record_name(token: &[u8]) -> Option<Cow<'static, [u8]>> {
    let name = token.strip_prefix(b"@").unwrap_or(token);
    let rest =
        name.strip_prefix(b"llvm.").or((token == name).then_some(name))?.strip_prefix(b"dbg")?;
    match rest.strip_prefix(b".").unwrap_or(rest) {
        // A check for `llvm.dbg` also matches `!llvm.dbg.cu`, and must keep matching it.
        b"" if token.starts_with(b"llvm") => Some(b"{{llvm.dbg|#dbg_}}".into()),
        b"" if token.starts_with(b"@") => Some(b"#dbg_".into()),
        kind if rest.starts_with(b".")
            && (kind == b"addr"
                || wildcard::at_start(kind).is_some()
                || KINDS.iter().any(|(known, ..)| kind.starts_with_str(known))) =>
        {
            Some([b"#dbg_", kind].concat().into())
        }
        _ => None,
    }
}

fn in_code(call: &Passage, name: usize, record: &[u8]) -> Result<Vec<Edit>, &'static str> {
    let kind = KINDS.iter().find(|(kind, ..)| record[b"#dbg_".len()..] == *kind.as_bytes());
    let (_, nodes, count) = kind.ok_or("no record stands for this intrinsic")?;
    let start = start_of_call(call, name).filter(|&start| {
        start == 0 || call.is(start - 1, "{") || call.kind(start - 1) == Some(Kind::Label)
    });
    let close = call.partner(name + 1).filter(|_| call.is(name + 1, "("));
    let (Some(start), Some(close)) = (start, close) else {
        return Err("only a plain call can become a record");
    };

    let mut edits = call.replace(start..name + 1, record.to_vec()).into_vec();
    let mut arguments = call.arguments(name + 1);
    // Up to LLVM 5, `llvm.dbg.value` had an offset.
    if arguments.len() == 4
        && call
            .bytes_of(arguments[1].clone())
            .fields_with(char::is_whitespace)
            .eq([&b"i64"[..], b"0"])
    {
        let offset = arguments.remove(1);
        edits.extend(call.remove(offset.start..offset.end + 1));
    }
    let is_node = |argument: &Range<usize>| {
        call.kind(argument.start + 1) == Some(Kind::Metadata) || call.is(argument.start + 2, "{")
    };
    let is_well_formed = arguments.len() == *count
        && arguments
            .iter()
            .all(|argument| call.is(argument.start, "metadata") && argument.len() > 1)
        && nodes.iter().all(|&at| is_node(&arguments[at]));
    if !is_well_formed {
        return Err("these are not the arguments that a record takes");
    }
    edits.extend(
        arguments.iter().flat_map(|argument| call.remove(argument.start..argument.start + 1)),
    );

    // In a call, LLVM read `!{i32 %x}` as `i32 %x`. A record needs the bare value.
    for node in arguments
        .iter()
        .enumerate()
        .filter(|(at, _)| !nodes.contains(at))
        .map(|(_, argument)| argument.start + 1..argument.end)
    {
        match call.bytes(node.start) {
            b"!" if call.is(node.start + 2, "null") => {
                edits.extend(call.remove(node.start + 2..node.start + 3))
            }
            b"!" if node.len() > 3 => edits.extend(
                [node.start..node.start + 2, node.end - 1..node.end]
                    .into_iter()
                    .flat_map(|range| call.replace(range, b"")),
            ),
            [b'!', b'0'..=b'9', ..] if !is_empty_node(call.text, call.bytes(node.start)) => {
                return Err("a record's location can be no node but `!{}`");
            }
            _ => {}
        }
    }

    let location = call
        .outermost(close + 1..call.len())
        .find(|&index| call.is(index, "!dbg"))
        .ok_or("a record needs a `!dbg` location, and this call has none")?;
    let location =
        location + 1..call.after_value(location + 1).ok_or("the `!dbg` location cannot be read")?;
    let end = call
        .outermost(location.end..call.len())
        .find(|&index| call.kind(index) == Some(Kind::Close))
        .unwrap_or(call.len());
    edits.extend(
        call.replace(close..end, [b", ", call.one_line(location).as_slice(), b")"].concat()),
    );
    Ok(edits)
}

fn is_empty_node(text: &[u8], name: &[u8]) -> bool {
    let definition = text.rfind([name, b" = "].concat()).map(|at| &text[at + name.len() + 3..]);
    definition.is_none_or(|node| node.starts_with(b"!{}") || node.starts_with(b"!{ }"))
}

/// Where `tail call void` starts before the name, or as much of it as is there.
fn start_of_call(passage: &Passage, name: usize) -> Option<usize> {
    let before = |index: usize| {
        let previous = index.checked_sub(1)?;
        let hides_part_of_call = passage.kind(previous) == Some(Kind::Wild)
            && (0..previous).any(|at| passage.is_any(at, &["call", "void"]));
        match passage.partner(previous) {
            Some(open) if open > 0 && passage.is_any(open - 1, &["addrspace", "void"]) => {
                Some(open)
            }
            _ => (hides_part_of_call
                || passage.is_any(
                    previous,
                    &["void", "call", "tail", "notail", "addrspace", "fastcc", "spir_func"],
                ))
            .then_some(previous),
        }
    };
    std::iter::successors(before(name), |&index| before(index)).last()
}

/// A CHECK line can show any part of the call, and hide any part behind a regex.
fn in_check(check: &Passage, name: usize, record: Cow<'static, [u8]>) -> Vec<Edit> {
    let start = start_of_call(check, name).unwrap_or(name);
    let mut edits = check.replace(start..name + 1, record).into_vec();
    let rest = name + 1..check.len();
    let is_loose = |index: usize| wildcard::spans_tokens(check.bytes(index));
    for index in rest.clone().filter(|&index| check.is(index, "metadata")) {
        let gap_end = if check.is_interrupted_at(index + 1) {
            check.span(index).end
        } else {
            check.span(index + 1).start
        };
        edits.push(Edit::delete(Span::new(check.span(index).start, gap_end)));
    }
    let unmatched = |&index: &usize| {
        check.is(index, ")") && check.partner(index).is_none_or(|open| open == name + 1)
    };
    let close = rest.clone().find(unmatched);
    let keyword = rest.clone().find(|&index| check.is(index, "!dbg"));
    match (close, keyword) {
        (Some(close), Some(keyword)) if close < keyword => {
            edits.extend(check.replace(close..keyword + 1, b","))
        }
        (_, Some(keyword)) => edits.extend(check.remove(keyword..keyword + 1)),
        // The regex before the parenthesis also matches the location.
        (Some(close), None) if close + 1 == check.len() && is_loose(close - 1) => {}
        (Some(close), None) => {
            let end = check.after_attributes(close + 1);
            edits.extend(check.replace(close..end + usize::from(check.is(end, ",")), b","));
        }
        (None, None) => {}
    }
    let location_end = keyword
        .and_then(|keyword| check.after_value(keyword + 1))
        .filter(|&end| !check.is(end - 1, "!") && end > 0);
    if let Some(end) = location_end
        .filter(|&end| !check.breaks_off_at(end) || wildcard::is_in(check.bytes(end - 1)))
    {
        edits.push(Edit::insert(check.span(end - 1).end, b")"));
    }
    edits
}
