//! What holds for any input: the rules' own examples and `testdata/`, cut up and mixed with stray bytes.

mod delta;
mod inputs;
mod lexers;

use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;

use crate::builtin::{Catalogue, RELEASES};
use crate::edit::{Span, in_order, splice};
use crate::engine::{Engine, Outcome, Source};
use crate::report::{FileRecords, Format, Palette, Patch, Record, Versions};
use crate::rule::{OneOff, Rule, RuleSource, Search};
use crate::syntax::{Language, Region};
use delta::assert_same_between_swaps;
use inputs::{SAMPLES, damaged_sample};

static ALL_RULES: LazyLock<Engine> = LazyLock::new(|| {
    Engine::new(Catalogue::built_in().select(|rule| rule.params.is_empty()).unwrap())
});
static UPGRADES: LazyLock<Vec<Engine>> = LazyLock::new(|| {
    RELEASES.map(|to| Engine::new(Catalogue::built_in().upgrade(to).unwrap())).collect()
});

#[rustfmt::skip]
const PATTERN_PIECES: &[&str] = &[
    "${a}", "${b:type}", "${c:value}", "${d:any}", "${e:argument}", "${_:attribute*}", "${f:(", "|", ")?}", ")*}", ")}", "${g:/(?<h>.)/}",
    "${", "}", "(", ")", ",", "*", "=", " ", "\n", "@llvm.dbg.value", "call", "i32", "ptr", "void", "define", "\"", "$", "\\", "é",
];

/// Seeded, so that a run repeats. `PROPTEST_CASES` makes it a longer one.
pub fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn words(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(PATTERN_PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

/// No input here is large or odd enough to be refused.
fn rewrite(engine: &Engine, path: &str, text: &[u8]) -> Outcome {
    let outcome = engine.rewrite(Source::standalone(Path::new(path), text));
    outcome.unwrap_or_else(|refusal| panic!("{refusal}:\n{}", String::from_utf8_lossy(text)))
}

fn rewritten(engine: &Engine, path: &str, text: &[u8]) -> Vec<u8> {
    rewrite(engine, path, text).text.unwrap_or_else(|| text.to_vec())
}

/// The stages replay to the result, and the delta names all that differs from the original.
fn assert_consistent(text: &[u8], outcome: &Outcome) {
    let result = outcome.text.as_deref().unwrap_or(text);
    let replay = |text: Vec<u8>, stage: &crate::engine::Stage| {
        splice(&text, Span::new(0, text.len()), in_order(&Vec::from_iter(stage.changes.iter())))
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

proptest! {
    #![proptest_config(config())]

    #[test]
    fn built_in_rules_give_a_consistent_outcome((path, text) in damaged_sample()) {
        let outcome = rewrite(&ALL_RULES, &path, &text);
        assert_consistent(&text, &outcome);
        assert_can_be_shown(&text, &outcome);
    }

    #[test]
    fn any_pattern_is_refused_or_gives_a_consistent_outcome(
        (path, text) in damaged_sample(),
        (pattern, with) in (words(6), words(5)),
        language in prop::option::of(select(&Language::ALL)),
        regions in subsequence(&[Region::Code, Region::Check, Region::Comment, Region::String, Region::Run], 0..=5),
        search in select(vec![Search::Pattern as fn(String) -> Search, Search::Pattern, Search::Regex]),
    ) {
        let with = ["a", "b", "c", "d", "e"].iter().fold(with, |with, hole| {
            let typed = PATTERN_PIECES.iter().find(|piece| piece.starts_with(&format!("${{{hole}"))).unwrap();
            with.replace(typed, &format!("${{{hole}}}"))
        });
        match Rule::one_off(&OneOff { search: search(pattern), with: Some(with), regions, languages: Vec::from_iter(language) }) {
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
    for (path, before) in &*SAMPLES {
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
    for (path, before) in SAMPLES.iter().filter(|(_, text)| text.contains('\n')) {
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
