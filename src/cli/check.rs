//! `llfix check`: every site that a rule would change or that it leaves, as a finding.

use std::io;
use std::ops::ControlFlow;

use anyhow::{Context, Result};
use clap::Args;

use super::Status;
use super::options::{FileOptions, RuleOptions};
use super::remedy::Remedy;
use super::reports::Reports;
use super::run::Run;
use super::selection::Library;
use super::workspace::{Workspace, repository};
use crate::edit::Severity;
use crate::engine::{Baseline, Issue, Outcome};
use crate::files::{Blobs, Census, Input, Revisions};
use crate::report::{FileRecords, Format, Palette, Report, Streams, Summary};

/// Report what the lints or any other rules find, for hooks and CI; no test is written
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    files: FileOptions,

    /// The format of standard output
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,

    /// Print no summary when all is well
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
}

const EXAMPLES: &str = "\
Without rules, it runs the default lints and what llfix.toml selects.

Exit code: 0 clean, 1 findings, 2 an error

Examples:
  llfix check llvm/test/Transforms
  llfix check --staged
  llfix check --since origin/main --format github --report junit.xml
  llfix check --rule undef-value --since HEAD~3";

/// The files under one `llfix.toml`, and the rules for them.
struct Share {
    run: Run,
    library: Library,
    remedy: Remedy,
    census: Census,
}

impl Check {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let workspaces = Workspace::open_each(&self.files)?.into_iter();
        let mut shares: Vec<Share> =
            workspaces.map(|one| self.prepare(one)).collect::<Result<_>>()?;
        let rules = shares.iter().flat_map(|share| share.run.engine.rules());
        let mut reports = Reports::create(&self.files.reports, rules)?;
        let mut report = Report::new(self.format);
        for share in &mut shares {
            share.check(&mut report, &mut reports, streams)?;
        }

        let totals = &reports.totals;
        streams.print(report.close(totals));
        let status = Status::of(totals.findings() > 0, !totals.errors.is_empty());
        if !streams.is_output_lost() && (!self.quiet || status != Status::Clean) {
            streams.say(totals.summary(streams.palette));
            shares.iter().for_each(|share| self.advise(share, streams));
        }
        reports.finish().map(|()| status)
    }

    fn prepare(&self, workspace: Workspace) -> Result<Share> {
        let library = Library::open(&workspace.config)?;
        let rules = library.select_checks(&self.rules, &workspace.config)?;
        let (remedy, census) = Default::default();
        Ok(Share { run: Run::new(workspace, rules), library, remedy, census })
    }

    fn advise(&self, Share { run, library, remedy, census }: &Share, streams: &mut Streams) {
        if let Some(command) = remedy.command(run, library, (&self.rules, &self.files)) {
            streams.say(command);
        } else if census.inputs == 0 && run.workspace.changes.is_none() {
            Summary::hints(census).iter().for_each(|hint| streams.hint(hint));
        }
    }
}

impl Share {
    fn check(
        &mut self,
        report: &mut Report,
        reports: &mut Reports,
        streams: &mut Streams,
    ) -> Result<()> {
        let (run, workspace) = (&self.run, &self.run.workspace);
        let blobs = workspace.changes.is_some().then(|| repository(&workspace.tree)?.blobs());
        let (blobs, mut listing) = (blobs.transpose()?, workspace.list_with_index());
        let (format, palette) = (report.format, Palette::of(&io::stdout()));
        let work = |input: &Input| {
            let file = records(run, blobs.as_ref(), input)?;
            Ok((format.entries(&file, palette), file))
        };
        workspace.workers.in_order(&mut listing, work, |input, result| {
            match result {
                Ok((entries, file)) => {
                    report.add(&entries).iter().for_each(|text| streams.print(text));
                    reports.add(&file);
                    self.remedy.add(&input, &file);
                }
                Err(error) => reports.fail(&run.blame(&input, error), streams),
            }
            if reports.has_no_reader(streams) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        reports.fail_folders(&listing.census, streams);
        self.census = listing.census;
        Ok(())
    }
}

/// The findings in `input`; with `--staged` or `--since`, those that the change brought in.
fn records(run: &Run, blobs: Option<&Blobs>, input: &Input) -> Result<FileRecords> {
    let change =
        blobs.zip(run.workspace.changes.as_ref().and_then(|changes| changes.get(&input.path)));
    let staged = match change {
        Some((blobs, Revisions { new: Some(id), .. })) => Some(input.holding(blob(blobs, id)?)),
        _ => None,
    };
    run.rewrite(staged.as_ref().unwrap_or(input), &mut |_, _, _| {}, |text, outcome| {
        let mut issues = outcome.issues(text, run.engine.rules());
        issues.retain(|issue| issue.finding.severity != Severity::Note);
        if let Some((blobs, revisions)) = change.filter(|_| !issues.is_empty()) {
            for old in earlier_texts(run, blobs, input, revisions)? {
                let baseline = Baseline::new(&old, text);
                baseline.keep_new(&mut issues, || old_issues(run, &input.holding(old)));
            }
        }
        Ok(run.records(input, text, issues))
    })
}

/// What the file was before. The commit that ends a merge has two parents, and is to blame for neither.
fn earlier_texts(
    run: &Run,
    blobs: &Blobs,
    input: &Input,
    revisions: &Revisions,
) -> Result<Vec<Vec<u8>>> {
    let old = revisions.old.as_ref().map(|id| blob(blobs, id)).transpose()?;
    let merged = blobs.read(&[b"MERGE_HEAD:", &*run.workspace.tree.name(&input.path)].concat())?;
    Ok(old.into_iter().chain(merged).collect())
}

/// A text that was refused had no findings to compare with.
fn old_issues(run: &Run, old: &Input) -> Vec<Issue> {
    let issues = |text: &[u8], outcome: Outcome| Ok(outcome.issues(text, run.engine.rules()));
    run.rewrite(old, &mut |_, _, _| {}, issues).unwrap_or_default()
}

fn blob(blobs: &Blobs, id: &str) -> Result<Vec<u8>> {
    blobs.read(id.as_bytes())?.with_context(|| format!("git has no blob {id}"))
}
