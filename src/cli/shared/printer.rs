//! The output that `diff` and `apply` share: patches on one stream, all else on the other.

use std::ops::ControlFlow;

use anyhow::Result;

use super::ReportArguments;
use crate::cli::Status;
use crate::engine::Outcome;
use crate::files::{Census, Input, Listing, Workers, interrupt};
use crate::report::text::counted;
use crate::report::{
    FilePatch, FileRecords, Layout, Palette, Patches, Record, Reports, Streams, Tally, summary,
    verdict,
};
use crate::rule::Rule;
use crate::verify::Verdict;
use crate::workspace::Job;

/// All that is to be said about one file, which for most is nothing.
pub struct FileReport(Option<Box<News>>);

struct News {
    patches: Vec<FilePatch>,
    /// The sites left and the notes, for standard error.
    messages: String,
    tally: Tally,
    records: FileRecords,
}

/// Makes the reports of files for a [`Printer`], on any thread.
pub struct Reporter<'r> {
    job: &'r Job,
    layout: Layout,
    /// The colours of standard error.
    palette: Palette,
    wants_records: bool,
}

impl Reporter<'_> {
    pub fn report(&self, input: &Input, old: &[u8], outcome: &Outcome) -> Result<FileReport> {
        if outcome.text.is_none() && outcome.findings.is_empty() && !outcome.keeps_old_input {
            return Ok(FileReport(None));
        }
        let (job, rules, shown) = (self.job, self.job.engine.rules(), self.job.shown(input));
        let issues = if self.wants_records { outcome.issues(old, rules) } else { Vec::new() };
        let left = Record::each(&outcome.findings, old);
        Ok(FileReport(Some(Box::new(News {
            records: FileRecords::new(job, input, old, issues),
            patches: self.layout.patches(&job.workspace.tree, input, old, outcome)?,
            messages: left.map(|record| record.brief(&shown, self.palette)).collect(),
            tally: Tally::of(outcome, rules),
        }))))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Preview,
    Write,
}

pub struct Printer<'r> {
    job: &'r Job,
    pub streams: &'r mut Streams,
    mode: Mode,
    patches: Patches,
    census: Census,
    pub reports: Reports,
}

impl<'r> Printer<'r> {
    pub fn new(
        job: &'r Job,
        mode: Mode,
        patches: Patches,
        reports: &ReportArguments,
        streams: &'r mut Streams,
    ) -> Result<Self> {
        let reports = Reports::create(&reports.targets, job.engine.rules())?;
        Ok(Self { job, streams, mode, patches, census: Census::default(), reports })
    }

    pub fn reporter(&self) -> Reporter<'r> {
        let (layout, wants_records) = (self.patches.layout(), !self.reports.is_empty());
        Reporter { job: self.job, layout, palette: self.streams.palette, wants_records }
    }

    /// Takes what `work` reports for each file of the `listing`.
    pub fn take_all(
        &mut self,
        mut listing: Listing,
        workers: Workers,
        work: impl Fn(&Input) -> Result<FileReport> + Sync,
    ) -> Result<()> {
        // A patch that scrolls by shows progress itself, and a bar would garble it.
        if Streams::is_watched() && (!self.patches.is_streamed() || Streams::prints_to_file()) {
            self.streams.begin("Rewriting", listing.complete().len());
        }
        workers.in_order(&mut listing, work, |input, report| {
            if let Err(error) = report.and_then(|report| self.print(report)) {
                self.reports.fail_file(self.job, &input, error, self.streams);
            }
            self.streams.advance(1);
            if self.mode == Mode::Preview && self.reports.has_no_reader(self.streams) {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        })?;
        self.streams.end();
        self.reports.fail_folders(&listing.census, self.streams);
        self.census = listing.census;
        Ok(())
    }

    fn print(&mut self, FileReport(news): FileReport) -> Result<()> {
        let Some(mut report) = news else {
            self.reports.totals.files += 1;
            return Ok(());
        };
        if self.mode == Mode::Write {
            report.records.mark_fixed();
        }
        self.reports.add(&report.records);
        self.reports.totals.tally.add(report.tally);
        if !report.patches.is_empty() {
            self.patches.add(report.patches, self.streams)?;
        }
        if !report.messages.is_empty() {
            self.streams.say(report.messages);
        }
        Ok(())
    }

    /// Prints the diffstat and the summary.
    pub fn finish(self) -> Result<Status> {
        self.finish_with(None)
    }

    /// The same, and what lit made of the changes.
    pub fn finish_with(self, verdict: Option<&Verdict>) -> Result<Status> {
        let Self { job, streams, mode, patches, census, mut reports } = self;
        let tests = verdict.map_or(&[][..], |verdict| &verdict.tests);
        reports.totals.tests =
            tests.iter().map(|test| verdict::record(test, &job.workspace.tree)).collect();
        let (reported, totals) = (reports.finish(), &reports.totals);
        let is_pending = mode == Mode::Preview && totals.tally.changed > 0;
        let is_left =
            totals.tally.left() > 0 || tests.iter().any(|test| test.standing.is_failure());
        let status = Status::of(is_pending || is_left, !totals.errors.is_empty());
        // After `| head`, the counts of half a preview would only mislead.
        if mode == Mode::Preview && streams.is_output_lost() {
            return reported.map(|()| status);
        }
        patches.finish(job.engine.rules(), streams)?;
        let verb = if mode == Mode::Preview { "to change" } else { "changed" };
        streams.say(verdict::failures(tests, &job.workspace.tree, streams.palette));
        streams.say(totals.change_summary(verb, streams.palette));
        if let Some(verdict) = verdict {
            streams.say(verdict::closing(verdict));
        }
        if census.absent > 0 {
            streams.note(format!(
                "passed over {}, which git has and the disk lacks",
                counted(census.absent, "changed file")
            ));
        }
        if interrupt::is_pending() {
            streams.note("interrupted: each file is wholly old or wholly new, and a second run does the rest");
        } else if totals.tally.changed == 0 && status == Status::Clean {
            summary::hints(&census).iter().for_each(|hint| streams.hint(hint));
            if census.inputs > 0 && job.engine.rules().iter().any(Rule::is_one_off) {
                streams.hint(
                    "part of a token takes --regex, and RUN lines, strings and comments take --in",
                );
            }
        }
        reported.map(|()| status)
    }
}
