//! Where a change comes from, and what is said of files that teach nothing.

use insta::assert_snapshot;

use super::{Learned, committed, edited};
use crate::sandbox::{Sandbox, expect, holding, text};

const FILES: [(&str, &str); 2] =
    [("test/a.ll", "%a = add i8 «undef|poison», 1"), ("test/b.ll", "ret i8 «undef|poison»")];

#[track_caller]
fn error(sandbox: &Sandbox, arguments: &str) -> String {
    let output = sandbox.run(&format!("learn {arguments}"), 2);
    assert_eq!(text(&output.stdout), "");
    text(&output.stderr)
}

#[test]
fn every_way_to_name_a_change_gives_the_same_rule() {
    let sandbox = edited(&FILES);
    let rule = Learned::by(&sandbox, "", 0).rule;
    let patch = sandbox.git("diff");
    sandbox.write(".git/change.patch", &patch);
    let learn = |arguments: &str| text(&sandbox.run(&format!("learn {arguments}"), 0).stdout);
    assert_eq!(learn("--from .git/change.patch"), rule, "a patch that is applied already");

    sandbox.git("commit -qm first test/a.ll");
    sandbox.git("commit -qm second test/b.ll");
    sandbox.git("tag last");
    for range in ["HEAD~2..HEAD", "HEAD~2..", "HEAD~2...last"] {
        assert_eq!(learn(&format!("--from {range}")), rule, "{range}");
    }
    sandbox.git("checkout -q HEAD~2");
    let before = sandbox.files();
    assert_eq!(learn("--from .git/change.patch"), rule);
    let piped = expect(sandbox.llfix("learn --from -").stdin(holding(&patch)), 0);
    assert_eq!(text(&piped.stdout), rule);
    assert_eq!(sandbox.files(), before);
}

#[test]
fn paths_narrow_the_change() {
    let other = ("other/c.ll", "%c = «mul|shl» i8 %a, 2\n%d = «mul|shl» i8 %b, 2");
    let sandbox = committed(&[FILES[0], FILES[1], other]);
    assert!(Learned::by(&sandbox, "--from HEAD", 0).rule.contains("shl"));
    assert!(!Learned::by(&sandbox, "--from HEAD test", 0).rule.contains("shl"));
    assert!(!Learned::by(&sandbox, "--from HEAD --exclude other", 0).rule.contains("shl"));
}

#[test]
fn files_that_teach_nothing_are_named() {
    let long = format!("{}ret i8 «undef|poison»", "; The same.\n".repeat(9));
    let sandbox = edited(&[
        FILES[0],
        ("test/old.ll", &long),
        ("test/gone.ll", "ret void"),
        ("test/data.bc", "\0«1|2»"),
        ("test/data.ll", "\0«3|4»"),
        ("lib/Parser.cpp", "«undef|poison»();\n«undef|poison»();"),
        ("notes.md", "«undef|poison»"),
    ]);
    sandbox.git("mv test/old.ll test/new.ll");
    sandbox.git("rm -q test/gone.ll");
    sandbox.git("commit -qam after");
    let messages = Learned::by(&sandbox, "--from HEAD", 0).messages;
    assert_snapshot!(messages, @r"
    note: no rule renames files, so only the edits count in 1 renamed file: test/new.ll
    note: passed over 1 added or deleted file: test/gone.ll
    note: passed over 2 binary files: test/data.bc, test/data.ll
    note: passed over 2 files outside the tests: lib/Parser.cpp, notes.md
    The rule explains all 2 changed lines in 2 files, with 1 rewrite.
    It changes no other line.
    ");

    sandbox.write(".git/change.patch", sandbox.git("show"));
    assert_eq!(Learned::by(&sandbox, "--from .git/change.patch", 0).messages, messages);
}

#[test]
fn a_change_to_sources_alone_is_learned_from_them() {
    let sandbox = committed(&[
        ("A.cpp", "int a = «oldSize|newSize»(x);"),
        ("B.cpp", "return «oldSize|newSize»(y) + 1;"),
    ]);
    assert_snapshot!(Learned::by(&sandbox, "--from HEAD", 0).rewrites(), @r#"
    summary = "Replace `oldSize` with `newSize`"
    language = "cpp"

    # Seen in 2 lines of 2 files.
    [[rewrite]]
    match = "oldSize"
    with = "newSize"
    "#);
}

#[test]
fn what_is_no_change_is_an_error() {
    let sandbox = committed(&FILES);
    sandbox.git("checkout -q -b side HEAD^");
    sandbox.git("merge -q --no-ff -m merged @{-1}");
    sandbox.write("empty.patch", "Dear all,\n");
    sandbox.write("other.patch", "--- a/test/a.ll\n+++ b/test/a.ll\n@@ -1 +1 @@\n-one\n+two\n");
    sandbox.write("outside.patch", "--- a/../a.ll\n+++ b/../a.ll\n@@ -1 +1 @@\n-one\n+two\n");
    let cases = [
        "",
        "--from HEAD",
        "--from HEAD^",
        "--from nothing",
        "--from=--all",
        "--from empty.patch",
        "--from other.patch",
        "--from outside.patch",
    ];
    assert_snapshot!(cases.map(|arguments| error(&sandbox, arguments)).concat(), @r"
    error: there is no change to learn from: no test is edited
    hint: edit two or three tests by hand and run again, or name a commit with --from
    error: HEAD is a merge; for all that it brought in, pass --from HEAD^..HEAD
    error: HEAD^ has no parent to compare it with; a shallow clone may have cut that off
    error: `nothing` names neither a commit nor a patch file
    error: `--all` names neither a commit nor a patch file
    error: empty.patch: git cannot read it as a patch: No valid patches in input
    error: other.patch: it applies to the tree neither forwards nor backwards: patch failed: test/a.ll:1
    error: outside.patch: it names ../a.ll, which lies outside the tree
    ");
    Learned::by(&sandbox, "--from HEAD^..HEAD", 0);

    sandbox.write("test/b.ll", "ret  i8  poison\n\n");
    assert!(error(&sandbox, "").contains("only blanks are edited"));
    assert!(error(&Sandbox::new(&[]), "").contains("is in no git repository"));
}
