//! A trial that reaches no verdict. A script stands in for lit.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use insta::assert_snapshot;
use rustix::process::{Pid, Signal, kill_process};

use super::{suite, test};
use crate::sandbox::{LLFIX, RENAME, Sandbox, expect, text, wait_until};

const UNRELATED: &str = "apply --match nothing --with else";

/// A suite of one test, and in lit's place a script that lists it and does `instead` of running it.
fn with_stand_in(instead: &str) -> Sandbox {
    let sandbox = suite(&[("t.ll", test("undef", "undef"))]);
    let script = format!(
        r#"for last; do :; done
           case "$*" in *--show-tests*)
             printf '  s - 1 tests\n    Source Root: %s\n    Exec Root  : /\n' "$last"
             printf '%s\n' '-- Available Tests --' '  s :: t.ll'
             exit
           esac
           {instead}"#
    );
    sandbox.write("lit.sh", script);
    sandbox
}

/// A stand-in that lasts as long as its llfix does, or until there is a file named `stop`.
fn slow_suite() -> Sandbox {
    with_stand_in("while kill -0 $PPID && test ! -e stop; do sleep 0.1; done")
}

/// Starts llfix by `command`, and returns while the change is on trial.
fn on_trial(sandbox: &Sandbox, command: &mut Command) -> Child {
    command.arg("apply").args(RENAME.split(' ')).args(["--verify", "--lit"]);
    command.arg(format!("sh {}", sandbox.path("lit.sh").display()));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| sandbox.read("test/t.ll").contains("poison"));
    child
}

fn kill_on_trial(sandbox: &Sandbox, folder: &str) {
    let mut child = on_trial(sandbox, sandbox.llfix("").current_dir(sandbox.path(folder)));
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_lit_that_gives_no_verdict_leaves_the_tree_as_it_was() {
    let sandbox = with_stand_in("echo Traceback >&2; exit 1");
    let before = sandbox.files();
    let errors = ["no-such-lit", "true", "'sh lit.sh'"].map(|lit| {
        let output = sandbox.run(&format!("apply {RENAME} --verify --lit {lit}"), 2);
        assert_eq!((sandbox.files(), output.stdout), (before.clone(), Vec::new()));
        text(&output.stderr)
    });
    assert_snapshot!(errors.concat(), @r"
    error: cannot start `no-such-lit`; name the command with --lit: No such file or directory (os error 2)
    note: the changes could not be verified, so none of them is kept
    error: the changed files are in none of the suites that lit finds
    note: the changes could not be verified, so none of them is kept
    error: `sh` failed (exit status: 1)
      Traceback
    note: the changes could not be verified, so none of them is kept
    ");
}

#[test]
fn files_outside_any_suite_cannot_be_verified() {
    let sandbox = Sandbox::new(&[("t.ll", &test("undef", "undef"))]);
    let before = sandbox.files();
    let output = sandbox.run(&format!("apply {RENAME} --verify"), 2);
    assert!(text(&output.stderr).starts_with("error: no lit test reads the changed files"));
    assert_eq!(sandbox.files(), before);
}

#[test]
fn ctrl_c_or_a_closed_terminal_leaves_the_tree_as_it_was() {
    for signal in [Signal::INT, Signal::HUP] {
        let sandbox = slow_suite();
        let before = sandbox.files();
        // The tests themselves may run under nohup.
        let child = on_trial(&sandbox, sandbox.command("env", "--default-signal").arg(LLFIX));
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(signal.as_raw()));
        assert_eq!(sandbox.files(), before);
    }
}

#[test]
fn under_nohup_a_closed_terminal_stops_nothing() {
    let sandbox = slow_suite();
    let child = on_trial(&sandbox, sandbox.command("nohup", "").arg(LLFIX));
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    sandbox.write("stop", "");
    let said = text(&child.wait_with_output().unwrap().stderr);
    assert!(said.starts_with("error: `sh` ran none of the affected tests"), "{said}");
}

#[test]
fn the_run_after_a_kill_restores_the_files_and_none_before_it_does() {
    for sandbox in [slow_suite(), slow_suite().committed()] {
        let before = sandbox.files();
        let mut child = on_trial(&sandbox, &mut sandbox.llfix(""));
        assert!(text(&sandbox.run(UNRELATED, 2).stderr).contains("another llfix is verifying"));
        child.kill().unwrap();
        child.wait().unwrap();
        let said = text(&sandbox.run(&format!("diff {RENAME}"), 0).stderr);
        assert!(said.contains("has not finished in this tree"));
        let said = text(&sandbox.run(UNRELATED, 0).stderr);
        assert!(said.contains("was killed: restored 1 file\n  test/t.ll\n"), "{said}");
        assert_eq!(sandbox.files(), before);
    }
}

#[test]
fn the_journal_is_found_from_above_and_from_below() {
    for (killed_in, resumed_in) in [("test", "."), (".", "test")] {
        let sandbox = slow_suite();
        let before = sandbox.files();
        kill_on_trial(&sandbox, killed_in);
        expect(sandbox.llfix(UNRELATED).current_dir(sandbox.path(resumed_in)), 0);
        assert_eq!(sandbox.files(), before);
    }
}

#[test]
fn an_edit_after_a_kill_is_not_undone() {
    let sandbox = slow_suite();
    kill_on_trial(&sandbox, ".");
    sandbox.write("test/t.ll", "; mine\n");
    assert!(text(&sandbox.run(UNRELATED, 0).stderr).contains("test/t.ll was edited meanwhile"));
    assert_eq!(sandbox.read("test/t.ll"), "; mine\n");
}

#[test]
fn git_never_gets_the_journal_and_a_commit_is_not_undone() {
    for sandbox in [slow_suite(), slow_suite().committed()] {
        kill_on_trial(&sandbox, ".");
        let sandbox = sandbox.committed();
        assert_eq!(text(&sandbox.git("ls-files")), "lit.sh\ntest/lit.cfg.py\ntest/t.ll\n");
        assert!(text(&sandbox.run(UNRELATED, 0).stderr).contains("test/t.ll has gone into git"));
        assert_eq!(sandbox.git("status --porcelain --ignored"), b"");
    }
}

#[test]
fn a_branch_that_has_the_new_text_is_not_reverted() {
    let sandbox = slow_suite().committed();
    sandbox.git("checkout -qb upgraded");
    sandbox.run(&format!("apply {RENAME}"), 0);
    sandbox.git("commit -qam upgrade");
    sandbox.git("checkout -q -");
    kill_on_trial(&sandbox, ".");
    sandbox.git("checkout -qf upgraded");
    sandbox.run(UNRELATED, 0);
    assert_eq!(sandbox.read("test/t.ll"), test("poison", "poison"));
}
