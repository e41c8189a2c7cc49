//! The `inrange` mark on an index of a constant `getelementptr` becomes a range of bytes.

use std::cell::LazyCell;
use std::ops::Range;

use crate::edit::{Change, Edit};
use crate::rule::{Draft, Native};
use crate::syntax::ir::layout;
use crate::syntax::{Passage, Scope};

pub static RULE: Native = Native { needles: &["inrange i"], run };

/// An operand list with more top-level tokens than this is not the five operands that we expect.
const MOST_TOKENS: usize = 64;

fn run(draft: &mut Draft) {
    let test = draft.test;
    let pointer_bits = LazyCell::new(|| layout::pointer_bits(test));
    draft.read(Scope::IR, |passage, draft| {
        let is_mark = |&at: &usize| passage.is(at, "inrange") && !passage.is(at + 1, "(");
        for mark in passage.all().filter(is_mark) {
            let open = passage.parent(mark).filter(|&open| open > 0);
            match open.and_then(|open| Some((open, reach(passage, open, mark, *pointer_bits)?))) {
                Some((open, Range { start, end })) => {
                    let range = format!(" inrange({start}, {end})").into_bytes();
                    let mut edits = passage.remove(mark..mark + 1);
                    edits.insert(0, Edit::insert(passage.span(open - 1).end, range));
                    draft.change(Change::new(passage.span(mark), edits));
                }
                None => draft.leave(
                    passage.span(mark),
                    "`inrange` marks no index since LLVM 19, and the bytes that it spans are not certain",
                    "write `inrange(START, END)` before the operands, in bytes from the result",
                ),
            }
        }
    });
}

/// The range in bytes from the result, if the marked index selects an array and the last one a slot.
fn reach(gep: &Passage, open: usize, mark: usize, pointer_bits: Option<u32>) -> Option<Range<i64>> {
    let number = |at: usize| str::from_utf8(gep.bytes(at)).ok()?.parse::<u32>().ok().map(i64::from);
    if gep.outermost(gep.inside(open)).nth(MOST_TOKENS).is_some() {
        return None;
    }
    let [table, _, _, marked, slot] = &gep.arguments(open)[..] else { return None };
    if marked.start != mark {
        return None;
    }
    let array = match gep.bytes(table.start) {
        b"{" => gep.arguments(table.start).get(number(mark + 2)? as usize)?.start,
        b"[" => table.start + 3,
        _ => return None,
    };
    let element = gep.after_pair(array, "[").map(|end| array + 3..end - 1)?;
    let size = match gep.bytes_of(element) {
        b"ptr" => i64::from(pointer_bits? / 8),
        b"i32" => 4,
        _ => return None,
    };
    let (length, slot) = (number(array + 1).filter(|length| *length > 0)?, number(slot.start + 1)?);
    Some(-slot * size..(length - slot) * size)
}
