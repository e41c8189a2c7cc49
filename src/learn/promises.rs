//! What holds for any change. With `PROPTEST_CASES` and `PROPTEST_RNG_SEED`, this is a fuzzing run.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{File, Learned, Lesson, Texts};
use crate::engine::{Engine, Source, run_example};
use crate::rule::RuleSource;
use crate::syntax::{Language, Project};

#[rustfmt::skip]
const LINES: &[&str] = &[
    "; RUN: llc -march=x86 -O2 < %s | FileCheck %s --check-prefix=CHECK", "; RUN: opt -S %s \\",
    "; RUN: -passes='a,b' 2>&1 | FileCheck %s", "; CHECK: call i32 @llvm.acme.i32(i32 [[X:%.*]], {{.*}})",
    "; CHECK-NEXT: movl $4, 8(%rax) # note", "; CHECK-NOT: load", "; CHECK: f:", "// CHECK-SAME: i32",
    "define void @f(i32* %p) #0 {", "%v = load volatile <2 x i32>, i32 addrspace(1)* %p, align 4", "}", "",
    "%r = call i32 @llvm.acme.i32(i32 %v, i1 false) ; why", "attributes #0 = { \"a\"=\"+b,-c\" }",
    "!0 = !DIFile(name: \"é\", line: 16)", "$eax = MOV32rm killed %stack.0, 1", ".align 16",
    "%0 = acme.op \"x\" {a = 1 : i32} : (!t<i32>) -> i32", "int f() { return g<int>(1); }",
];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", " ", "\n", "\r\n", "i32", "load", "%", "$", "${x}", "@llvm.", ".", "_", "4", "16", ",", ", i1 true", "(", ")",
    "{{", "}}", "[[", "\"", "'", "\\", "|", "-", "--", "=", "-O2", "CHECK", "-LABEL", ":", "*", "é", "\0", "LOAD", "<",
];

const PATHS: &[&str] = &["t.ll", "t.ll", "t.mir", "t.s", "t.mlir", "t.cpp", "t.test"];

fn config() -> ProptestConfig {
    let usual = ProptestConfig::default();
    let is_fuzzing = std::env::var_os("PROPTEST_CASES").is_some();
    let rng_seed =
        if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(16) } else { usual.rng_seed };
    ProptestConfig {
        cases: if is_fuzzing { usual.cases } else { 48 },
        rng_seed,
        failure_persistence: None,
        ..usual
    }
}

fn texts() -> impl Strategy<Value = Vec<String>> {
    vec(vec(select(LINES), 0..10).prop_map(|lines| lines.join("\n") + "\n"), 2..5)
}

fn piece() -> impl Strategy<Value = String> {
    vec(select(PIECES), 1..3).prop_map(|pieces| pieces.concat())
}

fn learn(path: &str, pairs: &[(String, String)]) -> Learned {
    let file = |(at, (old, new)): (usize, &(String, String))| {
        let kind = Language::of(path.as_ref()).unwrap();
        File { path: format!("{at}/{path}").into(), kind, is_edited: old != new }
    };
    let files: Vec<File> = pairs.iter().enumerate().map(file).collect();
    let read = |at: usize| {
        let (old, new) = pairs[at].clone();
        Some(Texts { new: (old != new).then(|| new.into()), old: old.into() })
    };
    Lesson { files: &files, read: &read, project: &Project::default(), progress: &|_| {} }.learn()
}

/// What the printed rule makes of `text`.
fn apply(rule: &RuleSource, path: &str, text: &str) -> Vec<u8> {
    let engine = Engine::new(vec![rule.load(&Default::default()).unwrap()]);
    let source = Source { named: true, ..Source::standalone(path.as_ref(), text.as_bytes()) };
    engine.rewrite(source).ok().and_then(|outcome| outcome.text).unwrap_or(text.into())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_change_gives_a_valid_rule_and_a_true_account(
        path in select(PATHS),
        olds in texts(),
        everywhere in vec((select(PIECES), piece()), 1..3),
        by_hand in vec((any::<Index>(), piece()), 0..3),
    ) {
        let change = |(at, old): (usize, &String)| {
            let mut new = everywhere.iter().filter(|(from, _)| !from.is_empty()).fold(old.clone(), |text, (from, to)| text.replace(from, to));
            if let Some((place, piece)) = by_hand.get(at) {
                new.insert_str(new.floor_char_boundary(place.index(new.len() + 1)), piece);
            }
            (old.clone(), new)
        };
        let pairs: Vec<_> = olds.iter().enumerate().map(change).collect();
        let Learned { rule, account } = learn(path, &pairs);
        prop_assert_eq!(&rule, &learn(path, &pairs).rule);
        prop_assert!(account.explained() <= account.changed);
        let Some(rule) = rule else { return Ok(()) };

        let source = RuleSource::new("learned", "learned.toml", rule.to_toml());
        for example in source.describe().unwrap().examples {
            prop_assert!(run_example(&source, &example).is_ok(), "{}", source.text);
        }
        for (at, (old, new)) in pairs.iter().enumerate() {
            let is_left_over = account.leftovers.iter().any(|one| one.file == at);
            prop_assert_eq!(apply(&source, path, old) != new.as_bytes(), is_left_over, "{}", source.text);
        }
    }

    #[test]
    fn a_renaming_is_found_among_any_lines(olds in texts(), name in "[a-z]{3,8}\\.[a-z]{2,5}") {
        let test = |text: &str, at: usize, opcode: &str| format!("{text}%x{at} = {opcode} i{} %y, {at}\n", 8 << at);
        let pair = |(at, text): (usize, &String)| (test(text, at, "urem"), test(text, at, &name));
        let pairs: Vec<_> = olds.iter().enumerate().map(pair).collect();
        let Learned { rule, account } = learn("t.ll", &pairs);
        prop_assert!(account.leftovers.is_empty(), "{:?}", account);
        let source = RuleSource::new("learned", "learned.toml", rule.unwrap().to_toml());
        prop_assert_eq!(apply(&source, "t.ll", &test("", 9, "urem")), test("", 9, &name).into_bytes());
    }
}
