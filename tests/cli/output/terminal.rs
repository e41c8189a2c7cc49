//! What `diff` and `apply` print, and on which stream.

use insta::assert_snapshot;
use insta_cmd::assert_cmd_snapshot;

use crate::sandbox::{NEW, OLD, RENAME, Sandbox, expect, holding, text};

const KERNELS: &str = "\
; RUN: opt -S %s | FileCheck %s
; CHECK: define void @entry(
define void @entry() {
  call void @helper(i8 undef)
  ret void
}

define void @helper(i8 %x) {
  ret void
}
";

fn two_tests() -> Sandbox {
    Sandbox::new(&[
        ("AMDGPU/kernels.ll", KERNELS),
        ("X86/deep/global.ll", OLD),
        ("X86/done.ll", NEW),
    ])
}

#[test]
fn diff_prints_patch_diffstat_notes_and_summary_and_writes_nothing() {
    let sandbox = two_tests();
    let before = sandbox.files();
    assert_cmd_snapshot!(sandbox.llfix(&format!("diff -r amdgpu-kernel {RENAME}")), @r"
    success: false
    exit_code: 1
    ----- stdout -----
    diff --git a/AMDGPU/kernels.ll b/AMDGPU/kernels.ll
    index 195c6fa0cb22..1f0c5b4edac8 100644
    --- a/AMDGPU/kernels.ll
    +++ b/AMDGPU/kernels.ll
    @@ -1,7 +1,7 @@
     ; RUN: opt -S %s | FileCheck %s
    -; CHECK: define void @entry(
    -define void @entry() {
    -  call void @helper(i8 undef)
    +; CHECK: define amdgpu_kernel void @entry(
    +define amdgpu_kernel void @entry() {
    +  call void @helper(i8 poison)
       ret void
     }
     
    diff --git a/X86/deep/global.ll b/X86/deep/global.ll
    index 46f5c0cff42d..f8c3691ff5d4 100644
    --- a/X86/deep/global.ll
    +++ b/X86/deep/global.ll
    @@ -1 +1 @@
    -@g = global i8 undef
    +@g = global i8 poison

     AMDGPU/kernels.ll  | 6 +++---
     X86/deep/global.ll | 2 +-
     2 files changed, 4 insertions(+), 4 deletions(-)

    ----- stderr -----
    AMDGPU/kernels.ll:8:1: note: @helper is called, and a kernel cannot be [amdgpu-kernel]
    amdgpu-kernel  2 sites in 1 file, 1 note
    one-off        2 sites in 2 files
    3 files searched: 2 files to change
    ");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn apply_prints_what_diff_does_and_leaves_nothing_to_do() {
    let sandbox = two_tests();
    let preview = sandbox.run(&format!("diff {RENAME}"), 1);
    assert_eq!(sandbox.run(&format!("apply {RENAME}"), 0).stdout, preview.stdout);
    assert_eq!(sandbox.read("X86/deep/global.ll"), NEW);
    assert_eq!(sandbox.run(&format!("diff {RENAME}"), 0).stdout, b"");
}

#[test]
fn stat_and_quiet_print_less() {
    let sandbox = two_tests();
    assert_snapshot!(text(&sandbox.run(&format!("diff --stat {RENAME}"), 1).stdout), @r"
    AMDGPU/kernels.ll  | 2 +-
    X86/deep/global.ll | 2 +-
    2 files changed, 2 insertions(+), 2 deletions(-)
    ");
    assert_eq!(sandbox.run(&format!("diff --quiet {RENAME}"), 1).stdout, b"");
}

#[test]
fn each_rule_or_folder_can_have_its_own_diffstat() {
    let sandbox = two_tests();
    let split = |by| {
        let arguments = format!("diff --stat --split-by {by} -r amdgpu-kernel {RENAME}");
        text(&sandbox.run(&arguments, 1).stdout)
    };
    assert_snapshot!(split("rule"), @r"
    # amdgpu-kernel: Mark AMDGPU test functions as kernels
     AMDGPU/kernels.ll | 4 ++--
     1 file changed, 2 insertions(+), 2 deletions(-)

    # one-off: Replace `undef` with `poison`
     AMDGPU/kernels.ll  | 2 +-
     X86/deep/global.ll | 2 +-
     2 files changed, 2 insertions(+), 2 deletions(-)
    ");
    assert_snapshot!(split("folder"), @r"
    # AMDGPU
     AMDGPU/kernels.ll | 6 +++---
     1 file changed, 3 insertions(+), 3 deletions(-)

    # X86/deep
     X86/deep/global.ll | 2 +-
     1 file changed, 1 insertion(+), 1 deletion(-)
    ");
    assert!(split("folder=1").contains("# X86\n"));
}

#[test]
fn patches_split_by_rule_apply_in_turn() {
    let (patched, applied) = (two_tests(), two_tests());
    let rules = "-r amdgpu-kernel -m amdgpu_kernel -w spir_kernel";
    patched
        .git_with_input("apply", &patched.run(&format!("diff --split-by rule {rules}"), 1).stdout);
    applied.run(&format!("apply {rules}"), 0);
    assert!(applied.read("AMDGPU/kernels.ll").contains("spir_kernel"));
    assert_eq!(patched.files(), applied.files());
}

#[test]
fn colour_marks_the_changed_words() {
    let output = Sandbox::new(&[("t.ll", OLD)]).run(&format!("diff --color always {RENAME}"), 1);
    assert_snapshot!(text(&output.stdout).replace('\x1b', "^"), @r"
    ^[1mdiff --git a/t.ll b/t.ll^[0m
    ^[1mindex 46f5c0cff42d..f8c3691ff5d4 100644^[0m
    ^[1m--- a/t.ll^[0m
    ^[1m+++ b/t.ll^[0m
    ^[36m@@ -1 +1 @@^[0m
    ^[31m-@g = global i8 ^[7m^[31mundef^[0m^[31m^[0m
    ^[32m+@g = global i8 ^[7m^[32mpoison^[0m^[32m^[0m

     t.ll | 2 ^[32m+^[0m^[31m-^[0m
     1 file changed, 1 insertion(+), 1 deletion(-)
    ");
}

#[test]
fn a_site_that_is_left_is_named_and_makes_the_exit_code_1() {
    let sandbox = Sandbox::new(&[("t.ll", "\n@\"é\" = global i8 undef\n")]);
    assert_cmd_snapshot!(sandbox.llfix("apply --match undef"), @r"
    success: false
    exit_code: 1
    ----- stdout -----

    ----- stderr -----
    t.ll:2:18: left: Found `undef` [one-off]
    one-off  1 site left
    1 file searched: 0 files changed, 1 site left for a person
    ");
}

#[test]
fn a_run_that_changes_nothing_says_what_it_passed_over() {
    let sandbox = Sandbox::new(&[("a.yaml", OLD), ("b.cpp", "int undef;\n"), ("old/c.ll", OLD)]);
    assert_cmd_snapshot!(sandbox.llfix(&format!("diff {RENAME} --exclude old")), @r"
    success: true
    exit_code: 0
    ----- stdout -----

    ----- stderr -----
    The old form remains (--remnants lists each site):
      1 site in C or C++, which the rule does not read [one-off]
      1 site in .yaml files, which are not read without --ext [one-off]
    1 file searched: 0 files to change
    hint: passed over 1 file (.yaml); to read such files, pass --ext or list their `extensions` in llfix.toml
    hint: the code of 1 C, C++ or TableGen file is read only by a rule for its language: pass --lang, or name the files
    hint: --exclude or `exclude` in llfix.toml covered 1 path
    hint: part of a token takes --regex, and RUN lines, strings and comments take --in
    ");
    assert_cmd_snapshot!(Sandbox::new(&[]).llfix(&format!("diff {RENAME}")), @r"
    success: true
    exit_code: 0
    ----- stdout -----

    ----- stderr -----
    0 files searched: 0 files to change
    hint: tests are .ll, .mir and the like; --no-ignore reads hidden and ignored files too
    ");
}

#[test]
fn output_is_in_gits_order_for_any_number_of_jobs() {
    let sandbox = Sandbox::new(&[("a.ll", OLD), ("a/b.ll", OLD), ("a-b.ll", OLD), ("B.ll", OLD)]);
    (0..300).for_each(|number| sandbox.write(format!("{}/{number}.ll", number % 7), OLD));
    let sandbox = sandbox.committed();
    let alone = sandbox.run(&format!("diff -j1 {RENAME}"), 1).stdout;
    assert_eq!(sandbox.run(&format!("apply -j9 {RENAME}"), 0).stdout, alone);
    assert!(alone.starts_with(&sandbox.git("diff --abbrev=12")));
}

#[test]
fn apply_filters_standard_input_and_never_swallows_it() {
    let sandbox = Sandbox::new(&[("t.ll", "on disk\n")]);
    let filter = |name: &str, input: &[u8], code| {
        let mut command = sandbox.llfix(&format!("apply {RENAME} --stdin-path {name} -"));
        expect(command.stdin(holding(input)), code).stdout
    };
    assert_eq!(filter("t.ll", OLD.as_bytes(), 0), NEW.as_bytes());
    assert_eq!(filter("not/there.ll", NEW.as_bytes(), 0), NEW.as_bytes());
    assert_eq!(filter("t.yaml", OLD.as_bytes(), 0), OLD.as_bytes());
    assert_eq!(filter("t.ll", b"\xFF\xFEu\0", 2), b"\xFF\xFEu\0");
    assert_eq!(sandbox.read("t.ll"), "on disk\n");
    assert_cmd_snapshot!(sandbox.llfix(&format!("apply {RENAME} -")), @r"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: standard input takes `-` as the only path, together with --stdin-path
    hint: the name tells the language, as in `--stdin-path test.ll -`
    ");
}

#[test]
fn every_subcommand_has_examples_completions_and_a_man_page() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run("man pages", 0);
    let (help, script) =
        (sandbox.run("--help", 0).stdout, sandbox.run("completions bash", 0).stdout);
    let help = text(&help);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.filter(|line| !line.starts_with("   "));
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"apply"));
    for name in names.into_iter().filter(|name| *name != "help") {
        let help = text(&sandbox.run(&format!("{name} --help"), 0).stdout);
        assert!(help.rsplit("\n\n").next().unwrap().starts_with("Examples:"), "{help}");
        assert!(text(&script).contains(&format!("llfix,{name})")));
        assert!(sandbox.read(format!("pages/llfix-{name}.1")).contains(".SH SYNOPSIS"));
    }
}

#[test]
fn the_source_of_a_rule_is_a_rule_file_that_passes_its_examples() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("mine.toml", sandbox.run("rules undef-to-poison --source", 0).stdout);
    sandbox.run("test mine.toml", 0);
    let said = text(&sandbox.run("rules opaque-pointers --source", 0).stderr);
    assert!(said.contains("written in Rust"), "{said}");
}

#[test]
fn a_strict_test_names_the_rewrite_that_no_example_needs_and_a_doubtful_rule_warns() {
    let rule = "summary = 's'\nafter = ['nothing']\n\
                [[rewrite]]\nmatch = 'undef'\nwith = 'poison'\n\
                [[rewrite]]\nmatch = 'i8'\nwith = 'i16'\n\
                [[example]]\nbefore = 'ret i1 undef'\nafter = 'ret i1 poison'\n";
    let sandbox = Sandbox::new(&[("r.toml", rule)]);
    let strict = sandbox.run("test --strict r.toml", 1);
    assert_snapshot!(text(&strict.stderr) + &text(&strict.stdout), @r"
    warning: r.toml:2:11: `after` names `nothing`, and no rule has that id
    FAIL  r: r.toml:6:1: no example needs [[rewrite]] 2
    1 rule tested, 1 failed
    ");
    for command in ["test", "diff -r", "check -r"] {
        assert!(sandbox.run(&format!("{command} r.toml"), 0).stderr.starts_with(&strict.stderr));
    }
}
