//! Which files a run reads, and what it leaves as it was.

use std::fs::{self, File};
use std::time::SystemTime;

use crate::sandbox::{NEW, OLD, RENAME, Sandbox, expect, text};

/// The files that a run from `folder` would change.
fn changed(sandbox: &Sandbox, folder: &str, arguments: &str) -> Vec<String> {
    let mut diff = sandbox.llfix(&format!("diff --stat {RENAME} {arguments}"));
    let stat = text(&expect(diff.current_dir(sandbox.path(folder)), 1).stdout);
    stat.lines().filter_map(|line| Some(line.split_once('|')?.0.trim().to_owned())).collect()
}

#[test]
fn hidden_and_ignored_files_are_read_on_request_and_git_never_is() {
    let files =
        [(".gitignore", "build\n"), (".hidden/t.ll", OLD), ("build/t.ll", OLD), ("t.ll", OLD)];
    let sandbox = Sandbox::new(&files).committed();
    sandbox.write(".git/t.ll", OLD);
    assert_eq!(changed(&sandbox, ".", ""), ["t.ll"]);
    assert_eq!(changed(&sandbox, ".", "build/t.ll"), ["build/t.ll"]);
    assert_eq!(changed(&sandbox, ".", "--no-ignore"), [".hidden/t.ll", "build/t.ll", "t.ll"]);
}

#[test]
fn an_exclusion_holds_at_any_depth_and_for_named_files() {
    let files = [("a/gen/t.ll", OLD), ("a/t.ll", OLD), ("a/x/gen/t.ll", OLD), ("gen/t.ll", OLD)];
    let sandbox = Sandbox::new(&files).committed();
    assert_eq!(changed(&sandbox, ".", "--exclude gen"), ["a/t.ll"]);
    assert_eq!(changed(&sandbox, ".", "--exclude 'gen/*.ll' gen/t.ll a/t.ll"), ["a/t.ll"]);
    assert_eq!(changed(&sandbox, "a", "--exclude ./gen/"), ["a/t.ll", "a/x/gen/t.ll"]);
    assert_eq!(changed(&sandbox, "a", "--exclude /a .."), ["gen/t.ll"]);
    assert!(
        text(&sandbox.run(&format!("diff {RENAME} --exclude 'a['"), 2).stderr).contains("'a['")
    );
}

#[test]
fn a_file_that_is_reached_twice_is_rewritten_once() {
    let sandbox = Sandbox::new(&[("a/t.ll", OLD)]);
    sandbox.run("apply -m i8 -w '{ i8 }' . a a/t.ll a/../a/t.ll", 0);
    assert_eq!(sandbox.read("a/t.ll"), "@g = global { i8 } undef\n");
}

#[test]
fn a_missing_path_stops_the_run_before_any_write() {
    let sandbox = Sandbox::new(&[("t.ll", OLD)]);
    let output = sandbox.run(&format!("apply {RENAME} t.ll typo.ll"), 2);
    assert!(text(&output.stderr).starts_with("error: typo.ll: "));
    assert_eq!(sandbox.read("t.ll"), OLD);
}

#[test]
fn an_untouched_file_keeps_its_time() {
    let sandbox = Sandbox::new(&[("done.ll", NEW), ("t.ll", OLD)]);
    let done = File::options().write(true).open(sandbox.path("done.ll")).unwrap();
    done.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    sandbox.run(&format!("apply {RENAME}"), 0);
    assert_eq!(
        sandbox.path("done.ll").metadata().unwrap().modified().unwrap(),
        SystemTime::UNIX_EPOCH
    );
}

#[test]
fn a_hard_link_outside_the_run_keeps_its_bytes() {
    let sandbox = Sandbox::new(&[("tree/a.ll", OLD)]);
    for name in ["tree/b.ll", "snapshot.ll"] {
        fs::hard_link(sandbox.path("tree/a.ll"), sandbox.path(name)).unwrap();
    }
    sandbox.run(&format!("apply {RENAME} tree"), 0);
    assert_eq!(
        ["tree/a.ll", "tree/b.ll", "snapshot.ll"].map(|name| sandbox.read(name)),
        [NEW, NEW, OLD]
    );
}

#[cfg(unix)]
#[test]
fn modes_survive() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new(&[]);
    for mode in [0o444, 0o640, 0o775] {
        let path = sandbox.path(format!("{mode:o}.ll"));
        sandbox.write(&path, OLD);
        fs::set_permissions(&path, PermissionsExt::from_mode(mode)).unwrap();
        sandbox.run(&format!("apply {RENAME}"), 0);
        assert_eq!(sandbox.read(&path), NEW);
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[cfg(unix)]
#[test]
fn only_a_named_symlink_is_followed_and_it_stays_a_link() {
    let sandbox = Sandbox::new(&[("tree/t.ll", OLD), ("outside/t.ll", OLD)]);
    let links = [
        ("../outside/t.ll", "link.ll"),
        ("../outside", "folder"),
        (".", "round"),
        ("loop.ll", "loop.ll"),
    ];
    for (target, name) in links {
        std::os::unix::fs::symlink(target, sandbox.path("tree").join(name)).unwrap();
    }
    sandbox.run(&format!("apply {RENAME} tree"), 0);
    assert_eq!([sandbox.read("tree/t.ll"), sandbox.read("outside/t.ll")], [NEW, OLD]);
    sandbox.run(&format!("apply {RENAME} tree/loop.ll"), 2);
    sandbox.run(&format!("apply {RENAME} tree/link.ll"), 0);
    assert_eq!(sandbox.read("outside/t.ll"), NEW);
    assert!(sandbox.path("tree/link.ll").is_symlink());
}

#[test]
fn files_come_in_the_order_of_git_from_any_paths() {
    let names = ["a-b/t.ll", "a.ll", "a.ll.ll", "a/t.ll", "a0.ll", "b.ll-c.ll", "b.ll/t.ll"];
    let sandbox = Sandbox::new(&names.map(|name| (name, OLD))).committed();
    assert_eq!(Vec::from_iter(text(&sandbox.git("ls-files")).lines()), names);
    assert_eq!(changed(&sandbox, ".", ""), names);
    assert_eq!(changed(&sandbox, ".", "b.ll a0.ll a . a-b a.ll"), names);
}

#[test]
fn a_test_whose_lines_end_in_cr_alone_is_refused_for_that() {
    let sandbox = Sandbox::new(&[("t.ll", "; RUN: opt -S %s | FileCheck %s\r; CHECK: x\r")]);
    assert!(text(&sandbox.run("check", 2).stderr).contains("t.ll: its lines end in CR alone"));
}

#[test]
fn lang_takes_a_list() {
    let sandbox = Sandbox::new(&[("t.ll", OLD), ("t.mlir", "%0 = undef\n"), ("t.s", "b undef\n")]);
    sandbox.run(&format!("apply {RENAME} --lang ir,mlir"), 0);
    assert_eq!(
        ["t.ll", "t.mlir", "t.s"].map(|name| sandbox.read(name)),
        [NEW, "%0 = poison\n", "b undef\n"]
    );
}
