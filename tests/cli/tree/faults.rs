//! Whatever goes wrong, each file is wholly old or wholly new. No test here depends on timing: a
//! full pipe or a lock holds llfix at the point where the fault is to strike.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use insta_cmd::assert_cmd_snapshot;
use signal_hook::consts::SIGINT;

use crate::sandbox::{LLFIX, NEW, OLD, RENAME, Sandbox, expect, interrupt, text, wait_until};

const FILES: usize = 900;
const LINES: usize = 150;

/// A tree whose patch is far more than a pipe and llfix's own buffers hold.
fn large_tree() -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    (0..FILES).for_each(|number| sandbox.write(format!("{number:03}.ll"), OLD.repeat(LINES)));
    sandbox
}

fn spawn(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.llfix(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Starts llfix, and returns once it has printed something. It cannot finish until the rest is read.
fn begun(sandbox: &Sandbox, subcommand: &str) -> Child {
    let mut child = spawn(sandbox, &format!("{subcommand} {RENAME}"));
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child
}

/// How many tests of a large tree are new. All others have to be old.
fn count_new(sandbox: &Sandbox) -> usize {
    let texts = (0..FILES).map(|number| sandbox.read(format!("{number:03}.ll")));
    let changed = texts.filter(|text| *text != OLD.repeat(LINES));
    changed.inspect(|text| assert_eq!(*text, NEW.repeat(LINES))).count()
}

fn entries(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.path(".")).unwrap().count()
}

/// llfix under the limit that `ulimit` sets for these `options`.
fn limited(sandbox: &Sandbox, options: &str, arguments: &str) -> Command {
    let mut command =
        sandbox.command("sh", &format!(r#"-c 'ulimit {options} && exec "$0" {arguments}'"#));
    command.arg(LLFIX);
    command
}

#[test]
fn a_kill_leaves_each_file_old_or_new_and_a_second_run_finishes() {
    let sandbox = large_tree();
    let mut child = begun(&sandbox, "apply");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!((1..FILES).contains(&count_new(&sandbox)));
    sandbox.run(&format!("apply {RENAME}"), 0);
    assert_eq!(count_new(&sandbox), FILES);
}

#[test]
fn ctrl_c_leaves_no_temporary_file_and_prints_all_that_was_written() {
    let sandbox = large_tree();
    let child = begun(&sandbox, "apply");
    interrupt(&child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(SIGINT));
    assert_eq!(entries(&sandbox), FILES);
    let written = count_new(&sandbox);
    assert!(written < FILES);
    assert!(text(&output.stdout).contains(&format!("\n {written} files changed")));
}

#[test]
fn a_closed_pipe_ends_diff_quietly_and_does_not_stop_apply() {
    let sandbox = large_tree();
    let cut_short = |subcommand| {
        let mut child = begun(&sandbox, subcommand);
        drop(child.stdout.take());
        child.wait_with_output().unwrap()
    };
    let diff = cut_short("diff");
    assert_eq!((diff.status.code(), text(&diff.stderr).as_str()), (Some(1), ""));
    assert!(cut_short("apply").status.success());
    assert_eq!(count_new(&sandbox), FILES);
}

#[cfg(target_os = "linux")]
#[test]
fn a_patch_that_cannot_be_saved_is_an_error() {
    let sandbox = Sandbox::new(&[("t.ll", OLD)]);
    let mut diff = sandbox.llfix(&format!("diff {RENAME}"));
    let output = expect(diff.stdout(File::create("/dev/full").unwrap()), 2);
    assert!(text(&output.stderr).contains("cannot write to standard output: No space left"));
}

#[test]
fn a_vanished_file_is_named_and_the_others_go_on() {
    let sandbox = large_tree();
    sandbox.write("last.ll", OLD);
    let child = begun(&sandbox, "apply");
    fs::remove_file(sandbox.path("last.ll")).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(text(&output.stderr).starts_with("error: last.ll: cannot read it: No such file"));
    assert_eq!(count_new(&sandbox), FILES);
}

#[test]
fn a_failed_write_costs_that_file_alone_and_is_not_in_the_patch() {
    let sandbox = Sandbox::new(&[("large.ll", &OLD.repeat(500)), ("small.ll", OLD)]);
    assert_cmd_snapshot!(limited(&sandbox, "-f 4", &format!("apply --stat {RENAME}")), @r"
    success: false
    exit_code: 2
    ----- stdout -----
     small.ll | 2 +-
     1 file changed, 1 insertion(+), 1 deletion(-)

    ----- stderr -----
    error: large.ll: cannot write it: File too large (os error 27)
    one-off  1 site in 1 file
    2 files searched: 1 file changed, 1 file failed
    ");
    assert_eq!([sandbox.read("large.ll"), sandbox.read("small.ll")], [&OLD.repeat(500), NEW]);
    assert_eq!(entries(&sandbox), 2);
}

/// Starts an `apply` for each rule, and holds them all between reading `t.ll` and replacing it.
fn about_to_write<const N: usize>(sandbox: &Sandbox, rules: [&str; N]) -> (File, [Child; N]) {
    let lock = File::open(sandbox.path("t.ll")).unwrap();
    lock.lock().unwrap();
    let runs = rules.map(|rule| spawn(sandbox, &format!("apply {rule}")));
    wait_until(|| entries(sandbox) == 1 + N);
    (lock, runs)
}

#[test]
fn a_file_that_is_edited_during_the_run_is_not_overwritten() {
    let sandbox = Sandbox::new(&[("t.ll", OLD)]);
    let (lock, [run]) = about_to_write(&sandbox, [RENAME]);
    let same_length = OLD.replace("@g", "@h");
    sandbox.write("t.ll", &same_length);
    drop(lock);
    let output = run.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(text(&output.stderr).starts_with("error: t.ll: it changed after it was read"));
    assert_eq!((sandbox.read("t.ll"), entries(&sandbox)), (same_length, 1));
}

#[test]
fn of_two_runs_at_once_one_wins_and_the_other_says_so() {
    let sandbox = Sandbox::new(&[("t.ll", OLD)]);
    let (lock, runs) = about_to_write(&sandbox, [RENAME, "-m i8 -w i16"]);
    drop(lock);
    match runs.map(|run| run.wait_with_output().unwrap().status.code().unwrap()) {
        [0, 2] => assert_eq!(sandbox.read("t.ll"), NEW),
        [2, 0] => assert_eq!(sandbox.read("t.ll"), OLD.replace("i8", "i16")),
        codes => panic!("the runs ended with {codes:?}"),
    }
}

#[cfg(target_os = "linux")]
#[test]
fn files_beyond_the_limits_are_refused_in_little_memory() {
    let nested = format!("\n@g = global {}i8 undef", "[1 x ".repeat(100_000));
    let sandbox = Sandbox::new(&[("nested.ll", &nested), ("small.ll", OLD)]);
    sandbox.write("utf16.ll", b"\xFF\xFEu\0n\0");
    File::create(sandbox.path("huge.ll")).unwrap().set_len((256 << 20) + 1).unwrap();
    let rule = r#"-m "global \${t:type} undef" -w "global \${t} poison""#;
    assert_cmd_snapshot!(limited(&sandbox, "-d 100000", &format!("apply -q -j1 {rule}")), @r"
    success: false
    exit_code: 2
    ----- stdout -----

    ----- stderr -----
    error: huge.ll: cannot read it: it is larger than the limit of 256 MiB
    error: nested.ll:2:5013: brackets are nested over 1000 deep (rule one-off)
    error: utf16.ll: the file is UTF-16, which neither lit nor LLVM reads; save it as UTF-8
    one-off  1 site in 1 file
    4 files searched: 1 file changed, 3 files failed
    ");
    assert_eq!(sandbox.read("small.ll"), NEW);
}

#[test]
fn data_in_utf16_is_no_test_and_no_error() {
    let wide = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let sandbox = Sandbox::new(&[]);
    sandbox.write("data.c.txt", wide("int undef;\n"));
    sandbox.run("check", 0);
    sandbox.run(&format!("apply {RENAME} data.c.txt"), 0);
    sandbox.write("test.c", wide("// RUN: %clang %s\n"));
    assert!(text(&sandbox.run("check", 2).stderr).starts_with("error: test.c: the file is UTF-16"));
}

/// A library that makes every `read` give a few bytes at most, as a network file system may.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
const SHORT_READS: &str = r#"
    #![no_std]
    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
    extern "C" { fn __read(file: i32, buffer: *mut u8, size: usize) -> isize; }
    #[no_mangle]
    unsafe extern "C" fn read(file: i32, buffer: *mut u8, size: usize) -> isize {
        __read(file, buffer, if size > 7 { 7 } else { size })
    }"#;

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_short_read_is_not_the_end_of_the_file() {
    let sandbox = Sandbox::new(&[("short.rs", SHORT_READS), ("t.ll", &OLD.repeat(3))]);
    let mut rustc = Command::new("rustc");
    rustc.args(["--crate-type=cdylib", "-Cpanic=abort", "-O", "--out-dir"]);
    expect(rustc.args([sandbox.path("."), sandbox.path("short.rs")]), 0);
    let mut apply = sandbox.llfix(&format!("apply {RENAME}"));
    expect(apply.env("LD_PRELOAD", sandbox.path("libshort.so")), 0);
    assert_eq!(sandbox.read("t.ll"), NEW.repeat(3));
}
