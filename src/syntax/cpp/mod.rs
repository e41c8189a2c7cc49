//! The structure of C++ around a token: its function, and the `case` labels and `if` conditions
//! that govern it.

mod description;
mod lexer;

use std::ops::Range;

pub(super) use description::{DESCRIPTION, GRAMMAR};

use super::{Kind, Part, Tokens};

/// Lexes a part of C++ or TableGen, and marks a statement start after each `;` and at the edges of
/// each block.
fn lex_statements(part: &Part, tokens: &mut Tokens) -> usize {
    tokens.lex(part.span, part.mode());
    for index in 1..tokens.len() {
        let in_block = tokens.parent(index).is_none_or(|open| tokens.is(open, "{"));
        let follows_end = match tokens.bytes(index - 1) {
            b";" => true,
            b"}" => tokens.kind(index) == Some(Kind::Word),
            b"{" => is_block(tokens, index - 1),
            _ => false,
        };
        if in_block && follows_end {
            tokens.mark_statement(index);
        }
    }
    part.span.end
}

/// Does the `{` at `open` hold statements, and not an initialiser?
fn is_block(tokens: &Tokens, open: usize) -> bool {
    tokens.partner(open).is_some_and(|close| tokens.is_any(close - 1, &[";", "}"]))
}

/// The name of the function whose body holds token `index`.
pub fn enclosing_function(tokens: &Tokens, index: usize) -> Option<usize> {
    let bodies = tokens.ancestors(index).filter(|&open| tokens.is(open, "{"));
    bodies.filter_map(|open| function_of_body(tokens, open)).last()
}

fn function_of_body(tokens: &Tokens, open: usize) -> Option<usize> {
    let head = tokens.siblings_before(open).take_while(|&index| !tokens.is_any(index, &[";", "{"]));
    let is_name = |index: &usize| {
        let word = tokens.bytes(*index);
        // A macro or attribute before the name has parentheses too.
        let is_annotation =
            word.starts_with(b"__") || !word.iter().any(u8::is_ascii_lowercase) && word.len() > 4;
        tokens.is(index + 1, "(")
            && !is_annotation
            && !tokens.is_any(*index, &["decltype", "alignas", "noexcept"])
    };
    head.filter(is_name).last()
}

/// For each `switch` around token `index`, the labels through which control can reach it.
pub fn governing_labels(tokens: &Tokens, index: usize) -> impl Iterator<Item = Vec<Range<usize>>> {
    let is_switch_body = |open: usize| {
        keyword_of_head(tokens, open).is_some_and(|(word, _)| tokens.is(word, "switch"))
    };
    std::iter::once(index)
        .chain(tokens.ancestors(index))
        .filter(move |&inner| tokens.parent(inner).is_some_and(is_switch_body))
        .map(|inner| labels_reaching(tokens, inner))
}

fn labels_reaching(tokens: &Tokens, index: usize) -> Vec<Range<usize>> {
    let mut labels = Vec::new();
    for label in tokens.siblings_before(index).filter(|&at| tokens.is_any(at, &["case", "default"]))
    {
        let colon = (label..index).find(|&at| tokens.is(at, ":")).unwrap_or(index);
        labels.push(if tokens.is(label, "case") { label + 1..colon } else { label..colon });
        if never_falls_into(tokens, label) {
            break;
        }
    }
    labels
}

/// Does the statement that ends before `index` always jump away?
fn never_falls_into(tokens: &Tokens, mut index: usize) -> bool {
    while tokens.is(index - 1, "}") {
        let open = tokens.partner(index - 1).unwrap_or(0);
        if open == 0 || !tokens.is_any(open - 1, &[":", ";", "{", "}"]) {
            return false;
        }
        index -= 1;
    }
    let first = statement_start(tokens, index - 1);
    tokens.is(index - 1, ";")
        && tokens
            .is_any(first, &["break", "return", "continue", "goto", "throw", "llvm_unreachable"])
}

/// The first token of the statement that holds `index`, behind any labels.
fn statement_start(tokens: &Tokens, index: usize) -> usize {
    let ends_statement =
        |at: usize| tokens.is(at, ";") || (tokens.is(at, "{") && is_block(tokens, at));
    let mut start =
        tokens.siblings_before(index).take_while(|&at| !ends_statement(at)).last().unwrap_or(index);
    while tokens.is_any(start, &["case", "default"]) {
        start = (start..index).find(|&at| tokens.is(at, ":")).map_or(index, |colon| colon + 1);
        if start == index {
            break;
        }
    }
    start
}

/// For the `{` of `if (...) {` or `switch (...) {`, the indices of the keyword and of the `(`.
fn keyword_of_head(tokens: &Tokens, open: usize) -> Option<(usize, usize)> {
    let parenthesis = tokens.partner(open.checked_sub(1)?).filter(|&at| tokens.is(at, "("))?;
    Some((parenthesis.checked_sub(1)?, parenthesis))
}

/// Conditions that are true whenever token `index` runs: those of the `if`s whose first branch
/// holds it, and what stands before it in a chain of `&&`.
pub fn governing_conditions(tokens: &Tokens, index: usize) -> Vec<Range<usize>> {
    let mut conditions = Vec::new();
    for inner in std::iter::once(index).chain(tokens.ancestors(index)) {
        let start = statement_start(tokens, inner);
        let before = tokens.outermost(start..inner);
        conditions.extend(
            before
                .filter(|&at| tokens.is(at, "if") && tokens.step(at + 1) <= inner)
                .map(|at| tokens.inside(at + 1)),
        );
        let ends_chain = |at: usize| tokens.is_any(at, &["||", "?", ":", ",", "=", "return"]);
        let chain = tokens.siblings_before(inner).take_while(|&at| at >= start && !ends_chain(at));
        let chain: Vec<usize> = chain.skip_while(|&at| !tokens.is(at, "&&")).collect();
        if let [and, .., first] = chain[..] {
            conditions.push(first..and);
        }
    }
    conditions
}

/// Can `condition` be true only if a comparison or call that `is_evidence` accepts is true?
pub fn implies(
    tokens: &Tokens,
    condition: Range<usize>,
    is_evidence: &dyn Fn(&[u8]) -> bool,
) -> bool {
    let implied_by = |part: Range<usize>| implies(tokens, part, is_evidence);
    let has = |operators: &[&str]| {
        tokens.outermost(condition.clone()).any(|at| tokens.is_any(at, operators))
    };
    if has(&["?", ",", ";"]) {
        false
    } else if has(&["||"]) {
        tokens.split(condition, "||").into_iter().all(implied_by)
    } else if has(&["&&"]) {
        tokens.split(condition, "&&").into_iter().any(implied_by)
    } else if tokens.after_pair(condition.start, "(") == Some(condition.end) {
        implied_by(tokens.inside(condition.start))
    } else {
        !has(&["!", "!=", "<", ">", "<=", ">=", "false"]) && is_evidence(tokens.bytes_of(condition))
    }
}

/// The index behind the name of a type in C++ or TableGen, with its scopes and template arguments.
pub fn after_type_name(tokens: &Tokens, mut index: usize) -> Option<usize> {
    let is_qualifier =
        |at| tokens.is_any(at, &["const", "volatile", "struct", "enum", "typename", "::"]);
    let is_size =
        |at| tokens.is_any(at, &["unsigned", "signed", "long", "short", "int", "char", "double"]);
    while is_qualifier(index) || (is_size(index) && is_size(index + 1)) {
        index += 1;
    }
    loop {
        index = matches!(tokens.kind(index)?, Kind::Word | Kind::Wild).then_some(index + 1)?;
        index = after_template_arguments(tokens, index).unwrap_or(index);
        if !tokens.is(index, "::") {
            return Some(index);
        }
        index += 1;
    }
}

fn after_template_arguments(tokens: &Tokens, open: usize) -> Option<usize> {
    /// A `<` whose `>` is further away than this many tokens is a comparison.
    const REACH: usize = 256;
    let mut depth = 0;
    for index in (open..open + REACH).take_while(|&index| !tokens.is_any(index, &[";", "&&", "||"]))
    {
        depth += i32::from(tokens.is(index, "<")) - i32::from(tokens.is(index, ">"));
        if depth <= 0 {
            return (index > open).then_some(index + 1);
        }
    }
    None
}
