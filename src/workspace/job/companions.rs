//! Files that hold what a test expects: its check file, or a golden file that it compares with.
//!
//! Such a file has no RUN line that tells what it is. Where the rules cannot read it, its old
//! syntax would fail the test, so each such site is left for a person.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use bstr::ByteSlice;

use super::Job;
use crate::edit::{Finding, Severity};
use crate::engine::{Cause, Outcome, Remnant, Source};
use crate::files::{Input, readable, resolve};
use crate::syntax::Language;
use crate::syntax::lit::Command;

/// For each companion of a folder's tests, a sentence that says how a test uses it.
type Uses = HashMap<PathBuf, String>;

/// By the folder of the tests. A folder is read only when a file near it has such a site.
#[derive(Default)]
pub(super) struct Companions(Mutex<HashMap<PathBuf, Arc<OnceLock<Uses>>>>);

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
        let Some(usage) = sites.first().and_then(|_| self.use_of(&input.path)) else { return };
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

    /// Asks the tests beside the file, or those beside its `Inputs` folder.
    fn use_of(&self, path: &Path) -> Option<String> {
        let mut in_tree = path.ancestors().take_while(|folder| self.workspace.tree.root != *folder);
        let folder = in_tree.find(|folder| folder.ends_with("Inputs")).unwrap_or(path).parent()?;
        let mut folders = self.companions.0.lock().expect("it is held briefly");
        let uses = Arc::clone(folders.entry(folder.to_owned()).or_default());
        drop(folders);
        uses.get_or_init(|| self.uses_in(folder)).get(path).cloned()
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
            let name = readable(self.workspace.tree.shown(&test.path));
            // A test that cannot be read fails when its own turn comes.
            let _ = self.read(&test, |source| {
                if ["%S/", "%p/", "%s."].iter().any(|start| source.text.contains_str(start)) {
                    let parsed = self.engine.read(&source, source.text);
                    let commands = parsed.script().lines.iter().flat_map(|line| &line.commands);
                    for (file, verb) in
                        commands.flat_map(|command| expectations(command, &test.path))
                    {
                        uses.entry(file).or_insert_with(|| format!("{name} {verb} this file"));
                    }
                }
                Ok(())
            });
        }
        uses
    }
}

/// The files in which `command` finds what `test` expects, each with what it does.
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
