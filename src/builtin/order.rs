//! Puts rules in the order that their `after` keys declare.

use crate::rule::{Rule, RuleError};

/// Rules keep the order given, but for waiting on those that they name. Repeats are dropped.
pub fn in_declared_order(rules: Vec<Rule>) -> Result<Vec<Rule>, RuleError> {
    let mut waiting: Vec<Rule> = Vec::new();
    for rule in rules {
        if waiting.iter().all(|known| known.id != rule.id) {
            waiting.push(rule);
        }
    }
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |rule: &Rule| {
            waiting.iter().all(|other| !rule.after.iter().any(|id| **id == *other.id))
        };
        let Some(ready) = waiting.iter().position(is_ready) else {
            let ids: Vec<&str> = waiting.iter().map(|rule| &*rule.id).collect();
            let message =
                format!("`after` goes round in a circle among these rules: {}", ids.join(", "));
            return Err(RuleError {
                origin: waiting[0].origin.clone(),
                line: 1,
                column: 1,
                message,
            });
        };
        ordered.push(waiting.remove(ready));
    }
    Ok(ordered)
}
