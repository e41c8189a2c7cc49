//! RUN lines that lit rejects, or that it joins or splits differently than intended.

use bstr::ByteSlice;

use crate::edit::{Change, Edit, Span};
use crate::rule::{Draft, Native};
use crate::syntax::lit::{Command, Directive, Keyword, Piece, Role, RunLine, Word};
use crate::syntax::{filecheck, lines};

pub const RULE: Native = Native { needles: &[], run };

fn run(draft: &mut Draft) {
    let (text, script) = (draft.test.text, draft.test.script());
    let mut lines = script.lines.iter().peekable();
    let mut is_second_half = false;
    while let Some(line) = lines.next() {
        let directive = &script.directives[line.directive];
        let below = lines.peek().map(|line| &script.directives[line.directive]);
        let lacks_backslash = below.is_some_and(|below| runs_on(text, directive, below));
        if lacks_backslash {
            let end = directive.last().body.end;
            let change = Change::new(Span::new(end - 1, end), [Edit::insert(end, b" \\")]);
            draft.change(change.because("the command goes on below, but this line has no `\\`"));
        } else if !is_second_half && !check_continuations(draft, directive) {
            check_commands(draft, directive, line);
        }
        is_second_half = lacks_backslash;
    }
}

/// Is `below` the second half of the command in `directive`?
fn runs_on(text: &[u8], directive: &Directive, below: &Directive) -> bool {
    let (last, next) = (directive.last(), below.pieces[0]);
    let (body, next_body) = (&text[last.body], &text[next.body]);
    last.backslash.is_none()
        && !body.is_empty()
        && lines::next(text, last.line.end) == next.line.start
        && (cannot_start_command(next_body) || body.ends_with(b" |") || body.ends_with(b"&&"))
}

fn cannot_start_command(body: &[u8]) -> bool {
    body.starts_with(b"|") || body.starts_with(b"&&") || body.starts_with(b"-")
}

/// Reports the backslashes that join the wrong lines, and returns whether there was one.
fn check_continuations(draft: &mut Draft, directive: &Directive) -> bool {
    let text = draft.test.text;
    let mut is_broken = false;
    for (index, piece) in directive.pieces.iter().enumerate() {
        let Some(backslash) = piece.backslash else { continue };
        let at = Span::new(backslash, backslash + 1);
        let removal = || Change::new(at, [Edit::delete(Span::new(piece.body.end, at.end))]);
        let next = directive.pieces.get(index + 1);
        if let Some(start) = continuation_without_keyword(text, piece) {
            let change = Change::new(
                Span::new(start, lines::end(text, start)),
                [Edit::insert(start, b"RUN: ")],
            );
            draft.change(
                change.because("lit does not read this continuation, since it has no `RUN:`"),
            );
        } else if next.is_none() {
            draft.change(
                removal().because("no RUN line continues this one, so lit rejects the test"),
            );
        } else if next.is_some_and(|next| starts_over(text, directive, piece, next)) {
            draft.change(
                removal().because("this `\\` makes the next command an argument of FileCheck"),
            );
        } else {
            continue;
        }
        is_broken = true;
    }
    is_broken
}

/// Where the rest of the command starts, if it stands in a plain comment below `piece`.
fn continuation_without_keyword(text: &[u8], piece: &Piece) -> Option<usize> {
    let below = lines::below(text, piece.line)?;
    let sign = text[piece.line.start..piece.keyword.start].trim_ascii_end();
    let rest = text[below].strip_prefix(sign)?.trim_ascii_start();
    let is_option = rest.starts_with(b"-") && rest.iter().any(u8::is_ascii_alphabetic);
    let has_keyword = rest.find_iter(":").any(|colon| Keyword::ending(&rest[..=colon]).is_some());
    let goes_on = rest.starts_with(b"|") || rest.starts_with(b"FileCheck ") || is_option;
    // A comment that also ends in a backslash was taken out of the command on purpose.
    (goes_on && !has_keyword && !rest.ends_with(b"\\")).then_some(below.end - rest.len())
}

/// Does `next` start the first tool again, right after the arguments of FileCheck?
fn starts_over(text: &[u8], directive: &Directive, piece: &Piece, next: &Piece) -> bool {
    let tool = |piece: &Piece| text[piece.body].fields().next();
    let last_command = text[piece.body].rsplit(|byte| b"|;&".contains(byte)).next();
    last_command.is_some_and(|command| command.trim_ascii_start().starts_with(b"FileCheck "))
        && tool(next) == tool(&directive.pieces[0])
}

fn check_commands(draft: &mut Draft, directive: &Directive, line: &RunLine) {
    let body = |piece: Piece| &draft.test.text[piece.body];
    let (first, last) = (body(directive.pieces[0]), body(directive.last()));
    let fault = if line.is_conditional {
        None
    } else if line.has_unclosed_quote {
        Some(("a quote in this RUN line is never closed", "close it, or escape it"))
    } else if cannot_start_command(first) {
        Some(("this RUN line starts with no command", "end the RUN line before it with `\\`"))
    } else if last.ends_with(b" |") {
        Some(("this RUN line pipes into nothing", "add the command, or delete the `|`"))
    } else {
        None
    };
    if let Some((message, help)) = fault {
        return draft.leave(directive.span(), message, help);
    }
    for command in line.commands.iter().filter(|_| !line.is_conditional) {
        if let Some(span) = unfed_checker(command) {
            draft.leave(span, "nothing is piped into this FileCheck", "put a single `|` before it");
        }
    }
}

/// The FileCheck in `llc || FileCheck`, `llc > FileCheck` or `llc FileCheck`.
fn unfed_checker(command: &Command) -> Option<Span> {
    if command.tool() == "FileCheck" {
        let is_fed = command.is_piped_into
            || command.redirected_input().is_some()
            || command.has_flag(&["input-file", "allow-empty", "help", "version"])
            || command.must_fail()
            || command.arguments().iter().any(Word::is_unknown_substitution);
        return command.tool_word().filter(|_| !is_fed).map(|word| word.span);
    }
    let takes_no_program = command.has_role(Role::RunsNoProgram)
        || (command.tool().starts_with('%') && !filecheck::may_hide_checker(command));
    let targets = command.redirects.iter().map(|redirect| &redirect.target);
    let mut words = targets.chain(command.arguments().iter().filter(|_| takes_no_program));
    words.find(|word| word.text == "FileCheck").map(|word| word.span)
}
