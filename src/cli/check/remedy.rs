//! The `llfix apply` command that fixes what `llfix check` found.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::builtin::{BOTH_SPELLINGS, DEFAULT_LINTS};
use crate::cli::shared::{FileArguments, RuleArguments};
use crate::files::Input;
use crate::report::text::{counted, shell_word};
use crate::rule::Rule;
use crate::workspace::{Job, Library};

/// With more files than this, the command repeats the check's own file options and lists no files.
const MAX_NAMED_FILES: usize = 30;

#[derive(Default)]
pub struct Remedy {
    rules: BTreeSet<Arc<str>>,
    files: Vec<PathBuf>,
    findings: usize,
}

impl Remedy {
    /// `fixable` has the rules that can fix something in `input`, each with how many sites.
    pub fn add(&mut self, input: &Input, fixable: Vec<(Arc<str>, usize)>) {
        self.files.extend((!fixable.is_empty()).then(|| input.path.clone()));
        for (rule, count) in fixable {
            self.rules.insert(rule);
            self.findings += count;
        }
    }

    /// Two lines: what the command does, and the command. None if nothing is fixable.
    pub fn command(
        &self,
        job: &Job,
        (rules, files): (&RuleArguments, &FileArguments),
    ) -> Option<String> {
        if self.findings == 0 || job.workspace.buffer.is_some() {
            return None;
        }
        let mut words =
            vec![env::args_os().next()?.to_string_lossy().into_owned(), "apply".to_owned()];
        words.extend(self.rule_arguments(job, &job.workspace.library().ok()?, rules));
        words.extend(self.file_arguments(job, files));
        let mut command = words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ");
        // git runs a hook at the root, and its user may be in any folder below.
        if env::var_os("GIT_PREFIX").is_some_and(|prefix| !prefix.is_empty()) {
            command = format!(
                "(cd {} && {command})",
                shell_word(&job.workspace.tree.current.to_string_lossy())
            );
        }
        let then = if files.staged { ", and stage the files again" } else { "" };
        Some(format!(
            "To fix {}, run this{then}:\n  {command}\n",
            counted(self.findings, "finding")
        ))
    }

    /// Lints are always named with `--rule`, since a lint's fix may switch on a check that never
    /// ran.
    fn rule_arguments(&self, job: &Job, library: &Library, options: &RuleArguments) -> Vec<String> {
        if options.options().selects_rules() {
            return options.words();
        }
        let fired = job.engine.rules().iter().filter(|rule| self.rules.contains(&rule.id));
        let is_known = |rule: &Rule| {
            library.catalogue.source(&rule.id).is_some_and(|source| source.origin == rule.origin)
        };
        // Upgrade rules are selected with `--to`. With `--rule`, they would also make the changes
        // of later releases.
        let to = job.workspace.config.to();
        let (upgrades, others): (Vec<&Rule>, Vec<&Rule>) = fired.clone().partition(|rule| {
            (rule.is_upgrade() || *rule.id == *BOTH_SPELLINGS)
                && rule.since <= to.map(|to| to.high)
                && is_known(rule)
                && !DEFAULT_LINTS.contains(&&*rule.id)
        });
        let name =
            |rule: &Rule| PathBuf::from(if is_known(rule) { &*rule.id } else { &rule.origin });
        let mut named = RuleArguments {
            to: to.filter(|_| !upgrades.is_empty()),
            rules: others.into_iter().map(name).collect(),
            ..options.clone()
        };
        named.set.retain(|(name, _)| fired.clone().any(|rule| rule.params.contains_key(name)));
        named.words()
    }

    fn file_arguments(&self, job: &Job, options: &FileArguments) -> Vec<String> {
        let spelled = |path: &Path| match path.to_string_lossy() {
            name if name.starts_with('-') => format!("./{name}"),
            name => name.into_owned(),
        };
        let can_be_typed =
            |file: &PathBuf| file.to_str().is_some_and(|name| !name.contains(char::is_control));
        let mut words: Vec<_> =
            options.extensions.iter().map(|name| format!("--ext={name}")).collect();
        if self.files.len() <= MAX_NAMED_FILES && self.files.iter().all(can_be_typed) {
            words.extend(self.files.iter().map(|file| spelled(job.workspace.tree.shown(file))));
            return words;
        }
        words.extend(options.exclude.iter().map(|glob| format!("--exclude={glob}")));
        words.extend(options.no_ignore.then(|| "--no-ignore".to_owned()));
        words.extend(options.staged.then(|| "--staged".to_owned()));
        words.extend(options.since.iter().map(|revision| format!("--since={revision}")));
        let paths = job.workspace.paths.iter().map(|path| job.workspace.tree.shown(path));
        words.extend(
            paths.filter(|path| !options.paths.is_empty() || *path != Path::new(".")).map(spelled),
        );
        words
    }
}
