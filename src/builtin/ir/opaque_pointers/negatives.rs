//! A negative check can tell pointers apart by their pointees, and with `ptr` would forbid too much.

use bstr::ByteSlice;

use crate::edit::{Change, Edit, Span, apart, splice, within};
use crate::rule::Draft;
use crate::syntax::filecheck::{CheckKind, LineRole};
use crate::syntax::{Kind, Passage, Region, lines, wildcard};

/// Each negative check is compared with at most this much of the file around it.
const REACH: usize = 1 << 16;

pub(super) struct Negative {
    change: Change,
    pattern: Span,
    is_pointer_cast: bool,
    /// It names a value, which still tells the instruction from others.
    is_anchored: bool,
}

impl Negative {
    pub fn new(check: &Passage, change: Change) -> Self {
        let cast = check.find("bitcast").zip(check.find("to"));
        let is_pointer_cast = cast.is_some_and(|(opcode, to)| {
            (opcode..to).any(|at| check.is(at, "*"))
                && (to..check.len()).any(|at| check.is(at, "*"))
        });
        let is_name = |at: usize| {
            matches!(check.kind(at), Some(Kind::Local | Kind::Global))
                || check.bytes(at).starts_with(b"[[")
        };
        let is_anchored = check.all().any(|at| is_name(at) && at > 0 && check.is(at - 1, "*"))
            || (is_name(0) && check.is(1, "="));
        Self { change, pattern: check.checks[0].pattern, is_pointer_cast, is_anchored }
    }
}

/// Runs once all other changes are in `draft`.
pub(super) fn settle(negatives: Vec<Negative>, draft: &mut Draft) {
    if negatives.is_empty() {
        return;
    }
    // Code that runs into a directive is read twice, and the engine settles that later.
    let edits = apart(draft.changes().iter().flat_map(|change| &change.edits).cloned());
    for negative in negatives {
        if negative.is_pointer_cast
            || (!negative.is_anchored && forbids_more(&negative, &edits, draft))
        {
            let message = "this negative check tells pointers apart by their types, so with `ptr` it would forbid more";
            draft.leave(
                negative.change.at,
                message,
                "forbid the instruction by its operands or its result instead",
            );
        } else {
            draft.change(negative.change);
        }
    }
}

/// Does the function have a line that only the new pattern matches?
fn forbids_more(negative: &Negative, edits: &[Edit], draft: &Draft) -> bool {
    let (test, text, at) = (draft.test, draft.test.text, negative.pattern.start);
    let Some(function) = test.symbols().function_near(at).and_then(|function| function.extent)
    else {
        return false;
    };
    let window = Span::new(
        function.start.min(at).max(at.saturating_sub(REACH)),
        function.end.min(at + REACH),
    );
    let (old, new) =
        (&text[negative.pattern], splice(text, negative.pattern, &negative.change.edits));
    lines::within(text, lines::whole(text, window)).any(|line| {
        let inside = within(edits, line);
        let is_no_evidence = || match test.role_of(line) {
            LineRole::Check(check) => check.kind == CheckKind::Not,
            _ => test.region_at(lines::skip_blanks(text, line.start)) != Region::Code,
        };
        may_match(&new, &splice(text, line, inside))
            && !may_match(old, &text[line])
            && !is_no_evidence()
    })
}

/// Takes every wildcard to match anything.
fn may_match(pattern: &[u8], mut line: &[u8]) -> bool {
    let wildcards = wildcard::within(pattern, Span::new(0, pattern.len())).map(|(span, _)| span);
    let mut start = 0;
    wildcards.chain([Span::at(pattern.len())]).all(|wildcard| {
        let literal = &pattern[std::mem::replace(&mut start, wildcard.end)..wildcard.start];
        line.find(literal).map(|at| line = &line[at + literal.len()..]).is_some()
    })
}
