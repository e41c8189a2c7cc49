//! `llfix.toml`.

use insta::assert_snapshot;

use crate::check::follow_advice;
use crate::rules::WIDEN;
use crate::sandbox::{NEW, OLD, RENAME, Sandbox, text};

#[test]
fn it_is_found_above_the_paths_and_selects_rules_files_and_parameters() {
    let config = "\u{feff}format = 1\r\nrules = ['widen']\r\nrule-folders = ['rules']\r\n\
                  exclude = ['/test/frozen']\r\nextensions = ['.yaml']\r\n[set]\r\n\twidth = '16'";
    let check = "# RUN: opt -S %s | FileCheck %s\n# CHECK: global i8\n";
    let sandbox = Sandbox::new(&[
        ("project/llfix.toml", config),
        ("project/rules/nested/widen.toml", WIDEN),
        ("project/test/t.ll", OLD),
        ("project/test/t.yaml", check),
        ("project/test/frozen/t.ll", OLD),
    ]);
    sandbox.run("apply project/test", 0);
    assert_eq!(sandbox.read("project/test/t.ll"), OLD.replace("i8", "i16"));
    assert_eq!(sandbox.read("project/test/t.yaml"), check.replace("i8", "i16"));
    sandbox.run("apply project/test/frozen/t.ll", 0);
    assert_eq!(sandbox.read("project/test/frozen/t.ll"), OLD);
}

#[test]
fn options_take_the_place_of_its_selection_and_its_parameters() {
    let config = "rules = ['widen.toml']\nset = { width = '16' }\n";
    let sandbox = Sandbox::new(&[("llfix.toml", config), ("widen.toml", WIDEN), ("t.ll", OLD)]);
    sandbox.run(&format!("apply {RENAME}"), 0);
    assert_eq!(sandbox.read("t.ll"), NEW);
    sandbox.run("apply --set width=64", 0);
    assert_eq!(sandbox.read("t.ll"), NEW.replace("i8", "i64"));
}

#[test]
fn to_keeps_a_tree_upgraded() {
    let sandbox = Sandbox::new(&[("llfix.toml", "to = 15"), ("t.ll", "@p = global i8* null\n")]);
    sandbox.run("apply", 0);
    assert_eq!(sandbox.read("t.ll"), "@p = global ptr null\n");
}

#[test]
fn each_fault_is_named_with_its_line_and_column() {
    let faults = [
        "to = 22\nexlude = []",
        "to = 'next'",
        "to = 99",
        "format = 2",
        "rules = ['amdgpu-kernel', 'amdgpu-kernal']",
        "rule-folders = ['gone']",
        "exclude = ['a[']",
        "rules = [",
    ];
    let errors =
        faults.map(|config| text(&Sandbox::new(&[("llfix.toml", config)]).run("diff", 2).stderr));
    assert_snapshot!(errors.concat(), @r"
    error: llfix.toml:2:1: unknown field `exlude`, expected one of `format`, `rules`, `lints`, `to`, `skip`, `rule-folders`, `exclude`, `extensions`, `set`, `build`, `tools`, `passes`
    error: llfix.toml:1:6: expected a release such as 22, or a range from low to high such as 19..22
    error: llfix.toml:1:6: cannot upgrade to LLVM 99: the releases are 15 to 23
    error: llfix.toml:1:10: this llfix reads format 1 only
    error: llfix.toml:1:27: no rule is named `amdgpu-kernal`
    hint: did you mean `amdgpu-kernel`? `llfix rules` lists them all
    error: llfix.toml:1:17: gone: No such file or directory (os error 2)
    error: llfix.toml:1:12: error parsing glob 'a[': unclosed character class; missing ']'
    error: llfix.toml:1:10: unclosed array, expected `]`
    ");
}

#[test]
fn paths_under_two_configurations_are_refused() {
    let sandbox = Sandbox::new(&[("a/llfix.toml", ""), ("b/llfix.toml", "")]);
    let output = sandbox.run(&format!("diff {RENAME} a b"), 2);
    assert!(text(&output.stderr).contains("run llfix once for each"));
}

#[test]
fn rules_are_skipped_by_option_or_by_key_unless_they_are_named() {
    let sandbox = Sandbox::new(&[("t.ll", "declare void @f(i8* nocapture)\n")]);
    sandbox.run("apply --to 22 --skip captures-none", 0);
    sandbox.write("llfix.toml", "to = 22\nskip = ['captures-none']");
    sandbox.run("apply", 0);
    sandbox.run("apply --to 22", 0);
    assert_eq!(sandbox.read("t.ll"), "declare void @f(ptr nocapture)\n");
    sandbox.run("apply --rule captures-none", 0);
    assert_eq!(sandbox.read("t.ll"), "declare void @f(ptr captures(none))\n");
    assert_snapshot!(text(&sandbox.run("diff --skip capture-none", 2).stderr), @r"
    error: no rule is named `capture-none`
    hint: did you mean `captures-none`? `llfix rules` lists them all
    ");
}

#[test]
fn a_parameter_reaches_an_upgrade_rule_of_the_project() {
    let rule = format!("safety = 'exact'\nsince = 20\n{WIDEN}");
    let config = "rule-folders = ['rules']\nset.width = '16'";
    for (options, width) in [("", "i16"), ("--set width=64", "i64")] {
        let sandbox =
            Sandbox::new(&[("llfix.toml", config), ("rules/widen.toml", &rule), ("t.ll", OLD)]);
        sandbox.run(&format!("apply --to 22 {options}"), 0);
        assert_eq!(sandbox.read("t.ll"), OLD.replace("i8", width));
    }
}

#[test]
fn a_project_adds_its_tools_and_passes() {
    let config = "[tools.acme-opt]\nlike = 'opt'\n[passes.AcmeLower]\nname = 'acme-lower'\nlevel = 'function'";
    let sandbox = Sandbox::new(&[
        ("llfix.toml", config),
        ("t.acme", "; RUN: acme-opt -AcmeLower -dce -S %s\n"),
    ]);
    sandbox.run("apply --to 22 --ext .acme", 0);
    assert_snapshot!(sandbox.read("t.acme"), @"; RUN: acme-opt -passes=acme-lower,dce -S %s");
}

#[test]
fn a_faulty_tool_pass_or_range_is_named_with_its_place() {
    let configs = [
        "\n[tools.mine]\nlike = 'otp'",
        "\n[passes.Mine]\nname = 'mine'",
        "to = '22..19'",
        "skip = ['gone']",
    ];
    let errors = configs
        .map(|config| text(&Sandbox::new(&[("llfix.toml", config)]).run("diff --to 22", 2).stderr));
    assert_snapshot!(errors.concat(), @r"
    error: llfix.toml:2:8: the tool `mine` is like `otp`, which is no known tool
    error: llfix.toml:2:9: `[passes.Mine]` needs a `level`: module, cgscc, function or loop
    error: llfix.toml:1:6: expected a release such as 22, or a range from low to high such as 19..22
    error: llfix.toml:1:9: no rule is named `gone`
    hint: `llfix rules` lists them all
    ");
}

#[test]
fn the_advice_of_a_check_keeps_a_range_of_releases() {
    let test = "; RUN: opt -S %s | FileCheck %s\n; CHECK: @f(ptr nocapture)\ndeclare void @f(ptr nocapture)\n";
    let sandbox = Sandbox::new(&[("llfix.toml", "to = '19..22'"), ("t.ll", test)]);
    follow_advice(&sandbox, &sandbox.run("check", 1).stderr, ".");
    sandbox.run("check", 0);
    assert!(sandbox.read("t.ll").contains("nocapture|captures"), "{}", sandbox.read("t.ll"));
}
