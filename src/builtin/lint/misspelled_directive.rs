//! A directive that lit or FileCheck ignores, because of a typo in its name or its colon.

use std::cell::LazyCell;

use bstr::ByteSlice;
use itertools::Itertools;

use super::intent;
use super::spelling::{Speller, is_one_slip, meant_suffix};
use crate::edit::{Change, Edit, Span};
use crate::rule::{Draft, Native};
use crate::syntax::filecheck::{CheckKind, is_prefix_byte, split_suffix};
use crate::syntax::lit::KEYWORDS;
use crate::syntax::{Stray, Test, lines};

pub const RULE: Native = Native { needles: &[], run };

fn run(draft: &mut Draft) {
    let test = draft.test;
    if test.strays().is_empty() {
        return;
    }
    let (mut parked, speller) = (None, Speller::new(test.prefixes()));
    let counts = LazyCell::new(|| test.strays().iter().counts_by(|one| one.prefix(test.text).0));
    for stray in test.strays() {
        let (reader, slip) = match keyword(test, stray) {
            Some(slip) => ("lit", slip),
            None => {
                let Some(slip) = directive(test, stray, &speller) else { continue };
                let parked = parked.get_or_insert_with(|| intent::parked_prefixes(test));
                let name = stray.prefix(test.text).0;
                let is_read_elsewhere = || {
                    !(counts[name] == 1 && is_odd_suffix(test, name, &slip))
                        && test.surroundings.enables_prefix(name)
                };
                if stray.has_colon && (parked.binary_search(&name).is_ok() || is_read_elsewhere()) {
                    continue;
                }
                ("FileCheck", slip)
            }
        };
        let (spelled, meant) = (test.text[slip.span].as_bstr(), slip.text.as_bstr());
        let reason = if meant.strip_suffix(b":") == Some(spelled) {
            format!("{reader} ignores `{spelled}` without a colon")
        } else {
            format!("{reader} ignores `{spelled}`, which looks like `{meant}`")
        };
        draft.change(Change::from(slip).because(reason));
    }
}

/// A lone `CHECK-NXET` in a test that runs `CHECK` is no prefix of another test. To ask would read
/// the whole folder, and keep a commit hook waiting.
fn is_odd_suffix(test: &Test, name: &[u8], fix: &Edit) -> bool {
    let (meant, _) = split_suffix(fix.text.strip_suffix(b":").unwrap_or(&fix.text));
    let has_odd_suffix = name.strip_prefix(meant).is_some_and(|rest| rest.starts_with(b"-"));
    has_odd_suffix && test.prefixes().has_name(meant)
}

fn respell(span: Span, meant: impl Into<String>) -> Edit {
    Edit::replace(span, meant.into().into_bytes())
}

/// Corrects one of lit's keywords, if the rest of the line fits that keyword.
fn keyword(test: &Test, stray: &Stray) -> Option<Edit> {
    let word = test.text[stray.word].to_str().ok()?;
    let colon = if stray.has_colon { stray.word.end + 1 } else { end_of_colon(test.text, stray) };
    let body = test.text[colon..stray.line.end].trim_ascii();
    let names = KEYWORDS.iter().filter_map(|(name, _)| name.strip_suffix(':'));
    let fits = |name: &&str| match *name {
        // Spellings such as `XUN:` disable a RUN line on purpose.
        "RUN" => {
            (word.eq_ignore_ascii_case(name)
                || (stray.has_colon && ["RNU", "URN", "RUM"].contains(&word)))
                && intent::reads_as_command(body)
                && !intent::reads_as_prose(body)
        }
        "REQUIRES" | "UNSUPPORTED" | "XFAIL" => {
            let is_near = *name != "XFAIL" && is_one_slip(word, name) && !word.contains(['x', 'X']);
            (word == *name || is_near) && is_feature_list(body)
        }
        _ => false,
    };
    let name = names.into_iter().find(fits)?;
    Some(respell(Span::new(stray.word.start, colon), format!("{name}:")))
}

/// Features have operators or commas between them, unlike the words of a sentence.
fn is_feature_list(body: &[u8]) -> bool {
    let mut terms = body.split(|byte| b",&|".contains(byte));
    !body.is_empty() && !body.ends_with(b".") && terms.all(|term| term.fields().count() <= 1)
}

/// The end of the colon in `CHECK :`, of the `;` in `CHECK;`, or else of the word.
fn end_of_colon(text: &[u8], stray: &Stray) -> usize {
    let next = lines::skip_blanks(text, stray.word.end);
    match text.get(next) {
        Some(b':') => next + 1,
        Some(b';') if next == stray.word.end => next + 1,
        _ => stray.word.end,
    }
}

fn directive(test: &Test, stray: &Stray, speller: &Speller) -> Option<Edit> {
    let (text, prefixes) = (test.text, test.prefixes());
    let word = text[stray.word].to_str().ok()?;
    let (name, kind) = stray.prefix(text);
    let is_prose = || kind == CheckKind::Plain && intent::reads_as_prose(&text[stray.rest()]);
    if stray.has_colon {
        let meant = speller.meant_directive(word)?;
        let is_remark = word.eq_ignore_ascii_case(&meant)
            && kind == CheckKind::Plain
            && (is_prose()
                || !(meant.starts_with("CHECK") || intent::is_among_checks(test, stray)));
        return (!is_remark && !intent::is_switched_off(test, name))
            .then(|| respell(stray.word, meant));
    }
    let stem = word.trim_end_matches('-');
    if !prefixes.has_name(name) && !prefixes.has_name(stem.as_bytes()) {
        return None;
    }
    if let Some((suffix, end)) = detached_suffix(text, stray) {
        return Some(respell(Span::new(stray.word.start, end), format!("{stem}{suffix}")));
    }
    let colon = end_of_colon(text, stray);
    let is_meant = stem == word && (colon > stray.word.end || has_pattern(test, stray));
    let needs_pattern = kind != CheckKind::Empty;
    let is_blank = text[colon..stray.line.end].trim_ascii().is_empty();
    (is_meant && is_blank != needs_pattern && !is_prose())
        .then(|| respell(Span::new(stray.word.start, colon), format!("{word}:")))
}

/// The suffix in `CHECK NEXT:` or `CHECK- NEXT:`, and where it ends.
fn detached_suffix(text: &[u8], stray: &Stray) -> Option<(String, usize)> {
    let start = lines::skip_blanks(text, stray.word.end);
    let end = start + text[start..].iter().take_while(|byte| is_prefix_byte(**byte)).count();
    let spelled = text[start..end].to_str().ok().filter(|_| text.get(end) == Some(&b':'))?;
    Some((meant_suffix(spelled.trim_start_matches('-'))?, end))
}

/// For a directive's name with no colon at all: is the rest a pattern, and not a comment about it?
fn has_pattern(test: &Test, stray: &Stray) -> bool {
    let (rest, (name, kind)) = (&test.text[stray.rest()], stray.prefix(test.text));
    let is_set_off = rest.first().is_none_or(|byte| lines::is_blank(*byte));
    // A prefix such as `AVX` can also be the first word of a comment about AVX.
    let is_no_subject = kind != CheckKind::Plain || name == b"CHECK";
    let has_operands = || rest.find_byteset(b"%@$[{=,").is_some() || name.starts_with(b"CHECK");
    is_set_off
        && !intent::reads_as_prose(rest)
        && (is_no_subject || (has_operands() && intent::is_among_checks(test, stray)))
}
