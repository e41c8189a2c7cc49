//! With the real FileCheck as the judge: a passing test still passes after a rule, or has a site left.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::sandbox::{Sandbox, text};

const TESTS: usize = 120;

/// As LLVM 19 prints them.
const INSTRUCTIONS: [&str; 9] = [
    "store i32 undef, ptr %p, align 4",
    "store <2 x i32> <i32 7, i32 7>, ptr %p, align 8",
    "%r = fsub float -0.000000e+00, %x",
    "%r = fadd fast float %x, undef",
    "%r = fadd float %x, 1.000000e+00",
    "%r = bitcast ptr %p to ptr",
    "call void @sink(ptr nocapture readonly %p, i32 3)",
    "call void @llvm.lifetime.start.p0(i64 4, ptr %a)",
    "%r = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, i32 4, <2 x i1> %m, <2 x i32> undef)",
];

/// Each with the releases that judge the test afterwards.
const RULES: [(&str, &[u32]); 7] = [
    ("-m undef -w poison", &[19]),
    ("-m 'fsub ${t:type} -0.000000e+00, ${v:value}' -w 'fneg ${t} ${v}'", &[19]),
    ("-m 'fadd fast' -w fadd", &[19]),
    ("-m '@sink(${a:argument}, ${b:argument})' -w '@sink(${b}, ${a})'", &[19]),
    ("-r drop-noop-casts", &[19]),
    ("--to 22", &[22]),
    ("--to 19..22", &[19, 22]),
];

/// How a CHECK line spells one word of its instruction.
fn spell(word: &str, shape: u8) -> String {
    let (body, end) = word.split_at(word.trim_end_matches([',', ')', '>']).len());
    match shape {
        0 => format!("{{{{.*}}}}{end}"),
        1 => format!("{{{{[^ ]+}}}}{end}"),
        2 => format!("{{{{{}|other}}}}{end}", regex::escape(body).replace(r"\-", "-")),
        3 | 4 if body.starts_with('%') => format!("[[V:%[a-z0-9]+]]{end}"),
        _ => word.to_owned(),
    }
}

/// A stretch of `instruction`, with some words hidden.
fn pattern(instruction: &'static str) -> impl Strategy<Value = String> {
    let words: Vec<&str> = instruction.split(' ').collect();
    let count = words.len();
    let cuts = (prop_oneof![Just(0), 0..count], prop_oneof![Just(count), 1..=count]);
    (cuts, prop::collection::vec(0..16u8, count)).prop_map(move |((start, end), shapes)| {
        let shown = start.min(end - 1)..end;
        let spelled = words[shown].iter().zip(shapes).map(|(word, shape)| spell(word, shape));
        spelled.collect::<Vec<_>>().join(" ")
    })
}

fn test() -> impl Strategy<Value = String> {
    let shown = select(&INSTRUCTIONS[..]).prop_flat_map(|one| (Just(one), pattern(one)));
    let forbidden = prop::option::of(select(&INSTRUCTIONS[..]).prop_flat_map(pattern));
    (prop::collection::vec((shown, forbidden), 1..3)).prop_map(|lines| {
        let mut body = String::new();
        for (index, ((code, check), forbidden)) in lines.into_iter().enumerate() {
            body.extend(forbidden.map(|pattern| format!("; CHECK-NOT: {pattern}\n")));
            body += &format!("; CHECK: {check}\n  {code}\n").replace("%r", &format!("%r{index}"));
        }
        format!(
            "; RUN: opt -S %s | FileCheck %s\n\
             define void @f(ptr %p, float %x, <2 x i1> %m) {{\n  %a = alloca i32\n\
             ; CHECK: alloca\n{body}  ret void\n}}\ndeclare void @sink(ptr, i32)\n"
        )
    })
}

fn passes(sandbox: &Sandbox, name: &str, release: u32) -> bool {
    let script = format!("-c 'opt-{release} -S {name} | FileCheck-22 {name}'");
    sandbox.command("sh", &script).output().unwrap().status.success()
}

#[test]
#[ignore = "needs LLVM 19 and 22"]
fn a_passing_test_still_passes_or_has_a_site_left() {
    let (mut runner, sandbox) = (TestRunner::deterministic(), Sandbox::new(&[]));
    let count = std::env::var("PROPTEST_CASES").map_or(TESTS, |cases| cases.parse().unwrap());
    let mut tests = Vec::new();
    for index in 0..count {
        let (name, text) = (format!("{index}.ll"), test().new_tree(&mut runner).unwrap().current());
        sandbox.write(&name, &text);
        tests.extend(passes(&sandbox, &name, 19).then_some((name, text)));
    }
    assert!(tests.len() > count / 2, "most tests pass at first");

    let (mut judged, mut broken) = (0, String::new());
    for (rule, releases) in RULES {
        tests.iter().for_each(|(name, text)| sandbox.write(name, text));
        let said = text(&sandbox.llfix(&format!("apply -q {rule}")).output().unwrap().stderr);
        let left = said.lines().filter(|line| line.contains(": left: "));
        let left: BTreeSet<_> = left.filter_map(|line| line.split(':').next()).collect();
        for (name, before) in tests.iter().filter(|(name, _)| !left.contains(name.as_str())) {
            let after = sandbox.read(name);
            if after != *before {
                judged += 1;
                if !releases.iter().all(|release| passes(&sandbox, name, *release)) {
                    broken += &format!("=== {rule}\n{before}--- became\n{after}");
                }
            }
        }
    }
    assert!(judged > count / 2, "the rules change many tests, and leave no site in them");
    assert!(broken.is_empty(), "{broken}");
}
