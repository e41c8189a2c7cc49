//! The output that `diff` and `apply` share: patches on one stream, all else on the other.

use std::ops::ControlFlow;

use anyhow::Result;

use super::ReportArguments;
use crate::api::Mode;
use crate::cli::Status;
use crate::engine::Outcome;
use crate::files::{Census, Input, Listing, Workers, interrupt};
use crate::report::text::counted;
use crate::report::{
    FilePatch, Findings, Layout, Palette, Patches, Record, Recorder, Remnants, Reports, Streams,
    Tally, summary, verdict,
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
    remnants: Remnants,
    findings: Findings,
}

/// Makes the reports of files for a [`Printer`], on any thread.
pub struct Reporter<'r> {
    job: &'r Job,
    layout: Layout,
    /// The colours of standard error.
    palette: Palette,
    recorder: Recorder,
    lists_remnants: bool,
}

impl Reporter<'_> {
    pub fn report(&self, input: &Input, old: &[u8], outcome: &Outcome) -> Result<FileReport> {
        let is_silent = outcome.findings.is_empty() && outcome.remnants.is_empty();
        if outcome.text.is_none() && is_silent && !outcome.keeps_old_input {
            return Ok(FileReport(None));
        }
        let (job, rules, shown) = (self.job, self.job.engine.rules(), self.job.shown(input));
        let issues = self.recorder.is_needed().then(|| outcome.issues(old, rules));
        let left = Record::each(&outcome.findings, old);
        let mut messages: String = left.map(|record| record.brief(&shown, self.palette)).collect();
        let is_listed = self.lists_remnants || self.recorder.lists_remnants();
        let mut remnants = Remnants::of(job, input, old, &outcome.remnants, is_listed);
        if self.lists_remnants {
            messages += &remnants.list(&shown, self.palette);
        }
        if !self.recorder.lists_remnants() {
            remnants.sites = Vec::new();
        }
        Ok(FileReport(Some(Box::new(News {
            findings: self.recorder.findings(job, input, old, issues.unwrap_or_default()),
            patches: self.layout.patches(&job.workspace.tree, input, old, outcome)?,
            messages,
            remnants,
            tally: Tally::of(outcome, rules),
        }))))
    }
}

pub struct Printer<'r> {
    job: &'r Job,
    pub streams: &'r mut Streams,
    mode: Mode,
    patches: Patches,
    census: Census,
    pub reports: Reports,
    /// Whether each remnant is listed on standard error.
    pub lists_remnants: bool,
}

impl<'r> Printer<'r> {
    pub fn new(
        job: &'r Job,
        mode: Mode,
        patches: Patches,
        reports: &ReportArguments,
        streams: &'r mut Streams,
    ) -> Result<Self> {
        job.warnings.iter().for_each(|warning| streams.warn(warning));
        let reports = Reports::create(&reports.targets, job.engine.rules())?;
        Ok(Self {
            job,
            streams,
            mode,
            patches,
            census: Census::default(),
            reports,
            lists_remnants: false,
        })
    }

    pub fn reporter(&self) -> Reporter<'r> {
        let (layout, recorder) = (self.patches.layout(), self.recorder());
        Reporter {
            job: self.job,
            layout,
            palette: self.streams.palette,
            recorder,
            lists_remnants: self.lists_remnants,
        }
    }

    fn recorder(&self) -> Recorder {
        self.reports.recorder(self.mode == Mode::Write)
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
            if let Err(error) = report.and_then(|report| self.print(&input, report)) {
                self.reports.fail_file(self.job, &input, error, self.streams);
            }
            self.streams.advance(1);
            match self.mode {
                Mode::Preview => self.reports.goes_on(self.streams),
                Mode::Write => ControlFlow::Continue(()),
            }
        })?;
        self.streams.end();
        self.reports.fail_folders(&listing.census, self.streams);
        self.census = listing.census;
        Ok(())
    }

    fn print(&mut self, input: &Input, FileReport(news): FileReport) -> Result<()> {
        let Some(report) = news else {
            self.reports.totals.files += usize::from(!self.job.passes_over(input));
            return Ok(());
        };
        self.reports.add((self.job, input), &self.recorder(), report.findings, self.streams)?;
        self.reports.totals.tally.add(report.tally);
        self.reports.totals.remnants.add(report.remnants);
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

    /// Like `finish`, and also prints lit's verdict on the changes.
    pub fn finish_with(self, verdict: Option<&Verdict>) -> Result<Status> {
        let Self { job, streams, mode, patches, census, mut reports, .. } = self;
        let tests = verdict.map_or(&[][..], |verdict| &verdict.tests);
        reports.totals.tests =
            tests.iter().map(|test| verdict::record(test, &job.workspace.tree)).collect();
        let (reported, totals) = (reports.finish(streams), &reports.totals);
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
        totals.remnants.hint().into_iter().for_each(|hint| streams.hint(hint));
        reported.map(|()| status)
    }
}
