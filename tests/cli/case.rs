//! One file, one run of `apply`, and what must come of it.

use crate::sandbox::{Sandbox, text};

/// Marks the lines that a run changes, as a diff does: `-` before, `+` after, a space for both.
pub struct Case<'c> {
    file: &'c str,
    rule: &'c str,
    arguments: &'c str,
}

pub fn with(arguments: &str) -> Case<'_> {
    Case { file: "t.ll", rule: "", arguments }
}

/// `toml` is a rule file without its summary.
pub fn with_rule(toml: &str) -> Case<'_> {
    Case { rule: toml, ..with("--rule rule.toml") }
}

impl<'c> Case<'c> {
    pub fn in_file(self, file: &'c str) -> Self {
        Self { file, ..self }
    }

    /// The run makes the changes in `diff`, and reports nothing.
    #[track_caller]
    pub fn gives(&self, diff: &str) {
        let messages = self.run(diff);
        assert!(!messages.contains(&format!("{}:", self.file)), "{messages}");
    }

    /// The run makes the changes in `diff`, and says `message`.
    #[track_caller]
    pub fn reports(&self, message: &str, diff: &str) {
        let messages = self.run(diff);
        assert!(messages.contains(message), "{messages}");
    }

    /// Also with CRLF and a byte-order mark, and without the final newline.
    #[track_caller]
    fn run(&self, diff: &str) -> String {
        let saved = |lines: &str| format!("\u{feff}{}", lines.replace('\n', "\r\n"));
        let (before, after) = sides(diff);
        let (windows, cut) = (format!("windows/{}", self.file), format!("cut/{}", self.file));
        let sandbox = Sandbox::new(&[
            ("rule.toml", &format!("summary = 'A rule'\n{}", self.rule)),
            (self.file, &before),
            (&windows, &saved(&before)),
            (&cut, before.trim_end()),
        ]);
        let output = sandbox.llfix(&format!("apply --quiet {}", self.arguments)).output().unwrap();
        let messages = text(&output.stderr);
        assert_ne!(output.status.code(), Some(2), "{messages}");
        assert_same(&sandbox.read(self.file), &after, &messages);
        assert_same(&sandbox.read(&windows), &saved(&after), &messages);
        assert_same(sandbox.read(&cut).trim_end(), after.trim_end(), &messages);
        messages
    }
}

/// The old and the new text of a diff that starts on its second line, with its marks in column 9.
/// A blank line without a mark only sets its neighbours apart.
#[track_caller]
fn sides(diff: &str) -> (String, String) {
    const INDENT: &str = "        ";
    let (mut old, mut new) = (String::new(), String::new());
    let lines = diff.strip_prefix('\n').expect("a diff starts with a line end").lines();
    for line in lines.filter(|line| !INDENT.starts_with(line)) {
        let marked = line.strip_prefix(INDENT).and_then(|marked| marked.split_at_checked(1));
        let Some((mark @ (" " | "-" | "+"), content)) = marked else {
            panic!("this line needs 8 spaces and then a space, `-` or `+`:\n{line}");
        };
        if mark != "+" {
            old.extend([content, "\n"]);
        }
        if mark != "-" {
            new.extend([content, "\n"]);
        }
    }
    assert!(!old.is_empty(), "the diff has no old text");
    (old, new)
}

#[test]
#[should_panic = "needs 8 spaces"]
fn a_line_that_is_indented_too_little_fails_its_test() {
    sides("\n         kept\n    -ret");
}

#[track_caller]
fn assert_same(actual: &str, expected: &str, messages: &str) {
    assert!(actual == expected, "expected:\n{expected}\ngot:\n{actual}\n{messages}");
}
