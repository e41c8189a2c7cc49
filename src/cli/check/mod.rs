//! `llfix check`: every site that a rule would change or that it leaves, as a finding.

mod remedy;

use anyhow::Result;
use clap::Args;
use remedy::Remedy;

use super::Status;
use super::shared::{FileArguments, ReportArguments, RuleArguments};
use crate::files::{Census, Input};
use crate::report::{Format, Reports, Streams, summary};
use crate::workspace::{Checker, Job, Workspace};

/// Report what the lints or any other rules find, for hooks and CI; no test is written
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    #[command(flatten)]
    rules: RuleArguments,
    #[command(flatten)]
    files: FileArguments,
    #[command(flatten)]
    reports: ReportArguments,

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
    job: Job,
    remedy: Remedy,
    census: Census,
}

impl Check {
    pub(super) fn run(self, streams: &mut Streams) -> Result<Status> {
        let workspaces = Workspace::open_each(&self.files.options(&self.reports)?)?.into_iter();
        let mut shares: Vec<Share> =
            workspaces.map(|one| self.prepare(one)).collect::<Result<_>>()?;
        let rules = shares.iter().flat_map(|share| share.job.engine.rules());
        let mut reports = Reports::create(&self.reports.targets, rules)?;
        reports.print_as(self.format);
        for share in &mut shares {
            share.check(&mut reports, streams)?;
        }

        let (reported, totals) = (reports.finish(streams), &reports.totals);
        let status = Status::of(totals.findings() > 0, !totals.errors.is_empty());
        if !streams.is_output_lost() && (!self.quiet || status != Status::Clean) {
            streams.say(totals.check_summary(streams.palette));
            shares.iter().for_each(|share| self.advise(share, streams));
        }
        reported.map(|()| status)
    }

    fn prepare(&self, workspace: Workspace) -> Result<Share> {
        let rules = workspace.library()?.select_checks(&self.rules.options())?;
        let (remedy, census) = Default::default();
        Ok(Share { job: Job::with_selection(workspace, rules), remedy, census })
    }

    fn advise(&self, Share { job, remedy, census }: &Share, streams: &mut Streams) {
        if let Some(command) = remedy.command(job, (&self.rules, &self.files)) {
            streams.say(command);
        } else if census.inputs == 0 && job.workspace.changes.is_none() {
            summary::hints(census).iter().for_each(|hint| streams.hint(hint));
        }
    }
}

impl Share {
    fn check(&mut self, reports: &mut Reports, streams: &mut Streams) -> Result<()> {
        let (job, recorder) = (&self.job, reports.recorder(false));
        job.warnings.iter().for_each(|warning| streams.warn(warning));
        let (checker, mut listing) = (Checker::new(job)?, job.workspace.list_with_index());
        let work = |input: &Input| {
            checker.check(input, |text, issues| {
                let fixable = issues.changes_by_rule().map(|(rule, count)| (rule.clone(), count));
                Ok((fixable.collect(), recorder.findings(job, input, text, issues)))
            })
        };
        job.workspace.workers.in_order(&mut listing, work, |input, found| {
            let added = found.and_then(|(fixable, findings)| {
                self.remedy.add(&input, fixable);
                reports.add((job, &input), &recorder, findings, streams)
            });
            if let Err(error) = added {
                reports.fail_file(job, &input, error, streams);
            }
            reports.goes_on(streams)
        })?;
        reports.fail_folders(&listing.census, streams);
        self.census = listing.census;
        Ok(())
    }
}
