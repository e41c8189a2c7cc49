//! The hook under real commits, and the hooks of the pre-commit framework.

use std::process::Output;

use crate::check::{SLIP, SOUND, follow_advice};
use crate::sandbox::{NEW, OLD, Sandbox, expect, text};

const HOOK: &str = ".git/hooks/pre-commit";

fn hooked() -> Sandbox {
    let sandbox = Sandbox::new(&[("test/t.ll", SOUND)]).committed();
    sandbox.run("hook install", 0);
    sandbox
}

#[track_caller]
fn git(sandbox: &Sandbox, arguments: &str, code: i32) -> Output {
    expect(&mut sandbox.command("git", arguments), code)
}

#[test]
fn a_faulty_commit_is_refused_with_the_command_that_fixes_it() {
    for (folder, commit) in [(".", "commit -qam slip"), ("test", "commit -qm slip t.ll")] {
        let sandbox = hooked();
        sandbox.write("test/t.ll", format!("{SOUND}{SLIP}"));
        let refusal = git(&sandbox, &format!("-C {folder} {commit}"), 1).stderr;
        assert!(text(&refusal).contains("--> test/t.ll:6:3"), "{}", text(&refusal));
        follow_advice(&sandbox, &refusal, folder);
        assert_eq!(text(&git(&sandbox, &format!("-C {folder} {commit}"), 0).stderr), "");
        assert!(text(&sandbox.git("show HEAD:test/t.ll")).ends_with("CHECK-NEXT: ret void\n"));
    }
}

#[test]
fn it_guards_a_first_commit_and_a_linked_worktree() {
    let sandbox = Sandbox::new(&[("main/t.ll", &format!("{SOUND}{SLIP}"))]);
    sandbox.git("init -q main");
    expect(sandbox.llfix("hook install").current_dir(sandbox.path("main")), 0);
    sandbox.git("-C main add t.ll");
    git(&sandbox, "-C main commit -qm first", 1);
    sandbox.git("-C main commit -qm first --no-verify");

    sandbox.git("-C main worktree add -q ../linked");
    sandbox.write("linked/t.ll", format!("{SOUND}{SLIP}\n"));
    sandbox.git("-C linked commit -qam harmless");
    sandbox.write("linked/t.ll", format!("{SLIP}{SOUND}{SLIP}\n"));
    assert!(text(&git(&sandbox, "-C linked commit -qam slip", 1).stderr).contains("t.ll:1:3"));
}

#[test]
fn it_goes_where_hooks_path_points_and_comes_off_again() {
    let sandbox = Sandbox::new(&[("test/t.ll", SOUND)]).committed();
    sandbox.git("config core.hooksPath 'our hooks'");
    for _ in 0..2 {
        expect(sandbox.llfix("hook install").current_dir(sandbox.path("test")), 0);
    }
    assert!(sandbox.path("our hooks/pre-commit").exists() && !sandbox.path(HOOK).exists());
    sandbox.write("test/t.ll", format!("{SOUND}{SLIP}"));
    git(&sandbox, "commit -qam slip", 1);
    for _ in 0..2 {
        sandbox.run("hook uninstall", 0);
    }
    git(&sandbox, "commit -qam slip", 0);
}

#[test]
fn somebody_elses_hook_is_neither_overwritten_nor_removed() {
    let sandbox = hooked();
    let refuses_both = || ["hook install", "hook uninstall"].map(|action| sandbox.run(action, 2));
    for theirs in [sandbox.read(HOOK) + "make lint\n", "#!/bin/sh\nmake lint\n".to_owned()] {
        sandbox.write(HOOK, &theirs);
        refuses_both();
        assert_eq!(sandbox.read(HOOK), theirs);
    }
    std::fs::remove_file(sandbox.path(HOOK)).unwrap();
    std::os::unix::fs::symlink("not-checked-out", sandbox.path(HOOK)).unwrap();
    refuses_both();
    assert!(sandbox.path(HOOK).is_symlink() && !sandbox.path(HOOK).exists());
}

#[test]
#[ignore = "needs pre-commit, and a git checkout of llfix that it can build"]
fn the_pre_commit_framework_runs_both_hooks() {
    let (faulty, config) =
        (format!("{SOUND}{SLIP}{OLD}"), "rules = ['own.toml']\nexclude = ['vendor']");
    let sandbox = Sandbox::new(&[
        ("t.ll", &faulty),
        ("vendor/t.ll", &faulty),
        ("README.md", OLD),
        ("llfix.toml", config),
        ("own.toml", "summary = 'No undef'\n[[rewrite]]\nmatch = 'undef'\nwith = 'poison'\n"),
    ])
    .committed();
    let mut command = sandbox.command("pre-commit", "try-repo --all-files");
    // pre-commit builds llfix, for which it needs the real home, and no optimisation.
    command
        .arg(env!("CARGO_MANIFEST_DIR"))
        .envs(std::env::var_os("HOME").map(|home| ("HOME", home)));
    command.env("PRE_COMMIT_HOME", sandbox.path(".git/pre-commit"));
    command.env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/pre-commit"));
    command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0").env("CARGO_PROFILE_RELEASE_LTO", "off");

    let shown = text(&expect(&mut command, 1).stdout);
    assert!(shown.contains("--> t.ll:6:3") && !shown.contains("vendor/t.ll"), "{shown}");
    assert!(shown.contains("- hook id: llfix-apply\n- files were modified"), "{shown}");
    assert_eq!(sandbox.read("t.ll"), format!("{SOUND}{SLIP}{NEW}"));
    assert_eq!([sandbox.read("vendor/t.ll"), sandbox.read("README.md")], [&faulty, OLD]);
}

#[test]
fn each_staged_file_is_checked_under_its_nearest_configuration() {
    let sandbox = hooked();
    let typed = "declare void @f(i8*)\n";
    for (name, text) in [("llvm/test/llfix.toml", "to = 22"), ("clang/test/t.ll", typed)] {
        sandbox.write(name, text);
    }
    // Too many for the advice to name each.
    (0..40).for_each(|number| sandbox.write(format!("llvm/test/{number}.ll"), typed));
    sandbox.git("add .");
    let refusal = git(&sandbox, "commit -qm typed", 1).stderr;
    assert!(text(&refusal).contains("opaque-pointers  40 findings in 40 files"));
    follow_advice(&sandbox, &refusal, ".");
    git(&sandbox, "commit -qam opaque", 0);
    assert_eq!(sandbox.read("llvm/test/7.ll"), "declare void @f(ptr)\n");
    assert_eq!(sandbox.read("clang/test/t.ll"), typed);
}
