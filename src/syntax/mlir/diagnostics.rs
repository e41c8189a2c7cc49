//! The comments that `-verify-diagnostics` reads, such as `// expected-error @+1 {{message}}`.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::edit::Span;
use crate::syntax::lines;

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let kind = "expected-(?:error|warning|note|remark)(?:-re)?";
    Regex::new(&format!(r"(?-u)({kind}) *(@(?:[+-][0-9]{{1,9}}|above|below))? *\{{\{{(.*)\}}\}}"))
        .expect("the regex is valid")
});

#[derive(Clone, Copy, Debug)]
pub struct ExpectedDiagnostic {
    /// Such as `@+1` or `@below`. Without a position, the empty span after `expected-error`.
    pub position: Span,
    pub message: Span,
    /// The index of the line that it points at.
    pub target: Option<usize>,
}

/// The expected diagnostics of `text`, in order.
pub fn expected_diagnostics(text: &[u8]) -> Vec<ExpectedDiagnostic> {
    let mut found: Vec<ExpectedDiagnostic> = Vec::new();
    // `@above` and `@below` pass over the lines that expect something themselves.
    let (mut last_plain, mut waiting) = (None, Vec::<usize>::new());
    for (index, line) in lines::within(text, Span::new(0, text.len())).enumerate() {
        let Some(captures) = DIRECTIVE.captures(&text[line]) else {
            last_plain = Some(index);
            waiting.drain(..).for_each(|below| found[below].target = last_plain);
            continue;
        };
        let span = |group| {
            let found = captures.get(group)?;
            Some(Span::new(line.start + found.start(), line.start + found.end()))
        };
        let (Some(kind), Some(message)) = (span(1), span(3)) else { continue };
        let position = span(2).unwrap_or(Span::at(kind.end));
        let target = match &text[position] {
            b"" => Some(index),
            b"@above" => last_plain,
            b"@below" => {
                waiting.push(found.len());
                None
            }
            distance => String::from_utf8_lossy(&distance[1..])
                .parse()
                .ok()
                .and_then(|distance| index.checked_add_signed(distance)),
        };
        found.push(ExpectedDiagnostic { position, message, target });
    }
    found
}
