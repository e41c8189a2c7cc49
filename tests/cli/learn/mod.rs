//! `llfix learn`.

mod evidence;
mod kinds;
mod sources;

use crate::sandbox::{Sandbox, text};

/// The old and the new text of a file, where `«old|new»` marks each edit.
fn sides(marked: &str) -> [String; 2] {
    let marked: String = marked
        .trim_start_matches('\n')
        .lines()
        .map(|line| format!("{}\n", line.trim_start()))
        .collect();
    [0, 1].map(|side| {
        let pieces = marked.split(['«', '»']).enumerate();
        pieces
            .map(
                |(at, piece)| if at % 2 == 0 { piece } else { piece.split('|').nth(side).unwrap() },
            )
            .collect()
    })
}

/// A repository with the old texts of `files` in its commit, and the new ones in its work tree.
fn edited(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    files.iter().for_each(|(name, marked)| sandbox.write(name, &sides(marked)[0]));
    let sandbox = sandbox.committed();
    files.iter().for_each(|(name, marked)| sandbox.write(name, &sides(marked)[1]));
    sandbox
}

/// The same with the new texts in a second commit.
fn committed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = edited(files);
    sandbox.git("commit -qam after");
    sandbox
}

/// A rule that has passed its own examples.
struct Learned {
    rule: String,
    messages: String,
}

impl Learned {
    #[track_caller]
    fn by(sandbox: &Sandbox, arguments: &str, code: i32) -> Self {
        let output = sandbox.run(&format!("learn {arguments}"), code);
        let (rule, messages) = (text(&output.stdout), text(&output.stderr));
        let tested =
            Sandbox::new(&[("rule.toml", &rule)]).llfix("test rule.toml").output().unwrap();
        assert!(tested.status.success(), "{rule}{}{}", text(&tested.stdout), text(&tested.stderr));
        Self { rule, messages }
    }

    /// From a commit that the rule explains whole.
    #[track_caller]
    fn from(files: &[(&str, &str)]) -> Self {
        Self::by(&committed(files), "--from HEAD", 0)
    }

    /// The rule without its examples.
    fn rewrites(&self) -> &str {
        self.rule.split("\n[[example]]").next().unwrap()
    }

    /// The rule makes the marked edits in a file that it has not seen, and a second run makes none.
    #[track_caller]
    fn makes(&self, name: &str, marked: &str) -> &Self {
        let [old, new] = sides(marked);
        let sandbox = Sandbox::new(&[("rule.toml", &self.rule), (name, &old)]);
        for _ in 0..2 {
            sandbox.llfix("apply --rule rule.toml").output().unwrap();
            assert_eq!(sandbox.read(name), new, "{}", self.rule);
        }
        self
    }
}
