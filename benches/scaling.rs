//! Finds the rules whose time grows faster than their input: `cargo bench [-- RULE...]`.
//!
//! Each example of each rule is blown up in several shapes, to one size and to ten times that.

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use llfix::Rewriter;
use llfix::rules::Catalogue;
use regex::Regex;

const SMALL: usize = 200_000;
/// Ten times the input may take so many times as long. The square would be a hundred.
const LIMIT: f64 = 25.0;

/// Makes `count` times as much of an example.
type Shape = fn(example: &str, count: usize) -> String;

const SHAPES: [(&str, Shape); 5] = [
    ("copies", |example, count| example.repeat(count)),
    ("functions", |example, count| {
        let (runs, rest) = split_off_runs(example);
        runs + &renamed_copies(&rest, count).collect::<String>()
    }),
    ("statements", |example, count| {
        let is_frame = |line: &str| {
            line.contains("RUN:")
                || ["define", "}", "---", "..."].iter().any(|x| line.starts_with(x))
        };
        let lines = example.split_inclusive('\n');
        lines.map(|line| line.repeat(if is_frame(line) { 1 } else { count })).collect()
    }),
    ("prefixes", |example, count| {
        let copies = renamed_copies(example, count).enumerate().map(|(number, copy)| {
            let checker = format!("FileCheck %s --check-prefix=P{number}");
            copy.replace("CHECK", &format!("P{number}")).replace("FileCheck %s", &checker)
        });
        copies.collect()
    }),
    ("parts", |example, count| {
        let (runs, rest) = split_off_runs(example);
        let parts = (0..count).map(|number| format!(";--- part{number}.ll\n{rest}"));
        format!("; RUN: split-file %s %t\n{runs}{}", parts.collect::<String>())
    }),
];

fn split_off_runs(example: &str) -> (String, String) {
    example.split_inclusive('\n').partition(|line| line.contains("RUN:"))
}

/// Each copy has globals and FileCheck variables of its own.
fn renamed_copies(text: &str, count: usize) -> impl Iterator<Item = String> {
    let names = Regex::new(r"(@\w+|\[\[[A-Z]\w*)([^.\w])").expect("the regex is valid");
    (0..count).map(move |number| names.replace_all(text, format!("${{1}}_{number}${{2}}")).into())
}

fn best_time(rewriter: &Rewriter, path: &str, text: &str) -> Duration {
    let time = || {
        let start = Instant::now();
        drop(rewriter.rewrite(Path::new(path), text.as_bytes()));
        start.elapsed()
    };
    time().min(time()).min(time())
}

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|id| !id.starts_with('-')).collect();
    let (catalogue, mut worst) = (Catalogue::built_in(), 0f64);
    for rule in catalogue.sources().filter(|rule| wanted.is_empty() || wanted.contains(&rule.id)) {
        for (index, example) in rule.describe().expect("it loads").examples.iter().enumerate() {
            let rewriter = Rewriter::with_rules(vec![rule.load(&example.set).expect("it loads")]);
            let text = format!("{}\n", example.before.trim_end());
            for (name, shape) in SHAPES {
                let [small, large] = [SMALL, 10 * SMALL].map(|size| {
                    best_time(&rewriter, &example.path, &shape(&text, size / text.len()))
                });
                // Below a millisecond, caches decide the ratio.
                let ratio = large.div_duration_f64(small.max(Duration::from_millis(1)));
                if ratio > LIMIT {
                    println!(
                        "{}, example {}, {name}: {small:.0?}, then {large:.0?}",
                        rule.id,
                        index + 1
                    );
                }
                worst = worst.max(ratio);
            }
        }
    }
    println!("ten times the input takes at most {worst:.1} times as long");
    ExitCode::from(u8::from(worst > LIMIT))
}
