//! `apply --interactive`, through a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Stdio};

use insta::assert_snapshot;
use rustix::pty::{self, OpenptFlags};

use crate::rules::WIDEN;
use crate::sandbox::{NEW, OLD, RENAME, Sandbox, interrupt, text};

struct Terminal {
    llfix: Child,
    keyboard: File,
    screen: Vec<u8>,
}

impl Terminal {
    /// Returns when llfix waits for its first answer.
    fn open(sandbox: &Sandbox, rules: &str) -> Self {
        let keyboard = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
        let name = pty::ptsname(&keyboard, Vec::new()).unwrap().into_string().unwrap();
        let line = || File::options().read(true).write(true).open(&name).unwrap();
        let mut command = sandbox.llfix(&format!("apply --interactive --color never {rules}"));
        let llfix = command.stdin(line()).stderr(line()).stdout(Stdio::null()).spawn().unwrap();
        drop(command);
        let mut terminal = Self { llfix, keyboard: keyboard.into(), screen: Vec::new() };
        assert!(terminal.asks(), "{}", text(&terminal.screen));
        terminal
    }

    /// Reads up to the next question, or to the end.
    fn asks(&mut self) -> bool {
        let mut byte = [0];
        while self.keyboard.read_exact(&mut byte).is_ok() {
            self.screen.extend(byte);
            if self.screen.ends_with(b"?]? ") {
                return true;
            }
        }
        false
    }

    /// Gives exactly these answers, and returns all that was on the screen.
    #[track_caller]
    fn answer(mut self, keys: &str, code: i32) -> String {
        for (index, key) in keys.char_indices() {
            writeln!(self.keyboard, "{key}").unwrap();
            assert_eq!(self.asks(), index + 1 < keys.len(), "{}", text(&self.screen));
        }
        assert_eq!(self.llfix.wait().unwrap().code(), Some(code), "{}", text(&self.screen));
        text(&self.screen).replace("\r\n", "\n")
    }
}

const MIRRORED: &str = "\
; RUN: opt -S %s | FileCheck %s
; CHECK-LABEL: @second(
; CHECK: ret i8 undef
; CHECK: @third(
define i8 @first() {
  ret i8 undef
}
define i8 @second() {
  ret i8 undef
}
";

#[test]
fn code_is_offered_together_with_the_check_line_that_mirrors_it() {
    let sandbox = Sandbox::new(&[("t.ll", MIRRORED)]);
    assert_snapshot!(Terminal::open(&sandbox, RENAME).answer("?yn", 0), @r"

    t.ll (1 of 2, 2 sites)
    one-off: Replace `undef` with `poison`
    @@ -1,10 +1,10 @@
     ; RUN: opt -S %s | FileCheck %s
     ; CHECK-LABEL: @second(
    -; CHECK: ret i8 undef
    +; CHECK: ret i8 poison
     ; CHECK: @third(
     define i8 @first() {
       ret i8 undef
     }
     define i8 @second() {
    -  ret i8 undef
    +  ret i8 poison
     }
    Take this change [y,n,a,d,A,D,q,?]? ?
      y  take this change             n  skip it
      a  take the rest of this file   d  skip it
      A  take the rest of this rule   D  skip it
      q  stop, and write what you took; Ctrl-C writes nothing
    Take this change [y,n,a,d,A,D,q,?]? y

    t.ll (2 of 2, 1 site)
    one-off: Replace `undef` with `poison`
    @@ -3,7 +3,7 @@
     ; CHECK: ret i8 undef
     ; CHECK: @third(
     define i8 @first() {
    -  ret i8 undef
    +  ret i8 poison
     }
     define i8 @second() {
       ret i8 undef
    Take this change [y,n,a,d,A,D,q,?]? n
    one-off  2 sites in 1 file
    1 file searched: 1 file changed
    ");
    let expected = MIRRORED
        .replace("undef", "poison")
        .replace("@first() {\n  ret i8 poison", "@first() {\n  ret i8 undef");
    assert_eq!(sandbox.read("t.ll"), expected);
}

#[test]
fn an_atomic_rule_is_one_question_for_each_file() {
    let sandbox = Sandbox::new(&[
        ("widen.toml", &format!("atomic = true\n{WIDEN}")),
        ("t.ll", &OLD.repeat(3)),
    ]);
    Terminal::open(&sandbox, "-r widen.toml").answer("y", 0);
    assert_eq!(sandbox.read("t.ll"), OLD.replace("i8", "i32").repeat(3));
}

#[test]
fn an_answer_can_hold_for_a_file_for_a_rule_or_for_all_that_is_left() {
    let outcome = |keys: &str| {
        let twice = OLD.repeat(2);
        let sandbox = Sandbox::new(&[("widen.toml", WIDEN), ("a.ll", &twice), ("b.ll", &twice)]);
        Terminal::open(&sandbox, &format!("-r widen.toml {RENAME}")).answer(keys, 0);
        let both = sandbox.read("a.ll") + &sandbox.read("b.ll");
        both.replace("@g = global ", "").lines().collect::<Vec<_>>().join(", ")
    };
    assert_eq!(outcome("da"), "i8 undef, i8 undef, i32 poison, i32 poison");
    assert_eq!(outcome("AnD"), "i32 undef, i32 undef, i32 undef, i32 undef");
    assert_eq!(outcome("DnA"), "i8 undef, i8 poison, i8 poison, i8 poison");
    assert_eq!(outcome("yq"), "i32 undef, i8 undef, i8 undef, i8 undef");
}

#[test]
fn a_person_picks_the_variant_that_the_rule_could_not() {
    let rule = "summary = 'Split'\n[[rewrite]]\nmatch = 'undef'\nchoose = [{ with = 'poison' }, { with = '0' }]";
    let sandbox = Sandbox::new(&[("split.toml", rule), ("t.ll", &OLD.repeat(2))]);
    assert_snapshot!(Terminal::open(&sandbox, "-r split.toml").answer("31n", 1), @r"

    t.ll (line 1)
    split: Split
    several replacements fit here
        @g = global i8 undef
      1 poison
      2 0
    Which one [1-2,n,d,D,q,?]? 3
      A number takes that variant.    n  leave this site
      d  skip the rest of this file   D  skip the rest of this rule
      q  stop, and write what you took; Ctrl-C writes nothing
    Which one [1-2,n,d,D,q,?]? 1

    t.ll (line 2)
    split: Split
    several replacements fit here
        @g = global i8 undef
      1 poison
      2 0
    Which one [1-2,n,d,D,q,?]? n
    t.ll:2:16: left: several replacements fit here [split]
      candidate: poison
      candidate: 0
    split  1 site in 1 file, 1 site left
    1 file searched: 1 file changed, 1 site left for a person
    ");
    assert_eq!(sandbox.read("t.ll"), [NEW, OLD].concat());
}

#[test]
fn a_file_that_is_edited_after_its_review_is_not_overwritten() {
    let sandbox = Sandbox::new(&[("t.ll", OLD)]);
    let terminal = Terminal::open(&sandbox, RENAME);
    sandbox.write("t.ll", format!("; edited\n{OLD}"));
    assert!(terminal.answer("y", 2).contains("t.ll: it changed after it was read"));
    assert_eq!(sandbox.read("t.ll"), format!("; edited\n{OLD}"));
}

#[test]
fn ctrl_c_writes_nothing() {
    let sandbox = Sandbox::new(&[("a.ll", OLD), ("b.ll", OLD)]);
    let (before, mut terminal) = (sandbox.files(), Terminal::open(&sandbox, RENAME));
    writeln!(terminal.keyboard, "y").unwrap();
    assert!(terminal.asks());
    interrupt(&terminal.llfix);
    assert!(!terminal.llfix.wait().unwrap().success());
    assert_eq!(sandbox.files(), before);
}

#[test]
fn without_a_terminal_it_is_an_error() {
    let sandbox = Sandbox::new(&[("t.ll", OLD)]);
    let output = sandbox.run(&format!("apply --interactive {RENAME}"), 2);
    assert!(text(&output.stderr).starts_with("error: --interactive needs a terminal"));
    assert_eq!(sandbox.read("t.ll"), OLD);
}
