//! The groups of arguments that several subcommands take, and the options that they stand for.

use std::fmt::Debug;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, io};

use anyhow::{Context, Result, bail};
use clap::{Args, ValueHint};

use crate::builtin::Releases;
use crate::files::{Git, Input, Repositories, Tree};
use crate::report::text::shell_command;
use crate::report::{Detail, Hint, Layout, Palette, Patches, ReportTarget, Series, Split};
use crate::rule::{OneOff, Search};
use crate::syntax::{Language, Region};
use crate::workspace::{FileOptions, RuleOptions};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Rules")]
pub struct RuleArguments {
    /// Run a rule, a rule file, or all rule files in a folder; repeatable
    #[arg(short, long = "rule", value_name = "ID|FILE|FOLDER", value_hint = ValueHint::AnyPath)]
    pub rules: Vec<PathBuf>,

    /// Run every upgrade rule up to LLVM N, or make the tests pass from LOW to HIGH
    #[arg(long, value_name = "N|LOW..HIGH")]
    pub to: Option<Releases>,

    /// Leave this rule out; repeatable
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub skip: Vec<String>,

    /// Find these tokens; ${name} and ${name:kind} are holes
    #[arg(short = 'm', long = "match", group = "search", allow_hyphen_values = true)]
    pub pattern: Option<String>,

    /// Find this regular expression
    #[arg(long, value_name = "RE", group = "search", allow_hyphen_values = true)]
    pub regex: Option<String>,

    /// Replace what is found; without it, the sites are only reported
    #[arg(short, long, value_name = "TEMPLATE", requires = "search", allow_hyphen_values = true)]
    pub with: Option<String>,

    /// Where to search: code, check, comment, run, string [default: code,check]
    #[arg(long = "in", value_name = "REGION,...", value_delimiter = ',', requires = "search")]
    pub regions: Vec<Region>,

    /// The languages to search: ir, mir, asm, mlir, tablegen, cpp [default: the code of tests, and all CHECK lines]
    #[arg(long = "lang", value_name = "LANGUAGE,...", value_delimiter = ',', requires = "search")]
    pub languages: Vec<Language>,

    /// Give a rule's parameter a value; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
}

impl RuleArguments {
    pub fn options(&self) -> RuleOptions {
        let search = self.pattern.clone().map(Search::Pattern);
        let one_off = search.or(self.regex.clone().map(Search::Regex)).map(|search| OneOff {
            search,
            with: self.with.clone(),
            regions: self.regions.clone(),
            languages: self.languages.clone(),
        });
        RuleOptions {
            to: self.to,
            rules: self.rules.clone(),
            one_off,
            skip: self.skip.clone(),
            set: self.set.clone(),
        }
    }

    /// These arguments as the words of a command line.
    pub fn words(&self) -> Vec<String> {
        let name = |value: &dyn Debug| format!("{value:?}").to_lowercase();
        let options = (self.to.iter().map(|release| ("--to", release.to_string())))
            .chain(self.rules.iter().map(|rule| ("--rule", rule.to_string_lossy().into_owned())))
            .chain(self.skip.iter().map(|id| ("--skip", id.clone())))
            .chain(self.pattern.iter().map(|pattern| ("--match", pattern.clone())))
            .chain(self.regex.iter().map(|regex| ("--regex", regex.clone())))
            .chain(self.with.iter().map(|template| ("--with", template.clone())))
            .chain(self.regions.iter().map(|region| ("--in", name(region))))
            .chain(self.languages.iter().map(|language| ("--lang", name(language))))
            .chain(self.set.iter().map(|(name, value)| ("--set", format!("{name}={value}"))));
        options.flat_map(|(option, value)| [option.to_owned(), value]).collect()
    }
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

#[derive(Args, Default)]
#[command(next_help_heading = "Files")]
pub struct FileArguments {
    /// Files and folders to search, or - for standard input [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Only the files with staged changes; `check` reads them from the index
    #[arg(long, conflicts_with = "stdin_path")]
    pub staged: bool,

    /// Only the files that changed since the merge base with REV
    #[arg(long, value_name = "REV", conflicts_with = "stdin_path")]
    pub since: Option<String>,

    /// Leave out the files and folders that match; repeatable
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,

    /// Also read the tests with this extension; repeatable
    #[arg(long = "ext", value_name = "EXTENSION", value_delimiter = ',')]
    pub extensions: Vec<String>,

    /// Also search hidden files, and those that .gitignore or .ignore name
    #[arg(long)]
    pub no_ignore: bool,

    /// The file that standard input stands for
    #[arg(long, value_name = "NAME")]
    pub stdin_path: Option<PathBuf>,

    /// How many files to work on at once [default: by the number of cores]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

impl FileArguments {
    /// Reads standard input, if that is asked for.
    pub fn options(&self, reports: &ReportArguments) -> Result<FileOptions> {
        let reads_stdin = self.paths.iter().any(|path| path == Path::new("-"));
        let buffer = match (&self.stdin_path, reads_stdin) {
            (Some(name), true) if self.paths.len() == 1 => {
                Some((name.clone(), Input::read_stdin().context("standard input")?))
            }
            (None, false) => None,
            _ => bail!(Hint::new(
                "standard input takes `-` as the only path, together with --stdin-path",
                "the name tells the language, as in `--stdin-path test.ll -`"
            )),
        };
        Ok(FileOptions {
            paths: self.paths.clone(),
            buffer,
            staged: self.staged,
            since: self.since.clone(),
            exclude: self.exclude.clone(),
            extensions: self.extensions.clone(),
            no_ignore: self.no_ignore,
            outputs: reports.targets.iter().map(|target| target.path.clone()).collect(),
            jobs: self.jobs,
        })
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct ReportArguments {
    /// Also write a report: .json, .sarif, .xml (JUnit), .md, or FORMAT=FILE; repeatable
    #[arg(long = "report", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub targets: Vec<ReportTarget>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArguments {
    /// Print the diffstat alone
    #[arg(long)]
    pub stat: bool,

    /// Print neither patch nor diffstat
    #[arg(short, long, conflicts_with = "stat")]
    pub quiet: bool,

    /// List each site that still has a rule's old form, with the reason
    #[arg(long)]
    pub remnants: bool,

    /// Give each rule, or each folder, a patch and a diffstat of its own
    #[arg(long, value_name = "rule|folder[=DEPTH]")]
    pub split_by: Option<Split>,

    /// Write the patches to this folder, numbered for `git am`; one for each rule by default
    #[arg(long, value_name = "FOLDER", conflicts_with = "stdin_path")]
    pub series: Option<PathBuf>,
}

impl OutputArguments {
    pub fn patches(&self, tree: &Tree) -> Result<Patches> {
        let detail = match (self.quiet, self.stat) {
            (true, _) => Detail::Nothing,
            (false, true) => Detail::Diffstat,
            (false, false) => Detail::Patch,
        };
        let (split, palette) = (self.split_by, Palette::of(&io::stdout()));
        let series = self
            .series
            .as_ref()
            .map(|folder| Series::new(folder, Git { root: &tree.root }.author(), shared_command()));
        let repositories = Repositories::new(tree, series.is_some());
        let layout = Layout { detail, split, palette, repositories: Arc::new(repositories) };
        Patches::new(layout, series.transpose()?)
    }
}

/// This run's command line, for a commit message. `--lit` and `--build` are left out, since they
/// hold local paths.
fn shared_command() -> String {
    let (mut given, mut words) = (env::args_os().skip(1), vec!["llfix".into()]);
    while let Some(word) = given.next() {
        if word == "--lit" || word == "--build" {
            given.next();
        } else if !["--lit=", "--build="].iter().any(|own| word.to_string_lossy().starts_with(own))
        {
            words.push(word);
        }
    }
    shell_command(words)
}
