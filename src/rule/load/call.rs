//! A `[[call]]` is short for the rewrites that change a function's declaration, calls and CHECK lines.

use itertools::Itertools;

use crate::rule::error::Fault;
use crate::rule::model::{Call, Condition, Placed, Rewrite, Text};

const MAX_OPERANDS: usize = 64;

pub(super) fn rewrites(call: &Placed<Call>) -> Result<Vec<Placed<Rewrite>>, Fault> {
    let count = checked_count(call).map_err(|message| Fault::at(call.offset(), message))?;
    let text = |text: &str| Some(call.function.in_its_place(text.to_owned()));
    let condition = |condition: Condition| call.in_its_place(condition);
    let function = format!("${{function:({})}}", *call.function);
    let name = call.rename.as_ref().map_or("${function}", |name| name.as_str());
    let holes = (1..=count).map(|number| format!("${{{number}:argument}}")).join(", ");

    // LLVM's own types for the operands, and the names of a definition's parameters, are spelled elsewhere too.
    let by_hand = |because: &str, asked: Condition| {
        condition(Condition { because: text(because), todo: text("change it by hand"), ..asked })
    };
    let in_space = Condition { preceded_by: text("addrspace(${_:any})"), ..Condition::default() };
    let has_type = Condition {
        preceded_by: text(")"),
        none_of: vec![condition(in_space)],
        ..Condition::default()
    };
    let is_defined = Condition { defined: text("function"), ..Condition::default() };
    let left = [
        by_hand("this call spells the function's type, which would have to change too", has_type),
        by_hand("the test defines this function, whose body may have to change too", is_defined),
    ];
    let common = Rewrite {
        pattern: text(&format!("{function}({holes})")),
        since: call.since,
        when: call.when.clone(),
        unless: call.unless.iter().cloned().chain(left).collect(),
        ..Rewrite::default()
    };
    let with = |is_declaration| {
        text(&format!("{name}({})", operands(call, count, is_declaration).join(", ")))
    };

    let mut declaration = Rewrite { with: with(true), ..common.clone() };
    declaration
        .when
        .push(condition(Condition { statement_has: text("declare"), ..Condition::default() }));
    let obscured = Rewrite {
        pattern: text(&format!(
            r"{function}(${{_:any/.*,.*\{{\{{\.[*+]\}}\}}.*|.*\{{\{{\.[*+]\}}\}}.*,.*/}})"
        )),
        because: text("a regex hides which operand is which"),
        todo: text("change it by hand, or spell the operands out and run again"),
        ..common.clone()
    };
    let all = [declaration, Rewrite { with: with(false), ..common }, obscured];
    Ok(all.map(|rewrite| call.in_its_place(rewrite)).into())
}

fn checked_count(call: &Call) -> Result<usize, String> {
    let count = call.operands.filter(|_| !call.function.is_empty());
    let count =
        count.ok_or("a `[[call]]` needs a `function`, and in `operands` how many it has so far")?;
    let places = match (&call.insert, call.remove, &call.move_) {
        (Some(insert), None, None) => vec![(insert.at, count.saturating_add(1))],
        (None, Some(removed), None) => vec![(removed, count)],
        (None, None, Some(moved)) if moved.from != moved.to => {
            vec![(moved.from, count), (moved.to, count)]
        }
        (None, None, Some(_)) => return Err("`move` leaves the operand where it is".to_owned()),
        _ => {
            return Err(
                "a `[[call]]` takes exactly one of `insert`, `remove` and `move`".to_owned()
            );
        }
    };
    match places.into_iter().find(|(place, last)| !(1..=*last).contains(place)) {
        _ if count > MAX_OPERANDS => {
            Err(format!("a `[[call]]` has at most {MAX_OPERANDS} operands"))
        }
        Some((place, last)) => {
            Err(format!("there is no operand {place}; they count from 1 to {last}"))
        }
        None => Ok(count),
    }
}

/// The template of each new operand.
fn operands(call: &Call, count: usize, is_declaration: bool) -> Vec<String> {
    let mut operands: Vec<String> = (1..=count).map(|number| format!("${{{number}}}")).collect();
    if let Some(insert) = &call.insert {
        let operand = if is_declaration { without_value(&insert.operand) } else { &insert.operand };
        operands.insert(insert.at - 1, operand.to_owned());
    } else if let Some(moved) = &call.move_ {
        let operand = operands.remove(moved.from - 1);
        operands.insert(moved.to - 1, operand);
    } else if let Some(removed) = call.remove {
        operands.remove(removed - 1);
    }
    operands
}

/// The type and the attributes.
fn without_value(operand: &Text) -> &str {
    let tokens = crate::syntax::Tokens::of_ir(operand.as_bytes());
    let end =
        tokens.operand(0..tokens.len()).map(|parts| tokens.span(parts.attributes.end - 1).end);
    &operand[..end.unwrap_or(operand.len())]
}
