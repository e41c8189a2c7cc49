//! Pass flags from release to release, and beside a project's own.

use crate::case::with;
use crate::sandbox::{Sandbox, text};

const PROJECT: &str = "
    tools.acme-opt.like = 'opt'
    passes.AcmeLower = { name = 'acme-lower', level = 'function' }
    passes.AcmeLink = { name = 'acme-link', level = 'module' }
    passes.acme-peel = { level = 'loop' }
    passes.acme-fast = { option = true }
";

/// The RUN line after `apply` with each of `releases`, and the last run's messages.
fn upgraded(config: &str, line: &str, releases: impl IntoIterator<Item = u32>) -> (String, String) {
    let sandbox = Sandbox::new(&[("llfix.toml", config), ("t.ll", &format!("; RUN: {line}\n"))]);
    let apply = |to| sandbox.llfix(&format!("apply --to {to} t.ll")).output().unwrap();
    let last = releases.into_iter().map(apply).reduce(|_, later| later).unwrap();
    (sandbox.read("t.ll").replace("; RUN: ", "").trim_end().to_owned(), text(&last.stderr))
}

#[test]
fn a_project_s_passes_join_a_pipeline_at_their_level() {
    let (line, _) =
        upgraded(PROJECT, "acme-opt -AcmeLower -dce -acme-peel -AcmeLink -acme-fast %s", [16]);
    assert_eq!(
        line,
        "acme-opt -passes='function(acme-lower,dce,loop(acme-peel)),acme-link' -acme-fast %s"
    );
}

#[test]
fn a_flag_that_may_be_a_pass_keeps_the_list_whole_until_the_project_lists_its_passes() {
    let old = "opt -acme-hack -dce %s";
    let (line, messages) = upgraded("", old, [22]);
    assert_eq!(line, old);
    assert!(messages.contains("`-acme-hack` may be a pass"), "{messages}");
    let (line, messages) = upgraded(PROJECT, old, [22]);
    assert_eq!(line, "opt -acme-hack -passes=dce %s");
    assert!(messages.contains("`-acme-hack` is taken for an option"), "{messages}");
}

#[test]
fn the_old_pass_manager_keeps_its_run_line_for_as_long_as_it_exists() {
    let both = "opt -enable-new-pm=0 -dce %s\n; RUN: opt -passes=dce %s";
    assert_eq!(upgraded("", both, [16]).0, both.replace("; RUN: ", ""));
    assert_eq!(upgraded("", both, [17]).0, "opt -passes=dce %s");
}

#[test]
fn steps_give_what_one_go_gives() {
    for line in [
        "opt -lowerswitch -instcombine -instcombine-max-iterations=2 %s",
        "opt -expand-large-fp-convert -dwarfehprepare %s",
        "opt -expandmemcmp -adce %s",
        "opt -hardware-loops -force-hardware-loops -indvars %s",
        "opt -callbrprepare -scalarizer -scalarize-load-store %s",
        "opt -enable-new-pm=0 -stack-protector -O1 %s",
        "opt -loop-reroll -print-memderefs %s",
        "opt -passes=expand-large-fp-convert,asan-function-pipeline %s",
    ] {
        let (once, _) = upgraded("", line, [23]);
        assert_ne!(once, line);
        assert_eq!(upgraded("", line, 15..=23).0, once);
    }
}

#[test]
fn a_word_in_a_comment_changes_no_pipeline() {
    with("--to 16").gives(
        "
        -; RUN: opt -gvn -S %s
        +; RUN: opt -passes=gvn -S %s
         ; On amdgcn, !tbaa would matter.
        ",
    );
}

#[test]
fn a_skip_comment_may_name_the_rule_by_its_release() {
    with("--to 22").gives(
        "
         ; llfix: skip passes-16
         ; RUN: opt -gvn -S %s
        -; RUN: opt -dce -S %s
        +; RUN: opt -passes=dce -S %s
        ",
    );
}
