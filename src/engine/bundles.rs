//! Sorts a rule's changes into bundles that a person can take or leave without breaking the test.

use std::collections::HashMap;

use bstr::ByteSlice;

use crate::edit::Change;
use crate::rule::Rule;
use crate::syntax::filecheck::CheckKind;
use crate::syntax::ir::Function;
use crate::syntax::{Locator, Region, Test, is_name_byte};

/// What links changes: two changes with the same tie go into one bundle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tie<'t> {
    /// The start of a line.
    Line(usize),
    /// The start of a function.
    Function(usize),
    /// What an edit takes out, and what it puts in.
    Wording(&'t [u8], &'t [u8]),
}

/// Groups the `changes` of `rule`. The bundles, and the changes in each, are in text order.
///
/// A CHECK line goes with the changed code of the function that it checks. If no code changes in
/// that function, the line goes with all code that gets the same replacement.
pub fn bundles(test: &Test, rule: &Rule, mut changes: Vec<Change>) -> Vec<Vec<Change>> {
    changes.sort_by_key(|change| change.at);
    let mut locator = Locator::new(test);
    let place = |change: &Change| (locator.place(change.at.start).region, locator.line().start);
    let places: Vec<(Region, usize)> = changes.iter().map(place).collect();
    // A RUN line affects every CHECK line, so a change to one ties the whole file together.
    if !changes.is_empty() && (rule.atomic || places.iter().any(|place| place.0 == Region::Run)) {
        return vec![changes];
    }

    let mut code = HashMap::<Tie, Vec<usize>>::new();
    let mut groups = Groups((0..changes.len()).collect());
    for (index, (change, &(region, line))) in changes.iter().zip(&places).enumerate() {
        let same_line = code.entry(Tie::Line(line)).or_insert(vec![index]);
        groups.join(same_line[0], index);
        if matches!(region, Region::Code | Region::String) {
            let function = test.symbols().function_at(change.at.start).map(tie_of);
            for tie in wordings(test, change).chain(function) {
                code.entry(tie).or_default().push(index);
            }
        }
    }
    let labels = labels(test);
    for (index, change) in
        changes.iter().enumerate().filter(|(index, _)| places[*index].0 == Region::Check)
    {
        let mut ties = checked_functions(test, &labels, change.at.start);
        if !ties.iter().any(|tie| code.contains_key(tie)) {
            ties = wordings(test, change).collect();
        }
        for tie in ties {
            if let Some(mirrored) = code.get_mut(&tie) {
                mirrored.iter().for_each(|&other| groups.join(other, index));
                // These changes are now one group, so the first can stand for all.
                mirrored.truncate(1);
            }
        }
    }

    let mut bundles = vec![Vec::new(); changes.len()];
    for (index, change) in changes.into_iter().enumerate() {
        bundles[groups.first_of(index)].push(change);
    }
    bundles.retain(|bundle| !bundle.is_empty());
    bundles
}

fn tie_of<'t>(function: &Function) -> Tie<'t> {
    Tie::Function(function.header.start)
}

fn wordings<'t>(test: &Test<'t>, change: &'t Change) -> impl Iterator<Item = Tie<'t>> {
    let text = test.text;
    change.edits.iter().map(move |edit| Tie::Wording(&text[edit.span], &edit.text))
}

/// The CHECK lines that begin the checks of a function, each as its offset and that function.
fn labels<'t>(test: &'t Test) -> Vec<(usize, &'t Function)> {
    let named = test.checks().filter_map(|check| {
        let pattern = &test.text[check.pattern];
        let mut words = pattern.split(|&byte| !is_name_byte(byte));
        let is_label = check.kind == CheckKind::Label || pattern.contains_str("define");
        let function = is_label.then(|| words.find_map(|word| test.symbols().named(word).next()));
        Some((check.name.start, function??))
    });
    named.collect()
}

/// The functions that the CHECK line at `offset` may check: the one around it, or the one that its
/// label names. A line between two functions may be meant for either.
fn checked_functions<'t>(
    test: &Test,
    labels: &[(usize, &Function)],
    offset: usize,
) -> Vec<Tie<'t>> {
    let symbols = test.symbols();
    let near = symbols.function_near(offset).map(tie_of);
    match labels[..labels.partition_point(|label| label.0 <= offset)].last() {
        Some(&(label, function)) if symbols.function_near(label).map(tie_of) == near => {
            vec![tie_of(function)]
        }
        Some(&(_, function)) if symbols.function_at(offset).is_none() => {
            near.into_iter().chain([tie_of(function)]).collect()
        }
        _ => Vec::from_iter(near),
    }
}

/// A union-find over indices. The root of each set is its smallest index.
struct Groups(Vec<usize>);

impl Groups {
    fn first_of(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first_of(one), self.first_of(other));
        self.0[one.max(other)] = one.min(other);
    }
}
