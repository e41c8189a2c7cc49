//! `--series`: `git am` of the patches gives the tree that `apply` gives.

use insta::assert_snapshot;

use crate::rules::WIDEN;
use crate::sandbox::{NEW, OLD, RENAME, Sandbox, expect, text};

/// Runs git with these `arguments` and the patches in `folder`.
fn am(sandbox: &Sandbox, arguments: &str, folder: &str) {
    let entries = sandbox.path(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut patches: Vec<_> = entries.filter(|path| path.is_file()).collect();
    patches.sort();
    expect(sandbox.command("git", arguments).args(patches), 0);
}

/// Makes a series with these `rules`, commits it, and returns the commits in `format`.
fn landed(files: &[(&str, &str)], rules: &str, split: &str, format: &str) -> String {
    let (mailed, applied) = (Sandbox::new(files).committed(), Sandbox::new(files));
    mailed.run(&format!("diff {rules} --series .git/out {split}"), 1);
    am(&mailed, "am", ".git/out");
    applied.run(&format!("apply {rules}"), 0);
    assert_eq!(mailed.files(), applied.files());
    text(&mailed.git(&format!("log --reverse --min-parents=1 '--format={format}'")))
}

#[test]
fn a_patch_has_a_subject_the_reason_the_command_and_its_diffstat() {
    let sandbox = Sandbox::new(&[("widen.toml", WIDEN), ("t.ll", OLD)]);
    let output =
        sandbox.run(&format!("apply -r widen.toml {RENAME} --series out --color never"), 0);
    assert_snapshot!(text(&output.stdout), @r"
    # out/0001-widen.patch
     t.ll | 2 +-
     1 file changed, 1 insertion(+), 1 deletion(-)

    # out/0002-one-off.patch
     t.ll | 2 +-
     1 file changed, 1 insertion(+), 1 deletion(-)
    ");
    assert_snapshot!(sandbox.read("out/0001-widen.patch"), @r"
    From 0000000000000000000000000000000000000000 Mon Sep 17 00:00:00 2001
    From: Tester <tester@example.invalid>
    Subject: [PATCH 1/2] Widen bytes
    MIME-Version: 1.0
    Content-Type: text/plain; charset=UTF-8
    Content-Transfer-Encoding: 8bit

    Bytes are too narrow.

    Made by the rule `widen` of this command:

        llfix apply -r widen.toml --match undef --with poison --series out --color never
    ---
     t.ll | 2 +-
     1 file changed, 1 insertion(+), 1 deletion(-)

    diff --git a/t.ll b/t.ll
    index 46f5c0cff42d..93197f7609bb 100644
    --- a/t.ll
    +++ b/t.ll
    @@ -1 +1 @@
    -@g = global i8 undef
    +@g = global i32 undef
    ");
}

#[test]
fn git_am_takes_each_kind_of_series_whatever_the_files_hold() {
    let crlf = format!("; a=b \t\r\n; {}From é\0 \n{}", "x".repeat(70), OLD.replace('\n', "\r\n"));
    let files = [
        ("widen.toml", WIDEN),
        ("top.ll", OLD),
        ("a/crlf.ll", &crlf),
        ("a/b/odd \"näme\".ll", OLD.trim_end()),
        ("a/z.ll", "@g = global i16 undef\n"),
        ("c/nul.ll", "; \0\n@g = global i8 0\n"),
    ];
    let rules = format!("-r widen.toml {RENAME}");
    let logs = ["", "--split-by folder", "--split-by folder=1"]
        .map(|split| landed(&files, &rules, split, "%an: %s"));
    assert_snapshot!(logs.join("\n"), @r"
    Tester: Widen bytes
    Tester: Replace `undef` with `poison`

    Tester: Rewrite tests by 2 rules
    Tester: a: Rewrite tests by 2 rules
    Tester: a/b: Rewrite tests by 2 rules
    Tester: c: Widen bytes

    Tester: Rewrite tests by 2 rules
    Tester: a: Rewrite tests by 2 rules
    Tester: c: Widen bytes
    ");
}

#[test]
fn a_rules_own_words_stay_text() {
    let doc = r#""""
From: somebody else
---
diff --git a/x b/x
From 0000000000000000000000000000000000000000 Mon Sep 17 00:00:00 2001
""""#;
    let rule = WIDEN
        .replace("Widen bytes", r"Wïden =?x?=\nCc: all")
        .replace("\"Bytes are too narrow.\"", doc);
    let log = landed(&[("widen.toml", &rule), ("t.ll", OLD)], "-r widen.toml", "", "%an%n%B");
    assert_snapshot!(log, @r"
    Tester
    Wïden =?x?=\nCc: all

     From: somebody else
     ---
     diff --git a/x b/x
     From 0000000000000000000000000000000000000000 Mon Sep 17 00:00:00 2001

    Made by the rule `widen` of this command:

        llfix diff -r widen.toml --series .git/out
    ");
}

#[test]
fn an_earlier_series_is_neither_overwritten_nor_mixed_in() {
    let sandbox = Sandbox::new(&[("out/0007-old.patch", "kept"), ("t.ll", OLD)]);
    let before = sandbox.files();
    let output = sandbox.run(&format!("apply {RENAME} --series out"), 2);
    assert!(text(&output.stderr).starts_with("error: out already holds patches"));
    assert_eq!(sandbox.files(), before);
}

#[test]
fn git_am_takes_files_that_git_checks_out_with_crlf() {
    let crlf = |text: &str| format!("; first\n{text}").replace('\n', "\r\n");
    for (attributes, autocrlf) in [("*.ll eol=crlf", false), ("", true)] {
        let sandbox = Sandbox::new(&[(".gitattributes", attributes), ("t.ll", &crlf(OLD))]);
        sandbox.git("init -q");
        sandbox.git(&format!("config core.autocrlf {autocrlf}"));
        let sandbox = sandbox.committed();
        sandbox.git_with_input("apply --check", &sandbox.run(&format!("diff {RENAME}"), 1).stdout);
        sandbox.run(&format!("diff {RENAME} --series .git/out"), 1);
        am(&sandbox, "am", ".git/out");
        assert_eq!(sandbox.read("t.ll"), crlf(NEW));
        let id = text(&sandbox.git("rev-parse --short=12 HEAD:t.ll"));
        assert!(sandbox.read(".git/out/0001-one-off.patch").contains(id.trim()));
    }
}

#[test]
fn a_three_way_git_am_finds_the_blobs_of_a_sha256_repository() {
    let sandbox = Sandbox::new(&[("t.ll", &format!("; 1\n; 2\n{OLD}"))]);
    sandbox.git("init -q --object-format=sha256");
    let sandbox = sandbox.committed();
    sandbox.run(&format!("diff {RENAME} --series .git/out"), 1);
    sandbox.write("t.ll", format!("; one\n; 2\n{OLD}"));
    sandbox.git("commit -qam meanwhile");
    am(&sandbox, "am --3way", ".git/out");
    assert_eq!(sandbox.read("t.ll"), format!("; one\n; 2\n{NEW}"));
}

#[test]
fn a_submodule_gets_a_series_of_its_own() {
    let module = Sandbox::new(&[("test/t.ll", OLD)]).committed();
    let sandbox = Sandbox::new(&[("t.ll", OLD)]).committed();
    sandbox.git(&format!(
        "-c protocol.file.allow=always submodule add -q {} llvm",
        module.path("").display()
    ));
    sandbox.git("commit -qm module");
    let said = text(&sandbox.run(&format!("diff {RENAME} --series .git/out"), 1).stderr);
    assert!(said.contains("run `git am` there with the patches in .git/out/llvm"), "{said}");
    am(&sandbox, "am", ".git/out");
    am(&sandbox, "-C llvm am", ".git/out/llvm");
    assert_eq!([sandbox.read("t.ll"), sandbox.read("llvm/test/t.ll")], [NEW, NEW]);
}
