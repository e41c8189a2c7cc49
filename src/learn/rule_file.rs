//! Writes guesses as a rule file.

use itertools::Itertools;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::guess::{
    Action, CallEdit, Condition, Content, Doubt, Effect, FlagEdit, Guess, Key, OperandChange, Part,
    Spelling, Table, escape,
};
use crate::rule::model::{
    self, Call, Choice, Conditions, Insertion, Move, PrefixRewrite, Rewrite, RuleFile, RunRewrite,
    Text,
};
use crate::syntax::{Language, Region, Target};

/// `comments` is empty, or has one comment for each guess.
pub fn rule_file(guesses: &[Guess], comments: &[String]) -> RuleFile {
    let mut file = RuleFile::default();
    for (index, guess) in guesses.iter().enumerate() {
        let comment = comments.get(index).cloned().unwrap_or_default();
        match &guess.action {
            Action::Text { .. } => {
                let rewrite = Rewrite { comment, ..rewrite(guess, &mut file) };
                file.rewrites.push(rewrite.into());
            }
            Action::Call(edit) => file.calls.push(Call { comment, ..call(edit) }.into()),
            Action::Flag(edit) => {
                let rewrite =
                    RunRewrite { comment, ..run_rewrite(edit, &guess.conditions, &mut file) };
                file.run_rewrites.push(rewrite.into());
            }
            Action::Prefix { name, rename } => {
                let (name, rename) = (escape(name).into(), rename.clone().into());
                file.prefixes
                    .push(PrefixRewrite { comment, name, rename, ..Default::default() }.into());
            }
        }
    }
    say_once(&mut file);
    file
}

/// Moves the languages and regions that all rewrites share to the top of the file, and leaves out
/// those that are the default.
fn say_once(file: &mut RuleFile) {
    let (usual_languages, usual_regions) =
        ([Language::Ir, Language::Mir], [Region::Code, Region::Check]);
    let languages = file.rewrites.iter().map(|one| one.languages.clone()).all_equal_value().ok();
    let regions =
        file.rewrites.iter().map(|one| one.regions.clone()).all_equal_value().ok().flatten();
    // A `[[run]]` or `[[call]]` would inherit what stands at the top.
    let is_alone = file.run_rewrites.is_empty() && file.calls.is_empty();
    let (languages, regions) = (languages.filter(|_| is_alone), regions.filter(|_| is_alone));
    for rewrite in &mut file.rewrites {
        if languages.is_some() || rewrite.languages == usual_languages {
            rewrite.languages.clear();
        }
        rewrite.regions.take_if(|own| regions.is_some() || *own == usual_regions);
    }
    file.languages = languages.filter(|all| *all != usual_languages).unwrap_or_default();
    file.regions = regions.filter(|all| *all != usual_regions);
}

/// Adds a table, if there is one, and returns its name.
fn add_table(table: Option<&Table>, file: &mut RuleFile) -> String {
    let name = match file.tables.len() {
        0 => "names".to_owned(),
        others => format!("names{}", others + 1),
    };
    file.tables.extend(table.map(|table| (name.clone(), table.clone())));
    name
}

fn rewrite(guess: &Guess, file: &mut RuleFile) -> Rewrite {
    let Action::Text { pattern, is_regex, effect } = &guess.action else {
        return Rewrite::default();
    };
    let templates = match effect {
        Effect::With(template) => std::slice::from_ref(template),
        Effect::Choose(templates, _) => templates,
        Effect::DeleteLine | Effect::Directive(_) => &[],
    };
    let table = pattern.iter().find_map(Part::table);
    let is_asked =
        guess.conditions.iter().any(|one| matches!(one.key, Key::Subject | Key::SubjectIsDefined));
    let subject = guess.subject().filter(|_| is_asked).map(|(name, _)| name);
    let asked =
        subject.map(|name| Part { content: Content::Use(name, None), ..pattern[0].clone() });
    let spelling = Spelling::of(
        templates.iter().flatten().chain(pattern).chain(&asked),
        add_table(table, file),
    );
    let subject = subject.map(|name| spelling.name(name)).unwrap_or_default();
    let template = |parts: &Vec<Part>| Text::from(spelling.template(parts));
    let mut rewrite = Rewrite {
        languages: guess.languages.iter().copied().collect(),
        regions: Some(guess.regions.iter().copied().collect()),
        pattern: (!is_regex).then(|| spelling.pattern(pattern).into()),
        regex: is_regex.then(|| spelling.regex(pattern).into()),
        when: conditions(&guess.conditions, true, &subject),
        unless: conditions(&guess.conditions, false, &subject),
        ..Rewrite::default()
    };
    match effect {
        Effect::With(parts) => rewrite.with = Some(template(parts)),
        Effect::DeleteLine => rewrite.delete_line = true,
        Effect::Directive(kind) => rewrite.directive = Some(kind.as_str().into()),
        Effect::Choose(all, doubt) => {
            rewrite.choose =
                all.iter().map(|one| Choice { with: template(one), ..Choice::default() }).collect();
            let [because, todo] = match doubt {
                Doubt::Disputed => [
                    "the examples differ here, and nothing tells them apart",
                    "pick one of the candidates",
                ],
                Doubt::Incomplete => [
                    "the examples change more here than the rule can explain",
                    "start from the first candidate, and finish it by hand",
                ],
            };
            (rewrite.because, rewrite.todo) = (Some(because.into()), Some(todo.into()));
        }
    }
    rewrite
}

fn call(edit: &CallEdit) -> Call {
    let mut call = Call {
        function: edit.function.clone().into(),
        operands: Some(edit.operands),
        rename: edit.rename.clone().map(Text::from),
        ..Call::default()
    };
    match edit.change.clone() {
        OperandChange::Insert(at, operand) => {
            call.insert = Some(Insertion { at, operand: operand.into() })
        }
        OperandChange::Remove(at) => call.remove = Some(at),
        OperandChange::Move(from, to) => call.move_ = Some(Move { from, to }),
    }
    call
}

fn run_rewrite(edit: &FlagEdit, all: &[Condition], file: &mut RuleFile) -> RunRewrite {
    let one_of = |regexes: &[String]| (!regexes.is_empty()).then(|| Text::from(regexes.join("|")));
    let renames = Some(&edit.renames).filter(|renames| !renames.is_empty());
    let table = add_table(renames, file);
    let renamed = edit.renames.keys().map(|name| escape(name)).collect_vec();
    RunRewrite {
        tool: one_of(&edit.tools),
        flag: one_of(&edit.flags).or(one_of(&renamed)),
        value: one_of(&edit.values),
        rename: edit
            .rename
            .clone()
            .or(renames.map(|_| format!("${{flag|{table}}}")))
            .map(Text::from),
        set: edit.set.clone().map(Text::from),
        replace: edit.replace.clone(),
        add: edit.add.clone().map(Text::from),
        dashes: edit.dashes,
        remove: edit.removes,
        drop_value: edit.drops_value,
        merge: edit.merges,
        when: conditions(all, true, "flag"),
        unless: conditions(all, false, "flag"),
        ..RunRewrite::default()
    }
}

/// The conditions for `when` if `is_wanted`, or else those for `unless`. `subject` names the hole
/// that a [`Key::Subject`] asks about.
fn conditions(all: &[Condition], is_wanted: bool, subject: &str) -> Conditions {
    let mut tables = Conditions::new();
    for Condition { key, texts, .. } in all.iter().filter(|one| one.is_wanted == is_wanted) {
        let options: Conditions = match key {
            Key::Subject | Key::Tool | Key::Flag | Key::Directive => {
                vec![ask(*key, &texts.join("|"), subject).into()]
            }
            _ => texts.iter().map(|text| ask(*key, text, subject).into()).collect(),
        };
        match is_wanted && options.len() > 1 {
            true => tables.push(model::Condition { any_of: options, ..Default::default() }.into()),
            false => tables.extend(options),
        }
    }
    tables
}

/// The same condition as a rule file spells it.
fn ask(key: Key, spelled: &str, subject: &str) -> model::Condition {
    let (mut table, text) = (model::Condition::default(), Some(Text::from(spelled)));
    match key {
        Key::Region(region) => table.region = Some(region),
        Key::PrecededBy => table.preceded_by = text,
        Key::FollowedBy => table.followed_by = text,
        Key::DirectlyInside(argument) => (table.directly_inside, table.argument) = (text, argument),
        Key::Subject => (table.hole, table.matches) = (Some(subject.into()), text),
        Key::SubjectIsDefined => table.defined = Some(subject.into()),
        Key::StatementHas => table.statement_has = text,
        Key::Whole => table.whole = Some(true),
        Key::Directive => table.directive = text,
        Key::Negative => table.negative = Some(true),
        Key::Tool => table.tool = text,
        Key::Flag => table.flag = text,
        Key::Target => {
            table.target = Target::deserialize(StrDeserializer::<Error>::new(spelled)).ok()
        }
        Key::FileHas => table.file_has = text,
        Key::ChecksHave => table.checks_have = text,
        Key::FileMatches => table.file_matches = text,
        Key::MustFail => table.must_fail = Some(true),
        Key::Repeated => table.repeated = Some(true),
        Key::Path => table.path = text,
    }
    table
}
