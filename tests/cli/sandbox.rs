//! A folder of tests in which llfix and git run, apart from the settings of whoever runs them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;
use walkdir::WalkDir;

pub const LLFIX: &str = env!("CARGO_BIN_EXE_llfix");

/// The options of a rule that turns [`OLD`] into [`NEW`].
pub const RENAME: &str = "--match undef --with poison";
pub const OLD: &str = "@g = global i8 undef\n";
pub const NEW: &str = "@g = global i8 poison\n";

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::with_prefix("llfix-test-").unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    /// Makes the folder a repository, with all its files in one commit.
    pub fn committed(self) -> Self {
        self.git("init -q");
        self.git("add -A");
        self.git("commit -q --allow-empty -m before");
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, text: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file outside `.git`, hidden ones too.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries =
            WalkDir::new(&self.0).into_iter().filter_entry(|entry| entry.file_name() != ".git");
        let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
        let name = |path: &Path| path.strip_prefix(&self.0).unwrap().to_owned();
        files.map(|file| (name(file.path()), fs::read(file.path()).unwrap())).collect()
    }

    /// `program` with the `arguments` that a shell would make of that text.
    pub fn command(&self, program: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0).stdin(Stdio::null());
        for (name, _) in std::env::vars_os() {
            let starts = |prefix| name.to_string_lossy().starts_with(prefix);
            if ["GIT_", "LIT_", "XDG_", "CLICOLOR", "NO_COLOR"].into_iter().any(starts) {
                command.env_remove(name);
            }
        }
        command.env("HOME", self.0.path()).env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Tester");
            command.env(format!("GIT_{role}_EMAIL"), "tester@example.invalid");
        }
        command
    }

    pub fn llfix(&self, arguments: &str) -> Command {
        self.command(LLFIX, arguments)
    }

    /// Runs llfix, which has to exit with `code`.
    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> Output {
        expect(&mut self.llfix(arguments), code)
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> Vec<u8> {
        self.git_with_input(arguments, b"")
    }

    #[track_caller]
    pub fn git_with_input(&self, arguments: &str, input: &[u8]) -> Vec<u8> {
        expect(self.command("git", arguments).stdin(holding(input)), 0).stdout
    }
}

#[track_caller]
pub fn expect(command: &mut Command, code: i32) -> Output {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{}", text(&output.stderr));
    output
}

/// A standard input that holds `bytes`.
pub fn holding(bytes: &[u8]) -> fs::File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file.rewind().unwrap();
    file
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Waits for another process to get somewhere. The limit only keeps a failing test from hanging.
#[cfg(unix)]
#[track_caller]
pub fn wait_until(mut is_reached: impl FnMut() -> bool) {
    for _ in 0..12_000 {
        if is_reached() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    panic!("the awaited state never came");
}

/// Does to `child` what Ctrl-C does.
#[cfg(unix)]
pub fn interrupt(child: &std::process::Child) {
    use rustix::process::{Pid, Signal, kill_process};
    kill_process(Pid::from_child(child), Signal::INT).unwrap();
}
