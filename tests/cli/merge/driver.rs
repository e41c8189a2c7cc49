use super::{BASE, RULE, upgraded, volatile};
use crate::sandbox::{Sandbox, expect, text};

fn install(sandbox: &Sandbox, rules: &str) {
    sandbox.run(&format!("hook install --merge-driver {rules}"), 0);
}

#[test]
fn a_branch_is_rebased_across_an_upgrade_without_a_stop() {
    let name = "llvm/test/it's 100%A.ll";
    let sandbox = Sandbox::forked(&[(name, BASE)]);
    sandbox.commit_on("upstream", &[(name, Some(&upgraded(BASE)))]);
    let versions = (2..8).map(|number| volatile(BASE).replace("i32 1", &format!("i32 {number}")));
    let versions: Vec<String> = versions.collect();
    versions.iter().for_each(|version| sandbox.commit_on("fork", &[(name, Some(version))]));
    sandbox.stops("rebase upstream");
    sandbox.git("rebase --abort");

    install(&sandbox, "--to 22");
    sandbox.git("rebase upstream");
    for (back, version) in versions.iter().rev().enumerate() {
        assert_eq!(text(&sandbox.git(&format!("show \"HEAD~{back}:{name}\""))), upgraded(version));
    }
    assert_eq!(sandbox.status(), "");
}

#[test]
fn a_rebase_heeds_the_llfix_toml_that_the_branch_adds_last() {
    let sandbox = Sandbox::diverged(&volatile(BASE), &upgraded(BASE));
    sandbox.commit_on("fork", &[("llfix.toml", Some("to = 22\n"))]);
    install(&sandbox, "");
    sandbox.git("rebase upstream");
    assert_eq!(sandbox.read("t.ll"), upgraded(&volatile(BASE)));
}

#[test]
fn a_test_that_git_can_merge_is_left_in_one_syntax() {
    let longer = format!("{BASE}\ndeclare void @third(i8*)\n");
    let sandbox = Sandbox::diverged(&longer, &upgraded(BASE));
    install(&sandbox, "-m '${t:/i\\d+/}* ${p:/%p|[)]/}' -w 'ptr ${p}'");
    sandbox.git("merge --no-edit upstream");
    assert_eq!(sandbox.read("t.ll"), upgraded(&longer));
}

#[test]
fn a_real_conflict_is_marked_as_git_is_set_to() {
    let stores = |number| BASE.replace("i32 1", number);
    let sandbox = Sandbox::diverged(&stores("i32 2"), &upgraded(&stores("i32 3")));
    sandbox.write(".git/info/attributes", "*.ll conflict-marker-size=9\n");
    install(&sandbox, RULE);
    sandbox.stops("-c merge.conflictStyle=zdiff3 merge upstream");
    let merged = sandbox.read("t.ll");
    let sides = merged.lines().skip_while(|line| !line.starts_with('<'));
    let sides: Vec<&str> = sides.map(|line| line.get(..9).unwrap_or(line)).step_by(2).collect();
    assert_eq!(sides[..4], ["<<<<<<<<<", "|||||||||", "=========", ">>>>>>>>>"]);
    assert!(merged.contains("  store i32 1, ptr %p\n") && !merged.contains('*'), "{merged}");
    assert_eq!(sandbox.status(), "UU t.ll\n");
}

#[test]
fn git_merges_alone_if_the_rule_or_llfix_fails() {
    let rule = "summary = 'Pointers'\n[[rewrite]]\nmatch = '${t:type}*'\nwith = 'ptr'\n";
    let sandbox = Sandbox::diverged(&volatile(BASE), &upgraded(BASE));
    sandbox.write("rule.toml", rule);
    install(&sandbox, "--rule rule.toml");
    let is_merged_plainly = || {
        let merged = sandbox.read("t.ll");
        sandbox.git("merge --abort");
        ["<<<<<<< ", "load volatile i8, i8*", "load i8, ptr", "store i32 1, ptr"]
            .iter()
            .all(|part| merged.contains(part))
    };
    sandbox.write("rule.toml", "broken");
    assert!(sandbox.stops("merge upstream").contains("t.ll is merged without llfix: "));
    assert!(is_merged_plainly());

    let command = text(&sandbox.git("config merge.llfix.driver"));
    let mut set = sandbox.command("git", "config merge.llfix.driver");
    expect(set.arg(format!("./gone{}", command.trim_start_matches('\'').trim_end())), 0);
    sandbox.stops("merge upstream");
    assert!(is_merged_plainly());
}

#[test]
fn installing_and_uninstalling_touch_nothing_else() {
    let sandbox = Sandbox::forked(&[]);
    sandbox.write(".git/info/attributes", "kept.ll merge=union");
    let settings = || [".git/config", ".git/info/attributes"].map(|name| sandbox.read(name));
    let before = settings();
    sandbox.run("hook install --merge-driver --rule no-such-rule", 2);
    assert_eq!(settings(), before);

    install(&sandbox, RULE);
    let installed = settings();
    install(&sandbox, RULE);
    assert_eq!(settings(), installed);
    assert!(!sandbox.path(".git/hooks/pre-commit").exists());
    let files = "kept.ll t.mir lib/a.cpp clang/test/a.cpp test/CodeGen/a.c";
    insta::assert_snapshot!(text(&sandbox.git(&format!("check-attr merge {files}"))), @r"
    kept.ll: merge: union
    t.mir: merge: llfix
    lib/a.cpp: merge: unspecified
    clang/test/a.cpp: merge: llfix
    test/CodeGen/a.c: merge: llfix
    ");

    sandbox.run("hook uninstall --merge-driver", 0);
    assert_eq!(settings(), before);
}
