//! A fork meets upstream's migration: `llfix resolve` and the merge driver.

mod driver;
mod resolve;

use crate::sandbox::{Sandbox, expect, text};

/// A test in the old syntax.
const BASE: &str = "\
define i8 @first(i8* %p) {
  %v = load i8, i8* %p
  ret i8 %v
}

define void @second(i32* %p) {
  store i32 1, i32* %p
  ret void
}
";
const RULE: &str = "--rule opaque-pointers";

fn upgraded(test: &str) -> String {
    test.replace("i8*", "ptr").replace("i32*", "ptr")
}

/// The fork's change, on a line that the migration changes too.
fn volatile(test: &str) -> String {
    test.replace("= load", "= load volatile")
}

impl Sandbox {
    /// A repository on branch `fork`, which `upstream` starts from too.
    fn forked(files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox::new(files).committed();
        sandbox.git("branch upstream");
        sandbox.git("checkout -q -b fork");
        sandbox
    }

    /// Commits these texts, or for none the file's deletion, and goes back to `fork`.
    fn commit_on(&self, branch: &str, files: &[(&str, Option<&str>)]) {
        self.git(&format!("checkout -q {branch}"));
        for (name, text) in files {
            match text {
                Some(text) => self.write(name, text),
                None => std::fs::remove_file(self.path(name)).unwrap(),
            }
        }
        self.git("add -A");
        self.git(&format!("commit -q -m {branch}"));
        self.git("checkout -q fork");
    }

    /// A repository in which the fork has this version of `t.ll`, and upstream that one.
    fn diverged(fork: &str, upstream: &str) -> Self {
        let sandbox = Sandbox::forked(&[("t.ll", BASE)]);
        sandbox.commit_on("upstream", &[("t.ll", Some(upstream))]);
        sandbox.commit_on("fork", &[("t.ll", Some(fork))]);
        sandbox
    }

    /// Runs a git command that has to stop at a conflict, and returns its messages.
    #[track_caller]
    fn stops(&self, arguments: &str) -> String {
        text(&expect(&mut self.command("git", arguments), 1).stderr)
    }

    fn status(&self) -> String {
        text(&self.git("status --porcelain"))
    }
}
