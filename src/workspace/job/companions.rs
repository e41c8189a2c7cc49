//! Companions are files that hold what a test expects: its check file, or a golden file that it
//! compares with.
//!
//! A companion has no RUN line that tells its language, so the rules may not read it. Old syntax
//! there would fail the test, so each such site is left for a person.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Job;
use crate::edit::{Finding, Severity};
use crate::engine::{Cause, Outcome, Remnant, Source};
use crate::files::{Input, resolve};
use crate::syntax::Language;
use crate::syntax::lit::Command;

/// For each companion of a folder's tests, the commands that use it, in the order of their tests.
pub(super) type Uses = HashMap<PathBuf, Vec<Use>>;

#[derive(Clone)]
pub(super) struct Use {
    test: Input,
    /// The index of the command among those of the test.
    command: usize,
    verb: &'static str,
}

impl Job {
    pub(super) fn report_companion(&self, input: &Input, source: Source, outcome: &mut Outcome) {
        let is_unread =
            |remnant: &Remnant| matches!(remnant.cause, Cause::DeadPrefix | Cause::Language(_));
        let may_be_ir = source.kind == Language::Other;
        if !(may_be_ir || outcome.remnants.iter().any(is_unread))
            || source.text.contains_str("RUN:")
        {
            return;
        }
        let mut sites = outcome.remnants.clone();
        if may_be_ir {
            let text = outcome.text.as_deref().unwrap_or(source.text);
            sites = self.all_as_remnants(Source { text, kind: Language::Ir, ..source });
            sites.iter_mut().for_each(|site| site.span = outcome.delta.to_old(site.span));
        }
        sites.retain(is_unread);
        let first_use = sites.first().and_then(|_| self.uses_of(&input.path).into_iter().next());
        let Some(Use { test, verb, .. }) = first_use else { return };
        let usage = format!("{} {verb} this file", self.shown(&test));
        outcome.remnants.retain(|remnant| !is_unread(remnant));
        outcome.findings.extend(sites.into_iter().map(|Remnant { rule, span, .. }| Finding {
            rule,
            severity: Severity::Left,
            span,
            message: format!("this has the old form, and {usage}"),
            help: Some("update it together with that test".to_owned()),
            choices: Vec::new(),
        }));
        outcome.findings.sort_by_key(|finding| finding.span);
    }

    /// Does some test run FileCheck on the file at `path` with the prefix `name`?
    pub(super) fn is_checked_with(&self, path: &Path, name: &[u8]) -> bool {
        self.uses_of(path).iter().any(|Use { test, command, .. }| {
            let enables = self.read(test, |source| {
                let parsed = self.engine.read(&source, source.text);
                Ok(parsed.prefixes().get(name).is_some_and(|one| one.checkers.contains(command)))
            });
            enables.unwrap_or(false)
        })
    }

    /// The commands that use the file at `path`. Only the tests beside it, or beside its `Inputs`
    /// folder, are searched.
    fn uses_of(&self, path: &Path) -> Vec<Use> {
        let mut in_tree = path.ancestors().take_while(|folder| self.workspace.tree.root != *folder);
        let folder = in_tree.find(|folder| folder.ends_with("Inputs")).unwrap_or(path).parent();
        let uses = folder.map(|folder| self.companions.get(folder, || self.uses_in(folder)));
        uses.and_then(|uses| uses.get(path).cloned()).unwrap_or_default()
    }

    fn uses_in(&self, folder: &Path) -> Uses {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        let mut paths: Vec<_> = files.map(|file| file.path()).collect();
        paths.sort();
        let mut uses = Uses::new();
        for path in paths {
            let kind = Language::of(&path).unwrap_or(Language::Other);
            let test = Input { path, kind, named: false, held: None };
            // An unreadable test is reported when it is processed itself.
            let _ = self.read(&test, |source| {
                if ["%S/", "%p/", "%s."].iter().any(|start| source.text.contains_str(start)) {
                    let parsed = self.engine.read(&source, source.text);
                    for (index, command) in parsed.script().commands().enumerate() {
                        for (file, verb) in expectations(command, &test.path) {
                            let one = Use { test: test.clone(), command: index, verb };
                            uses.entry(file).or_default().push(one);
                        }
                    }
                }
                Ok(())
            });
        }
        uses
    }
}

/// The files from which `command` reads what `test` expects, each with a verb for the message.
fn expectations(command: &Command, test: &Path) -> Vec<(PathBuf, &'static str)> {
    let verb = match command.tool() {
        "FileCheck" => "takes its CHECK lines from",
        "diff" | "cmp" => "compares its output with",
        _ => return Vec::new(),
    };
    let operands =
        command.words.array_windows().filter(|[before, _]| !before.text.ends_with("-input-file"));
    let files = operands.filter_map(|[_, word]| match word.text.split_at_checked(3)? {
        ("%S/" | "%p/", relative) => resolve(&test.with_file_name(relative)).ok(),
        ("%s.", extension) => Some(test.with_added_extension(extension)),
        _ => None,
    });
    files.map(|file| (file, verb)).collect()
}
