//! What holds for any input: the rules' own examples, cut up and mixed with stray bytes.

use std::path::Path;
use std::sync::LazyLock;

use llfix::builtin::{Catalogue, RELEASES};
use llfix::edit::{Delta, Span, in_order, splice};
use llfix::engine::{Engine, Outcome, Source};
use llfix::report::{FileRecords, Format, Palette, Patch, Record, Versions};
use llfix::rule::{Example, OneOff, Rule, RuleSource, Search};
use llfix::syntax::{Dialect, FileKind, Language, Locator, Region, Test, lex_pattern};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;

static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(|| {
    Catalogue::built_in().sources().flat_map(|source| source.describe().unwrap().examples).collect()
});
static ALL_RULES: LazyLock<Engine> = LazyLock::new(|| {
    Engine::new(Catalogue::built_in().select(|rule| rule.params.is_empty()).unwrap())
});
static UPGRADES: LazyLock<Vec<Engine>> = LazyLock::new(|| {
    RELEASES.map(|to| Engine::new(Catalogue::built_in().upgrade(to).unwrap())).collect()
});

#[rustfmt::skip]
const SIGNS: &[&str] = &[
    "(", ")", "[", "]", "{", "}", "<", ">", "*", ",", "\"", "'", ";", ":", " ", "\n", "\r\n", "\\\n", "/*", "*/", "@", "%", "!",
    "{{.*}}", "{{", "}}", "[[X:.*]]", "[[X]]", "[[", "[[@LINE+1]]", "\n; CHECK: ", "\n; CHECK-SAME: ", "\n; CHECK-NOT: ",
    "\n; RUN: ", "\n; DEFINE: %{a} = ", "%{a}", " | ", "\n;--- a.ll\n", "\u{feff}", "é", "case ", "if (",
];
#[rustfmt::skip]
const PATTERN_PIECES: &[&str] = &[
    "${a}", "${b:type}", "${c:value}", "${d:any}", "${e:argument}", "${_:attribute*}", "${f:(", "|", ")?}", ")*}", ")}", "${g:/(?<h>.)/}",
    "${", "}", "(", ")", ",", "*", "=", " ", "\n", "@llvm.dbg.value", "call", "i32", "ptr", "void", "define", "\"", "$", "\\", "é",
];

fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// An example's path, and its text with a few stretches replaced.
fn damaged_example() -> impl Strategy<Value = (String, Vec<u8>)> {
    let filler = prop_oneof![
        4 => select(SIGNS).prop_map(|sign| sign.as_bytes().to_vec()),
        2 => (select(&*EXAMPLES), any::<Index>(), 0..60usize)
            .prop_map(|(other, at, length)| other.before.bytes().skip(at.index(other.before.len())).take(length).collect()),
        1 => prop::collection::vec(any::<u8>(), 0..4),
    ];
    let damages = prop::collection::vec((any::<Index>(), 0..12usize, filler), 0..8);
    (select(&*EXAMPLES), damages).prop_map(|(example, damages)| {
        let mut text = example.before.into_bytes();
        for (at, length, filler) in damages {
            let start = at.index(text.len() + 1);
            text.splice(start..(start + length).min(text.len()), filler);
        }
        (example.path, text)
    })
}

fn words(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(PATTERN_PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

fn rewrite(engine: &Engine, path: &str, text: &[u8]) -> Outcome {
    engine.rewrite(Source::standalone(Path::new(path), text)).unwrap_or_default()
}

fn rewritten(engine: &Engine, path: &str, text: &[u8]) -> Vec<u8> {
    rewrite(engine, path, text).text.unwrap_or_else(|| text.to_vec())
}

/// The stages replay to the result, and the delta names all that differs from the original.
fn assert_consistent(text: &[u8], outcome: &Outcome) {
    let result = outcome.text.as_deref().unwrap_or(text);
    let replay = |text: Vec<u8>, stage: &llfix::engine::Stage| {
        splice(&text, Span::new(0, text.len()), in_order(&stage.changes))
    };
    assert_eq!(outcome.stages.iter().fold(text.to_vec(), replay), result);
    assert_same_between_swaps(text, result, &outcome.delta);
    assert!(outcome.findings.iter().all(|finding| finding.span.end <= text.len()));
}

/// The patch is empty only if nothing changes, and a report has an entry for each record.
fn assert_can_be_shown(old: &[u8], outcome: &Outcome) {
    let versions =
        Versions { old, new: outcome.text.as_deref().unwrap_or(old), delta: &outcome.delta };
    assert_eq!(
        Patch::new(versions, Palette::default()).hunks().0.is_empty(),
        outcome.text.is_none()
    );
    let records = Record::of(outcome.issues(old, ALL_RULES.rules()), old, ALL_RULES.rules());
    let file = FileRecords { records, ..FileRecords::default() };
    for (format, openings) in
        [(Format::Text, ["error[", "note["]), (Format::Github, ["::error ", "::notice "])]
    {
        let entries = format.entries(&file, Palette::default());
        let opens_entry = |line: &&str| openings.iter().any(|opening| line.starts_with(opening));
        assert_eq!(entries.lines().filter(opens_entry).count(), file.records.len());
    }
}

fn assert_same_between_swaps(old: &[u8], new: &[u8], delta: &Delta) {
    let (mut old_start, mut new_start) = (0, 0);
    for swap in delta.swaps() {
        assert_eq!(old[old_start..swap.old.start], new[new_start..swap.new.start]);
        (old_start, new_start) = (swap.old.end, swap.new.end);
    }
    assert_eq!(old[old_start..], new[new_start..]);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn lexers_account_for_every_byte((path, text) in damaged_example()) {
        for dialect in [Dialect::Ir, Dialect::Cpp, Dialect::TableGen] {
            let mut end = 0;
            for (_, span) in lex_pattern(&text, Span::new(0, text.len()), dialect) {
                prop_assert!(!span.is_empty() && text[end..span.start].trim_ascii().is_empty());
                end = span.end;
            }
            prop_assert!(text[end..].trim_ascii().is_empty());
        }
        let test = Test::new(Path::new(&path), &text, FileKind::of(Path::new(&path)).unwrap());
        prop_assert!(test.parts().windows(2).all(|pair| pair[0].span.end == pair[1].span.start));
        let mut locator = Locator::new(&test);
        prop_assert!((0..text.len()).map(|offset| locator.place(offset).span).all(|span| span.start <= span.end && span.end <= text.len()));
    }

    #[test]
    fn built_in_rules_give_a_consistent_outcome((path, text) in damaged_example()) {
        let outcome = rewrite(&ALL_RULES, &path, &text);
        assert_consistent(&text, &outcome);
        assert_can_be_shown(&text, &outcome);
    }

    #[test]
    fn any_pattern_is_refused_or_gives_a_consistent_outcome(
        (path, text) in damaged_example(),
        (pattern, with) in (words(6), words(5)),
        language in select(&[None, Some(Language::Cpp), Some(Language::TableGen)]),
        regions in subsequence(&[Region::Code, Region::Check, Region::Comment, Region::String, Region::Run], 0..=5),
        search in select(vec![Search::Pattern as fn(String) -> Search, Search::Pattern, Search::Regex]),
    ) {
        let with = ["a", "b", "c", "d", "e"].iter().fold(with, |with, hole| {
            let typed = PATTERN_PIECES.iter().find(|piece| piece.starts_with(&format!("${{{hole}"))).unwrap();
            with.replace(typed, &format!("${{{hole}}}"))
        });
        match Rule::one_off(&OneOff { search: search(pattern), with: Some(with), regions, language }) {
            Ok(rule) => assert_consistent(&text, &rewrite(&Engine::new(vec![rule]), &path, &text)),
            Err(error) => prop_assert!(!error.message.is_empty()),
        }
    }

    #[test]
    fn a_damaged_rule_file_loads_or_is_refused_within_itself(rule in any::<Index>(), at in any::<Index>(), filler in words(3)) {
        let catalogue = Catalogue::built_in();
        let mut text = rule.get(&catalogue.sources().collect::<Vec<_>>()).text.to_string();
        text.insert_str(text.floor_char_boundary(at.index(text.len())), &filler);
        if let Err(error) = RuleSource::new("damaged", "damaged.toml", text.clone()).load(&Default::default()) {
            prop_assert!(error.line <= text.lines().count() + 1);
        }
    }
}

#[test]
fn upgrading_in_steps_equals_one_go_and_a_second_run_changes_nothing() {
    let latest = UPGRADES.last().unwrap();
    for Example { path, before, .. } in &*EXAMPLES {
        let at_once = rewritten(latest, path, before.as_bytes());
        let in_steps = UPGRADES
            .iter()
            .fold(before.clone().into_bytes(), |text, engine| rewritten(engine, path, &text));
        assert_eq!(String::from_utf8_lossy(&in_steps), String::from_utf8_lossy(&at_once));
        assert_eq!(rewrite(latest, path, &at_once).text, None, "{before}");
    }
}

#[test]
fn crlf_and_a_byte_order_mark_change_no_result() {
    let saved =
        |text: &[u8]| format!("\u{feff}{}", String::from_utf8_lossy(text).replace('\n', "\r\n"));
    for Example { path, before, .. } in
        EXAMPLES.iter().filter(|example| example.before.contains('\n'))
    {
        let expected = saved(&rewritten(&ALL_RULES, path, before.as_bytes()));
        let actual = rewritten(&ALL_RULES, path, saved(before.as_bytes()).as_bytes());
        assert_eq!(String::from_utf8_lossy(&actual), expected);
    }
}

#[test]
fn a_directive_in_the_middle_of_code_cannot_make_edits_overlap() {
    let text = b"; RUN: opt -S %s | FileCheck %s\n\
        ; CHECK: define\n\
        ; CHECK: declare void @llvm.trap(\n\
        \n\
        declare void @llvm.trap() ( CHECK-SAME: x\n";
    let outcome = rewrite(&ALL_RULES, "t.ll", text);
    assert!(outcome.findings.iter().any(|finding| finding.message.contains("overlaps")));
    assert_consistent(text, &outcome);
}

#[test]
fn code_that_runs_into_a_directive_does_not_upset_a_negative_check() {
    let text = b"; RUN: opt -S %s | FileCheck %s\n\
        ; CHECK-NOT: phi i8*\n\
        define void @f(i8*\n\
        # CHECK: i32* %p) {\n\
        }\n";
    assert_consistent(text, &rewrite(&ALL_RULES, "t.ll", text));
}
