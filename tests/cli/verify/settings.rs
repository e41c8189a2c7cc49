//! lit as projects and people set it up: build folders, exclusions, filters and `LIT_OPTS`.

use super::{CONFIG, LIT, suite, test};
use crate::sandbox::{OLD, RENAME, Sandbox, expect, text};

fn verify() -> String {
    format!("apply {RENAME} --verify --lit {LIT}")
}

fn is_changed(sandbox: &Sandbox, name: &str) -> bool {
    sandbox.read(name).contains("poison")
}

/// Two suites as CMake leaves them. Only the build knows where the tools are. The sources of the
/// second hold a template alone.
fn cmake_project() -> Sandbox {
    let sandbox = Sandbox::new(&[
        ("src/ir/lit.cfg.py", "config.tools\n"),
        ("src/plugin/test/lit.cfg.in", ""),
    ]);
    for (source, build) in [("src/ir", "out/test"), ("src/plugin/test", "out/tools/plugin/check")] {
        let roots = format!(
            "config.test_source_root = {:?}\nconfig.test_exec_root = os.path.dirname(__file__)",
            sandbox.path(source)
        );
        sandbox.write(format!("{build}/lit.site.cfg.py"), format!("{CONFIG}{roots}"));
        sandbox.write(format!("{source}/a/good.ll"), test("undef", "undef"));
        sandbox.write(format!("{source}/a/harmed.ll"), test("undef", "{{u.def}}"));
    }
    sandbox
}

#[test]
#[ignore = "needs llvm-22-tools"]
fn the_suites_of_a_build_folder_judge_their_sources() {
    for (option, config) in [("--build out", ""), ("", "build = '../out'")] {
        let sandbox = cmake_project();
        sandbox.write("src/llfix.toml", config);
        let said = text(&sandbox.run(&format!("{} {option} src", verify()), 1).stderr);
        assert!(said.contains("src/plugin/test/a/harmed.ll:2:10: rolled back: CHECK:"), "{said}");
        assert!(said.contains("4 tests: 2 passing, 2 rolled back"), "{said}");
        for source in ["src/ir", "src/plugin/test"] {
            let changed = ["good", "harmed"]
                .map(|name| is_changed(&sandbox, &format!("{source}/a/{name}.ll")));
            assert_eq!(changed, [true, false]);
        }
    }
}

#[test]
#[ignore = "needs llvm-22-tools"]
fn without_the_build_folder_the_error_asks_for_it() {
    let sandbox = cmake_project();
    let before = sandbox.files();
    for source in ["src/ir", "src/plugin"] {
        let said = text(&sandbox.run(&format!("{} {source}", verify()), 2).stderr);
        assert!(said.contains("name its folder with --build"), "{said}");
    }
    let said = text(&sandbox.run(&format!("{} --build src src", verify()), 2).stderr);
    assert!(said.starts_with("error: the build folder src holds no lit.site.cfg.py"), "{said}");
    assert_eq!(sandbox.files(), before);
}

#[test]
#[ignore = "needs llvm-22-tools"]
fn a_filter_may_match_one_suite_of_two() {
    let sandbox = cmake_project();
    sandbox.write("src/ir/only.ll", test("undef", "undef"));
    expect(
        sandbox
            .llfix(&format!("{} --build out --exclude harmed.ll src", verify()))
            .env("LIT_FILTER", "only"),
        0,
    );
    assert_eq!(
        ["src/ir/only.ll", "src/ir/a/good.ll"].map(|name| is_changed(&sandbox, name)),
        [true, false]
    );
}

#[test]
#[ignore = "needs llvm-22-tools"]
fn lit_opts_cannot_hide_or_make_up_a_result() {
    let all = [
        "-o mine.json --report-failures-only",
        "--use-unique-output-file-name --no-execute -sv",
        "--num-shards 2 --run-shard 1 --order lexical",
        "--max-tests 3 --order lexical",
    ];
    for options in all {
        let sandbox = suite(&["a.ll", "b.ll", "d.ll"].map(|name| (name, test("undef", "undef"))));
        sandbox.write("test/c.ll", test("undef", "{{u.def}}"));
        let said = text(&expect(sandbox.llfix(&verify()).env("LIT_OPTS", options), 1).stderr);
        assert!(said.contains("test/c.ll:2:10: rolled back"), "{options}: {said}");
        assert_eq!(
            ["test/a.ll", "test/c.ll"].map(|name| is_changed(&sandbox, name)),
            [true, false]
        );
    }
}

#[test]
#[ignore = "needs llvm-22-tools"]
fn a_filter_does_not_silence_the_other_readers_of_an_input() {
    let reading =
        |check| format!("; RUN: opt -S %S/Inputs/m.ll | FileCheck %s\n; CHECK: {check}\n");
    let sandbox = suite(&[
        ("Inputs/m.ll", OLD.to_owned()),
        ("content.ll", reading("i8")),
        ("insists.ll", reading("{{u.def}}")),
    ]);
    sandbox.run(&format!("apply {RENAME} --verify --lit '{LIT} --filter content'"), 1);
    assert_eq!(sandbox.read("test/Inputs/m.ll"), OLD);
}

#[test]
#[ignore = "needs llvm-22-tools"]
fn what_the_suite_excludes_is_no_test() {
    let sandbox = suite(&[
        ("off.ll", test("undef", "7")),
        ("Off/t.ll", test("undef", "7")),
        ("t.ll", test("0", "0")),
    ]);
    sandbox.write("test/lit.cfg.py", format!("{CONFIG}config.excludes += ['off.ll', 'Off']"));
    let said = text(&sandbox.run(&verify(), 0).stderr);
    assert!(said.ends_with("No test is known to read 2 changed files.\n"), "{said}");
}

#[test]
#[ignore = "needs llvm-22-tools"]
fn a_suite_of_standalone_tests_is_judged_too() {
    let sandbox = suite(&[("t.ll", test("undef", "undef"))]);
    let standalone = "config.suffixes = config.excludes = []\nconfig.standalone_tests = True";
    sandbox.write("test/lit.cfg.py", format!("{CONFIG}{standalone}"));
    let said = text(&sandbox.run(&verify(), 0).stderr);
    assert!(said.contains("1 passing"), "{said}");
}
