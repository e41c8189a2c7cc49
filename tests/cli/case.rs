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
        let side = |other: char| {
            let lines = diff.lines().skip(1).map(|line| line.get(8..).unwrap_or_default());
            let lines = lines.filter(|line| !line.is_empty() && !line.starts_with(other));
            lines.map(|line| format!("{}\n", &line[1..])).collect::<String>()
        };
        let saved = |lines: &str| format!("\u{feff}{}", lines.replace('\n', "\r\n"));
        let (before, after) = (side('+'), side('-'));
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

#[track_caller]
fn assert_same(actual: &str, expected: &str, messages: &str) {
    assert!(actual == expected, "expected:\n{expected}\ngot:\n{actual}\n{messages}");
}
