//! What holds for any change. With `PROPTEST_CASES` and `PROPTEST_RNG_SEED`, this is a fuzzing run.

mod changes;

use bstr::ByteSlice;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{File, Learned, Lesson, Texts};
use crate::engine::{Engine, Source, run_example};
use crate::rule::RuleSource;
use crate::syntax::{Language, Project};
use changes::{Pair, change, text};

fn config() -> ProptestConfig {
    let usual = ProptestConfig::default();
    let is_fuzzing = std::env::var_os("PROPTEST_CASES").is_some();
    let rng_seed =
        if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(16) } else { usual.rng_seed };
    ProptestConfig {
        cases: if is_fuzzing { usual.cases } else { 64 },
        rng_seed,
        failure_persistence: None,
        ..usual
    }
}

fn learn(pairs: &[Pair]) -> Learned {
    let file = |Pair { path, old, new }: &Pair| {
        let kind = Language::of(path.as_ref()).unwrap();
        File { path: path.into(), kind, is_edited: old != new }
    };
    let files: Vec<File> = pairs.iter().map(file).collect();
    let read = |at: usize| {
        let Pair { old, new, .. } = pairs[at].clone();
        Some(Texts { new: (old != new).then_some(new), old })
    };
    Lesson { files: &files, read: &read, project: &Project::default(), progress: &|_| {} }.learn()
}

/// What the printed rule makes of `text`.
fn apply(rule: &RuleSource, path: &str, text: &[u8]) -> Vec<u8> {
    let engine = Engine::new(vec![rule.load(&Default::default()).unwrap()]);
    let source = Source { named: true, ..Source::standalone(path.as_ref(), text) };
    engine.rewrite(source).ok().and_then(|outcome| outcome.text).unwrap_or(text.into())
}

/// Is the difference one of blanks, or could it be one of how a RUN line is wrapped?
fn differs_in_layout(one: &[u8], other: &[u8]) -> bool {
    let is_wrapped = |text: &[u8]| text.lines().any(|line| line.trim_ascii_end().ends_with(b"\\"));
    let squeezed = |text: &[u8]| text.fields().collect::<Vec<_>>().concat();
    is_wrapped(one) || is_wrapped(other) || squeezed(one) == squeezed(other)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_change_gives_a_valid_rule_and_a_true_account(pairs in change()) {
        let Learned { rule, account } = learn(&pairs);
        prop_assert!(account.explained() <= account.changed);
        let source = rule.map(|rule| RuleSource::new("learned", "learned.toml", rule.to_toml()));
        let printed = source.as_ref().map_or("no rule", |source| &source.text);
        if let Some(source) = &source {
            let examples = source.describe().map(|rule| rule.examples);
            prop_assert!(examples.is_ok(), "{}", printed);
            for example in examples.unwrap() {
                prop_assert!(run_example(source, &example).is_ok(), "{}", printed);
            }
        }
        let mut is_restless = false;
        for (at, Pair { path, old, new }) in pairs.iter().enumerate() {
            let ours = source.as_ref().map_or(old.clone(), |source| apply(source, path, old));
            let leftover = account.leftovers.iter().find(|one| one.file == at);
            prop_assert_eq!(ours != *new, leftover.is_some(), "{}: {}", path, printed);
            let counts_lines = leftover.is_some_and(|one| one.lines() > 0);
            prop_assert!(counts_lines || differs_in_layout(&ours, new), "{}: {}", path, printed);
            is_restless |= source.as_ref().is_some_and(|source| apply(source, path, &ours) != ours);
        }
        prop_assert_eq!(account.is_restless, is_restless, "{}", printed);
    }

    #[test]
    fn the_rule_is_the_same_on_any_number_of_threads(pairs in change()) {
        let [one, several] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| learn(&pairs).rule)
        });
        prop_assert_eq!(one, several);
    }

    #[test]
    fn a_renaming_is_found_among_any_lines(olds in vec(text(), 2..5), name in "[a-z]{3,8}\\.[a-z]{2,5}") {
        let test = |text: &str, at: usize, opcode: &str| {
            format!("%x{at} = {opcode} i{} %y, {at}\n{text}", 8 << at).into_bytes()
        };
        let pair = |(at, text): (usize, &String)| {
            Pair { path: format!("{at}.ll"), old: test(text, at, "urem"), new: test(text, at, &name) }
        };
        let pairs: Vec<_> = olds.iter().enumerate().map(pair).collect();
        let Learned { rule, account } = learn(&pairs);
        prop_assert!(account.leftovers.is_empty(), "{:?}", account);
        let source = RuleSource::new("learned", "learned.toml", rule.unwrap().to_toml());
        // The other lines may name a target, to which the rule then keeps.
        prop_assert_eq!(apply(&source, "t.ll", &test(&olds[0], 9, "urem")), test(&olds[0], 9, &name));
    }
}
