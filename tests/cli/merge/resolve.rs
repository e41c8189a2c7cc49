use insta::assert_snapshot;

use super::{BASE, RULE, upgraded, volatile};
use crate::sandbox::{Sandbox, text};

#[track_caller]
fn resolve(sandbox: &Sandbox, code: i32) -> String {
    text(&sandbox.run(&format!("resolve {RULE}"), code).stderr)
}

/// Both sides change the stored number.
fn disagreeing() -> Sandbox {
    let stores = |number| BASE.replace("i32 1", number);
    Sandbox::diverged(&volatile(&stores("i32 2")), &upgraded(&stores("i32 3")))
}

#[test]
fn a_conflict_that_only_the_migration_makes_is_resolved() {
    for (branch, command) in [
        ("fork", "merge upstream"),
        ("fork", "merge --squash upstream"),
        ("fork", "merge -s resolve upstream"),
        ("fork", "rebase upstream"),
        ("fork", "rebase --apply upstream"),
        ("upstream", "cherry-pick fork"),
    ] {
        let sandbox = Sandbox::diverged(&volatile(BASE), &upgraded(BASE));
        sandbox.git(&format!("checkout -q {branch}"));
        sandbox.stops(command);
        let summary = "1 test resolved, 0 more upgraded, 0 files still in conflict\n";
        assert_eq!(resolve(&sandbox, 0), summary, "{command}");
        assert_eq!(sandbox.read("t.ll"), upgraded(&volatile(BASE)), "{command}");
        assert_eq!(sandbox.status(), "M  t.ll\n", "{command}");
    }
}

#[test]
fn tests_that_git_merged_are_upgraded_too_and_abort_undoes_it_all() {
    let sandbox = Sandbox::forked(&[("t.ll", BASE), ("mixed.ll", BASE), ("same.ll", BASE)]);
    let (new, longer) = (upgraded(BASE), format!("{BASE}\ndeclare void @third(i8*)\n"));
    sandbox.commit_on("upstream", &[("t.ll", Some(&new)), ("mixed.ll", Some(&new))]);
    let own = "declare void @own(i8*)\n";
    let changes = [("t.ll", &*volatile(BASE)), ("mixed.ll", &longer), ("a b/own.ll", own)];
    sandbox.commit_on("fork", &changes.map(|(name, text)| (name, Some(text))));
    let before = sandbox.files();
    sandbox.stops("merge upstream");
    assert_snapshot!(resolve(&sandbox, 0), @"1 test resolved, 2 more upgraded, 0 files still in conflict");
    assert_eq!(sandbox.status(), "M  \"a b/own.ll\"\nM  mixed.ll\nM  t.ll\n");
    assert_eq!(sandbox.read("mixed.ll"), upgraded(&longer));
    assert_eq!(sandbox.read("a b/own.ll"), upgraded(own));
    assert_snapshot!(resolve(&sandbox, 0), @"0 tests resolved, 0 more upgraded, 0 files still in conflict");

    sandbox.git("merge --abort");
    assert_eq!((sandbox.files(), sandbox.status()), (before, String::new()));
}

#[test]
fn a_real_conflict_gets_smaller_and_is_in_the_new_syntax() {
    let sandbox = disagreeing();
    sandbox.git("config merge.conflictStyle diff3");
    let before = sandbox.files();
    sandbox.stops("merge upstream");
    assert_snapshot!(resolve(&sandbox, 1), @r"
    t.ll: conflict: both sides are upgraded, and still disagree
    0 tests resolved, 0 more upgraded, 1 file still in conflict
    ");
    let base = text(&sandbox.git("rev-parse --short fork^"));
    assert_snapshot!(sandbox.read("t.ll").replace(base.trim(), "BASE"), @r"
    define i8 @first(ptr %p) {
      %v = load volatile i8, ptr %p
      ret i8 %v
    }

    define void @second(ptr %p) {
    <<<<<<< HEAD
      store i32 2, ptr %p
    ||||||| BASE
      store i32 1, ptr %p
    =======
      store i32 3, ptr %p
    >>>>>>> upstream
      ret void
    }
    ");
    assert_eq!(sandbox.status(), "UU t.ll\n");
    assert_eq!(text(&sandbox.git("show :1:t.ll")), upgraded(BASE));

    // Its own work does not count as a person's.
    sandbox.run("resolve --regex 'i32 [23]' --with 'i32 4'", 0);
    assert!(sandbox.read("t.ll").contains("{\n  store i32 4, ptr %p\n  ret"));
    sandbox.git("merge --abort");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_file_that_a_person_has_edited_is_named_and_left() {
    for merge in ["merge upstream", "merge -s resolve upstream"] {
        for (is_added, keeps_markers) in [(false, true), (false, false), (true, false)] {
            let sandbox = Sandbox::diverged(&volatile(BASE), &upgraded(BASE));
            sandbox.stops(merge);
            let start = if keeps_markers { sandbox.read("t.ll") } else { volatile(BASE) };
            let edited = format!("; by hand\n{start}");
            sandbox.write("t.ll", &edited);
            if is_added {
                sandbox.git("add t.ll");
            }
            let status = sandbox.status();
            let messages = resolve(&sandbox, 1);
            assert!(messages.starts_with("t.ll: ") && messages.contains("edited"), "{messages}");
            assert_eq!((sandbox.read("t.ll"), sandbox.status()), (edited, status));
        }
    }
}

#[test]
fn an_atomic_rule_decides_once_for_all_three_sides() {
    let rule = "summary = 'Rename'\natomic = true\n\
        [[rewrite]]\nmatch = 'old'\nwith = 'new'\n\
        [[rewrite]]\nmatch = 'obstacle'\ntodo = 'it needs a person'\n";
    let sandbox = Sandbox::forked(&[("rename.toml", rule), ("t.ll", "old 1\n\n\nend\n")]);
    sandbox.commit_on("upstream", &[("t.ll", Some("new 1\n\n\nend\n"))]);
    sandbox.commit_on("fork", &[("t.ll", Some("old 2\n\n\nobstacle\n"))]);
    sandbox.stops("merge upstream");
    let conflicted = sandbox.read("t.ll");
    assert_snapshot!(text(&sandbox.run("resolve --rule rename.toml", 1).stderr), @r"
    t.ll: conflict: rename cannot convert one of the versions, so it was applied to none
    0 tests resolved, 0 more upgraded, 1 file still in conflict
    ");
    assert_eq!(sandbox.read("t.ll"), conflicted);
    assert_eq!(text(&sandbox.git("show :1:t.ll")), "old 1\n\n\nend\n");
}

#[test]
fn a_deletion_wins_over_the_migration_and_over_nothing_else() {
    let versions = ["upgraded", "changed", "moved"]
        .map(|name| format!("; {name}\n{}", format!("@{name} = global i8 0\n").repeat(30) + BASE));
    let [only_upgraded, changed, moved] = &versions;
    let sandbox = Sandbox::forked(&[("a.ll", only_upgraded), ("b.ll", changed), ("c.ll", moved)]);
    sandbox.commit_on("fork", &[("a.ll", None), ("b.ll", None), ("c.ll", None)]);
    sandbox.commit_on(
        "upstream",
        &[
            ("a.ll", Some(&upgraded(only_upgraded))),
            ("b.ll", Some(&upgraded(&volatile(changed)))),
            ("c.ll", None),
            ("d.ll", Some(&upgraded(moved))),
        ],
    );
    sandbox.stops("merge upstream");
    resolve(&sandbox, 1);
    assert_eq!(sandbox.status(), "DU b.ll\nDU d.ll\n");
    assert!(!sandbox.path("a.ll").exists());
}

#[test]
fn a_test_that_both_sides_added_is_merged_without_a_base() {
    let sandbox = Sandbox::forked(&[]);
    sandbox.commit_on("upstream", &[("t.ll", Some(&upgraded(BASE)))]);
    sandbox.commit_on("fork", &[("t.ll", Some(BASE))]);
    sandbox.stops("merge upstream");
    resolve(&sandbox, 0);
    assert_eq!(sandbox.read("t.ll"), upgraded(BASE));
}

#[test]
fn the_line_ends_that_git_checks_out_stay() {
    let sandbox = Sandbox::diverged(&volatile(BASE), &upgraded(BASE));
    sandbox.git("config core.autocrlf true");
    sandbox.stops("merge upstream");
    resolve(&sandbox, 0);
    let merged = upgraded(&volatile(BASE));
    assert_eq!(sandbox.read("t.ll"), merged.replace('\n', "\r\n"));
    assert_eq!(text(&sandbox.git("show :t.ll")), merged);
}

#[test]
fn each_test_of_a_merge_is_read_with_its_own_attributes() {
    let names = ["unix/t.ll", "dos é/t.ll", "-t.ll"];
    let attributes = [("dos é/.gitattributes", "*.ll text eol=crlf\n")];
    let sandbox = Sandbox::forked(&[&names.map(|name| (name, BASE))[..], &attributes].concat());
    let (new, changed) = (upgraded(BASE), volatile(BASE));
    sandbox.commit_on("upstream", &names.map(|name| (name, Some(&*new))));
    sandbox.commit_on("fork", &names.map(|name| (name, Some(&*changed))));
    sandbox.stops("merge upstream");
    resolve(&sandbox, 0);
    let merged = upgraded(&changed);
    let expected = [merged.clone(), merged.replace('\n', "\r\n"), merged];
    assert_eq!(names.map(|name| sandbox.read(name)), expected);
}

#[test]
fn the_llfix_toml_beside_the_tests_gives_the_rules() {
    let config = "rules = ['opaque-pointers']\nexclude = ['kept.ll']\n";
    let names = ["test/t.ll", "test/kept.ll", "notes.md"];
    let sandbox = Sandbox::forked(
        &[&names.map(|name| (name, BASE))[..], &[("test/llfix.toml", config)]].concat(),
    );
    let (new, changed) = (upgraded(BASE), volatile(BASE));
    sandbox.commit_on("upstream", &names.map(|name| (name, Some(&*new))));
    sandbox.commit_on("fork", &names.map(|name| (name, Some(&*changed))));
    sandbox.stops("merge upstream");
    assert_snapshot!(text(&sandbox.run("resolve", 1).stderr), @r"
    notes.md: conflict: as git left it
    test/kept.ll: conflict: as git left it
    1 test resolved, 0 more upgraded, 2 files still in conflict
    ");
}

#[test]
fn nothing_is_written_where_it_cannot_be_done_right() {
    let sandbox = Sandbox::diverged(&volatile(BASE), &upgraded(BASE));
    assert!(resolve(&sandbox, 2).starts_with("error: git has not stopped"));
    sandbox.stops("merge upstream");
    let before = sandbox.files();

    let twice = sandbox.run("resolve -m 'ret ${rest:any}' -w 'ret ${rest}, 0'", 2);
    assert!(text(&twice.stderr).starts_with("error: t.ll: rule one-off changes its own result"));
    assert!(text(&sandbox.run("resolve", 2).stderr).starts_with("error: no rules are selected"));
    sandbox.write(".git/index.lock", "");
    assert!(resolve(&sandbox, 2).contains("index.lock"));
    assert_eq!(sandbox.files(), before);
}
