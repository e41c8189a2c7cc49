//! `T*` becomes `ptr`. What depended on the pointee type changes too, such as constant casts and
//! the names of intrinsics.

mod constants;
mod mangling;
mod negatives;
mod output;
mod outside_tokens;
mod variables;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use output::Output;

use crate::edit::{Change, Edit, Span};
use crate::rule::{Draft, Native};
use crate::syntax::filecheck::Check;
use crate::syntax::{Dialect, Kind, Languages, Passage, Region, Scope, Test, nearby, wildcard};

pub static RULE: Native = Native { needles: &[], run };

fn run(draft: &mut Draft) {
    let test = draft.test;
    let mut rewriter = Rewriter {
        test,
        edits: Vec::new(),
        has_typed_code: false,
        quoted: Vec::new(),
        outputs: BTreeMap::new(),
        dropped: Vec::new(),
    };
    // Tests that pipe themselves through `sed` keep variants of their code in comments.
    let reads_comments =
        test.script().commands().any(|command| command.tool() == "sed" && !command.is_piped_into);
    let regions =
        &[Region::Code, Region::Check, Region::Comment][..2 + usize::from(reads_comments)];
    let mut scope = Scope::new(Languages::IR | Languages::MIR, Dialect::Ir, regions);
    scope.output = Languages::IR;
    test.read_hits(
        scope,
        |from| next_star(test.text, from),
        |passage| rewriter.rewrite(passage, draft),
    );
    mangling::rename(scope, draft);

    let Rewriter { has_typed_code, quoted, dropped, .. } = rewriter;
    // In an analysis's output, a `*` beside a type need not be a pointer. So those checks stay as
    // they are in a test that already uses `ptr` and has no typed pointer in its code.
    if has_typed_code || quoted.is_empty() || !test.mentions(" ptr ") {
        quoted.into_iter().for_each(|change| draft.change(change));
    }
    variables::define_elsewhere(&dropped, draft);
    outside_tokens::rewrite_greps(draft);
    let names = ["no-opaque-pointers", "opaque-pointers"];
    let mut flags = test.script().commands().flat_map(|command| command.flags_named(&names));
    draft.yield_to(flags.find(|flag| flag.name == names[0] || !flag.is_on()), "typed pointers");
}

/// Passes over the stars of `{{.*}}` and `[[X:%.*]]`, which most CHECK lines have.
fn next_star(text: &[u8], from: usize) -> Option<usize> {
    let ends_regex = |at: usize| {
        text[..at].ends_with(b".") && matches!(text[at + 1..], [b'}', b'}', ..] | [b']', b']', ..])
    };
    nearby::all(b'*', text, Span::new(from.min(text.len()), text.len())).find(|&at| !ends_regex(at))
}

struct Rewriter<'t> {
    test: &'t Test<'t>,
    /// The edits of the current passage, from its end backwards.
    edits: Vec<Edit>,
    has_typed_code: bool,
    /// Changes of CHECK lines for output that only quotes IR.
    quoted: Vec<Change>,
    /// The kind of output that each prefix checks.
    outputs: BTreeMap<&'t [u8], Output>,
    /// Replaced stretches of CHECK patterns that held the definition of a FileCheck variable.
    dropped: Vec<Span>,
}

impl<'t> Rewriter<'t> {
    fn rewrite(&mut self, passage: &Passage<'t>, draft: &mut Draft) {
        let is_ir_code = passage.region == Region::Code && passage.languages == Languages::IR;
        if is_ir_code && let Some(opcode) = implicit_type(passage) {
            let help =
                "give it its explicit type, as the rule `explicit-load-type` does for `load`";
            draft.leave(
                passage.span(opcode),
                "this instruction takes its type from the pointer",
                help,
            );
        }
        let output = passage.checks.first().map_or(Output::Module, |check| self.output_for(check));
        self.within(passage, output.part_with_types(passage), draft);
        if passage.languages.meets(Languages::MIR) {
            constants::unquote_globals(passage, &mut self.edits);
        }
        if passage.is_check() {
            let taken: Vec<Span> = self.edits.iter().map(|edit| edit.span).collect();
            self.dropped.extend(
                taken
                    .iter()
                    .rev()
                    .filter(|span| wildcard::definitions(&passage.text[**span]).next().is_some()),
            );
            super::regexes::rewrite(passage, &taken, draft, outside_tokens::in_regex);
        }
        if self.edits.is_empty() {
            return;
        }
        self.has_typed_code |= is_ir_code;
        let site = self.edits[self.edits.len() - 1].span.through(self.edits[0].span);
        let change = Change::new(site, self.edits.drain(..).rev());
        if passage.is_negative() {
            negatives::change_or_leave(passage, change, draft);
        } else if output == Output::Module {
            draft.change(change);
        } else {
            self.quoted.push(change);
        }
    }

    fn output_for(&mut self, check: &Check<'t>) -> Output {
        *self
            .outputs
            .entry(&self.test.text[check.name])
            .or_insert_with(|| Output::of(self.test, check))
    }

    /// Goes backwards, so that the outermost star of a type is met first.
    fn within(&mut self, passage: &Passage, range: Range<usize>, draft: &mut Draft) {
        let mut index = range.end;
        let is_sign =
            |&at: &usize| passage.get(at).is_some_and(|one| matches!(one.first, b'*' | b')'));
        while let Some(sign) = (range.start..index).rfind(is_sign) {
            index = sign;
            match passage.bytes(index) {
                b"*" => index = self.pointer(passage, index, draft).unwrap_or(index),
                b")" => {
                    let fold = constants::fold(passage, index)
                        .or_else(|| constants::fold_behind_regex(self.test, passage, index));
                    let Some(fold) = fold.filter(|fold| fold.whole.start >= range.start) else {
                        continue;
                    };
                    self.edits.extend(fold.closing(passage).into_iter().rev());
                    self.within(passage, fold.kept.clone(), draft);
                    self.edits.extend(fold.opening(passage).into_iter().rev());
                    index = fold.whole.start;
                }
                _ => {}
            }
        }
    }

    /// Rewrites the pointer type that ends in `star`, and returns where to go on backwards.
    fn pointer(&mut self, passage: &Passage, star: usize, draft: &mut Draft) -> Option<usize> {
        let is_ir_code = passage.region == Region::Code && passage.languages == Languages::IR;
        // LLVM prints no blank before a pointer's `*`. So outside IR code, a `*` after a blank is a
        // multiplication, or part of a banner such as `*** IR Dump`.
        let stars = (0..=star).rev().take_while(|&index| passage.is(index, "*"));
        let first_star = stars.clone().last().unwrap_or(star);
        let is_banner =
            star - first_star >= 2 && passage.kind(first_star.wrapping_sub(1)) == Some(Kind::Wild);
        if !is_ir_code
            && (is_banner || stars.into_iter().any(|star| !passage.gap_before(star).is_empty()))
        {
            return Some(first_star);
        }
        let Some(start) = self.type_start(passage, star) else {
            let is_cut_off = passage.is_check()
                && star > 0
                && passage.kind(star - 1) == Some(Kind::Close)
                && passage.partner(star - 1).is_none();
            if is_ir_code || (is_cut_off && self.has_typed_code) {
                draft.leave(
                    passage.span(star),
                    "the type that this `*` points to cannot be read",
                    "write `ptr` by hand, and run again",
                );
            }
            return None;
        };
        // In `i8* {{.*}} @g` the regex matched a cast. That is folded away, so the blank after the
        // regex has to go too.
        if passage.is(star + 1, "{{.*}}")
            && passage.kind(star + 2) == Some(Kind::Global)
            && !passage.gap_before(star + 1).is_empty()
        {
            let gap = Some(passage.gap_before(star + 2))
                .filter(|gap| !gap.is_empty() && !passage.is_interrupted_at(star + 2));
            self.edits.extend(gap.map(Edit::delete));
        }
        let ty = start..star + 1;
        let pointee = passage.pointee(&ty)?;
        // A regex at the start may stand for more than the pointee, so it stays.
        let is_loose = passage.is_any(start, &["{{.*}}", "{{.+}}"]);
        let mut text = Cow::Borrowed(if is_loose { b"{{.*}}ptr".as_slice() } else { b"ptr" });
        if pointee.end < star && passage.address_space(&ty) != b"0" {
            self.edits.push(Edit::replace(
                passage.gap_before(star).through(passage.span(star)),
                blank_before(passage, star + 1),
            ));
            if passage.gap_before(pointee.end).is_empty() {
                text.to_mut().push(b' ');
            }
            self.replace(passage, pointee, text);
        } else {
            if !blank_before(passage, star + 1).is_empty() {
                text.to_mut().push(b' ');
            }
            self.replace(passage, ty, text);
        }
        Some(start)
    }

    fn replace(&mut self, passage: &Passage, tokens: Range<usize>, text: Cow<'static, [u8]>) {
        let first = self.edits.len();
        passage.replace_with(tokens, text, |edit| self.edits.push(edit));
        self.edits[first..].reverse();
    }

    fn type_start(&self, passage: &Passage, star: usize) -> Option<usize> {
        let mut start = star.checked_sub(1)?;
        while passage.is(start, "*") || passage.is(start, ")") {
            let open = if passage.is(start, "*") { start } else { passage.partner(start)? };
            start = open.checked_sub(1)?;
            if passage.is(start, "target") {
                break;
            }
            start = start.checked_sub(usize::from(passage.is(start, "addrspace")))?;
        }
        if passage.kind(start) == Some(Kind::Close) {
            // FileCheck reads `{{{.*}}}` as the regex `{.*`, followed by a literal `}`.
            let is_braced_regex = start > 0 && passage.bytes(start - 1).starts_with(b"{{{");
            start =
                if is_braced_regex { return Some(start - 1) } else { passage.partner(start)? };
        }
        let is_placeholder = || {
            let mut words = self
                .test
                .script()
                .commands()
                .filter(|command| command.tool() == "sed")
                .flat_map(|sed| sed.arguments());
            passage.kind(start) == Some(Kind::Word)
                && words
                    .any(|word| word.text.contains(&*String::from_utf8_lossy(passage.bytes(start))))
        };
        let is_invalid = passage.is_any(start, &["void", "label"])
            && !passage.is(start + 1, "(")
            && passage.kind(start + 1) != Some(Kind::Wild);
        (!is_invalid
            && ((passage.step(start) <= star
                && passage.after_type(start).is_some_and(|end| end > star))
                || is_placeholder()))
        .then_some(start)
    }
}

/// The blank, if any, that `ptr` needs before token `next`, as when `i8*%p` becomes `ptr %p`.
fn blank_before(passage: &Passage, next: usize) -> &'static [u8] {
    let is_glued = passage.gap_before(next).is_empty()
        && matches!(
            passage.kind(next),
            Some(Kind::Word | Kind::Local | Kind::Global | Kind::Number)
        );
    if is_glued && !passage.is_check() { b" " } else { b"" }
}

/// The opcode of a `load` or `getelementptr` in the form from before LLVM 3.7.
fn implicit_type(statement: &Passage) -> Option<usize> {
    let opcode = if statement.is(1, "=") { 2 } else { 0 };
    let is_flag = |&index: &usize| statement.is_any(index, &["atomic", "volatile", "inbounds"]);
    let is_access = statement.is(opcode, "load") || statement.is(opcode, "getelementptr");
    let ty = is_access.then(|| opcode + 1 + (opcode + 1..).take_while(is_flag).count())?;
    statement.after_type(ty).filter(|&end| !statement.is(end, ",")).map(|_| opcode)
}
