//! The releases of LLVM that `.ci/install-llvm` installs.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Output;

use llfix::rules::RELEASES;

use crate::sandbox::{Sandbox, holding, text};

/// Its lit and FileCheck serve every release, since conda-forge's lack them.
const HARNESS: Llvm = Llvm(22);

/// With these options clang only reads and prints IR. It stands in where a release has no `opt`.
const AS_OPT: &str = "-cc1 -x ir -triple x86_64 -emit-llvm -disable-llvm-passes -w -o -";

#[derive(Clone, Copy, Debug)]
pub struct Llvm(pub u32);

impl Llvm {
    /// From the last release that needs no upgrade.
    pub fn all() -> impl Iterator<Item = Self> {
        (RELEASES.start() - 1..=*RELEASES.end()).map(Self)
    }

    fn folder(self) -> PathBuf {
        let folder =
            std::env::home_dir().unwrap().join(format!(".cache/llfix-llvm/{}/bin", self.0));
        assert!(folder.is_dir(), "LLVM {} is missing: run .ci/install-llvm", self.0);
        folder
    }

    fn path(self, tool: &str) -> PathBuf {
        self.folder().join(if tool == "clang" { format!("clang-{}", self.0) } else { tool.into() })
    }

    pub fn has(self, tool: &str) -> bool {
        self.path(tool).exists()
    }

    /// In a folder of its own, since some passes write files.
    pub fn run(self, tool: &str, arguments: &str, input: &str) -> Output {
        let sandbox = Sandbox::new(&[]);
        sandbox
            .command(self.path(tool), arguments)
            .stdin(holding(input.as_bytes()))
            .output()
            .unwrap()
    }

    /// `module` as this release prints it.
    pub fn print(self, module: &str) -> String {
        let (tool, arguments) = if self.has("opt") { ("opt", "-S") } else { ("clang", AS_OPT) };
        let output = self.run(tool, arguments, module);
        assert!(output.status.success(), "{}", text(&output.stderr));
        text(&output.stdout)
    }

    /// Has it the tools for the RUN lines of `test`?
    pub fn can_run(self, test: &str) -> bool {
        let mut commands = test.lines().filter_map(|line| Some(line.split_once("RUN: ")?.1));
        commands.all(|command| match command.starts_with("%clang_cc1") {
            true => self.has("clang"),
            false => self.has("opt") || command.starts_with("opt -S %s"),
        })
    }

    /// The tests in `sandbox` that pass.
    pub fn lit(self, sandbox: &Sandbox) -> BTreeSet<String> {
        let path = format!("{}:/usr/bin:/bin", self.folder().display());
        let (clang, file_check) = (self.path("clang"), HARNESS.path("FileCheck"));
        let mut substitutions = vec![
            ["%clang_cc1".to_owned(), format!("{} -cc1", clang.display())],
            ["FileCheck".to_owned(), file_check.display().to_string()],
            [r"\bnot ".to_owned(), format!("{} ", HARNESS.path("not").display())],
            ["split-file".to_owned(), HARNESS.path("split-file").display().to_string()],
        ];
        if !self.has("opt") {
            substitutions.push(["opt -S".to_owned(), format!("{} {AS_OPT}", clang.display())]);
        }
        let config = format!(
            "import lit.formats\n\
             config.name = 'examples'\n\
             config.test_format = lit.formats.ShTest(execute_external=False)\n\
             config.suffixes = ['.c', '.cpp', '.ll', '.mir', '.s', '.test']\n\
             config.environment['PATH'] = {path:?}\n\
             config.substitutions = {substitutions:?}\n"
        );
        sandbox.write("lit.cfg.py", config);
        let output = sandbox.command(HARNESS.path("lit"), "--allow-empty-runs .").output().unwrap();
        let report = text(&output.stdout);
        assert!(
            matches!(output.status.code(), Some(0 | 1)) || sandbox.files().len() == 1,
            "{}",
            text(&output.stderr)
        );
        let passed = report.lines().filter_map(|line| line.strip_prefix("PASS: examples :: "));
        passed.filter_map(|rest| rest.split(' ').next()).map(String::from).collect()
    }

    /// The names that the help of `tool` lists: its options, and the flags of passes.
    pub fn listed_flags(self, tool: &str) -> (BTreeSet<String>, BTreeSet<String>) {
        let subcommand = if tool == "llvm-lto2" { "run" } else { "" };
        let help = text(&self.run(tool, &format!("{subcommand} --help-list-hidden"), "").stdout);
        let (before, rest) = help.split_once("Optimizations available").unwrap_or((&help, ""));
        let (passes, after) = rest.split_once("\n  -").unwrap_or_default();
        let names = |section: &str| {
            let entries = section.lines().filter_map(|line| line.trim_start().strip_prefix('-'));
            let names = entries
                .filter_map(|entry| entry.trim_start_matches('-').split([' ', '=', '[']).next());
            names.filter(|name| !name.is_empty()).map(String::from).collect()
        };
        (names(&format!("{before}\n-{after}")), names(passes))
    }

    /// Does `tool` take the option `flag`? This also finds those that no help lists.
    pub fn takes(self, tool: &str, flag: &str) -> bool {
        let (tool, arguments) = match (self.has(tool), tool) {
            (_, "clang") => (tool, format!("-cc1 -{flag} 1")),
            (true, "llvm-lto2") => (tool, format!("run -{flag}=1 --version")),
            (true, _) => (tool, format!("-{flag}=1 --version")),
            (false, _) => ("clang", format!("-cc1 -mllvm -{flag}=1")),
        };
        let output = self.run(tool, &arguments, "");
        let complaint = text(&output.stderr);
        // An unknown flag that starts with `h` is read as `-h`.
        !text(&output.stdout).contains("USAGE:")
            && !complaint.contains("Unknown command line argument")
            && !complaint.contains("unknown argument")
    }
}
