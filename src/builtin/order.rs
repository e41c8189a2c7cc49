//! Puts rules in the order that their `after` keys declare.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use crate::rule::{Rule, RuleError};

/// Keeps the given order, except that a rule runs after those in its `after`. Drops duplicates.
pub fn in_declared_order(rules: Vec<Rule>) -> Result<Vec<Rule>, RuleError> {
    let rules: Vec<Rule> = rules.into_iter().unique_by(|rule| rule.id.clone()).collect();
    let indices: HashMap<&str, usize> = rules.iter().map(|rule| &*rule.id).zip(0..).collect();
    let (mut followers, mut awaited) = (vec![Vec::new(); rules.len()], vec![0; rules.len()]);
    for (index, rule) in rules.iter().enumerate() {
        for &earlier in rule.after.iter().filter_map(|id| indices.get(id.as_str())) {
            followers[earlier].push(index);
            awaited[index] += 1;
        }
    }
    let mut ready: BTreeSet<usize> =
        (0..rules.len()).filter(|&index| awaited[index] == 0).collect();
    let mut waiting: Vec<Option<Rule>> = rules.into_iter().map(Some).collect();
    let mut ordered = Vec::with_capacity(waiting.len());
    while let Some(index) = ready.pop_first() {
        ordered.extend(waiting[index].take());
        for &follower in &followers[index] {
            awaited[follower] -= 1;
            ready.extend((awaited[follower] == 0).then_some(follower));
        }
    }
    let Some(first) = waiting.iter().flatten().next() else { return Ok(ordered) };
    let ids = waiting.iter().flatten().map(|rule| &rule.id).join(", ");
    let message = format!("`after` goes round in a circle among these rules: {ids}");
    Err(RuleError { origin: first.origin.clone(), line: 1, column: 1, message })
}
