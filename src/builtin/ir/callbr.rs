//! The `blockaddress` arguments of a `callbr` become label constraints.

use std::collections::HashMap;
use std::ops::Range;

use bstr::ByteSlice;

use crate::edit::{Change, Edit};
use crate::rule::{Draft, Native};
use crate::syntax::ir::{Call, takes_argument};
use crate::syntax::{Kind, Passage, Scope, Test, lines};

pub static RULE: Native = Native { needles: &["callbr "], run };

const HELP: &str = "give each indirect destination a `!i` constraint, in their order, by hand";

/// How to rewrite the calls that have one constraint string.
#[derive(PartialEq)]
struct Plan {
    /// The positions of the arguments to remove.
    labels: Vec<usize>,
    constraints: Vec<u8>,
}

fn run(draft: &mut Draft) {
    // A CHECK line rarely shows the destinations, so it reuses the plan of the call in the code that
    // has the same constraints.
    let mut plans: HashMap<&[u8], Vec<Plan>> = HashMap::new();
    draft.read(Scope::IR_CODE, |call, draft| {
        let Some(at) = old_constraints(call) else { return };
        let destinations: Vec<_> = destinations(call).map(|name| call.bytes(name)).collect();
        if destinations.is_empty() {
            return;
        }
        let Some(plan) = plan(call, at, &destinations) else {
            return draft.leave(call.span(at), "the arguments do not match the destinations", HELP);
        };
        draft.change(change(call, at, &plan));
        let known = plans.entry(call.bytes(at)).or_default();
        if !known.contains(&plan) {
            known.push(plan);
        }
    });
    draft.read(Scope::IR_CHECKS, |call, draft| {
        let Some(at) = old_constraints(call) else { return };
        let arguments = arguments_of(call, at);
        let is_shown = |&label: &usize| {
            arguments.get(label).is_some_and(|argument| block_of(call, argument).is_some())
        };
        match plans.get(call.bytes(at)).map(Vec::as_slice) {
            Some([plan]) if plan.labels.iter().all(is_shown) => {
                let mut change = change(call, at, plan);
                change.edits.extend(moved_definitions(draft.test, call, at, plan));
                draft.change(change);
            }
            Some(_) => draft.leave(call.span(at), "it is not clear which are the labels", HELP),
            None => {}
        }
    });
}

/// The index of the constraint string, unless it has a label constraint.
fn old_constraints(call: &Passage) -> Option<usize> {
    let is_last_string =
        |&at: &usize| call.kind(at) == Some(Kind::String) && call.call_at(at).is_some();
    let at = (call.find("callbr")?..call.len()).find(is_last_string)?;
    (!call.bytes(at).contains(&b'!')).then_some(at)
}

fn arguments_of(call: &Passage, constraints: usize) -> Vec<Range<usize>> {
    call.call_at(constraints).map(Call::arguments).unwrap_or_default()
}

/// The indices of the indirect destinations' names.
fn destinations(call: &Passage) -> impl Iterator<Item = usize> {
    let is_list = |&open: &usize| call.is(open, "[") && call.is(open + 1, "label");
    let labels = call.all().find(is_list).map(|open| call.arguments(open));
    labels.into_iter().flatten().map(|label| label.start + 1)
}

/// The block that a `blockaddress` argument names.
fn block_of<'t>(call: &Passage<'t>, argument: &Range<usize>) -> Option<&'t [u8]> {
    let value = call.operand(argument.clone())?.value;
    let close = call.partner(value.start + 1).filter(|_| call.is(value.start, "blockaddress"))?;
    Some(call.bytes(close - 1))
}

fn plan(call: &Passage, at: usize, destinations: &[&[u8]]) -> Option<Plan> {
    let quoted = call.bytes(at).strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    let mut constraints: Vec<&[u8]> = quoted.split_str(",").filter(|one| !one.is_empty()).collect();
    let blocks: Vec<_> = arguments_of(call, at).iter().map(|one| block_of(call, one)).collect();
    let mut labels = Vec::new();
    if blocks.iter().flatten().any(|block| destinations.contains(block)) {
        // Search from the end, since an ordinary input can be the address of a destination too.
        let mut end = blocks.len();
        for destination in destinations.iter().rev() {
            end = blocks[..end].iter().rposition(|block| *block == Some(destination))?;
            labels.insert(0, end);
        }
        let with_argument: Vec<usize> =
            (0..constraints.len()).filter(|&index| takes_argument(constraints[index])).collect();
        for &label in &labels {
            let constraint = &mut constraints[*with_argument.get(label)?];
            *constraint = matches!(*constraint, b"i" | b"X").then_some(b"!i")?;
        }
    } else {
        // The new constraints go last, so `$0`, `$1`, ... in the assembly keep their meaning.
        let end = constraints.iter().take_while(|one| !one.starts_with(b"~")).count();
        constraints.splice(end..end, destinations.iter().map(|_| &b"!i"[..]));
    }
    Some(Plan { labels, constraints: [b"\"", &constraints.join(&b',')[..], b"\""].concat() })
}

fn change(call: &Passage, at: usize, plan: &Plan) -> Change {
    let arguments = arguments_of(call, at);
    let mut edits = vec![Edit::replace(call.span(at), plan.constraints.clone())];
    for run in plan.labels.chunk_by(|a, b| a + 1 == *b) {
        let (first, last) = (run[0], run[run.len() - 1]);
        let (start, end) = (arguments[first].start, arguments[last].end);
        edits.extend(call.remove(match first {
            0 => start..end + usize::from(last + 1 < arguments.len()),
            _ => start - 1..end,
        }));
    }
    Change::new(call.span(at), edits)
}

/// Moves the definition of a FileCheck variable from a removed argument to the label on the next line.
fn moved_definitions<'t>(test: &'t Test<'t>, call: &Passage, at: usize, plan: &Plan) -> Vec<Edit> {
    let arguments = arguments_of(call, at);
    let variable = |label: usize| {
        let (name, _) =
            block_of(call, &arguments[label])?.strip_prefix(b"[[")?.split_once_str(":")?;
        test.text.contains_str([b"[[", name, b"]]"].concat()).then_some(name)
    };
    let moved = |next: &Passage| {
        let edit = |(&label, name): (&usize, usize)| {
            let variable = variable(label).filter(|_| next.kind(name) == Some(Kind::Local))?;
            let regex = next.bytes(name).replace(".", r"\.").replace("$", r"\$");
            Some(Edit::replace(next.span(name), [b"[[", variable, b":", &regex, b"]]"].concat()))
        };
        plan.labels.iter().zip(destinations(next)).filter_map(edit).collect()
    };
    let below = lines::below(test.text, lines::at(test.text, call.span(at).start));
    let list = below.and_then(|line| Some(line.start + test.text[line].find("[label ")?));
    list.and_then(|offset| test.read_at(offset, Scope::IR_CHECKS, moved)).unwrap_or_default()
}
