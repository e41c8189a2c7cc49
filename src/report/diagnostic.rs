//! Findings as `diff` and `apply` name them, with their line and column.

use std::sync::Arc;

use super::style::Palette;
use super::text::one_line;
use crate::edit::{Finding, Severity};
use crate::syntax::Position;

/// A finding that no longer needs its text.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: Arc<str>,
    pub severity: Severity,
    pub position: Position,
    pub message: String,
    pub help: Option<String>,
    /// How the site would read after each of the fixes that the rule could not choose among.
    pub candidates: Vec<String>,
}

impl Diagnostic {
    /// Places `findings`, which are in the order of `text`.
    pub fn locate(text: &[u8], findings: &[Finding]) -> Vec<Self> {
        let mut position = Position::of(text, 0);
        let located = findings.iter().map(|finding| {
            position = position.advanced(text, finding.span.start);
            let Finding { rule, severity, message, help, choices, .. } = finding.clone();
            let labels = choices.into_iter().map(|choice| choice.label);
            let candidates = labels.filter(|label| !label.is_empty()).collect();
            Self { rule, severity, position, message, help, candidates }
        });
        located.collect()
    }

    /// In the form of a compiler's message, which editors can jump to.
    pub fn brief(&self, path: &str, palette: Palette) -> String {
        let Palette { strong, faint, .. } = palette;
        let (label, style) = match self.severity {
            Severity::Note => ("note", palette.note),
            Severity::Left => ("left", palette.warning),
        };
        let (position, message, rule) =
            (self.position, one_line(&self.message), one_line(&self.rule));
        let help = self.help.iter().map(|help| format!("  help: {}\n", one_line(help)));
        let candidates =
            self.candidates.iter().map(|one| format!("  candidate: {}\n", one_line(one)));
        format!(
            "{strong}{path}:{position}:{strong:#} {style}{label}:{style:#} {message} \
             {faint}[{rule}]{faint:#}\n{}",
            candidates.chain(help).collect::<String>()
        )
    }
}
