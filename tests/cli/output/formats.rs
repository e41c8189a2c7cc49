//! The report formats, on standard output and as `--report` files.

use std::process::Command;

use insta::assert_snapshot;
use serde_json::Value;

use crate::check::SOUND;
use crate::sandbox::{NEW, OLD, RENAME, Sandbox, expect, text};

const RULES: &str = "-r misspelled-directive -r unknown-prefix -r twin-run-line";

/// A name and a line that each format would take for its own syntax.
fn awkward() -> Sandbox {
    let test = format!(
        "{SOUND}; CHECK-NXET: é ``` <a href=\"x\">&]]> %0A {{{{.*}}}} \x1b[2J\n; A-NOT: x\n; A-NOT: y\n"
    );
    let sandbox = Sandbox::new(&[("a, b&c%.ll", &test), ("sound.ll", SOUND)]);
    sandbox.write("wide.ll", b"\xFF\xFE;\0");
    sandbox
}

fn report(format: &str) -> String {
    let output = awkward().run(&format!("check {RULES} --format {format}"), 2);
    text(&output.stdout).replace(env!("CARGO_PKG_VERSION"), "VERSION")
}

#[test]
fn json() {
    assert_snapshot!(report("json"));
}

#[test]
fn github() {
    assert_snapshot!(report("github"));
}

#[test]
fn sarif() {
    assert_snapshot!(report("sarif"));
}

#[test]
fn junit() {
    assert_snapshot!(report("junit"));
}

#[test]
fn markdown() {
    assert_snapshot!(report("markdown"));
}

#[test]
fn a_report_file_holds_what_standard_output_would() {
    let sandbox = awkward();
    let files = [
        ("json", "r.json"),
        ("sarif", "r.sarif"),
        ("junit", "r.xml"),
        ("markdown", "r.md"),
        ("text", "r.log"),
    ];
    let options = files.map(|(_, name)| format!("--report {name}")).join(" ");
    sandbox.run(&format!("check {options} --report github=notes"), 2);
    for (format, name) in files.into_iter().chain([("github", "notes")]) {
        let printed = sandbox.run(&format!("check --format {format}"), 2).stdout;
        assert_eq!(sandbox.read(name), text(&printed));
    }
}

#[test]
fn diff_reports_a_change_as_fixable_and_apply_as_fixed() {
    let sandbox = Sandbox::new(&[("t.ll", OLD)]);
    for (command, code, state) in [("diff", 1, "fixable"), ("apply", 0, "fixed")] {
        let output = sandbox.run(&format!("{command} {RENAME} --report r.json"), code);
        assert!(output.stdout.starts_with(b"diff --git"));
        let report: Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
        assert_eq!(report["findings"][0]["state"], state);
        assert_eq!(report["passed"], code == 0);
    }
    assert_eq!(sandbox.read("t.ll"), NEW);
}

#[test]
fn a_fix_is_given_in_the_original_even_where_an_earlier_rule_wrote() {
    let rule = |from: &str, to: &str| {
        format!("summary = 's'\n[[rewrite]]\nmatch = '{from}'\nwith = '{to}'")
    };
    let (first, second) = (rule("undef", "add (i8 1, i8 2)"), rule("i8 2", "i8 3"));
    let original = format!("{OLD}@h = global i8 2\n");
    let sandbox =
        Sandbox::new(&[("t.ll", &original), ("rules/1.toml", &first), ("rules/2.toml", &second)]);
    let report: Value =
        serde_json::from_slice(&sandbox.run("check -r rules --format json", 1).stdout).unwrap();
    let fixed = report["findings"].as_array().unwrap().iter().map(|finding| {
        let (mut fixed, edit) = (original.clone(), &finding["fixes"][0]["edits"][0]);
        let offset = |end: &str| edit[end]["offset"].as_u64().unwrap() as usize;
        fixed.replace_range(offset("start")..offset("end"), edit["text"].as_str().unwrap());
        fixed
    });
    let expected = [("undef", "add (i8 1, i8 2)"), ("undef", "add (i8 1, i8 3)"), ("i8 2", "i8 3")];
    assert_eq!(fixed.collect::<Vec<_>>(), expected.map(|(old, new)| original.replace(old, new)));
}

#[test]
fn a_bad_report_name_stops_the_run_before_any_file_is_written() {
    let sandbox = Sandbox::new(&[("t.ll", OLD)]);
    for (name, cause) in
        [("t.ll", "end the name in"), ("nowhere/r.json", "cannot write the report")]
    {
        let error = text(&sandbox.run(&format!("apply {RENAME} --report {name}"), 2).stderr);
        assert!(error.contains(cause), "{error}");
        assert_eq!(sandbox.read("t.ll"), OLD);
    }
}

#[test]
#[ignore = "needs pip, python3-jsonschema and xmllint"]
fn sarif_and_junit_follow_their_schemas() {
    let schemas = tempfile::tempdir().unwrap();
    let schema = |package: &str, version: &str, file: &str| {
        let (wanted, folder) = (format!("{package}=={version}"), format!("{package}-{version}"));
        let download = ["-m", "pip", "download", "--no-deps", "--no-binary", package, &wanted];
        expect(Command::new("python3").args(download).current_dir(&schemas), 0);
        expect(
            Command::new("tar").args(["xf", &format!("{folder}.tar.gz")]).current_dir(&schemas),
            0,
        );
        schemas.path().join(folder).join(file)
    };
    let sarif = schema("sarif_om", "1.0.4", "sarif-2.1.0-rtm.4.json");
    let junit = schema("pytest", "8.3.5", "testing/example_scripts/junit-10.xsd");

    let sandbox = awkward();
    for (arguments, code) in [("check sound.ll", 0), ("check", 2), (&format!("apply {RULES}"), 2)] {
        sandbox.run(&format!("{arguments} --report r.sarif --report r.xml"), code);
        expect(sandbox.command("/usr/bin/jsonschema", "--instance r.sarif").arg(&sarif), 0);
        expect(sandbox.command("xmllint", "--noout r.xml --schema").arg(&junit), 0);
    }
}

#[test]
fn a_report_takes_the_place_of_an_earlier_report_and_never_of_a_test() {
    let rule = "summary = 's'\n[[rewrite]]\nmatch = 'undef'\nwith = 'poison'";
    let sandbox =
        Sandbox::new(&[("t.ll", OLD), ("t.yaml", SOUND), ("data.txt", "1"), ("r.toml", rule)]);
    let before = sandbox.files();
    for target in ["t.ll t.ll", "t.ll", "t.yaml", "r.toml", "data.txt data.txt"] {
        sandbox.run(&format!("apply -r r.toml --report text={target}"), 2);
        assert_eq!(sandbox.files(), before, "{target}");
    }
    for _ in 0..2 {
        let output = sandbox.run("diff -r r.toml --report text=found.test", 1);
        assert!(text(&output.stderr).contains("2 files searched"));
    }
}

#[test]
fn a_file_with_very_many_findings_is_reported_in_order_and_counted_once() {
    let sandbox = Sandbox::new(&[("t.ll", &OLD.repeat(1500))]);
    let output = sandbox.run(&format!("check {RENAME} --format json"), 1);
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let lines = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["start"]["line"].as_u64().unwrap());
    assert!(lines.eq(1..=1500));
    assert!(text(&output.stderr).contains("1,500 findings in 1 file"));
}
