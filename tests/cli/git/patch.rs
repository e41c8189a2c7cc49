//! The patch is git's, and gives the bytes that `apply` writes.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;

use bstr::ByteSlice;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::sandbox::{NEW, OLD, RENAME, Sandbox, expect};

/// Applies the rule, and compares all that llfix prints with what git says about the result.
#[track_caller]
fn assert_output_is_gits(sandbox: Sandbox, rule: &str) {
    let sandbox = sandbox.committed();
    let ours = sandbox.run(&format!("apply {rule}"), 0).stdout;
    let gits = [sandbox.git("diff --text --abbrev=12"), sandbox.git("diff --stat=80")].join(&b'\n');
    assert_eq!(ours.as_bstr(), gits.as_bstr());
    sandbox.git_with_input("apply -R", &ours);
    assert_eq!(sandbox.git("status --porcelain"), b"");
}

#[test]
fn hunks_join_split_and_take_their_headings_as_in_git() {
    let sandbox = Sandbox::new(&[]);
    let long = format!("define void @{}é() {{", "f".repeat(66));
    for gap in 0..9 {
        let filler =
            |from: usize| (from..from + gap).map(|n| format!("; {n}\n")).collect::<String>();
        let (a, b, c) = (filler(10), filler(20), filler(30));
        sandbox.write(
            format!("{gap}.ll"),
            format!("{long}\n{a}{OLD}{b}{OLD}_label:  \r\n{c}{OLD}{a}"),
        );
    }
    sandbox.write("open-end.ll", OLD.trim_end());
    sandbox.write("open-context.ll", format!("\u{feff}{OLD}; a lone \r and no end"));
    sandbox.write("script.ll", OLD);
    fs::set_permissions(sandbox.path("script.ll"), Permissions::from_mode(0o755)).unwrap();
    assert_output_is_gits(sandbox, RENAME);
}

#[test]
fn odd_names_are_quoted_as_in_git() {
    let sandbox = Sandbox::new(&[]);
    for name in ["a space", "a \"quote\"", "new\nline", "tab\t\\", "café", "-dash"] {
        sandbox.write(format!("{name}.ll"), OLD);
    }
    // Other systems refuse a name that is not UTF-8.
    if cfg!(target_os = "linux") {
        sandbox.write(OsStr::from_bytes(b"latin\xE9.ll"), OLD);
    }
    assert_output_is_gits(sandbox, RENAME);
}

#[test]
fn a_wide_diffstat_is_scaled_and_cut_as_in_git() {
    let sandbox = Sandbox::new(&[("one.ll", OLD)]);
    sandbox.write(format!("{}many.ll", "folder/".repeat(12)), OLD.repeat(700));
    sandbox.write(format!("{}.ll", "n".repeat(70)), OLD.repeat(90));
    assert_output_is_gits(sandbox, RENAME);
}

#[test]
fn a_patch_from_a_subfolder_names_files_from_the_root() {
    let sandbox = Sandbox::new(&[("llvm/test/t.ll", OLD)]).committed();
    let mut diff = sandbox.llfix(&format!("diff {RENAME}"));
    sandbox.git_with_input("apply", &expect(diff.current_dir(sandbox.path("llvm/test")), 1).stdout);
    assert_eq!(sandbox.read("llvm/test/t.ll"), NEW);
}

#[test]
fn outside_a_repository_no_patch_names_a_parent_folder() {
    let sandbox = Sandbox::new(&[("here/h.ll", NEW), ("there/t.ll", OLD)]);
    let mut diff = sandbox.llfix(&format!("diff {RENAME} ../there"));
    let patch = expect(diff.current_dir(sandbox.path("here")), 1).stdout;
    assert!(patch.starts_with(b"diff --git a/t.ll b/t.ll\n"));
}

/// Mostly line ends, and bytes that mean something in a patch.
fn bytes(most: usize) -> impl Strategy<Value = Vec<u8>> {
    vec(prop_oneof![5 => select(&b"\n\n\n\rab +-\\@\0"[..]), 1 => any::<u8>()], 0..most)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn git_apply_gives_what_apply_writes_for_any_bytes(
        files in vec(vec(bytes(30), 1..8), 20),
        with in select(&["poison", "", "a\nb", "undef undef"][..]),
    ) {
        let [patched, applied] = [(); 2].map(|()| Sandbox::new(&[("sure.ll", OLD)]));
        for (number, pieces) in files.iter().enumerate() {
            let text = [b" ", &pieces.join(&b" undef "[..])[..]].concat();
            patched.write(format!("{number}.ll"), &text);
            applied.write(format!("{number}.ll"), &text);
        }
        let output = applied.llfix("apply --regex undef --with").arg(with).output().unwrap();
        prop_assert!(output.status.success(), "{:?}", output.stderr.as_bstr());
        let gits_stat = patched.git_with_input("apply --stat", &output.stdout);
        prop_assert_eq!(output.stdout.lines().next_back(), gits_stat.lines().next_back());
        patched.git_with_input("apply --whitespace=nowarn", &output.stdout);
        prop_assert_eq!(patched.files(), applied.files());
    }
}
