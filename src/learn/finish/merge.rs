//! Joins two guesses into one, with alternatives such as `(add | sub)`, an optional part or a
//! table.

use itertools::Itertools;

use crate::learn::evidence::align::{Difference, differences};
use crate::learn::guess::{
    Action, Condition, Content, Effect, FlagEdit, Function, Gap, Guess, Key, Name, Part, Shape,
    Spelling, Table,
};

/// Two rewrites read better than a table of two.
const LEAST_ENTRIES: usize = 3;
const MAX_OPTION_LENGTH: usize = 5;

pub fn joined(one: &Guess, other: &Guess) -> Option<Guess> {
    let has_same_scope = (&one.languages, &one.regions) == (&other.languages, &other.regions);
    // The `when` conditions have to agree. An `unless` of one often does the other no harm, and the
    // caller tries whether that is so.
    let wanted =
        |guess: &Guess| guess.conditions.iter().filter(|one| one.is_wanted).cloned().collect_vec();
    let conditions = one.conditions.iter().chain(&other.conditions).unique().cloned().collect();
    if one.action == other.action && wanted(one) == wanted(other) {
        let (languages, regions) =
            (&one.languages | &other.languages, &one.regions | &other.regions);
        return Some(Guess { languages, regions, conditions, action: one.action.clone() });
    } else if one.action == other.action && has_same_scope {
        return Some(Guess {
            conditions: either(&one.conditions, &other.conditions)?,
            ..one.clone()
        });
    }
    (has_same_scope && wanted(one) == wanted(other)).then_some(())?;
    let action = match (&one.action, &other.action) {
        (Action::Flag(one), Action::Flag(other)) => Action::Flag(flags(one, other)?),
        (
            Action::Text { pattern, is_regex: false, effect },
            Action::Text { pattern: others, is_regex: false, effect: other_effect },
        ) => {
            let (pattern, effect) = match (effect, other_effect) {
                (Effect::With(template), Effect::With(other)) => {
                    let (pattern, template) = patterns([pattern, others], [template, other])?;
                    (pattern, Effect::With(template))
                }
                _ => (
                    patterns([pattern, others], [&[], &[]]).filter(|_| effect == other_effect)?.0,
                    effect.clone(),
                ),
            };
            Action::Text { pattern, is_regex: false, effect }
        }
        _ => return None,
    };
    let is_about_subject =
        one.conditions.iter().chain(&other.conditions).any(|one| one.key == Key::Subject);
    (!is_about_subject).then(|| Guess { action, conditions, ..one.clone() })
}

/// False for a joined guess whose table is too small to help the reader.
pub fn is_worth_it(guess: &Guess) -> bool {
    let is_small = |table: &Table| (1..LEAST_ENTRIES).contains(&table.len());
    match &guess.action {
        Action::Text { pattern, .. } => !pattern.iter().filter_map(Part::table).any(is_small),
        Action::Flag(edit) => !is_small(&edit.renames),
        Action::Call(_) | Action::Prefix { .. } => true,
    }
}

/// Joins the `unless` conditions of one kind, so that `tool = "llc"` and `tool = "opt"` become
/// `tool = "llc|opt"`.
pub fn compact_conditions(guess: &mut Guess) {
    guess.conditions.sort();
    guess.conditions.dedup_by(|later, earlier| {
        let are_alike = !later.is_wanted && !earlier.is_wanted && later.key == earlier.key;
        earlier.texts.extend(later.texts.iter().filter(|_| are_alike).cloned());
        are_alike
    });
}

/// Joins two lists that differ only in the text of one `when` condition, which then accepts either.
fn either(one: &[Condition], other: &[Condition]) -> Option<Vec<Condition>> {
    let (at, ours) =
        one.iter().enumerate().filter(|(_, ours)| !other.contains(ours)).exactly_one().ok()?;
    let theirs = other.iter().filter(|theirs| !one.contains(theirs)).exactly_one().ok()?;
    (ours.is_wanted && theirs.is_wanted && ours.key == theirs.key).then_some(())?;
    let mut all = one.to_vec();
    all[at].texts = union(&ours.texts, &theirs.texts);
    Some(all)
}

fn union(one: &[String], other: &[String]) -> Vec<String> {
    one.iter().chain(other).cloned().sorted().dedup().collect()
}

fn flags(one: &FlagEdit, other: &FlagEdit) -> Option<FlagEdit> {
    let lists: [fn(&mut FlagEdit) -> &mut Vec<String>; 3] =
        [|edit| &mut edit.tools, |edit| &mut edit.flags, |edit| &mut edit.values];
    for list in lists {
        let (mut one, mut other) = (one.clone(), other.clone());
        let (ours, theirs) = (std::mem::take(list(&mut one)), std::mem::take(list(&mut other)));
        if one == other && !ours.is_empty() && !theirs.is_empty() {
            *list(&mut one) = union(&ours, &theirs);
            return Some(one);
        }
    }
    let with_table = |edit: &FlagEdit| match (&edit.flags[..], &edit.rename) {
        ([name], Some(rename))
            if edit.replace.is_empty() && !(name.clone() + rename).contains(['\\', '$']) =>
        {
            FlagEdit {
                flags: Vec::new(),
                rename: None,
                renames: [(name.clone(), rename.clone())].into(),
                ..edit.clone()
            }
        }
        _ => edit.clone(),
    };
    let (one, other) = (with_table(one), with_table(other));
    let bare =
        |edit: &FlagEdit| FlagEdit { renames: Table::new(), replace: Table::new(), ..edit.clone() };
    (bare(&one) == bare(&other) && one.replace.is_empty() == other.replace.is_empty())
        .then_some(())?;
    Some(FlagEdit {
        renames: entries(&one.renames, &other.renames)?,
        replace: entries(&one.replace, &other.replace)?,
        ..one
    })
}

/// The entries of both tables. None if they give one key different values.
fn entries(one: &Table, other: &Table) -> Option<Table> {
    let agree = other.iter().all(|(key, value)| one.get(key).is_none_or(|ours| ours == value));
    agree.then(|| one.clone().into_iter().chain(other.clone()).collect())
}

/// One pattern and one template for two rewrites. Each place where the patterns differ becomes a
/// hole, and the matching place in the template writes that hole.
fn patterns(patterns: [&[Part]; 2], templates: [&[Part]; 2]) -> Option<(Vec<Part>, Vec<Part>)> {
    let (in_patterns, in_templates) = (places(patterns), places(templates));
    let is_table = |parts: &[Part]| parts.iter().any(|part| part.table().is_some());
    let is_few = (1..=2).contains(&in_patterns.len());
    (is_few && (in_templates.is_empty() || in_templates.len() == in_patterns.len()))
        .then_some(())?;
    let (mut pattern, mut template) = (patterns[0].to_vec(), templates[0].to_vec());
    for (index, place) in in_patterns.iter().enumerate().rev() {
        let ours = sides(patterns, place)?;
        let written = match in_templates.get(index) {
            Some(place) => Some(sides(templates, place)?),
            None => None,
        };
        let is_kept = |side: usize| {
            written.is_none_or(|written| {
                ours[side]
                    .iter()
                    .map(|part| part.kept().content)
                    .eq(written[side].iter().map(|part| part.content.clone()))
            })
        };
        let (shape, function) = if is_kept(0) && is_kept(1) {
            // With two differences, alternatives would also match mixtures that were never seen, so
            // only optional parts are allowed there.
            let shape = one_of(ours).filter(|shape| {
                in_patterns.len() == 1 || matches!(shape, Shape::OneOf { is_optional: true, .. })
            })?;
            (shape, None)
        } else {
            let written = written
                .filter(|_| in_patterns.len() == 1 && is_table(&pattern) == is_table(ours[0]))?;
            (
                Shape::Table(entries(&table(ours[0], written[0])?, &table(ours[1], written[1])?)?),
                Some(Function::Lookup),
            )
        };
        let name = Name::next(shape.word(), &pattern);
        let gap =
            |sides: [&[Part]; 2]| sides.concat().first().map_or(Gap::Space, |first| first.gap);
        pattern.splice(
            place.old.clone(),
            [Part { gap: gap(ours), content: Content::Hole(name, shape) }],
        );
        if let Some(written) = written {
            template.splice(
                in_templates[index].old.clone(),
                [Part { gap: gap(written), content: Content::Use(name, function) }],
            );
        }
    }
    Some((pattern, template))
}

/// Where the two differ by more than blanks.
fn places(both: [&[Part]; 2]) -> Vec<Difference> {
    let [one, other] = both.map(|parts| {
        // Two lookups may have the same name and still use different tables.
        let is_entry =
            |part: &Part| matches!(part.content, Content::Use(_, Some(Function::Lookup)));
        let mark = |part: &Part| if is_entry(part) { parts.as_ptr().addr() } else { 0 };
        parts
            .iter()
            .map(|part| {
                (
                    &part.content,
                    matches!(part.gap, Gap::Glued | Gap::Line).then_some(part.gap),
                    mark(part),
                )
            })
            .collect_vec()
    });
    differences(&one, &other)
}

/// The parts at `place` in both, if they are a few whole tokens.
fn sides<'p>(both: [&'p [Part]; 2], place: &Difference) -> Option<[&'p [Part]; 2]> {
    let side = |parts: &'p [Part], range: &std::ops::Range<usize>| {
        let is_whole = parts[range.start..]
            .iter()
            .take(range.len() + 1)
            .all(|part| matches!(part.gap, Gap::None | Gap::Space));
        (is_whole && range.len() <= MAX_OPTION_LENGTH).then(|| &parts[range.clone()])
    };
    Some([side(both[0], &place.old)?, side(both[1], &place.new)?])
}

fn one_of(sides: [&[Part]; 2]) -> Option<Shape> {
    let (mut all, mut may_lack) = (Vec::new(), false);
    for side in sides {
        match side {
            [] => may_lack = true,
            [Part { content: Content::Hole(_, Shape::OneOf { options, is_optional }), .. }] => {
                all.extend(options.iter().cloned());
                may_lack |= is_optional;
            }
            _ => all.push(option(side)?),
        }
    }
    // The matcher takes the first option that fits, so longer ones go first.
    let options = all.into_iter().unique().sorted_by_key(|option| std::cmp::Reverse(option.len()));
    Some(Shape::OneOf { options: options.collect(), is_optional: may_lack })
}

/// `parts` without names for their holes, if they can stand between `(`, `|` and `)`.
fn option(parts: &[Part]) -> Option<Vec<Part>> {
    let text: String = parts.iter().filter_map(Part::text).collect();
    let depth = text.chars().try_fold(0usize, |depth, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        '|' | '\\' => None,
        _ => Some(depth),
    });
    let unnamed = |part: &Part| match &part.content {
        Content::Text(_) => Some(part.clone()),
        Content::Hole(_, Shape::Table(_)) | Content::Use(..) | Content::Edge => None,
        Content::Hole(_, shape) => {
            Some(Part { gap: part.gap, content: Content::Hole(Name("_", 0), shape.clone()) })
        }
    };
    depth.filter(|depth| *depth == 0).and_then(|_| parts.iter().map(unnamed).collect())
}

fn table(old: &[Part], new: &[Part]) -> Option<Table> {
    let spelled = |parts: &[Part]| {
        let is_plain = !parts.is_empty()
            && parts.iter().all(|part| part.text().is_some_and(|text| !text.contains("${")));
        is_plain.then(|| Spelling::default().template(parts).trim().to_owned())
    };
    match old {
        [Part { content: Content::Hole(_, Shape::Table(table)), .. }] if new.len() == 1 => {
            Some(table.clone())
        }
        _ => Some([(spelled(old)?, spelled(new)?)].into()),
    }
}
