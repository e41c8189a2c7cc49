//! A regex such as `{{.*}}` can fill a hole for one operand, and yet stand for several.

use std::ops::Range;

use crate::edit::Edit;
use crate::rule::pattern::{Item, Match, Node, Pattern};
use crate::syntax::{Kind, Passage, wildcard};

/// Would `edits` be wrong if a regex stood for more than the hole that it fills?
///
/// In `JNE_1 {{.*}}, debug-location !1` nothing shows where the first operand ends, so nothing can
/// be written after it. In `@f({{.*}}, i32 4)`, the `)` of a pattern with two operands does show
/// it.
pub fn rests_on_regex(pattern: &Pattern, check: &Passage, found: &Match, edits: &[Edit]) -> bool {
    let filled = || {
        let items = pattern.items.iter().zip(&found.items);
        items.map(|(item, tokens)| (item, tokens.clone().unwrap_or_default()))
    };
    let is_regex =
        |&at: &usize| check.bytes(at).starts_with(b"{{") && wildcard::spans_tokens(check.bytes(at));
    let holes = filled().enumerate().filter(|(_, (item, _))| item.is_open() && !item.stretches());
    holes.into_iter().any(|(index, (_, tokens))| {
        check.outermost(tokens.clone()).filter(is_regex).any(|regex| {
            let span = check.span(regex);
            let ends_line = check.get(regex + 1).is_none_or(|next| next.starts_directive);
            // In `{{.*}} %x` the value shows where the type ends.
            let has_value = regex + 1 == tokens.end
                && !ends_line
                && !check.is(regex + 1, ",")
                && regex + 1 < found.tokens.end;
            let end_is_shown =
                ends_line || has_value || is_pinned(filled().skip(index + 1), Kind::Close);
            let start_is_shown = found.tokens.start == 0
                || regex > tokens.start
                || is_pinned(filled().take(index).rev(), Kind::Open);
            let touches_end = |edit: &Edit| edit.span.end >= span.end;
            let touches_start = |edit: &Edit| edit.span.start <= span.start;
            (!end_is_shown && edits.iter().any(touches_end))
                || (!start_is_shown && edits.iter().any(touches_start))
        })
    })
}

/// Going outwards from a hole, does a word or a `bracket` come before anything that can stretch?
fn is_pinned<'p>(outwards: impl Iterator<Item = (&'p Item, Range<usize>)>, bracket: Kind) -> bool {
    let mut fixed = outwards.take_while(|(item, _)| !item.takes_any());
    fixed.any(|(item, tokens)| {
        let is_bracket = matches!(item.node, Node::Literal(kind, _) if kind == bracket);
        !tokens.is_empty() && (is_bracket || !item.says_little())
    })
}
