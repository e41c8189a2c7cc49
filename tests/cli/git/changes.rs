//! `--staged` and `--since`: which text is judged, and which findings are the change's own.

use crate::check::{SLIP, SOUND, findings};
use crate::sandbox::{NEW, OLD, RENAME, Sandbox, expect, text};

const NOTHING: [&str; 0] = [];

/// A repository whose one test already has a slip, in line 6.
fn with_old_slip() -> Sandbox {
    Sandbox::new(&[("t.ll", &format!("{SOUND}{SLIP}"))]).committed()
}

#[test]
fn only_the_added_one_of_two_equal_faults_is_reported() {
    let sandbox = with_old_slip();
    sandbox.write("t.ll", format!("{SLIP}{SOUND}{SLIP}"));
    sandbox.git("add t.ll");
    assert_eq!(findings(&sandbox, "--staged"), ["t.ll:1:3 misspelled-directive"]);
}

#[test]
fn the_index_is_judged_and_nothing_is_staged_or_stashed() {
    let sandbox =
        Sandbox::new(&[("bad.ll", SOUND), ("gone.ll", SOUND), ("good.ll", SOUND)]).committed();
    let slipped = format!("{SOUND}{SLIP}");
    for (name, staged, on_disk) in
        [("bad.ll", &*slipped, SOUND), ("good.ll", &format!("{SOUND}\n"), &slipped)]
    {
        sandbox.write(name, staged);
        sandbox.git(&format!("add {name}"));
        sandbox.write(name, on_disk);
    }
    sandbox.write("gone.ll", &slipped);
    sandbox.git("add gone.ll");
    std::fs::remove_file(sandbox.path("gone.ll")).unwrap();

    let state = || (sandbox.files(), sandbox.git("ls-files --stage"), sandbox.git("stash list"));
    let before = state();
    let found = findings(&sandbox, "--staged");
    assert_eq!(found, ["bad.ll:6:3 misspelled-directive", "gone.ll:6:3 misspelled-directive"]);
    assert_eq!(state(), before);
}

#[test]
fn a_deleted_run_line_is_blamed_for_the_prefix_that_it_orphans() {
    let fast = "; RUN: opt -O3 -S %s | FileCheck %s --check-prefix=FAST\n";
    let rest = format!("{SOUND}; FAST-LABEL: @f(\n; DEAD-LABEL: @f(\n");
    let sandbox = Sandbox::new(&[("t.ll", &format!("{fast}{rest}"))]).committed();
    sandbox.write("t.ll", &rest);
    sandbox.git("add t.ll");
    assert_eq!(findings(&sandbox, "--staged"), ["t.ll:6:3 unknown-prefix"]);
}

#[test]
fn a_new_line_of_a_long_dead_prefix_is_reported() {
    let old = format!("{SOUND}; DEAD-LABEL: @f(\n");
    let sandbox = Sandbox::new(&[("t.ll", &old)]).committed();
    sandbox.write("t.ll", format!("{old}; DEAD-NEXT: ret\n"));
    assert_eq!(findings(&sandbox, "--since HEAD"), ["t.ll:7:3 unknown-prefix"]);
}

#[test]
fn a_rename_or_new_line_ends_bring_in_nothing() {
    let sandbox = with_old_slip();
    sandbox.git("config diff.renames false");
    sandbox.git("mv t.ll 'café au lait.ll'");
    assert_eq!(findings(&sandbox, "--staged"), NOTHING);
    sandbox.git("commit -qm move");
    sandbox.write("café au lait.ll", format!("{SOUND}{SLIP}").replace('\n', "\r\n"));
    assert_eq!(findings(&sandbox, "--since HEAD"), NOTHING);
}

#[test]
fn a_first_commit_is_all_new() {
    let sandbox = Sandbox::new(&[("t.ll", &format!("{SOUND}{SLIP}")), ("untracked.ll", SLIP)]);
    sandbox.git("init -q");
    assert_eq!(findings(&sandbox, "--staged"), NOTHING);
    sandbox.git("add t.ll");
    assert_eq!(findings(&sandbox, "--staged"), ["t.ll:6:3 misspelled-directive"]);
}

#[test]
fn a_merge_is_not_blamed_for_what_the_other_branch_has() {
    let sandbox = Sandbox::new(&[("t.ll", SOUND)]).committed();
    sandbox.git("checkout -qb other");
    sandbox.write("t.ll", format!("{SOUND}{SLIP}"));
    sandbox.git("commit -qam slip");
    sandbox.git("checkout -q -");
    sandbox.git("merge -q --no-ff --no-commit other");
    assert_eq!(findings(&sandbox, "--staged"), NOTHING);
    sandbox.write("t.ll", format!("; CHEKC: @f\n{SOUND}{SLIP}"));
    sandbox.git("add t.ll");
    assert_eq!(findings(&sandbox, "--staged"), ["t.ll:1:3 misspelled-directive"]);
}

#[test]
fn since_starts_at_the_merge_base() {
    let sandbox = with_old_slip();
    sandbox.git("checkout -qb upstream");
    sandbox.write("t.ll", SOUND);
    sandbox.git("commit -qam mend");
    sandbox.git("checkout -q -");
    sandbox.write("new.ll", format!("{SOUND}{SLIP}"));
    sandbox.git("add new.ll");
    sandbox.git("commit -qm new");
    assert_eq!(findings(&sandbox, "--since upstream"), ["new.ll:6:3 misspelled-directive"]);
}

#[test]
fn on_diff_and_apply_they_choose_the_files_within_the_paths_and_exclusions() {
    let names = ["a/changed.ll", "a/excluded.ll", "a/same.ll", "b/changed.ll"];
    let sandbox = Sandbox::new(&names.map(|name| (name, OLD))).committed();
    for name in names.iter().filter(|name| !name.contains("same")) {
        sandbox.write(name, OLD.repeat(2));
    }
    sandbox.run(&format!("diff --staged {RENAME}"), 0);
    sandbox.run(&format!("apply --since HEAD --exclude excluded.ll {RENAME} a"), 0);
    let texts = names.map(|name| sandbox.read(name));
    assert_eq!(texts, [NEW.repeat(2), OLD.repeat(2), OLD.to_owned(), OLD.repeat(2)]);
    assert_eq!(sandbox.git("diff --cached"), b"");
}

#[test]
fn a_missing_repository_or_revision_is_named() {
    let sandbox = Sandbox::new(&[("t.ll", SOUND)]);
    assert!(text(&sandbox.run("check --staged", 2).stderr).contains("is in no git repository"));
    let sandbox = sandbox.committed();
    for revision in ["nowhere", "--all"] {
        let error = text(&sandbox.run(&format!("check --since={revision}"), 2).stderr);
        assert!(
            error.starts_with(&format!("error: --since {revision}: git merge-base:")),
            "{error}"
        );
    }
}

#[test]
fn a_merge_is_not_blamed_for_a_renamed_file_or_for_any_of_several_parents() {
    let slipped = format!("{SOUND}{SLIP}");
    let sandbox = Sandbox::new(&[("a.ll", SOUND), ("b.ll", &format!("; b\n{SOUND}"))]).committed();
    for (branch, name, text) in [("one", "a.ll", &slipped), ("two", "c.ll", &slipped)] {
        sandbox.git(&format!("checkout -qb {branch}"));
        sandbox.write(name, text);
        sandbox.git("add -A");
        sandbox.git("commit -qm slip");
        sandbox.git("checkout -q -");
    }
    sandbox.git("merge -q --no-ff --no-commit one two");
    assert_eq!(findings(&sandbox, "--staged"), NOTHING);
    sandbox.git("reset -q --hard");

    sandbox.git("mv a.ll moved.ll");
    sandbox.git("commit -qm move");
    sandbox.git("merge -q --no-commit one");
    assert_eq!(sandbox.read("moved.ll"), slipped);
    assert_eq!(findings(&sandbox, "--staged"), NOTHING);
    sandbox.write("moved.ll", format!("; CHEKC: @f\n{slipped}"));
    sandbox.git("add moved.ll");
    assert_eq!(findings(&sandbox, "--staged"), ["moved.ll:1:3 misspelled-directive"]);
}

#[test]
fn a_sparse_checkout_is_checked_whole_and_rewritten_as_far_as_it_is_there() {
    let sandbox = Sandbox::new(&[]).committed();
    for name in ["here/t.ll", "away/t.ll"] {
        sandbox.write(name, format!("{SOUND}{SLIP}"));
    }
    sandbox.git("add -A");
    sandbox.git("commit -qm slips");
    sandbox.git("sparse-checkout set here");
    let both = ["away/t.ll:6:3 misspelled-directive", "here/t.ll:6:3 misspelled-directive"];
    assert_eq!(findings(&sandbox, "--since HEAD~"), both);
    let said = text(&sandbox.run("apply --since HEAD~ -r misspelled-directive", 0).stderr);
    assert!(said.contains("1 file changed\nnote: passed over 1 changed file"), "{said}");
}

#[test]
fn git_dir_is_relative_to_the_current_folder_and_may_lie_anywhere() {
    let sandbox = Sandbox::new(&[("test/t.ll", SOUND)]).committed();
    sandbox.write("test/t.ll", format!("{SOUND}{SLIP}"));
    sandbox.git("add -A");
    let check = |variables: &[(&str, &str)]| {
        let mut command = sandbox.llfix("check --staged --format github");
        command.current_dir(sandbox.path("test")).envs(variables.iter().copied());
        assert!(text(&expect(&mut command, 1).stdout).starts_with("::error file=test/t.ll,line=6"));
    };
    check(&[("GIT_DIR", "../.git")]);
    std::fs::rename(sandbox.path(".git"), sandbox.path(".store")).unwrap();
    check(&[("GIT_DIR", "../.store"), ("GIT_WORK_TREE", "..")]);
}

#[test]
fn a_folder_named_inputs_above_the_repository_decides_nothing() {
    let sandbox = Sandbox::new(&[("Inputs/project/t.ll", "; RUN: opt -S %s\n; RUN: opt -S %s\n")]);
    sandbox.git("init -q Inputs/project");
    sandbox.run("check -r twin-run-line Inputs/project", 1);
}
