//! What a front end asks for. Each field stands for the command-line option that it names.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::builtin::Releases;
use crate::rule::OneOff;

/// Which rules run. If these select none, `llfix.toml` does.
#[derive(Clone, Debug, Default)]
pub struct RuleOptions {
    /// `--to`: every upgrade rule up to this LLVM release, or for this range of releases.
    pub to: Option<Releases>,
    /// `--rule`: ids, rule files, and folders of rule files.
    pub rules: Vec<PathBuf>,
    /// `--match` or `--regex`: a rule without a file, which runs last.
    pub one_off: Option<OneOff>,
    /// `--skip`: the ids of rules to leave out.
    pub skip: Vec<String>,
    /// `--set`: the name and the value of each parameter.
    pub set: Vec<(String, String)>,
}

impl RuleOptions {
    /// Do these options select rules? If so, they replace the selection in `llfix.toml`.
    pub fn selects_rules(&self) -> bool {
        self.to.is_some() || !self.rules.is_empty() || self.one_off.is_some()
    }
}

/// Which files are read. The default is every test in and below the current folder.
#[derive(Clone, Debug, Default)]
pub struct FileOptions {
    /// Files and folders to search.
    pub paths: Vec<PathBuf>,
    /// A text to read in the place of `paths`, and the file that it stands for.
    pub buffer: Option<(PathBuf, Vec<u8>)>,
    /// `--staged`: only the files with staged changes.
    pub staged: bool,
    /// `--since`: only the files that changed since the merge base with this revision.
    pub since: Option<String>,
    /// `--exclude`: globs for the files and folders to leave out.
    pub exclude: Vec<String>,
    /// `--ext`: extensions of tests beside the known ones.
    pub extensions: Vec<String>,
    /// `--no-ignore`: also search hidden and ignored files.
    pub no_ignore: bool,
    /// The files that the front end writes during the job. They are not read as tests.
    pub outputs: Vec<PathBuf>,
    /// `--jobs`: how many files to work on at once. The default is the number of cores.
    pub jobs: Option<NonZeroUsize>,
}
