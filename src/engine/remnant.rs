//! What still spells a rule's old form after the rule has run, and was not reported.

use std::fmt::{self, Display};
use std::sync::Arc;

use crate::edit::{Edit, Proposal, Span, apart};
use crate::rule::Rule;
use crate::syntax::filecheck::CheckKind;
use crate::syntax::{Language, Region, Stray, Test, Unread, lines};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remnant {
    pub rule: Arc<str>,
    pub span: Span,
    pub cause: Cause,
}

/// Why a remnant stays.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    DeadPrefix,
    /// Holds the program's name.
    UnknownTool(Arc<str>),
    Region(Region),
    /// Code, or output, in a language that the rule does not read.
    Language(Language),
    OldInput,
    /// An atomic rule had to leave another site.
    Withheld,
    Skipped,
}

impl Cause {
    /// The identifier in machine-readable reports.
    pub fn name(&self) -> &'static str {
        match self {
            Self::DeadPrefix => "dead-prefix",
            Self::UnknownTool(_) => "unknown-tool",
            Self::Region(_) => "unread-region",
            Self::Language(_) => "unread-language",
            Self::OldInput => "old-input",
            Self::Withheld => "withheld",
            Self::Skipped => "skipped",
        }
    }
}

/// The text completes a phrase such as "3 sites ...".
impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = match self {
            Self::DeadPrefix => return f.write_str("under a prefix that no RUN line enables"),
            Self::UnknownTool(name) => {
                return write!(f, "in the output of the unknown tool `{name}`");
            }
            Self::OldInput => return f.write_str("in tests of old or invalid syntax"),
            Self::Withheld => {
                return f.write_str("in files that the rule changes whole or not at all");
            }
            Self::Skipped => return f.write_str("under a skip comment"),
            Self::Region(Region::Code) => "code",
            Self::Region(Region::Check) => "CHECK lines",
            Self::Region(Region::Comment) => "comments",
            Self::Region(Region::Run) => "RUN lines",
            Self::Region(Region::String) => "strings",
            Self::Language(Language::Other) => "other text",
            Self::Language(Language::Ir) => "IR",
            Self::Language(Language::Mir) => "MIR",
            Self::Language(Language::Asm) => "assembly",
            Self::Language(Language::Mlir) => "MLIR",
            Self::Language(Language::TableGen) => "TableGen",
            Self::Language(Language::Cpp) => "C or C++",
        };
        write!(f, "in {place}, which the rule does not read")
    }
}

/// What a rule would have done in the places that it did not read.
#[derive(Default)]
pub(super) struct Survey {
    pub remnants: Vec<(Span, Cause)>,
    /// For an upgrade that changes only CHECK lines: how LLVM will respell the code when it prints
    /// it. Sorted.
    pub reprinted: Vec<Edit>,
}

/// Copies the `unread` places into a test of their own, and runs the rule on that. So a rule
/// written in Rust needs no extra code, and the cost is in proportion to what was not read.
pub(super) fn survey(test: &Test, rule: &Rule, unread: &[Unread]) -> Survey {
    // Each place is copied as a CHECK line, and also as code for a rule that reads only code. An
    // upgrade reads both, so one copy is enough.
    let openings = &["\n; CHECK: ", "\n"][..if rule.is_upgrade() { 1 } else { 2 }];
    let (mut text, mut copies, mut copied) = (Vec::new(), Vec::new(), 0);
    for one in unread {
        let start = match one.region {
            Region::Code => lines::start(test.text, one.span.start).max(copied),
            _ => one.span.start,
        };
        copied = one.span.end;
        for opening in openings {
            text.extend_from_slice(opening.as_bytes());
            copies.push((text.len(), start, one));
            text.extend_from_slice(&test.text[start.min(copied)..copied]);
        }
    }
    let in_test = |site: Span| {
        let copy = copies.partition_point(|(at, ..)| *at <= site.start).checked_sub(1)?;
        let (at, start, one) = copies[copy];
        let carried = |offset: usize| (start + offset - at).min(one.span.end);
        Some((Span::new(carried(site.start), carried(site.end)), one))
    };
    let loose = test.of_loose_lines(&text);
    let Proposal { changes, findings } = rule.propose(&loose, true, |_| true);
    let is_reprinted = |one: &Unread| rule.is_upgrade() && one.region == Region::Code;

    // An upgrade's findings are not counted, since their patterns match prose too often: `and (`
    // starts a constant expression, but is also English.
    let reported = findings.iter().filter(|_| !rule.is_upgrade()).map(|finding| finding.span);
    let mut last_cause: Option<(Span, Cause)> = None;
    let remnant = |site: Span| {
        let (span, one) = in_test(site).filter(|(_, one)| !is_reprinted(one))?;
        // A line can have very many sites, so its cause is worked out once for all of them.
        last_cause.take_if(|(place, _)| *place != one.span);
        Some((span, last_cause.get_or_insert_with(|| (one.span, cause(test, one))).1.clone()))
    };
    let mut remnants: Vec<_> =
        changes.iter().map(|change| change.at).chain(reported).filter_map(remnant).collect();
    remnants.sort();
    remnants.dedup_by(|later, earlier| later.0.start < earlier.0.end || later.0 == earlier.0);
    let reprinted = changes.into_iter().flat_map(|change| change.edits).filter_map(|edit| {
        in_test(edit.span)
            .filter(|(_, one)| is_reprinted(one))
            .map(|(span, _)| Edit { span, ..edit })
    });
    Survey { remnants, reprinted: apart(reprinted) }
}

fn cause(test: &Test, unread: &Unread) -> Cause {
    let is_directive = || {
        test.stray_at(unread.span.start).is_some_and(|stray| is_like_directive(&stray, test.text))
    };
    // MIR output counts as both IR and MIR. The last language is the more specific.
    let language = unread.languages.iter().last();
    match (unread.unknown_printer, unread.region, language) {
        (Some(printer), ..) => Cause::UnknownTool(test.script().command(printer).program().into()),
        (_, Region::Comment, _) if is_directive() => Cause::DeadPrefix,
        (_, _, None) => Cause::Language(Language::Other),
        (_, _, Some(language)) if unread.is_region_read => Cause::Language(language),
        (_, region, _) => Cause::Region(region),
    }
}

/// Is `stray` likely meant as a directive? `NOTE:`, `TODO:` and `Example:` only label a remark.
pub(super) fn is_like_directive(stray: &Stray, text: &[u8]) -> bool {
    let (prefix, kind) = stray.prefix(text);
    let is_remark =
        matches!(prefix, b"NOTE" | b"TODO" | b"FIXME") || prefix.iter().any(u8::is_ascii_lowercase);
    stray.has_colon && (kind != CheckKind::Plain || !is_remark)
}
