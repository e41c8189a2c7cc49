//! Respells the old hexadecimal floats as LLVM 23 prints them.

use bstr::ByteSlice;
use itertools::Itertools;

use super::float::{OldLiteral, Type};
use crate::edit::{Change, Edit, Span};
use crate::rule::Draft;
use crate::syntax::{Kind, Languages, Passage, is_name_byte, wildcard};

/// The instructions whose later operands have no type of their own.
const FLOAT_OPCODES: [&str; 7] = ["fadd", "fsub", "fmul", "fdiv", "frem", "fcmp", "phi"];

/// How many tokens to look back for a literal's type. The limit keeps long lines fast.
const MAX_DISTANCE: usize = 32;

pub fn respell(passage: &Passage, draft: &mut Draft) {
    let is_wild = |index: usize| passage.kind(index) == Some(Kind::Wild);
    for index in passage.all() {
        if is_wild(index) {
            with_regex(passage, index, passage.span(index), draft);
        } else if !passage.bytes(index).starts_with(b"0x") {
            continue;
        } else if is_wild(index + 1) && passage.gap_before(index + 1).is_empty() {
            with_regex(passage, index, passage.span_of(index..index + 2), draft);
        } else {
            number(passage, index, draft);
        }
    }
}

fn number(passage: &Passage, index: usize, draft: &mut Draft) {
    let Some(literal) = OldLiteral::parse(passage.bytes(index)) else { return };
    let (span, shown) = (passage.span(index), shown_type(passage, index));
    let kind = literal.own_type.or(shown);
    if !passage.is_check() {
        // A literal that is invalid for its type stays: the test is about that error.
        if let Some(value) = shown.or(kind).and_then(|kind| literal.value(kind)) {
            draft.change(Edit::replace(span, value.exact().into_bytes()));
        }
        return;
    }
    if kind.is_none() && !(literal.has_all_digits() && may_be_operand(passage, index)) {
        return;
    }
    // A short literal may be whole, since LLVM omitted leading zeros. In a generated test it is.
    let may_be_cut = || passage.breaks_off_at(index + 1) && !draft.test.is_generated();
    if !literal.has_all_digits() && may_be_cut() {
        return partial(passage, index, kind, draft);
    }
    match &spellings(literal, kind)[..] {
        [] => {}
        // `+inf` or `1.000000e+00` alone would forbid that value in every type.
        [_] if shown.is_none() && passage.is_negative() => leave(span, NO_TYPE, draft),
        [only] => draft.change(Edit::replace(span, only.clone().into_bytes())),
        _ if passage.is_negative() || passage.checks.iter().any(|check| check.is_literal) => {
            leave(span, NO_TYPE, draft);
        }
        several => {
            let either = format!("{{{{{}}}}}", as_regex(several));
            draft.change(Edit::replace(span, either.into_bytes()));
        }
    }
}

/// What LLVM 23 prints where an older release printed `literal`.
fn spellings(literal: OldLiteral, kind: Option<Type>) -> Vec<String> {
    let kinds = kind.map_or(vec![Type::Float, Type::Double], |kind| vec![kind]);
    kinds.into_iter().filter_map(|kind| Some(literal.value(kind)?.printed())).dedup().collect()
}

fn as_regex(spellings: &[String]) -> String {
    let escape = |text: &String| {
        ["+", ".", "(", ")"]
            .iter()
            .fold(text.clone(), |text, sign| text.replace(sign, &format!("\\{sign}")))
    };
    spellings.iter().map(escape).join("|")
}

/// Handles literals inside a regex, as in `{{0xH3C00|0xH7E00}}`, and before one, as in `0x40{{.*}}`.
fn with_regex(passage: &Passage, index: usize, token: Span, draft: &mut Draft) {
    let text = passage.text;
    let starts = text[token].find_iter("0x").map(|at| token.start + at);
    let starts: Vec<usize> = starts.filter(|at| !is_name_byte(text[at - 1])).collect();
    let shown = shown_type(passage, index);
    let is_lettered = |at: &usize| text.get(at + 2).is_some_and(|byte| b"HRKLM".contains(byte));
    let accepts_new_form =
        ["f0x", "f?0x", "inf", "nan"].iter().any(|new| text[token].contains_str(new));
    if starts.is_empty() || accepts_new_form || (shown.is_none() && !starts.iter().any(is_lettered))
    {
        return;
    }
    let regexes: Vec<Span> = wildcard::within(text, token).map(|(span, _)| span).collect();
    let respell = |start: &usize| {
        let length =
            text[*start..token.end].iter().take_while(|b| b.is_ascii_alphanumeric()).count();
        let span = Span::new(*start, start + length);
        let literal = OldLiteral::parse(&text[span]).filter(|literal| literal.has_all_digits())?;
        let new = spellings(literal, literal.own_type.or(shown)).pop()?;
        let is_in_regex =
            regexes.iter().any(|regex| regex.start < span.start && span.end < regex.end);
        Some(Edit::replace(span, if is_in_regex { as_regex(&[new]) } else { new }.into_bytes()))
    };
    match starts.iter().map(respell).collect::<Option<Vec<Edit>>>() {
        Some(_) if shown.is_none() && passage.is_negative() => leave(token, NO_TYPE, draft),
        Some(edits) => draft.change(Change::new(token, edits)),
        None => partial(passage, index, shown, draft),
    }
}

/// A check that gives only the first digits. A `double` near 1 keeps them, after `f0x`.
fn partial(passage: &Passage, index: usize, kind: Option<Type>, draft: &mut Draft) {
    let span = passage.span(index);
    match (kind, passage.bytes(index)) {
        (Some(Type::Double), [b'0', b'x', b'3' | b'4' | b'B' | b'C', ..]) => {
            draft.change(Change::new(span, [Edit::insert(span.start, b"f")]));
        }
        _ => leave(span, "the check gives only part of it", draft),
    }
}

const NO_TYPE: &str = "the check does not show its type";

fn leave(span: Span, why: &str, draft: &mut Draft) {
    let message = format!("LLVM 23 spells this float anew, and {why}");
    draft.leave(span, message, "write what LLVM 23 prints");
}

/// The type of the value at `index`, as in `float noundef X`, `fadd float %a, X` or `phi float [ X`.
fn shown_type(passage: &Passage, index: usize) -> Option<Type> {
    let type_before = |index: usize| {
        let before = passage.siblings_before(index).take(MAX_DISTANCE);
        let mut operand = before.take_while(|at| !passage.is(*at, ","));
        operand.find_map(|at| Type::named(passage.bytes(at)))
    };
    let previous = index.checked_sub(1)?;
    let is_outermost = |index: usize| passage.parent(index).is_none();
    if passage.is(previous, ",") && is_outermost(index) {
        type_before(previous)
    } else if passage.is(previous, "[") && is_outermost(previous) {
        let first = passage.statement_at(index).start;
        let phi = (first..index).take(MAX_DISTANCE).find(|at| passage.is(*at, "phi"))?;
        (phi..index).take(MAX_DISTANCE).find_map(|at| Type::named(passage.bytes(at)))
    } else {
        // A regex may hide a comma, and with it another type.
        let before = passage.siblings_before(index).take(MAX_DISTANCE);
        let mut attributes = before
            .take_while(|at| !passage.is(*at, ",") && !wildcard::spans_tokens(passage.bytes(*at)));
        attributes.find_map(|at| Type::named(passage.bytes(at)))
    }
}

/// For a literal with no type in sight: is it a float, and not an address or a hash?
fn may_be_operand(passage: &Passage, index: usize) -> bool {
    let mut before = (index.saturating_sub(MAX_DISTANCE)..index).rev();
    let is_sign =
        |at: usize| passage.is_any(at, &FLOAT_OPCODES) || Type::named(passage.bytes(at)).is_some();
    let reads_only_ir = passage.languages == Languages::IR
        && passage.checks.iter().all(|check| !check.prefix.reads_errors);
    // LLVM never printed a float with leading zeros.
    !passage.bytes(index).starts_with(b"0x0") && (reads_only_ir || before.any(is_sign))
}
