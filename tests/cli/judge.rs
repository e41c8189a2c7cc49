//! LLVM itself judges the examples of the upgrade rules, and with them each rule's release numbers.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use llfix::rules::{Catalogue, RELEASES};

use crate::releases::llvm::Llvm;
use crate::sandbox::{Sandbox, text};

/// One lit runs the tests of every release, so it cannot show what changed in lit.
const ABOUT_LIT: [&str; 3] = ["external-shell", "lit-features", "temporary-folder"];

struct Example {
    /// A folder of its own, named after its rule and its number there.
    path: String,
    text: String,
    since: u32,
    is_changed: bool,
}

/// Those that lit can run.
fn examples() -> Vec<Example> {
    let catalogue = Catalogue::built_in();
    let rules = catalogue.sources().map(|source| source.describe().unwrap());
    let rules = rules.filter(|rule| rule.is_upgrade() && !ABOUT_LIT.contains(&&*rule.id));
    let mut all = Vec::new();
    for rule in rules {
        for (example, number) in rule.examples.iter().zip(1..) {
            // One that is both changed and reported shows half a change, which cannot pass.
            let is_reported = example.reported || !example.reports.is_empty();
            if example.after.is_some() != is_reported && example.before.contains("RUN:") {
                all.push(Example {
                    path: format!("{}/{number}/{}", rule.id, example.path),
                    text: example.before.clone(),
                    since: rule.since.unwrap(),
                    is_changed: example.after.is_some(),
                });
            }
        }
    }
    assert!(!all.is_empty());
    all
}

/// The examples after `--to release`, and llfix's messages.
fn upgraded<'e>(examples: impl Iterator<Item = &'e Example>, release: u32) -> (Sandbox, String) {
    let sandbox = Sandbox::new(&[]);
    examples.for_each(|example| sandbox.write(&example.path, &example.text));
    if !RELEASES.contains(&release) {
        return (sandbox, String::new());
    }
    let output = sandbox.llfix(&format!("apply --quiet --to {release}")).output().unwrap();
    assert_ne!(output.status.code(), Some(2), "{}", text(&output.stderr));
    (sandbox, text(&output.stderr))
}

/// What became of an example under one release.
struct Outcome {
    text: String,
    passes: bool,
    is_named: bool,
    /// It passed as it was written, and fails upgraded.
    is_harmed: bool,
}

fn outcomes(examples: &[Example], llvm: Llvm) -> BTreeMap<&str, Outcome> {
    let is_due = |example: &&Example| example.since <= llvm.0 + 1 && llvm.can_run(&example.text);
    let due = examples.iter().filter(is_due).collect_vec();
    let (sandbox, messages) = upgraded(due.iter().copied(), llvm.0);
    let passed = llvm.lit(&sandbox);

    let untouched = Sandbox::new(&[]);
    for example in due.iter().filter(|example| !passed.contains(&example.path)) {
        untouched.write(&example.path, &example.text);
    }
    let passed_untouched = llvm.lit(&untouched);
    let outcome = |example: &Example| Outcome {
        text: sandbox.read(&example.path),
        passes: passed.contains(&example.path),
        is_named: messages.contains(&format!("{}:", example.path)),
        is_harmed: passed_untouched.contains(&example.path),
    };
    due.into_iter().map(|example| (example.path.as_str(), outcome(example))).collect()
}

/// What is wrong with the step from one release to the next.
fn fault(old: &Outcome, new: &Outcome) -> Option<&'static str> {
    if new.is_harmed {
        Some("is changed too early: it passes as it is written")
    } else if old.passes && !new.passes && !new.is_named {
        Some("stops passing, and nothing is reported")
    } else if old.passes && new.passes && new.is_named && !old.is_named && old.text == new.text {
        Some("is reported too early: it still passes")
    } else {
        None
    }
}

#[test]
#[ignore = "needs .ci/install-llvm"]
fn each_example_changes_in_the_release_that_needs_it() {
    let examples = examples();
    let by_release = Llvm::all().map(|llvm| (llvm.0, outcomes(&examples, llvm))).collect_vec();
    let mut faults = BTreeSet::new();
    for Example { path, is_changed, .. } in &examples {
        let history =
            by_release.iter().filter_map(|(release, all)| Some((release, all.get(&**path)?)));
        let history = history.collect_vec();
        for ((_, old), (release, new)) in history.iter().tuple_windows() {
            // The first upgrade also takes syntax that is older than any release here.
            let is_unproven =
                old.text != new.text && !old.passes && !old.is_named && *release > RELEASES.start();
            let unproven = is_unproven.then_some("changes, but did not pass on the release before");
            faults.extend(
                fault(old, new).or(unproven).map(|fault| format!("{path}: {release} {fault}")),
            );
        }
        if *is_changed && !history.iter().any(|(_, outcome)| outcome.passes || outcome.is_named) {
            faults.insert(format!("{path}: passes on no release"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.iter().join("\n"));
}

/// The module as that release prints it, without what its own upgrader leaves behind.
fn printed(llvm: Llvm, source: &str) -> Option<Vec<String>> {
    // The upgrader drops the names of some calls, so all names go.
    let pointers = if llvm.0 == 15 { "-opaque-pointers" } else { "" };
    let output = llvm.run("opt", &format!("-S -passes=strip-nondebug {pointers}"), source);
    let is_leftover = |line: &&str| {
        let starts = ["declare", "attributes", "; Function Attrs", "!nvvm.annotations"];
        line.is_empty() || starts.iter().any(|start| line.starts_with(start))
    };
    let module = text(&output.stdout);
    let lines = module.lines().filter(|line| !is_leftover(line)).map(String::from);
    output.status.success().then(|| lines.collect())
}

#[test]
#[ignore = "needs .ci/install-llvm"]
fn each_release_reads_the_same_program_before_and_after() {
    let examples = examples();
    let code = |text: &str| text.lines().filter(|line| !line.starts_with(';')).join("\n");
    for llvm in Llvm::all().filter(|llvm| RELEASES.contains(&llvm.0) && llvm.has("opt")) {
        let (sandbox, mut judged) = (upgraded(examples.iter(), llvm.0).0, 0);
        for Example { path, text, .. } in examples.iter().filter(|one| one.path.ends_with(".ll")) {
            let new = sandbox.read(path);
            if code(&new) != code(text)
                && let Some(module) = printed(llvm, text)
            {
                assert_eq!(printed(llvm, &new), Some(module), "{path} under LLVM {}", llvm.0);
                judged += 1;
            }
        }
        assert!(judged > 0, "LLVM {} reads no example", llvm.0);
    }
}
