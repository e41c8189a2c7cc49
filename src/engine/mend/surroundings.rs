//! The stretches of a test in which a CHECK line's code is looked for.

use bstr::ByteSlice;

use crate::edit::Span;
use crate::syntax::lines;

/// The whole lines within `reach` bytes of `span`.
pub(super) fn around(text: &[u8], span: Span, reach: usize) -> Span {
    let start = span.start.saturating_sub(reach).max(lines::content(text).start);
    lines::whole(text, Span::new(start, (span.end + reach).min(text.len())))
}

/// From the end of the function above `offset` to the end of the function at or below it, since
/// checks stand in their function or above it. The result is clipped to `window`.
pub(super) fn function_around(text: &[u8], offset: usize, window: Span) -> Span {
    let start = text[window.start..offset].rfind("\n}").map(|at| window.start + at + 1);
    let end = text[offset..window.end].find("\n}").map(|at| lines::next(text, offset + at + 1));
    Span::new(start.unwrap_or(window.start), end.unwrap_or(window.end))
}
