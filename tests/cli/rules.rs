//! Naming rules, and `llfix rules` and `llfix test`.

use insta::assert_snapshot;
use insta_cmd::assert_cmd_snapshot;

use crate::sandbox::{OLD, Sandbox, text};

pub const WIDEN: &str = r#"summary = "Widen bytes"
doc = "Bytes are too narrow."
params.width = { help = "the new number of bits", default = "32" }

[[rewrite]]
match = "i8"
with = "i${width}"

[[example]]
before = "@g = global i8 0"
after = "@g = global i32 0"
"#;

#[test]
fn the_examples_of_all_built_in_rules_hold_and_need_every_section() {
    let output = Sandbox::new(&[]).llfix("test --strict").output().unwrap();
    assert!(output.status.success(), "{}{}", text(&output.stdout), text(&output.stderr));
}

#[test]
fn a_failing_example_shows_how_it_differs() {
    let sandbox = Sandbox::new(&[
        ("rules/bare.toml", WIDEN.split("[[example]]").next().unwrap()),
        ("rules/right.toml", WIDEN),
        ("rules/wrong.toml", &WIDEN.replace("global i32", "global i64")),
    ]);
    assert_cmd_snapshot!(sandbox.llfix("test rules"), @r"
    success: false
    exit_code: 1
    ----- stdout -----
    FAIL  bare: it has no [[example]]
    ok    right: 1 example
    FAIL  wrong, example 1 (example.ll): the result differs
    --- expected
    +++ actual
    @@ -1 +1 @@
    -@g = global i64 0
    +@g = global i32 0
    3 rules tested, 2 failed

    ----- stderr -----
    ");
}

#[test]
fn a_rule_is_its_own_manual_page() {
    let sandbox =
        Sandbox::new(&[("llfix.toml", "rule-folders = ['rules']"), ("rules/widen.toml", WIDEN)]);
    let list = text(&sandbox.run("rules", 0).stdout);
    assert!(list.contains("  amdgpu-kernel ") && list.contains(" Widen bytes\n"), "{list}");
    assert_snapshot!(text(&sandbox.run("rules widen", 0).stdout), @r"
    widen: Widen bytes

    Bytes are too narrow.

    Safety  changes meaning: runs only when it is named
    Takes   --set width=VALUE: the new number of bits (default: 32)
    File    rules/widen.toml

    Example: example.ll
    @@ -1 +1 @@
    -@g = global i8 0
    +@g = global i32 0
    ");
}

#[test]
fn a_bad_selection_is_explained_before_any_file_is_touched() {
    let sandbox = Sandbox::new(&[
        ("t.ll", OLD),
        ("widen.toml", WIDEN),
        ("other/widen.toml", WIDEN),
        ("broken.toml", &WIDEN.replace("i${width}", "i${with}")),
    ]);
    let selections = [
        "",
        "-r amdgpu-kernal",
        "-r gone.toml",
        "-r widen.toml -r broken.toml",
        "-r widen.toml -r other",
        "-r widen.toml --set widht=8",
        "-r widen.toml --to 9",
        "-r widen.toml --regex '('",
    ];
    let errors = selections.map(|rules| text(&sandbox.run(&format!("apply {rules}"), 2).stderr));
    assert_snapshot!(errors.concat(), @r"
    error: no rules are selected
    hint: pass --to N, --rule ID or --match PATTERN, or set `to` or `rules` in llfix.toml; `llfix rules` lists the rules
    error: no rule is named `amdgpu-kernal`
    hint: did you mean `amdgpu-kernel`? `llfix rules` lists them all
    error: gone.toml: No such file or directory (os error 2)
    error: broken.toml:7:12: unknown hole `with`; the pattern has none
    error: widen.toml and other/widen.toml are two rules with one id
    error: --set: none of the selected rules has a parameter `widht`
    error: cannot upgrade to LLVM 9: the releases are 15 to 23
    error: --regex:1:1: bad regex: unclosed group
    ");
    assert_eq!(sandbox.read("t.ll"), OLD);
}

#[test]
fn a_one_off_runs_after_the_named_rules() {
    let sandbox = Sandbox::new(&[("t.ll", OLD), ("widen.toml", WIDEN)]);
    sandbox.run("apply -m i32 -w float -r widen.toml -r ./widen.toml", 0);
    assert_eq!(sandbox.read("t.ll"), OLD.replace("i8", "float"));
}
